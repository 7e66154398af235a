//! The distance from a point to a triangle.

use super::Triangle;
use crate::simd::*;

/// The quotient, clamped to 0..=1. The denominator is not negative, and may be zero.
#[inline(always)]
pub(crate) fn unit_ratio<S: Simd>(numerator: Doubles<S>, denominator: Doubles<S>) -> Doubles<S> {
    (numerator / (denominator + f64::MIN_POSITIVE)).max(0.0).min(1.0)
}

/// The point nearest to the origin on the segment from `start` to `start + along`.
#[inline(always)]
pub(crate) fn nearest_on_segment<S: Simd>(start: V3<Doubles<S>>, along: V3<Doubles<S>>) -> V3<Doubles<S>> {
    start + along.scaled(unit_ratio::<S>(-start.dot(along), along.length_squared()))
}

/// The flat inside of a triangle.
pub(crate) struct Face<S: Simd> {
    ab: V3<Doubles<S>>,
    ac: V3<Doubles<S>>,
    /// Counter-clockwise, and twice as long as the area.
    pub normal: V3<Doubles<S>>,
    pub normal_squared: Doubles<S>,
}

impl<S: Simd> Face<S> {
    #[inline(always)]
    pub fn new(triangle: &Triangle<Doubles<S>>) -> Self {
        let (ab, ac) = (triangle.b - triangle.a, triangle.c - triangle.a);
        let normal = ab.cross(ac);
        Self { ab, ac, normal, normal_squared: normal.length_squared() }
    }

    /// Whether a point is straight over or under the face. `to_a` leads from the point to the first corner.
    ///
    /// A triangle thinner than 1e-8 of its length has no reliable normal. It has no face, and its edges stand for it.
    #[inline(always)]
    pub fn covers(&self, to_a: V3<Doubles<S>>) -> S::mask64s {
        let across = self.normal.cross(to_a);
        let (u, v) = (-self.ac.dot(across), self.ab.dot(across));
        let has_area = self.normal_squared.simd_gt(self.ab.length_squared() * self.ac.length_squared() * f64::EPSILON);
        has_area & u.min(v).simd_ge(0.0) & (u + v).simd_le(self.normal_squared)
    }

    /// Whether a point is over or under the face, and no farther from it than the root of `reach_squared`.
    #[inline(always)]
    pub fn is_within(&self, to_a: V3<Doubles<S>>, reach_squared: Doubles<S>) -> S::mask64s {
        let height = self.normal.dot(to_a);
        self.covers(to_a) & (height * height).simd_le(reach_squared * self.normal_squared)
    }
}

/// Whether each triangle comes within `reach` of the origin.
#[inline(always)]
pub(crate) fn origin_near_triangle<S: Simd>(triangle: &Triangle<Doubles<S>>, reach: Doubles<S>) -> LaneMask {
    let (&Triangle { a, b, c }, reach_squared) = (triangle, reach * reach);
    let to_edges = (nearest_on_segment::<S>(a, b - a).length_squared())
        .min(nearest_on_segment::<S>(a, c - a).length_squared())
        .min(nearest_on_segment::<S>(b, c - b).length_squared());
    bits(to_edges.simd_le(reach_squared) | Face::<S>::new(triangle).is_within(a, reach_squared))
}
