//! Which of a ray's crossings are hits, and which hit is the nearest.

use std::hint::select_unpredictable;

use glam::{DVec3, Vec3A};

use crate::geometry::Crossing;
use crate::simd::*;
use crate::{Body, Error, RayCollider, RayHit, Result};

/// Which crossings count as hits.
#[derive(Clone, Copy)]
pub(super) struct HitRules {
    /// Distances from here on do not.
    limit: f64,
    /// Nor do those whose `facing` times this is positive.
    culled: f64,
}

impl HitRules {
    #[inline(always)]
    pub fn new(collider: &RayCollider, body: &Body) -> Result<Self> {
        // Just over half a float step below the maximum, so that a distance is still below it once it is divided out
        // and rounded to a float.
        const MARGIN: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1)) + 8;
        let below = |max: f32| f64::from_bits(f64::from(max).to_bits() - MARGIN);
        let max = collider.max_distance;
        let limit = if max >= f32::MIN_POSITIVE {
            below(if max < f32::MAX { max } else { f32::MAX })
        } else {
            unlikely();
            Error::unless(!max.is_nan(), "the ray's maximum distance", "is NaN")?;
            if max > 0.0 { below(f32::MIN_POSITIVE) } else { f64::NEG_INFINITY }
        };
        let culled = if body.is_mirrored() { -1.0 } else { 1.0 };
        Ok(Self { limit, culled: if collider.culling { culled } else { 0.0 } })
    }

    /// How far along the ray a nearer hit than this one could be.
    #[inline(always)]
    pub fn reach(&self, hit: &ExactHit) -> f32 {
        (if hit.distance < self.limit { hit.distance } else { self.limit }) as f32
    }

    /// Leaves out what is plainly beyond a hit at this distance.
    #[inline(always)]
    pub fn shorten(&mut self, distance: f64) {
        let beyond = distance * (1.0 + 4.0 * f64::EPSILON) + f64::from(f32::MIN_POSITIVE);
        self.limit = if beyond < self.limit { beyond } else { self.limit };
    }

    #[inline(always)]
    pub fn hits<S: Simd>(&self, crossing: &Crossing<S>) -> S::mask64s {
        crossing.hit & (crossing.facing * self.culled).simd_le(0.0) & crossing.along.simd_lt(crossing.area * self.limit)
    }
}

/// A hit, and its distance before that was rounded.
#[derive(Clone, Copy)]
pub(super) struct ExactHit {
    /// The distance, `u` and `v`.
    place: Vec3A,
    distance: f64,
    triangle: u32,
}

impl ExactHit {
    pub const MISS: Self = Self {
        place: Vec3A::new(RayHit::MISS.distance, 0.0, 0.0),
        distance: f64::INFINITY,
        triangle: RayHit::MISS.triangle,
    };

    /// See [`Crossing::places`].
    #[inline(always)]
    pub fn new<S: Simd>(places: &V3<Doubles<S>>, lane: usize, triangle: u32) -> Self {
        let place = DVec3::from(places.lane(lane % <Doubles<S>>::LEN));
        Self { place: place.as_vec3a(), distance: place.x, triangle }
    }

    #[inline(always)]
    pub fn is_hit(&self) -> bool {
        self.triangle != RayHit::MISS.triangle
    }

    /// Becomes the other hit if that is nearer, or as near and of a lower triangle.
    #[inline(always)]
    pub fn keep_nearer(&mut self, other: Self) {
        // Distances are not negative, and so sort as their bits do.
        let rank = |hit: &Self| u128::from(hit.distance.to_bits()) << u64::BITS | u128::from(hit.triangle);
        *select_unpredictable(rank(&other) < rank(self), self, &mut { other }) = other;
    }
}

impl From<ExactHit> for RayHit {
    #[inline(always)]
    fn from(ExactHit { place, triangle, .. }: ExactHit) -> Self {
        Self { triangle, distance: place.x, u: place.y, v: place.z }
    }
}
