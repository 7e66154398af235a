//! Minima and maxima of floats, for when all negative ones are alike.
//!
//! Floats that are not negative sort as their bits do. Comparing those takes one cycle on any port, where comparing
//! floats takes up to four, and competes with multiplying. If both are negative, either may be the result, and
//! negative zero counts as negative.

use glam::{Vec3A, Vec4};

use super::*;

#[inline(always)]
pub(crate) fn least<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    if is_sse2(a.simd) { a.min(b) } else { a.bitcast::<i32x8<S>>().min(b.bitcast::<i32x8<S>>()).bitcast() }
}

#[inline(always)]
pub(crate) fn most<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    if is_sse2(a.simd) { a.max(b) } else { a.bitcast::<i32x8<S>>().max(b.bitcast::<i32x8<S>>()).bitcast() }
}

/// Brings each coordinate within a positive `limit` of zero. A NaN counts as an infinity, whose sign may differ from one
/// processor to another.
#[inline(always)]
pub(crate) fn limit_sizes(vector: Vec3A, limit: f32) -> Vec3A {
    let words = f32x4::load_array(BASELINE, Vec4::from((vector, 0.0)).into()).bitcast::<i32x4<Baseline>>();
    // The signed minimum passes every negative float, and the unsigned one every positive float.
    let limited = words.min(limit.to_bits().cast_signed()).bitcast::<u32x4<Baseline>>().min((-limit).to_bits());
    Vec3A::from_vec4(Vec4::from_array(limited.bitcast::<f32x4<Baseline>>().into()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_limited_on_both_sides_of_zero() {
        for size in [0.0, 1e-40, 1.0, 8.0, 8.000_001, f32::MAX, f32::INFINITY, f32::NAN] {
            let (limited, expected) = (limit_sizes(Vec3A::new(size, -size, 2.0), 8.0), size.min(8.0));
            assert_eq!(limited.to_array().map(f32::to_bits), [expected, -expected, 2.0].map(f32::to_bits), "{size}");
        }
    }
}
