//! The builder's boxes, each in one vector.

use crate::Aabb;
use crate::simd::*;

/// The lowest corner, and then the highest negated, so that a union is a single minimum. The fourth lanes are ignored.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Bounds([f32; 8]);

impl Bounds {
    pub const EMPTY: Self = Self([f32::INFINITY; 8]);

    /// The union of the boxes that `ids` names.
    #[inline(always)]
    pub fn around<'a, S: Simd>(simd: S, all: &[Self], ids: impl IntoIterator<Item = &'a u32>) -> Self {
        let mut union = Self::EMPTY;
        for &id in ids {
            union = union.with(simd, &all[id as usize]);
        }
        union
    }

    #[inline(always)]
    pub fn with<S: Simd>(&self, simd: S, other: &Self) -> Self {
        Self(f32x8::load_array(simd, self.0).min(other.0).into())
    }

    /// Half of the surface area, which is in proportion to the chance of being hit. Zero if it is empty.
    #[inline(always)]
    pub fn area<S: Simd>(&self, simd: S) -> f32 {
        let (min, negated_max) = f32x8::load_array(simd, self.0).split();
        let [x, y, z, _] = (min + negated_max).min(0.0).into();
        x * (y + z) + y * z
    }

    /// A number that sorts as the centre does along an axis. Empty boxes come last.
    #[inline(always)]
    pub fn key(&self, axis: usize) -> u32 {
        let (min, max) = (self.0[axis], -self.0[axis + 4]);
        // Adding zero gives every zero the same sign.
        let bits = (min + max + 0.0).to_bits();
        if min <= max { bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31) } else { u32::MAX }
    }
}

impl From<Aabb> for Bounds {
    #[inline(always)]
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self([min.x, min.y, min.z, 0.0, -max.x, -max.y, -max.z, 0.0])
    }
}
