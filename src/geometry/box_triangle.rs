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

    bits(on_box_axes & on_normal & gap_across_edges(extents, triangle).simd_le(0.0))
}

/// The widest gap on the nine axes that are square to both an edge and an axis of the box, times that axis's length.
#[inline(always)]
pub(super) fn gap_across_edges<S: Simd, T: Floats<S>>(extents: V3<T>, &Triangle { a, b, c }: &Triangle<T>) -> T {
    gap_across(extents, b - a, a, c).max(gap_across(extents, c - b, b, a)).max(gap_across(extents, c - a, a, b))
}

#[inline(always)]
fn gap_across<S: Simd, T: Floats<S>>(extents: V3<T>, edge: V3<T>, on_edge: V3<T>, opposite: V3<T>) -> T {
    let (first, second, span) = (edge.loose_cross(on_edge), edge.loose_cross(opposite), edge.abs());
    let reach = V3 {
        x: extents.y * span.z + extents.z * span.y,
        y: extents.z * span.x + extents.x * span.z,
        z: extents.x * span.y + extents.y * span.x,
    };
    (first.min(second).max(-first.max(second)) - reach).max_element()
}
