//! Listing a subtree's primitives, for a query that is known to touch them all.

use super::{Bvh, Link, MAX_DEPTH, Stored};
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
        mut take: impl FnMut(u32x8<S>, LaneMask) -> Flow,
    ) -> Flow {
        let mut rows = storage();
        let (mut branches, mut next) = (Queue::<1, { (MAX_DEPTH + 1) * WIDTH }>::new(&mut rows), (links, lanes));
        loop {
            let (links, lanes) = (u32x8::load_array_ref(simd, next.0), next.1);
            let [to_branches, to_leaves] = Link::lanes_by_kind(links);
            branches.push_lanes([links], lanes & to_branches);
            for lane in each_lane(lanes & to_leaves) {
                let leaf = self.leaves[Link(next.0[lane]).index()].view();
                take(leaf.links(simd), leaf.present_lanes(simd))?;
            }
            let Some([branch]) = branches.pop() else { return Ok(()) };
            next = (self.branches.get(branch as usize).words(), first_lanes(WIDTH));
        }
    }
}
