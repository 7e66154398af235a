//! Listing the primitives of subtrees, for a query that is known to touch them all.

use super::front::{LEAF_ROWS, Leaves};
use super::{Bvh, Ids, Link, MAX_DEPTH, Query, Stored};
use crate::error::Flow;
use crate::simd::*;

const BRANCH_ROWS: usize = LEAF_ROWS + (MAX_DEPTH + 1) * WIDTH;

impl Bvh {
    /// Has the query accept `ids`, and then the finite primitives below some links. As in the walk, no branch
    /// depends on one link.
    #[inline(always)]
    pub(super) fn accept_below<S: Simd>(
        &self,
        simd: S,
        mut roots: Leaves,
        mut ids: Ids,
        query: &mut impl Query,
    ) -> Flow {
        let (mut branch_rows, mut leaf_rows) = (storage(), storage());
        let (mut branches, mut leaves) = (Queue::<1, BRANCH_ROWS>::new(&mut branch_rows), Leaves::new(&mut leaf_rows));
        for links in roots.padded()[0] {
            sort_by_kind(simd, links, &mut branches, &mut leaves);
        }
        loop {
            query.accept(&ids.take())?;
            if branches.is_empty() && leaves.is_empty() {
                return Ok(());
            }
            while leaves.has_room_for(1)
                && let Some([branch]) = branches.pop()
            {
                sort_by_kind(simd, self.branches.get(branch as usize).words(), &mut branches, &mut leaves);
            }
            for &link in leaves.take().column(0) {
                let leaf = self.leaves[Link(link).index()].view();
                ids.push_lanes([leaf.links(simd)], leaf.present_lanes(simd));
            }
        }
    }
}

#[inline(always)]
fn sort_by_kind<S: Simd>(simd: S, links: &[u32; WIDTH], branches: &mut Queue<1, BRANCH_ROWS>, leaves: &mut Leaves) {
    let links = u32x8::load_array_ref(simd, links);
    let [to_branches, to_leaves] = Link::lanes_by_kind(links);
    branches.push_lanes([links], to_branches);
    leaves.push_lanes([links], to_leaves);
}
