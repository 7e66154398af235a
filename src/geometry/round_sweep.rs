//! When a moving sphere or capsule first touches a triangle.
//!
//! The distance between two convex shapes is a convex function of how far one has travelled. So Newton's method, begun
//! at the start, never steps past the first contact: each step only goes as far as a plane that separates them. That
//! needs no cases for faces, edges and corners, and is exact in one step where the nearest parts are flat.

use super::{Triangle, nearest_to_origin, nearest_to_segment};
use crate::simd::*;

/// A gap is closed once it is this share of the radius, which is too little to move a float.
const RADIUS_PRECISION: f64 = 1.0 / (1_u64 << 27) as f64;

/// Or this share of the coordinates. Across a narrower one, rounding would turn the normal by more than 1e-5.
const COORDINATE_PRECISION: f64 = 1.0 / (1_u64 << 36) as f64;

/// At worst, on a path that only grazes, a step quarters the gap. A lane that took this many would count as arrived.
const MAX_STEPS: usize = 64;

/// The segment from the origin to `axis`, or just the origin, moved by `motion` in each unit of time.
pub(crate) struct MovingCore<S: Simd> {
    pub axis: Option<V3<Doubles<S>>>,
    pub motion: V3<Doubles<S>>,
    /// A core that nears a triangle no faster than this never reaches it.
    pub least_approach: f64,
}

/// Where a core comes within reach of each triangle.
pub(crate) struct Arrival<S: Simd> {
    /// The lanes in which it does. The rest are arbitrary.
    pub arrived: S::mask64s,
    pub time: Doubles<S>,
    /// From the triangle to the core, of length 1. It is zero if the core starts on the triangle, or through it.
    pub normal: V3<Doubles<S>>,
    /// From the origin to the point of the triangle that is nearest then.
    pub point: V3<Doubles<S>>,
    pub distance: Doubles<S>,
}

impl<S: Simd> MovingCore<S> {
    /// Follows the core in the lanes that are `going`, from `time` up to `limit`.
    ///
    /// A lane that has stopped only repeats its last step, so its result does not depend on the others.
    #[inline(always)]
    pub fn advance(
        &self,
        triangle: &Triangle<Doubles<S>>,
        reach: Doubles<S>,
        mut going: S::mask64s,
        mut time: Doubles<S>,
        limit: f64,
    ) -> Arrival<S> {
        let (simd, speed) = (reach.token(), self.motion.abs().max_element());
        let corners = triangle.a.abs().max(triangle.b.abs()).max(triangle.c.abs());
        let magnitude = self.axis.map_or(corners, V3::abs).max(corners).max_element();
        let (mut normal, mut arrived, mut steps) = (V3::splat(simd, [0.0; 3]), going & !going, 0);
        loop {
            let travelled = self.motion.scaled(time);
            let nearest = match self.axis {
                Some(axis) => nearest_to_segment::<S>(axis, &triangle.relative_to(travelled)),
                None => nearest_to_origin::<S>(&triangle.relative_to(travelled)),
            };
            let (distance, precision) =
                (nearest.distance_squared.sqrt(), (magnitude + speed * time) * COORDINATE_PRECISION);
            normal = V3::select(
                distance.simd_gt(precision),
                (nearest.first - nearest.second).scaled(distance.recip()),
                normal,
            );

            let (gap, approach) = (distance - reach, -self.motion.dot(normal));
            let (closed, next) = (gap.simd_le(precision + reach * RADIUS_PRECISION), time + gap / approach);
            arrived |= going & closed;
            going &= !closed & approach.simd_gt(self.least_approach) & next.simd_le(limit);
            steps += 1;
            if bits(going) == 0 || steps == MAX_STEPS {
                return Arrival { arrived: arrived | going, time, normal, point: nearest.second + travelled, distance };
            }
            time = going.select(next, time);
        }
    }
}
