//! The one walk of a tree, which every query against a mesh uses.
//!
//! A depth-first walk stalls twice at each node: on a mispredicted branch, and on a load that it could not start
//! sooner. This one goes breadth first, in three stages with no branch that depends on a box test: branches, then
//! leaves, then triangles in full batches. The loads of a stage overlap, and only its end is mispredicted.
//!
//! Breadth is bounded. When more branches wait than the query allows, they are set aside, nearest on top, and the walk
//! goes on from the nearest alone. So a query that can stop early, or shrink, does not first visit all that it touches,
//! and with a breadth of 1 this is the classic ordered descent.

use super::{Bvh, Link, Node};
use crate::List;
use crate::error::{Flow, Stop};
use crate::simd::*;

/// What a query tells the walk: which of these eight boxes, and what about these eight triangles?
pub(crate) trait Query {
    /// Whether nearer boxes should be visited first, and those beyond [`Self::bound`] not at all.
    const ORDERED: bool;

    /// How many branches, or leaves, may wait before the walk turns to going deeper. At most [`MAX_BREADTH`] counts.
    fn breadth(&self) -> usize;

    /// The boxes that matter, and for an ordered query a lower bound, not negative, on the distance to each.
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>);

    /// The triangles of a leaf that need testing, out of those `present`.
    #[inline(always)]
    fn test_leaf<S: Simd>(&mut self, simd: S, leaf: &Node, present: LaneMask) -> Result<LaneMask, Stop> {
        Ok(self.test_boxes(simd, leaf).0 & present)
    }

    /// Tests the triangles in the given lanes of `ids`. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow;

    /// The distance beyond which nothing matters any longer. It may only shrink.
    #[inline(always)]
    fn bound(&self) -> f32 {
        f32::INFINITY
    }
}

/// The work that a walk did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visits {
    pub boxes: usize,
    pub triangles: usize,
}

pub(crate) const MAX_BREADTH: usize = 32;

const BRANCH_ROWS: usize = 128;
const LEAF_ROWS: usize = MAX_BREADTH + WIDTH;
const TRIANGLE_ROWS: usize = (LEAF_ROWS + 1) * WIDTH;
/// Enough for any tree of ordinary depth. A deeper one spills to the heap.
const DEFERRED_ROWS: usize = 256;

/// The columns of the queues of branches. Distances are not negative, so their bits sort as they do.
const LINK: usize = 0;
const DISTANCE: usize = 1;

/// Shows the query every triangle that its box tests lead to.
#[inline(always)]
pub(crate) fn walk<S: Simd, Q: Query>(simd: S, bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    let (mut branch_rows, mut leaf_rows, mut deferred_rows, mut spilled) =
        (storage(), storage(), storage(), List::new());
    let mut branches = Queue::<2, BRANCH_ROWS>::new(&mut branch_rows);
    let mut leaves = Queue::<1, LEAF_ROWS>::new(&mut leaf_rows);
    let mut deferred = Stack::<2, DEFERRED_ROWS>::new(&mut deferred_rows, &mut spilled);
    let (nodes, breadth) = (&bvh.branches[..], query.breadth().min(MAX_BREADTH));

    if bvh.root.is_leaf() {
        leaves.push([bvh.root.0]);
    } else {
        branches.push([bvh.root.0, 0]);
    }
    loop {
        let mut next = 0;
        while let Some(&link) = branches.column(LINK).get(next) {
            let branch = &nodes[link as usize];
            let (lanes, distances) = query.test_boxes(simd, branch);
            let links = branch.links(simd);
            let distances = if Q::ORDERED { distances.abs().bitcast() } else { links };
            branches.push_lanes([links, distances], lanes & branch.branch_lanes(simd));
            leaves.push_lanes([links], lanes & branch.leaf_lanes(simd));
            next += 1;
            if (branches.len() - next > breadth) | (leaves.len() > breadth) | !branches.has_room_for(1) {
                break;
            }
        }
        visits.boxes += next * WIDTH;

        if next < branches.len() {
            defer::<Q>(&branches, next, &mut deferred)?;
        }
        branches.clear();
        if !leaves.is_empty() {
            visit_leaves(simd, &bvh.leaves, leaves.column(0), query, visits)?;
            leaves.clear();
        }
        loop {
            let Some(row) = deferred.pop() else { return Ok(()) };
            if !Q::ORDERED || f32::from_bits(row[DISTANCE]) <= query.bound() {
                break branches.push(row);
            }
        }
    }
}

/// Sets aside the branches from `first` on, with the nearest on top.
#[inline(always)]
fn defer<Q: Query>(branches: &Queue<2, BRANCH_ROWS>, first: usize, deferred: &mut Stack<2, DEFERRED_ROWS>) -> Flow {
    deferred.reserve((MAX_BREADTH + WIDTH) / WIDTH)?;
    let stack = &mut deferred.top;
    for index in first..branches.len() {
        stack.push(branches.row(index));
        let mut place = stack.len() - 1;
        for _ in 0..if Q::ORDERED { index - first } else { 0 } {
            if stack.column(DISTANCE)[place - 1] >= stack.column(DISTANCE)[place] {
                break;
            }
            stack.swap(place - 1, place);
            place -= 1;
        }
    }
    Ok(())
}

#[inline(always)]
fn visit_leaves<S: Simd>(simd: S, nodes: &[Node], links: &[u32], query: &mut impl Query, visits: &mut Visits) -> Flow {
    let mut rows = storage();
    let mut triangles = Queue::<1, TRIANGLE_ROWS>::new(&mut rows);
    visits.boxes += links.len() * WIDTH;
    for &link in links {
        let leaf = &nodes[Link(link).index()];
        let lanes = query.test_leaf(simd, leaf, leaf.present_lanes(simd))?;
        triangles.push_lanes([leaf.links(simd)], lanes);
    }

    for ([ids], count) in triangles.batches() {
        visits.triangles += count;
        query.test_triangles(simd, ids, first_lanes(count))?;
    }
    Ok(())
}
