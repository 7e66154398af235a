//! The one walk of a tree, which every query against a mesh uses.
//!
//! A depth-first walk stalls twice at each node: on a mispredicted branch, and on a load that it could not start
//! sooner. This one goes breadth first, with no branch that depends on one box's test: each level of branches, then the
//! leaves, then their triangles in full batches. The loads of a stage overlap, and only its end is mispredicted.
//!
//! Breadth is bounded. When more nodes wait than the query allows, the branches are set aside, nearest on top, and the
//! walk goes on from the nearest alone. So a query that can stop early, or shrink, does not first visit all that it
//! touches, and with a breadth of 1 this is the classic ordered descent.

use super::{Branches, Bvh, GridNode, Link, Node, Stored};
use crate::List;
use crate::error::{Flow, Stop};
use crate::simd::*;

/// What a query tells the walk: which of these eight boxes, and what about these eight triangles?
pub(crate) trait Query {
    /// Whether nearer boxes should be visited first, and those beyond [`Self::bound`] not at all.
    const ORDERED: bool;

    /// How many branches and leaves may wait before the walk turns to going deeper. At most [`MAX_BREADTH`] counts.
    fn breadth(&self) -> usize;

    /// The boxes that matter, and for an ordered query a lower bound, not negative, on the distance to each.
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>);

    /// The same for a branch. A query may deal with a child by itself, and leave its lane out.
    #[inline(always)]
    fn test_branch<S: Simd>(&mut self, simd: S, branch: &Node) -> Result<(LaneMask, f32x8<S>), Stop> {
        Ok(self.test_boxes(simd, branch))
    }

    /// The triangles of a leaf that need testing, out of those `present`.
    #[inline(always)]
    fn test_leaf<S: Simd>(&mut self, simd: S, leaf: &Node, present: LaneMask) -> Result<LaneMask, Stop> {
        Ok(self.test_boxes(simd, leaf).0 & present)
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

/// The work that a walk did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visits {
    pub boxes: usize,
    pub triangles: usize,
}

const MAX_BREADTH: usize = 32;

/// A tree with more leaves does not fit a core's cache along with its mesh, and prefetching begins to pay.
pub(super) const MAX_CACHED_LEAVES: usize = 4096;

/// The most children that one level can have.
const LEVEL_ROWS: usize = MAX_BREADTH * WIDTH;
const BRANCH_ROWS: usize = LEVEL_ROWS + 16 * WIDTH;
const LEAF_ROWS: usize = MAX_BREADTH + LEVEL_ROWS;
const TRIANGLE_ROWS: usize = LEVEL_ROWS + WIDTH;
/// Enough for any tree of ordinary depth. A deeper one spills to the heap.
const DEFERRED_ROWS: usize = 3 * LEVEL_ROWS;

/// Shows the query every triangle that its box tests lead to.
#[inline(always)]
pub(crate) fn walk<S: Simd, Q: Query>(simd: S, bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    if Q::ORDERED { walk_with::<S, 2>(simd, bvh, query, visits) } else { walk_with::<S, 1>(simd, bvh, query, visits) }
}

/// A waiting branch is its link, and for an ordered query its distance, whose bits sort as it does.
#[inline(always)]
fn walk_with<S: Simd, const COLUMNS: usize>(simd: S, bvh: &Bvh, query: &mut impl Query, visits: &mut Visits) -> Flow {
    let (mut branch_rows, mut leaf_rows, mut deferred_rows, mut spilled) =
        (storage(), storage(), storage(), List::new());
    let mut branches = Queue::<COLUMNS, BRANCH_ROWS>::new(&mut branch_rows);
    let mut leaves = Queue::<1, LEAF_ROWS>::new(&mut leaf_rows);
    let mut deferred = Stack::<COLUMNS, DEFERRED_ROWS>::new(&mut deferred_rows, &mut spilled);

    if bvh.root.is_leaf() {
        leaves.push([bvh.root.0]);
    } else {
        branches.push([0; COLUMNS]);
    }
    loop {
        let opened = match &bvh.branches {
            Branches::Float(nodes) => visit_branches(simd, nodes, &mut branches, &mut leaves, query)?,
            Branches::Grid(nodes) => visit_branches(simd, nodes, &mut branches, &mut leaves, query)?,
        };
        visits.boxes += (opened + leaves.len()) * WIDTH;
        if opened < branches.len() {
            defer(&branches, opened, &mut deferred)?;
        }
        let mut waiting = leaves.column(0);
        while !waiting.is_empty() {
            let group;
            (group, waiting) = waiting.split_at(waiting.len().min(MAX_BREADTH));
            visit_leaves(simd, &bvh.leaves, group, query, visits)?;
        }

        branches.clear();
        leaves.clear();
        while branches.is_empty() {
            let Some(row) = deferred.pop() else { return Ok(()) };
            if COLUMNS == 1 || f32::from_bits(row[COLUMNS - 1]) <= query.bound() {
                branches.push(row);
            }
        }
    }
}

