//! The boxes of a build or a refit, each in one vector.

use glam::Vec3;

use crate::Aabb;
use crate::geometry::Boxes;
use crate::simd::*;

/// The lowest corner, and then the highest negated, so that a union is a single minimum. Areas ignore the fourth lanes.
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

    /// The union of eight boxes. Its fourth lanes repeat the third.
    #[inline(always)]
    pub fn of<S: Simd>(Boxes { min, max }: &Boxes<S>) -> Self {
        let (x, y, z) =
            (lowest_of_halves(min.x, -max.x), lowest_of_halves(min.y, -max.y), lowest_of_halves(min.z, -max.z));
        let (xz, yz) = (zip_halves(x, z), zip_halves(y, z));
        let all = zip_halves(xz[0].min(xz[1]), yz[0].min(yz[1]));
        // Adding zero gives every zero the same sign, whichever one a minimum chose.
        Self((all[0].min(all[1]) + 0.0).into())
    }

    /// Eight of them side by side.
    #[inline(always)]
    pub fn gather<S: Simd>(simd: S, all: [&Self; WIDTH]) -> Boxes<S> {
        let mut corners = [[f32x4::splat(simd, 0.0); WIDTH]; 2];
        for (lane, bounds) in all.into_iter().enumerate() {
            (corners[0][lane], corners[1][lane]) = bounds.lanes(simd).split();
        }
        Boxes { min: transpose(simd, &corners[0]), max: -transpose(simd, &corners[1]) }
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn to_aabb(self) -> Aabb {
        // Subtracting from zero leaves no negative zero.
        Aabb::new(Vec3::from_slice(&self.0), 0.0 - Vec3::from_slice(&self.0[4..]))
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

/// The minimum of the first's two halves, and then that of the second's.
#[inline(always)]
fn lowest_of_halves<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    let (first, second) = (first.split(), second.split());
    first.0.combine(second.1).min(first.1.combine(second.0))
}
