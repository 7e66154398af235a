//! Whether two triangles touch.

use super::segment_triangle::segment_near_triangle;
use super::{DOUBLE_SLACK, Triangle};
use crate::simd::*;

/// Which of the given pairs of triangles touch. `magnitude` bounds the coordinates that they were computed from.
///
/// In general position the signs of ten determinants decide, as in Guigue and Devillers, "Fast and robust
/// triangle-triangle overlap test using orientation predicates" (2003). If a sign that matters is within rounding of
/// zero, the triangles are coplanar, degenerate or barely in contact, and distances decide.
#[inline(always)]
pub(crate) fn triangles_touch<S: Simd>(
    first: &Triangle<Doubles<S>>,
    second: &Triangle<Doubles<S>>,
    magnitude: Doubles<S>,
    lanes: LaneMask,
) -> LaneMask {
    let rounding = magnitude * DOUBLE_SLACK;
    let (second_sides, first_size) = Sides::<S>::of(second, first, rounding);
    let (first_sides, second_size) = Sides::<S>::of(first, second, rounding);
    let undecided = lanes & !bits(first_sides.all_on_one | second_sides.all_on_one);
    if undecided == 0 {
        return 0;
    }

    // Each triangle cuts the line that the planes share with the two edges at its lone corner. A determinant for each
    // pair of such edges says which comes first along the line, and the cuts overlap unless all four agree.
    let (p, q) = (first_sides.lone_corner_first(first), second_sides.lone_corner_first(second));
    let (between, q_ab, q_ac) = (q.a - p.a, q.b - q.a, q.c - q.a);
    let (across_ab, across_ac) = (between.cross(p.b - p.a), between.cross(p.c - p.a));
    let orders = [across_ab.dot(q_ab), across_ab.dot(q_ac), across_ac.dot(q_ab), across_ac.dot(q_ac)];
    let lowest = orders[0].min(orders[1]).min(orders[2].min(orders[3]));
    let highest = orders[0].max(orders[1]).max(orders[2].max(orders[3]));
    let slack = rounding * (first_size + second_size) * (first_size + second_size);
    let certain =
        undecided & bits(first_sides.clear & second_sides.clear & lowest.abs().min(highest.abs()).simd_gt(slack));
    let touching = certain & bits(lowest.simd_lt(0.0) & highest.simd_gt(0.0));

    let uncertain = undecided & !certain;
    if uncertain == 0 {
        return touching;
    }
    let (simd, first, second) = (magnitude.token(), *first, *second);
    touching | (uncertain & outlined!(simd, some_edge_touches::<S>(&first, &second, rounding)))
}

/// Where the corners of one triangle are, relative to the plane of another.
struct Sides<S: Simd> {
    heights: V3<Doubles<S>>,
    /// No corner is within rounding of the plane.
    clear: S::mask64s,
    all_on_one: S::mask64s,
}

impl<S: Simd> Sides<S> {
    /// Also returns a bound on the length of `base`'s edges.
    #[inline(always)]
    fn of(corners: &Triangle<Doubles<S>>, base: &Triangle<Doubles<S>>, rounding: Doubles<S>) -> (Self, Doubles<S>) {
        let (ab, ac) = (base.b - base.a, base.c - base.a);
        let (normal, size) = (ab.cross(ac), (ab.abs() + ac.abs()).sum());
        let heights = corners.relative_to(base.a).along(normal);
        let slack = rounding * size * size;
        let all_on_one = heights.min_element().max(-heights.max_element()).simd_gt(slack);
        (Self { heights, clear: heights.abs().min_element().simd_gt(slack), all_on_one }, size)
    }

    /// The triangle, starting with the corner that is alone on its side.
    #[inline(always)]
    fn lone_corner_first(&self, &Triangle { a, b, c }: &Triangle<Doubles<S>>) -> Triangle<Doubles<S>> {
        let a_above = self.heights.x.simd_gt(0.0);
        let (b_differs, c_differs) = (a_above ^ self.heights.y.simd_gt(0.0), a_above ^ self.heights.z.simd_gt(0.0));
        Triangle {
            a: V3::select(b_differs, V3::select(c_differs, a, b), c),
            b: V3::select(c_differs, b, a),
            c: V3::select(b_differs, c, a),
        }
    }
}

/// Triangles of any shape touch exactly when an edge of one touches the other.
#[inline(always)]
fn some_edge_touches<S: Simd>(
    first: &Triangle<Doubles<S>>,
    second: &Triangle<Doubles<S>>,
    reach: Doubles<S>,
) -> LaneMask {
    let corners = [[&first.a, &first.b, &first.c], [&second.a, &second.b, &second.c]];
    let mut touching = 0;
    for edge in 0..6 {
        let (own, other) = (&corners[edge / 3], [second, first][edge / 3]);
        let (start, end) = (*own[edge % 3], *own[(edge + 1) % 3]);
        touching |= segment_near_triangle::<S>(end - start, &other.relative_to(start), reach);
    }
    touching
}
