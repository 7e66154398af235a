//! What the walk asks of a query.

use super::Node;
use crate::error::{Flow, Stop};
use crate::simd::*;

/// The breadth for a query that may end early. Going deeper sooner saves boxes, but less time than it loses in stalls.
pub(crate) const EARLY_BREADTH: usize = 12;

/// What a query tells the walk: which of these eight boxes, and what about these eight triangles?
pub(crate) trait Query {
    /// Whether nearer boxes should be visited first, and those beyond [`BoxTest::bound`] not at all.
    const ORDERED: bool = false;

    /// Whether an ordered query sees one leaf at a time, nearest first. That suits one whose bound starts out far too
    /// wide, and whose triangles are dear.
    const LEAF_BY_LEAF: bool = false;

    /// A query that is not ordered may be a party of up to 64, which walk together, so that each stage is long enough
    /// to hide its loads and its misprediction. Whatever waits in a queue then carries the number of its member.
    const IS_PARTY: bool = false;

    #[inline(always)]
    fn members(&self) -> usize {
        1
    }

    /// How many branches and leaves may wait before the walk turns to going deeper. The walk has a limit too.
    #[inline(always)]
    fn breadth(&self) -> usize {
        usize::MAX
    }

    /// The test of boxes, until triangles are next tested. What it holds by value stays in registers.
    fn box_test(&mut self) -> impl BoxTest;

    /// Is told how many boxes the walk has tested so far, before each group of triangles, and may give up.
    #[inline(always)]
    fn afford(&self, _boxes: usize) -> Flow {
        Ok(())
    }

    /// Is told which triangles will be tested next, if there are several batches and the mesh is large.
    #[inline(always)]
    fn prefetch(&self, _ids: &[u32]) {}

    fn test_triangles<S: Simd>(&mut self, simd: S, reached: Reached) -> Flow;
}

/// Triangles that box tests have led to.
#[derive(Clone, Copy)]
pub(crate) struct Reached<'a> {
    /// Every lane names a triangle.
    pub ids: &'a [u32; WIDTH],
    /// Those to test.
    pub lanes: LaneMask,
    /// In a party, whom to test each for.
    pub members: &'a [u32; WIDTH],
}

pub(crate) trait BoxTest {
    /// Whether [`Self::test_leaf`] ever accepts a triangle.
    const ACCEPTS: bool = false;

    /// The boxes that matter, and for an ordered query a lower bound, not negative, on the distance to each.
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>);

    /// The same for a branch, once so many wait that a tight test serves better than a quick one. A query may deal with
    /// a child by itself, and leave its lane out.
    #[inline(always)]
    fn test_among_many<S: Simd>(&mut self, simd: S, branch: &Node) -> Result<LaneMask, Stop> {
        Ok(self.test_boxes(simd, branch).0)
    }

    /// The triangles of a leaf that need testing, and those that it accepts by their boxes. Absent ones are ignored.
    #[inline(always)]
    fn test_leaf<S: Simd>(&self, simd: S, leaf: &Node) -> (LaneMask, LaneMask) {
        (self.test_boxes(simd, leaf).0, 0)
    }

    /// The most accepted triangles that it has a use for.
    #[inline(always)]
    fn room(&self) -> usize {
        usize::MAX
    }

    /// Takes triangles that it accepted: the first `count` of these.
    #[inline(always)]
    fn accept(&mut self, _ids: &[[u32; WIDTH]], _count: usize) -> Flow {
        Ok(())
    }

    /// In a party, is told whom the next node is tested for.
    #[inline(always)]
    fn turn_to(&mut self, _member: u32) {}

    /// The distance beyond which nothing matters any longer. It may only shrink.
    #[inline(always)]
    fn bound(&self) -> f32 {
        f32::INFINITY
    }
}
