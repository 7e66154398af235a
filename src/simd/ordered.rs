//! Minima and maxima of floats, for when all negative ones are alike.
//!
//! Floats that are not negative sort as their bits do. Comparing those takes one cycle on any port, where comparing
//! floats takes up to four, and competes with multiplying. If both are negative, either may be the result, and
//! negative zero counts as negative.

use super::*;

#[inline(always)]
pub(crate) fn least<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    if is_sse2(a.simd) { a.min(b) } else { a.bitcast::<i32x8<S>>().min(b.bitcast::<i32x8<S>>()).bitcast() }
}

#[inline(always)]
pub(crate) fn most<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    if is_sse2(a.simd) { a.max(b) } else { a.bitcast::<i32x8<S>>().max(b.bitcast::<i32x8<S>>()).bitcast() }
}

impl<S: Simd> V3<f32x8<S>> {
    #[inline(always)]
    pub fn least_element(self) -> f32x8<S> {
        least(least(self.x, self.y), self.z)
    }

    #[inline(always)]
    pub fn least(self, other: Self) -> Self {
        Self { x: least(self.x, other.x), y: least(self.y, other.y), z: least(self.z, other.z) }
    }

    #[inline(always)]
    pub fn most(self, other: Self) -> Self {
        Self { x: most(self.x, other.x), y: most(self.y, other.y), z: most(self.z, other.z) }
    }
}
