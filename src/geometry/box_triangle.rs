//! Whether a box touches a triangle, by the 13 separating axes.

use super::Triangle;
use crate::simd::*;

/// Whether each triangle touches the box from `-extents` to `extents`.
#[inline(always)]
pub(crate) fn box_touches_triangle<S: Simd>(extents: V3<Doubles<S>>, triangle: &Triangle<Doubles<S>>) -> LaneMask {
    let &Triangle { a, b, c } = triangle;
    let on_box_axes = triangle.min().all_le(extents) & (-extents).all_le(triangle.max());

    // All three corners are projected, so that the normal of a sliver, however wrong, is still a valid axis.
    let normal = (b - a).cross(c - a);
    let (heights, reach) = (triangle.along(normal), normal.abs().dot(extents));
    let on_normal = heights.min_element().max(-heights.max_element()).simd_le(reach);

    bits(on_box_axes & on_normal & gap_across_edges(extents, a, b - a, c - a).simd_le(0.0))
}

/// Twice the widest gap on the nine axes that are square to both an edge and an axis of the box, times that axis's
/// length. The triangle is a corner and the edges from it.
///
/// Seen along an edge, a triangle is a segment from there to the opposite corner. Each edge has that segment's length
/// worked out from the edge itself, so that all of its rounding is in proportion to the edge.
#[inline(always)]
pub(super) fn gap_across_edges<S: Simd, T: Floats<S>>(extents: V3<T>, a: V3<T>, ab: V3<T>, ac: V3<T>) -> T {
    let (size, bc, a_and_b) = (extents + extents, ac - ab, a + a + ab);
    let at_a = gap_to_middle(size, ab, a + a + ac).max(gap_to_middle(size, ac, a_and_b)) - ab.loose_cross(ac).abs();
    at_a.max(gap_to_middle(size, bc, a_and_b) - bc.loose_cross(ab).abs()).max_element()
}

/// Twice the gaps from a box of that size to a point, on the three axes square to `edge`.
#[inline(always)]
fn gap_to_middle<S: Simd, T: Floats<S>>(size: V3<T>, edge: V3<T>, twice_point: V3<T>) -> V3<T> {
    let (offset, span, size) = (edge.loose_cross(twice_point).abs(), edge.abs(), -size);
    let next = |vector: V3<T>| V3 { x: vector.y, y: vector.z, z: vector.x };
    offset.loose_add(next(size), next(next(span))).loose_add(next(next(size)), next(span))
}
