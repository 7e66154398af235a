//! Whether two triangles touch.

use glam::Vec3;

use super::segment_triangle::segment_near_triangle;
use super::sieve::{SIEVE_SLACK, UNDERFLOW, Wedge};
use super::{DOUBLE_SLACK, Triangle, Verdict};
use crate::simd::*;

/// Which of the given pairs of triangles touch. `magnitude` bounds the coordinates that they were computed from.
///
/// If a sign that matters is within rounding of zero, the triangles are coplanar, degenerate or barely in contact, and
/// distances decide.
#[inline(always)]
pub(crate) fn triangles_touch<S: Simd>(
    first: &Triangle<Doubles<S>>,
    second: &Triangle<Doubles<S>>,
    magnitude: Doubles<S>,
    lanes: LaneMask,
) -> LaneMask {
    let (simd, rounding) = (magnitude.token(), magnitude * DOUBLE_SLACK);
    let faces = [Face::new(first.b - first.a, first.c - first.a), Face::new(second.b - second.a, second.c - second.a)];
    let verdict = judge_by_signs(&faces, second.a - first.a, rounding, <Doubles<S>>::splat(simd, 0.0), lanes);
    let (touching, uncertain) = (verdict.touching & lanes, verdict.undecided(lanes));
    if uncertain == 0 {
        return touching;
    }
    let (first, second) = (*first, *second);
    touching | (uncertain & outlined!(simd, some_edge_touches::<S>(&first, &second, rounding)))
}

/// The clear cases of the given pairs, in floats. The second triangles are yet to be rotated and moved.
#[inline(always)]
pub(crate) fn sift_triangles<S: Simd>(
    first: &Triangle<f32x8<S>>,
    second: &Triangle<f32x8<S>>,
    rotation: &[[f32; 3]; 3],
    translation: Vec3,
    lanes: LaneMask,
) -> Verdict {
    /// Bounds the rounding of placing a point, as a share of its distance from the origin and of the translation.
    const PLACING_SLACK: f32 = 5.0 * f32::EPSILON;

    let simd = first.a.x.simd;
    let position = second.a.abs().sum() + translation.abs().max_element();
    let placed = Wedge::new(second, V3::splat(simd, Vec3::ZERO)).rotated(rotation);
    let offset = placed.a + V3::splat(simd, translation) - first.a;
    let faces = [Face::new(first.b - first.a, first.c - first.a), Face::new(placed.ab, placed.ac)];
    let size = faces[0].size + faces[1].size + offset.abs().sum();
    let rounding = size.mul_add(SIEVE_SLACK, position * PLACING_SLACK);
    judge_by_signs(&faces, offset, rounding, f32x8::splat(simd, UNDERFLOW), lanes).if_in_range(size)
}

/// A triangle, as the edges from its first corner.
struct Face<T> {
    ab: V3<T>,
    ac: V3<T>,
    /// Bounds on the length of any edge, and on that of the normal.
    size: T,
    area: T,
}

impl<S: Simd, T: Floats<S> + ExtractToken<S = S>> Face<T> {
    #[inline(always)]
    fn new(ab: V3<T>, ac: V3<T>) -> Self {
        let (ab_size, ac_size) = (ab.abs().sum(), ac.abs().sum());
        Self { ab, ac, size: ab_size + ac_size, area: ab_size * ac_size }
    }
}

/// In general position the signs of ten determinants decide, as in Guigue and Devillers, "Fast and robust
/// triangle-triangle overlap test using orientation predicates" (2003). `offset` joins the faces' first corners.
///
/// A sign counts if it would survive moving the corners by `rounding`, and the determinant exceeds `underflow`.
#[inline(always)]
fn judge_by_signs<S: Simd, T: Floats<S>>(
    [first, second]: &[Face<T>; 2],
    offset: V3<T>,
    rounding: T,
    underflow: T,
    lanes: LaneMask,
) -> Verdict {
    let second_sides = Sides::of(second, offset, first, rounding * first.area + underflow);
    let first_sides = Sides::of(first, -offset, second, rounding * second.area + underflow);
    let beside = first_sides.all_on_one | second_sides.all_on_one;
    if lanes & !beside == 0 {
        return Verdict { touching: 0, apart: beside };
    }

    // Each triangle cuts the line that the planes share with the two edges at its lone corner. A determinant for each
    // pair of such edges says which comes first along the line, and the cuts overlap unless all four agree.
    let (p, q) = (first_sides.lone_corner_first(first), second_sides.lone_corner_first(second));
    let (between, q_ab, q_ac) = (offset + q.a - p.a, q.b - q.a, q.c - q.a);
    let (across_ab, across_ac) = (between.loose_cross(p.b - p.a), between.loose_cross(p.c - p.a));
    let orders =
        [across_ab.loose_dot(q_ab), across_ab.loose_dot(q_ac), across_ac.loose_dot(q_ab), across_ac.loose_dot(q_ac)];
    let lowest = orders[0].min(orders[1]).min(orders[2].min(orders[3]));
    let highest = orders[0].max(orders[1]).max(orders[2].max(orders[3]));
    let slack = rounding * first.size * second.size + underflow;
    let certain =
        !beside & first_sides.clear & second_sides.clear & bits(lowest.abs().min(highest.abs()).simd_gt(slack));
    let overlap = bits(lowest.is_sign_negative() ^ highest.is_sign_negative());
    Verdict { touching: certain & overlap, apart: beside | (certain & !overlap) }
}

/// Where the corners of one triangle are, relative to the plane of another.
struct Sides<T> {
    heights: V3<T>,
    /// No corner is within rounding of the plane.
    clear: LaneMask,
    all_on_one: LaneMask,
}

impl<S: Simd, T: Floats<S> + ExtractToken<S = S>> Sides<T> {
    /// `offset` leads from the first corner of `base` to that of `face`.
    #[inline(always)]
    fn of(face: &Face<T>, offset: V3<T>, base: &Face<T>, slack: T) -> Self {
        let normal = base.ab.loose_cross(base.ac);
        let a = offset.loose_dot(normal);
        let heights = V3 { x: a, y: a + face.ab.loose_dot(normal), z: a + face.ac.loose_dot(normal) };
        let all_on_one = bits(heights.min_element().max(-heights.max_element()).simd_gt(slack));
        Self { heights, clear: bits(heights.abs().min_element().simd_gt(slack)), all_on_one }
    }

    /// The face's corners as seen from its first, starting with the one that is alone on its side.
    #[inline(always)]
    fn lone_corner_first(&self, &Face { ab: b, ac: c, size, .. }: &Face<T>) -> Triangle<T> {
        let a = V3::diagonal(T::splat(size.token(), Default::default()));
        let a_below = self.heights.x.is_sign_negative();
        let (b_differs, c_differs) =
            (a_below ^ self.heights.y.is_sign_negative(), a_below ^ self.heights.z.is_sign_negative());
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
