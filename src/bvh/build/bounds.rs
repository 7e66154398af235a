//! The builder's boxes, a register to a corner.

use glam::{Vec3A, Vec3Swizzles};

use crate::Aabb;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Bounds {
    min: Vec3A,
    max: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// The union of the boxes that `ids` names.
    #[inline(always)]
    pub fn around<'a>(all: &[Self], ids: impl IntoIterator<Item = &'a u32>) -> Self {
        ids.into_iter().fold(Self::EMPTY, |union, &id| union.with(&all[id as usize]))
    }

    #[inline(always)]
    pub fn with(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half of the surface area, which is in proportion to the chance of being hit. Zero if it is empty.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(size.yzx())
    }

    /// A number that sorts as the centre does along an axis. Empty boxes come last.
    #[inline(always)]
    pub fn key(&self, axis: usize) -> u32 {
        let (min, max) = (self.min[axis], self.max[axis]);
        // Adding zero gives every zero the same sign.
        let bits = (min + max + 0.0).to_bits();
        if min <= max { bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31) } else { u32::MAX }
    }
}

impl From<Aabb> for Bounds {
    #[inline(always)]
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}
