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

    let on_edge_axes = overlap_across::<S>(extents, b - a, a, c)
        & overlap_across::<S>(extents, c - b, b, a)
        & overlap_across::<S>(extents, c - a, a, b);
    bits(on_box_axes & on_normal & on_edge_axes)
}

/// Whether the shapes overlap on the three axes that are square to both an edge and an axis of the box.
#[inline(always)]
fn overlap_across<S: Simd>(
    extents: V3<Doubles<S>>,
    edge: V3<Doubles<S>>,
    on_edge: V3<Doubles<S>>,
    opposite: V3<Doubles<S>>,
) -> S::mask64s {
    let (first, second, span) = (edge.cross(on_edge), edge.cross(opposite), edge.abs());
    let reach = V3 {
        x: extents.y * span.z + extents.z * span.y,
        y: extents.z * span.x + extents.x * span.z,
        z: extents.x * span.y + extents.y * span.x,
    };
    first.min(second).max(-first.max(second)).all_le(reach)
}
