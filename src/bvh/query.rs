//! What the walk asks of a query.

use super::Node;
use crate::error::{Flow, Stop};
use crate::simd::*;

/// What a query tells the walk: which of these eight boxes, and what about these eight triangles?
pub(crate) trait Query {
    /// Whether nearer boxes should be visited first, and those beyond [`Self::bound`] not at all.
    const ORDERED: bool;

    /// Whether an ordered query sees one leaf at a time, nearest first. That suits one whose bound starts out far too
    /// wide, and whose triangles are dear.
    const LEAF_BY_LEAF: bool = false;

    /// Whether [`Self::test_leaf`] ever accepts a triangle.
    const ACCEPTS: bool = false;

    /// How many branches and leaves may wait before the walk turns to going deeper. The walk has a limit too.
    fn breadth(&self) -> usize;

    /// The boxes that matter, and for an ordered query a lower bound, not negative, on the distance to each.
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>);

    /// The same for a branch. A query may deal with a child by itself, and leave its lane out.
    ///
    /// While the walk `is_narrow`, each level waits for the last, and a quick test serves better than a tight one.
    #[inline(always)]
    fn test_branch<S: Simd>(&mut self, simd: S, branch: &Node, _is_narrow: bool) -> Result<(LaneMask, f32x8<S>), Stop> {
        Ok(self.test_boxes(simd, branch))
    }

    /// Out of the triangles `present` in a leaf, those that need testing, and those that it accepts by their boxes.
    #[inline(always)]
    fn test_leaf<S: Simd>(&self, simd: S, leaf: &Node, present: LaneMask) -> (LaneMask, LaneMask) {
        (self.test_boxes(simd, leaf).0 & present, 0)
    }

    /// Takes the triangles in the given lanes of `ids`, which it accepted.
    #[inline(always)]
    fn accept<S: Simd>(&mut self, _: S, _ids: &[u32; WIDTH], _lanes: LaneMask) -> Flow {
        Ok(())
    }

    /// Is told which triangles will be tested next, if there are several batches and the mesh is large.
    #[inline(always)]
    fn prefetch(&self, _ids: &[u32]) {}

    /// Tests the triangles in the given lanes of `ids`. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow;

    /// The distance beyond which nothing matters any longer. It may only shrink.
    #[inline(always)]
    fn bound(&self) -> f32 {
        f32::INFINITY
    }
}

/// Several queries that walk together, so that each stage is long enough to hide its loads and its misprediction.
///
/// Whatever waits in a queue carries the number of the query that it belongs to. One [`Query`] is a party of one.
pub(crate) trait Party {
    /// See [`Query::LEAF_BY_LEAF`]. It is only for a party of one.
    const LEAF_BY_LEAF: bool = false;

    /// See [`Query::ACCEPTS`]. It too is only for a party of one.
    const ACCEPTS: bool = false;

    /// The number of queries, which is at most 64.
    fn size(&self) -> usize;

    /// As in [`Query`], for all the members together.
    fn breadth(&self) -> usize;

    /// The children that matter, and the word that each carries: its member, or a lone query's distance.
    fn test_branch<S: Simd>(
        &mut self,
        simd: S,
        member: u32,
        branch: &Node,
        is_narrow: bool,
    ) -> Result<(LaneMask, u32x8<S>), Stop>;

    fn test_leaf<S: Simd>(
        &mut self,
        simd: S,
        member: u32,
        leaf: &Node,
        present: LaneMask,
    ) -> Result<(LaneMask, LaneMask), Stop>;

    #[inline(always)]
    fn accept<S: Simd>(&mut self, _: S, _ids: &[u32; WIDTH], _lanes: LaneMask) -> Flow {
        Ok(())
    }

    fn prefetch(&self, ids: &[u32]);

    fn test_triangles<S: Simd>(&mut self, simd: S, members: &[u32; WIDTH], ids: &[u32; WIDTH], lanes: LaneMask)
    -> Flow;

    /// Whether a branch that was set aside with this word still matters.
    fn still_needs(&self, word: u32) -> bool;
}

pub(super) struct Alone<'a, Q>(pub &'a mut Q);

impl<Q: Query> Party for Alone<'_, Q> {
    const LEAF_BY_LEAF: bool = Q::LEAF_BY_LEAF;
    const ACCEPTS: bool = Q::ACCEPTS;

    #[inline(always)]
    fn size(&self) -> usize {
        1
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        self.0.breadth()
    }

    /// Distances are not negative, so their bits sort as they do.
    #[inline(always)]
    fn test_branch<S: Simd>(
        &mut self,
        simd: S,
        _: u32,
        branch: &Node,
        is_narrow: bool,
    ) -> Result<(LaneMask, u32x8<S>), Stop> {
        let (lanes, distances) = self.0.test_branch(simd, branch, is_narrow)?;
        Ok((lanes, distances.abs().bitcast()))
    }

    #[inline(always)]
    fn test_leaf<S: Simd>(
        &mut self,
        simd: S,
        _: u32,
        leaf: &Node,
        present: LaneMask,
    ) -> Result<(LaneMask, LaneMask), Stop> {
        Ok(self.0.test_leaf(simd, leaf, present))
    }

    #[inline(always)]
    fn accept<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.0.accept(simd, ids, lanes)
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.0.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, _: &[u32; WIDTH], ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.0.test_triangles(simd, ids, lanes)
    }

    #[inline(always)]
    fn still_needs(&self, word: u32) -> bool {
        !Q::ORDERED || f32::from_bits(word) <= self.0.bound()
    }
}
