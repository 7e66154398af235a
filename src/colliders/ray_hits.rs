//! Which of a ray's crossings are hits, and which hit is the nearest.

use std::hint::select_unpredictable;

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

    /// How far along the ray a nearer hit than this one could be, even if a float is too coarse to say.
    #[inline(always)]
    pub fn reach(&self, hit: &ExactHit) -> f32 {
        (if hit.distance() < self.limit { hit.distance() } else { self.limit }) as f32 + f32::MIN_POSITIVE
    }

    #[inline(always)]
    pub fn hits<S: Simd>(&self, crossing: &Crossing<S>) -> S::mask64s {
        crossing.hit & (crossing.facing * self.culled).simd_le(0.0) & crossing.along.simd_lt(crossing.area * self.limit)
    }
}

/// A hit, and its distance before that was rounded. It is all words, so that choosing one of two takes no branch.
#[derive(Clone, Copy)]
pub(super) struct ExactHit {
    /// The bits of a double. It is not negative, and so sorts as they do.
    distance: u64,
    /// The bits of `u`, below those of `v`.
    weights: u64,
    triangle: u32,
}

impl ExactHit {
    pub const MISS: Self = Self { distance: f64::INFINITY.to_bits(), weights: 0, triangle: RayHit::MISS.triangle };

    #[inline(always)]
    pub fn is_hit(&self) -> bool {
        self.triangle != RayHit::MISS.triangle
    }

    #[inline(always)]
    pub fn distance(&self) -> f64 {
        f64::from_bits(self.distance)
    }

    /// Becomes the other hit if that is nearer, or as near and of a lower triangle.
    #[inline(always)]
    pub fn keep_nearer(&mut self, other: Self) {
        let is_nearer = other.distance < self.distance + u64::from(other.triangle < self.triangle);
        self.distance = select_unpredictable(is_nearer, other.distance, self.distance);
        self.weights = select_unpredictable(is_nearer, other.weights, self.weights);
        self.triangle = select_unpredictable(is_nearer, other.triangle, self.triangle);
    }
}

impl From<ExactHit> for RayHit {
    #[inline(always)]
    fn from(hit @ ExactHit { weights, triangle, .. }: ExactHit) -> Self {
        let (u, v) = (f32::from_bits(weights as u32), f32::from_bits((weights >> u32::BITS) as u32));
        Self { triangle, distance: hit.distance() as f32, u, v }
    }
}

/// An [`ExactHit`] in each lane, but for its triangle.
#[derive(Clone, Copy)]
pub(super) struct ExactHits<S: Simd> {
    distances: S::u64s,
    weights: S::u64s,
}

impl<S: Simd> ExactHits<S> {
    #[inline(always)]
    pub fn new(simd: S, crossing: &Crossing<S>) -> Self {
        let V3 { x: distances, y: u, z: v } = crossing.places();
        // Each is rounded by itself. Interleaved first, they would take a 512-bit instruction.
        let weights = float_bits(simd, u) | float_bits(simd, v) << u32::BITS;
        Self { distances: distances.bitcast(), weights }
    }

    /// Puts all the other lanes beyond even a miss.
    #[inline(always)]
    pub fn only(self, simd: S, lanes: S::mask64s) -> Self {
        Self { distances: lanes.select(self.distances, S::u64s::splat(simd, u64::MAX)), ..self }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, triangle: u32) -> ExactHit {
        let lane = lane % <Doubles<S>>::LEN;
        ExactHit { distance: self.distances[lane], weights: self.weights[lane], triangle }
    }
}

/// The bits of the nearest float to each lane.
#[inline(always)]
fn float_bits<S: Simd>(simd: S, values: Doubles<S>) -> S::u64s {
    S::u64s::from_fn(simd, |lane| (values[lane] as f32).to_bits().into())
}
