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

    /// The same, where there are most often eight.
    #[inline(always)]
    pub fn around_few<S: Simd>(simd: S, all: &[Self], ids: &[u32]) -> Self {
        match ids.try_into() {
            Ok(ids) => Self::around_all(simd, look_up(simd, all, ids)),
            Err(_) => Self::around(simd, all, ids),
        }
    }

    /// The union of eight.
    #[inline(always)]
    pub fn around_all<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: [&Self; WIDTH]) -> Self {
        a.with(simd, b).with(simd, c).with(simd, d).with(simd, &e.with(simd, f).with(simd, g).with(simd, h))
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
        let [min, negated_max] = transpose_pairs(
            simd,
            #[inline(always)]
            |lane| all[lane].lanes(simd).split(),
        );
        Boxes { min, max: -negated_max }
    }

    /// The other way round.
    #[inline(always)]
    pub fn scatter<S: Simd>(Boxes { min, max }: &Boxes<S>) -> [Self; WIDTH] {
        let (x, y, z) = (by_halves(min.x, -max.x), by_halves(min.y, -max.y), by_halves(min.z, -max.z));
        let mut all = [Self::EMPTY; WIDTH];
        for (half, four) in all.as_chunks_mut().0.iter_mut().enumerate() {
            let (xz, yz) = (zip_halves(x[half], z[half]), zip_halves(y[half], z[half]));
            let ([a, b], [c, d]) = (zip_halves(xz[0], yz[0]), zip_halves(xz[1], yz[1]));
            *four = [Self(a.into()), Self(b.into()), Self(c.into()), Self(d.into())];
        }
        all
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

    /// The same for the first eight.
    #[inline(always)]
    pub fn areas<S: Simd>(simd: S, all: &[Self]) -> f32x8<S> {
        let mut negated_sizes = [f32x4::splat(simd, 0.0); WIDTH];
        for (negated_size, bounds) in negated_sizes.iter_mut().zip(all) {
            let (min, negated_max) = bounds.lanes(simd).split();
            *negated_size = min + negated_max;
        }
        let V3 { x, y, z } = transpose(simd, &negated_sizes).min(V3::splat(simd, [0.0; 3]));
        x * (y + z) + y * z
    }

    /// Moves every face out by a share of the longest side.
    pub fn widened(&self, share: f32) -> Self {
        let Aabb { min, max } = self.to_aabb();
        let margin = (max - min).max_element().max(0.0) * share;
        Self(self.0.map(|face| face - margin))
    }

    /// An empty box is inside any.
    #[inline(always)]
    pub fn is_inside<S: Simd>(&self, simd: S, other: &Self) -> bool {
        self.lanes(simd).simd_ge(other.lanes(simd)).all_true()
    }

    /// Twice the centre along an axis. It is NaN for an empty box.
    #[inline(always)]
    pub fn twice_center(&self, axis: usize) -> f32 {
        self.0[axis] - self.0[axis + 4]
    }
}

/// The first halves of two vectors, and their second halves.
#[inline(always)]
fn by_halves<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> [f32x8<S>; 2] {
    let (first, second) = (first.split(), second.split());
    [first.0.combine(second.0), first.1.combine(second.1)]
}

/// The minimum of the first's two halves, and then that of the second's.
#[inline(always)]
fn lowest_of_halves<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    let (first, second) = (first.split(), second.split());
    first.0.combine(second.1).min(first.1.combine(second.0))
}
