//! Where a ray crosses a triangle.

use glam::Vec3;

use super::{DOUBLE_SLACK, Line, Triangle};
use crate::simd::*;

/// Where a ray crosses the plane of each triangle. The point is `(1 - u - v) a + u b + v c`.
#[derive(Clone, Copy)]
pub(crate) struct Crossing<S: Simd> {
    /// The lanes where that is on the triangle, and not behind the ray's origin. The rest are arbitrary.
    pub hit: S::mask64s,
    /// Negative where the triangle looks counter-clockwise.
    pub facing: Doubles<S>,
    /// The distance, `u` and `v` are these over `area`, which is positive.
    pub along: Doubles<S>,
    to_b: Doubles<S>,
    to_c: Doubles<S>,
    pub area: Doubles<S>,
}

impl<S: Simd> Crossing<S> {
    /// The distance, `u` and `v`.
    #[inline(always)]
    pub fn places(&self) -> V3<Doubles<S>> {
        // Every zero gets the same sign, whichever one the maximum chose.
        V3 { x: self.along.max(0.0).abs(), y: self.to_b, z: self.to_c }.scaled(self.area.recip())
    }
}

/// Crosses triangles with a ray.
#[inline(always)]
pub(crate) fn cross_triangle<S: Simd>(
    origin: V3<Doubles<S>>,
    direction: V3<Doubles<S>>,
    &Triangle { a, b, c }: &Triangle<Doubles<S>>,
) -> Crossing<S> {
    cross(origin, direction, [a, b, c])
}

/// The same for one triangle, whose crossing is in the first lane.
#[inline(always)]
pub(crate) fn cross_one_triangle<S: Simd>(simd: S, ray: Line, [a, b, c]: [Vec3; 3]) -> Crossing<Baseline> {
    let corners = [Lone::new(simd, a), Lone::new(simd, b), Lone::new(simd, c)];
    cross(Lone::new(simd, ray.origin), Lone::new(simd, ray.direction), corners)
}

/// By Cramer's rule.
///
/// It is watertight because each determinant is given a bound on its own rounding: whatever exact arithmetic would hit
/// is hit, so a ray through a shared edge or corner hits every triangle there. One seen edge-on is never hit.
#[inline(always)]
fn cross<S: Simd, V: Space<S>>(origin: V, direction: V, [a, b, c]: [V; 3]) -> Crossing<S> {
    let (to_a, ab, ac) = (a - origin, b - a, c - a);
    // The bounds are negative, being the least that still counts as zero.
    let size = (ab.abs() + ac.abs()).sum();
    let rounding = size * (to_a.abs().sum() + size) * (-DOUBLE_SLACK / 8.0);
    let across = to_a.cross(direction);
    let (u, v) = (ac.dot(across), -ab.dot(across));
    let normal = ab.cross(ac);
    let (facing, distance) = (direction.dot(normal), to_a.dot(normal));

    let slack = rounding * direction.abs().sum();
    let (area, sign) = (facing.abs(), facing.bitcast::<S::u64s>() & 1 << 63);
    let [along, to_b, to_c] = [flip::<S>(distance, sign), flip::<S>(u, sign), flip::<S>(v, sign)];
    let inside = to_b.min(to_c).min(area - (to_b + to_c)).simd_ge(slack);
    Crossing { hit: inside & along.simd_ge(rounding * size) & area.simd_gt(-slack), facing, along, to_b, to_c, area }
}

#[inline(always)]
fn flip<S: Simd>(value: Doubles<S>, sign: S::u64s) -> Doubles<S> {
    (value.bitcast::<S::u64s>() ^ sign).bitcast()
}
