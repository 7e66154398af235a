//! Listing a subtree's primitives, for a query that is known to touch them all.

use super::{Bvh, Link, Node, Stored};
use crate::error::Flow;
use crate::simd::*;

impl Bvh {
    /// Gives `take` the finite primitives below the chosen lanes of a branch, a leaf at a time.
    #[inline(always)]
    pub fn for_each_below<S: Simd>(
        &self,
        simd: S,
        branch: &Node,
        lanes: LaneMask,
        take: &mut impl FnMut(u32x8<S>, LaneMask) -> Flow,
    ) -> Flow {
        for lane in each_lane(lanes & branch.leaf_lanes(simd)) {
            let leaf = self.leaves[Link(branch.words()[lane]).index()].view();
            take(leaf.links(simd), leaf.present_lanes(simd))?;
        }
        for lane in each_lane(lanes & branch.branch_lanes(simd)) {
            self.for_all_below(simd, &self.branches.get(branch.words()[lane] as usize), take)?;
        }
        Ok(())
    }

    /// It recurses, at most [`MAX_DEPTH`](super::MAX_DEPTH) deep.
    fn for_all_below<S: Simd>(
        &self,
        simd: S,
        branch: &Node,
        take: &mut impl FnMut(u32x8<S>, LaneMask) -> Flow,
    ) -> Flow {
        outlined!(simd, self.for_each_below(simd, branch, first_lanes(WIDTH), take))
    }
}
