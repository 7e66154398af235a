//! What the walk asks of a query.

use super::{Ids, Link, Node};
use crate::error::Flow;
use crate::mesh::PackedLeaf;
use crate::simd::*;

/// The breadth for a query that may end early. Going deeper sooner saves boxes, but less time than it loses in stalls.
pub(crate) const EARLY_BREADTH: usize = 10;

/// The most batches of triangles that a query is shown at once.
pub(crate) const MAX_BATCHES: usize = 8;

/// What a query tells the walk: which of these eight boxes, and what about these eight triangles?
pub(crate) trait Query {
    /// Whether nearer boxes should be visited first, and those beyond [`BoxTest::bound`] not at all.
    const ORDERED: bool = false;

    /// Whether an ordered query sees one leaf at a time, nearest first. That suits one whose bound starts out far too
    /// wide, and whose triangles are dear.
    const LEAF_BY_LEAF: bool = false;

    /// A query that is not ordered may be a party, whose members walk together, so that each stage is long enough to
    /// hide its loads and its misprediction. See [`walk_together`](super::walk_together).
    const IS_PARTY: bool = false;

    /// Whether its test of boxes ever accepts a triangle.
    const ACCEPTS: bool = false;

    /// Whether its test of triangles is so short that a call would count. A longer one is better off in a function of
    /// its own, with all the registers.
    const HAS_SHORT_TEST: bool = false;

    /// Whether, when its breadth has no limit, it takes several batches at once. Reading them all before it tests any lets
    /// the processor overlap their turns.
    const READS_AHEAD: bool = false;

    /// Whether its [`Outset`](super::Outset) goes depth first. That suits a long ray for which any hit will do, but not a
    /// compact volume.
    const DIVES: bool = false;

    /// How many triangles it tests at a time.
    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        WIDTH
    }

    /// How many branches and leaves may wait before the walk turns to going deeper. The walk has a limit too.
    #[inline(always)]
    fn breadth(&self) -> usize {
        usize::MAX
    }

    /// The test of boxes, until triangles are next tested. What it holds by value stays in registers.
    fn box_test(&mut self) -> impl BoxTest;

    /// The most accepted triangles that it has a use for.
    #[inline(always)]
    fn room(&self) -> usize {
        usize::MAX
    }

    /// Takes triangles that it accepted.
    #[inline(always)]
    fn accept<const ROWS: usize>(&mut self, _ids: &Ids<ROWS>) -> Flow {
        Ok(())
    }

    /// Is told how many boxes the walk has tested so far, before each group of triangles, and may give up.
    #[inline(always)]
    fn afford(&self, _boxes: usize) -> Flow {
        Ok(())
    }

    /// Is told which triangles will be tested next, if there are several batches and the mesh is large. One that reads
    /// ahead only loses by prefetching.
    #[inline(always)]
    fn prefetch(&self, _ids: &[u32]) {}

    /// Tests the triangles in the given lanes of `ids`. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow;

    /// The same for up to [`MAX_BATCHES`].
    #[inline(always)]
    fn test_batches<S: Simd>(&mut self, simd: S, batches: Batches) -> Flow {
        for (index, ids) in batches.ids.iter().enumerate() {
            self.test_triangles(simd, ids, batches.lanes(index))?;
        }
        Ok(())
    }
}

pub(crate) trait BoxTest {
    /// Whether it [sifts](Self::sift_leaf) a packed tree's triangles, instead of testing their boxes. The query is then
    /// shown their slots, not their numbers.
    const IS_PACKED: bool = false;

    /// The boxes that matter, and for an ordered query a lower bound, not negative, on the distance to each.
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>);

    /// For a branch, once so many wait that a tight test serves better than a quick one: the children that matter,
    /// and those of them that it accepts whole.
    #[inline(always)]
    fn test_among_many<S: Simd>(&self, simd: S, branch: &Node) -> (LaneMask, LaneMask) {
        (self.test_boxes(simd, branch).0, 0)
    }

    /// The triangles of a leaf that need testing, and those that it accepts by their boxes. Absent ones are ignored.
    #[inline(always)]
    fn test_leaf<S: Simd>(&self, simd: S, leaf: &Node) -> (LaneMask, LaneMask) {
        (self.test_boxes(simd, leaf).0, 0)
    }

    /// The triangles of a packed leaf that need testing, and those of them that do only if their boxes matter.
    #[inline(always)]
    fn sift_leaf<S: Simd>(&self, _simd: S, _leaf: &PackedLeaf) -> (LaneMask, LaneMask) {
        unreachable!("only a test that sifts is asked to")
    }

    /// For a party: the set of those `members` that each box may matter to.
    #[inline(always)]
    fn test_for_crowd<S: Simd>(&self, simd: S, _branch: &Node, members: u32) -> u32x8<S> {
        u32x8::splat(simd, members)
    }

    /// What waits in a queue for each of a node's links. A party adds whom it is for.
    #[inline(always)]
    fn tickets<S: Simd>(&self, links: u32x8<S>) -> u32x8<S> {
        links
    }

    /// The number of the branch or the leaf that a ticket is for.
    #[inline(always)]
    fn index(ticket: u32) -> usize {
        Link(ticket).index()
    }

    /// Is given the ticket of the node that is tested next.
    #[inline(always)]
    fn turn_to(&mut self, _ticket: u32) {}

    /// The distance beyond which nothing matters any longer. It may only shrink.
    #[inline(always)]
    fn bound(&self) -> f32 {
        f32::INFINITY
    }
}
