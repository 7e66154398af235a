//! Which of a ray's crossings are hits, and which hit is the nearest.

use std::hint::select_unpredictable;

use glam::Vec4;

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
        Error::unless(!collider.max_distance.is_nan(), "the ray's maximum distance", "is NaN")?;
        // Just over half a float step below the maximum, so that a distance is still below it once it is divided out
        // and rounded to a float.
        const MARGIN: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1)) + 8;
        let max = f64::from(collider.max_distance.clamp(f32::MIN_POSITIVE, f32::MAX));
        let limit = if collider.max_distance > 0.0 { f64::from_bits(max.to_bits() - MARGIN) } else { 0.0 };
        let culled = if body.is_mirrored() { -1.0 } else { 1.0 };
        Ok(Self { limit, culled: if collider.culling { culled } else { 0.0 } })
    }

    /// How far along the ray a nearer hit than this one could be.
    #[inline(always)]
    pub fn reach(&self, hit: &ExactHit) -> f32 {
        (if hit.distance < self.limit { hit.distance } else { self.limit }) as f32
    }

    #[inline(always)]
    pub fn hits<S: Simd>(&self, crossing: &Crossing<S>) -> S::mask64s {
        crossing.hit
            & (crossing.facing * self.culled).simd_le(0.0)
            & crossing.fraction[0].simd_lt(crossing.fraction[1] * self.limit)
    }
}

/// A hit, and its distance before that was rounded.
#[derive(Clone, Copy)]
pub(super) struct ExactHit {
    /// The fields of a [`RayHit`]. They are stored at once, so that no wide load has to wait for its pieces.
    fields: Vec4,
    distance: f64,
}

impl ExactHit {
    pub const MISS: Self = Self {
        fields: Vec4::new(f32::from_bits(RayHit::MISS.triangle), RayHit::MISS.distance, 0.0, 0.0),
        distance: f64::INFINITY,
    };

    #[inline(always)]
    pub fn new<S: Simd>(crossing: &Crossing<S>, lane: usize, triangle: u32) -> Self {
        let (Crossing { distance, u, v, .. }, lane) = (crossing, lane % <Doubles<S>>::LEN);
        let fields = Vec4::new(f32::from_bits(triangle), distance[lane] as f32, u[lane] as f32, v[lane] as f32);
        Self { fields, distance: distance[lane] }
    }

    /// Becomes the other hit if that is nearer, or as near and of a lower triangle.
    #[inline(always)]
    pub fn keep_nearer(&mut self, other: Self) {
        // Distances are not negative, and so sort as their bits do.
        let rank = |hit: &Self| u128::from(hit.distance.to_bits()) << u64::BITS | u128::from(hit.fields.x.to_bits());
        *select_unpredictable(rank(&other) < rank(self), self, &mut { other }) = other;
    }
}

impl From<ExactHit> for RayHit {
    #[inline(always)]
    fn from(ExactHit { fields, .. }: ExactHit) -> Self {
        Self { triangle: fields.x.to_bits(), distance: fields.y, u: fields.z, v: fields.w }
    }
}