/// Opens level after level of branches, until none is left or too many nodes wait. Returns how many it opened.
#[inline(always)]
fn visit_branches<S: Simd, const COLUMNS: usize>(
    simd: S,
    nodes: &[impl Stored],
    branches: &mut Queue<COLUMNS, BRANCH_ROWS>,
    leaves: &mut Queue<1, LEAF_ROWS>,
    query: &mut impl Query,
) -> Result<usize, Stop> {
    let (mut opened, breadth) = (0, query.breadth().clamp(1, MAX_BREADTH));
    loop {
        let level = opened..branches.len();
        if level.is_empty() || level.len() + leaves.len() > breadth || !branches.has_room_for(MAX_BREADTH) {
            return Ok(opened);
        }
        opened = level.end;
        for row in level {
            let branch = nodes[branches.column(0)[row] as usize].view();
            let (lanes, distances) = query.test_branch(simd, &branch)?;
            let mut children = [distances.abs().bitcast(); COLUMNS];
            children[0] = branch.links(simd);
            branches.push_lanes(children, lanes & branch.branch_lanes(simd));
            leaves.push_lanes([branch.links(simd)], lanes & branch.leaf_lanes(simd));
        }
    }
}

/// Sets aside the branches from `first` on. If they have distances, the nearest is on top.
#[inline(always)]
fn defer<const COLUMNS: usize>(
    branches: &Queue<COLUMNS, BRANCH_ROWS>,
    first: usize,
    deferred: &mut Stack<COLUMNS, DEFERRED_ROWS>,
) -> Flow {
    deferred.reserve((branches.len() - first).div_ceil(WIDTH))?;
    let (bottom, stack) = (deferred.top.len(), &mut deferred.top);
    for index in first..branches.len() {
        let mut place = stack.len();
        stack.push(branches.row(index));
        while COLUMNS > 1 && place > bottom && stack.column(COLUMNS - 1)[place - 1] < stack.column(COLUMNS - 1)[place] {
            stack.swap(place - 1, place);
            place -= 1;
        }
    }
    Ok(())
}

#[inline(always)]
fn visit_leaves<S: Simd>(
    simd: S,
    nodes: &[GridNode],
    links: &[u32],
    query: &mut impl Query,
    visits: &mut Visits,
) -> Flow {
    let mut rows = storage();
    let mut triangles = Queue::<1, TRIANGLE_ROWS>::new(&mut rows);
    let is_large = nodes.len() > MAX_CACHED_LEAVES;
    if is_large && links.len() > 4 {
        links.iter().for_each(|&link| GridNode::prefetch(nodes, Link(link).index()));
    }
    for &link in links {
        let leaf = &nodes[Link(link).index()].view();
        let lanes = query.test_leaf(simd, leaf, leaf.present_lanes(simd))?;
        triangles.push_lanes([leaf.links(simd)], lanes);
    }

    if is_large && triangles.len() > WIDTH {
        query.prefetch(triangles.column(0));
    }
    for ([ids], count) in triangles.batches() {
        visits.triangles += count;
        query.test_triangles(simd, ids, first_lanes(count))?;
    }
    Ok(())
}
