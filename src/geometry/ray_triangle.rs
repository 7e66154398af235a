//! Where a ray crosses a triangle.

use super::{DOUBLE_SLACK, Triangle};
use crate::simd::*;

/// Where a ray crosses the plane of each triangle. The point is `(1 - u - v) a + u b + v c`.
pub(crate) struct Crossing<S: Simd> {
    /// The lanes where that is on the triangle, and not behind the ray's origin. The rest are arbitrary.
    pub hit: S::mask64s,
    /// The lanes where the triangle looks counter-clockwise.
    pub front: S::mask64s,
    pub distance: Doubles<S>,
    pub u: Doubles<S>,
    pub v: Doubles<S>,
}

/// Crosses triangles with a ray, by Cramer's rule.
///
/// It is watertight because each determinant is given a bound on its own rounding: whatever exact arithmetic would hit
/// is hit, so a ray through a shared edge or corner hits every triangle there. One seen edge-on is never hit.
#[inline(always)]
pub(crate) fn cross_triangle<S: Simd>(
    origin: V3<Doubles<S>>,
    direction: V3<Doubles<S>>,
    triangle: &Triangle<Doubles<S>>,
) -> Crossing<S> {
    let (to_a, ab, ac) = (triangle.a - origin, triangle.b - triangle.a, triangle.c - triangle.a);
    let (normal, across) = (ab.cross(ac), to_a.cross(direction));
    let facing = direction.dot(normal);
    let (distance, u, v) = (to_a.dot(normal), ac.dot(across), -ab.dot(across));

    let size = (ab.abs() + ac.abs()).sum();
    let rounding = size * (to_a.abs().sum() + size) * (DOUBLE_SLACK / 8.0);
    let slack = rounding * direction.abs().sum();
    let (sign, area) = (<Doubles<S>>::splat(facing.token(), 1.0).copysign(facing), facing.abs());
    let inside = (u * sign).min(v * sign).min(area - (u + v) * sign).simd_ge(-slack);
    let ahead = (distance * sign).simd_ge(-rounding * size);

    let scale = facing.recip();
    Crossing {
        hit: inside & ahead & area.simd_gt(slack),
        front: facing.simd_lt(0.0),
        // Adding zero gives every zero the same sign, whichever one the maximum chose.
        distance: (distance * scale).max(0.0) + 0.0,
        u: u * scale,
        v: v * scale,
    }
}
