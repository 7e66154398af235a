//! The part of a ray that one walk searches.
//!
//! A walk that goes breadth first opens every box along its way, even behind the nearest hit. So a long ray is searched
//! in two halves, and most hits spare it the second. Every box that the whole ray meets is met by one half or the other,
//! wherever the cut is, so its rounding loses nothing.

use std::hint::select_unpredictable;

use super::Slabs;
use crate::bvh::{Bvh, Rulers};
use crate::simd::*;

/// Its ends are in the units of the ray's [`Slabs`].
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// It is above zero, so that the sign of a zero decides nothing.
    pub start: f32,
    pub end: f32,
}

impl Leg {
    pub const WHOLE: Self = Self::up_to(f32::INFINITY);

    #[inline(always)]
    pub const fn up_to(end: f32) -> Self {
        Self { start: f32::MIN_POSITIVE, end }
    }

    /// What to search first for the nearest hit within `bound`.
    #[inline(always)]
    pub fn first(Slabs { ruler, .. }: &Slabs, tree: &Bvh, bound: f32) -> Self {
        let long = ruler.distance_for(Self::shortest_halved(tree));
        let (entry, exit) = ruler.chord(tree.bounds());
        let Self { start, end } = Self { start: if entry > 0.0 { entry } else { 0.0 }, end: exit }.within(bound);
        Self::up_to(select_unpredictable(end - start > long, (start + end) * 0.5 + f32::MIN_POSITIVE, bound))
    }

    /// Where that ends for each of eight rays.
    #[inline(always)]
    pub fn first_ends<S: Simd>(rulers: &Rulers<S>, tree: &Bvh, bounds: f32x8<S>) -> f32x8<S> {
        let long = rulers.distances_for(Self::shortest_halved(tree));
        let (entries, exits) = rulers.chords(tree.bounds());
        let (starts, ends) = (entries.max(0.0), exits.min(bounds));
        (ends - starts).simd_gt(long).select((starts + ends) * 0.5 + f32::MIN_POSITIVE, bounds)
    }

    /// A ray that goes less far inside this tree's bounds is not worth a second walk.
    #[inline(always)]
    pub fn shortest_halved(tree: &Bvh) -> f32 {
        tree.longest_side() / 4.0
    }

    /// As much of it as is within `bound`.
    #[inline(always)]
    pub fn within(self, bound: f32) -> Self {
        Self { end: if bound < self.end { bound } else { self.end }, ..self }
    }

    /// What is left of the ray after it, up to `bound`. A bound never grows, so nothing is left after that.
    #[inline(always)]
    pub fn rest(self, bound: f32) -> Self {
        Self { start: self.end, end: bound }
    }

    /// False for a NaN too, so that a search ends whatever its numbers.
    #[inline(always)]
    pub fn has_length(self) -> bool {
        self.end > self.start
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, Vec3A};

    use super::*;
    use crate::{Mesh, Model};

    /// A wrong cut would change no answer.
    #[test]
    fn a_long_ray_is_cut_halfway_through_the_bounds_alone_and_in_lanes() {
        let corners = |_| [Vec3::ZERO, Vec3::new(8.0, 8.0, 0.0), Vec3::splat(8.0)];
        let model = Model::new(&Mesh::from_fn(1, &corners)).unwrap();
        // Where each starts along the first axis, its bound, and the end of its first leg.
        let cases = [
            (-2.0, 100.0, 6.0),
            (-2.0, 8.0, 5.0),
            (-2.0, 3.0, 3.0),
            (-2.0, f32::INFINITY, 6.0),
            (2.0, 100.0, 3.0),
            (2.0, 1.0, 1.0),
            (7.0, 100.0, 100.0),
            (9.0, 100.0, 100.0),
        ];
        let slabs = cases.map(|(x, ..)| Slabs::new(Vec3A::new(x, 4.0, 4.0), Vec3A::X, None, Vec3::ZERO));
        let rulers = Rulers::of(BASELINE, slabs.each_ref().map(|slabs| &slabs.ruler));
        let ends = Leg::first_ends(&rulers, model.bvh(), cases.map(|(_, bound, _)| bound).simd_into(BASELINE));
        for (lane, (_, bound, end)) in cases.into_iter().enumerate() {
            assert_eq!([Leg::first(&slabs[lane], model.bvh(), bound).end, ends[lane]], [end; 2], "{lane}");
        }
    }
}
