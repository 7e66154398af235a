//! Listing a subtree's primitives, for a query that is known to touch them all.

use super::{Bvh, Link, Stored};
use crate::error::Flow;
use crate::simd::*;

impl Bvh {
    /// Gives `take` the finite primitives below the chosen lanes of a branch's links, a leaf at a time.
    #[inline(always)]
    pub fn for_each_below<S: Simd>(
        &self,
        simd: S,
        links: &[u32; WIDTH],
        lanes: LaneMask,
        take: &mut impl FnMut(u32x8<S>, LaneMask) -> Flow,
    ) -> Flow {
        let loaded = u32x8::load_array_ref(simd, links);
        for lane in each_lane(lanes & Link::leaf_lanes(loaded)) {
            let leaf = self.leaves[Link(links[lane]).index()].view();
            take(leaf.links(simd), leaf.present_lanes(simd))?;
        }
        for lane in each_lane(lanes & Link::branch_lanes(loaded)) {
            self.for_all_below(simd, self.branches.get(links[lane] as usize).words(), take)?;
        }
        Ok(())
    }

    /// It recurses, at most [`MAX_DEPTH`](super::MAX_DEPTH) deep.
    fn for_all_below<S: Simd>(
        &self,
        simd: S,
        links: &[u32; WIDTH],
        take: &mut impl FnMut(u32x8<S>, LaneMask) -> Flow,
    ) -> Flow {
        outlined!(simd, self.for_each_below(simd, links, first_lanes(WIDTH), take))
    }
}
