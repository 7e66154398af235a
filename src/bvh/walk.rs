//! The one walk of a tree, which every query against a mesh uses.
//!
//! A depth-first walk stalls twice at each node: on a mispredicted branch, and on a load that it could not start
//! sooner. This one goes breadth first, with no branch that depends on one box's test: each level of branches, then the
//! leaves, then their triangles in full batches. The loads of a stage overlap, and only its end is mispredicted.
//!
//! Breadth is bounded. When more nodes wait than the query allows, the branches are set aside, nearest on top, and the
//! walk goes on from the nearest alone. So a query that can stop early, or shrink, does not first visit all that it
//! touches, and with a breadth of 1 this is the classic ordered descent. A query that wants everything takes them up
//! again a few dozen at a time.

use super::front::{Deferred, Front, LEAF_ROWS, Leaves, row};
use super::{BoxTest, Branches, Bvh, GridNode, Link, Query, Reached, Stored};
use crate::List;
use crate::error::Flow;
use crate::simd::*;

/// The work that a walk did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visits {
    pub boxes: usize,
    pub triangles: usize,
}

/// A tree with more leaves does not fit a core's cache along with its mesh, and prefetching begins to pay.
pub(super) const MAX_CACHED_LEAVES: usize = 4096;

const TRIANGLE_ROWS: usize = (LEAF_ROWS + 1) * WIDTH;

type Triangles<'a, const COLUMNS: usize> = Queue<'a, COLUMNS, TRIANGLE_ROWS>;

/// Shows the query every triangle that its box tests lead to.
#[inline(always)]
pub(crate) fn walk<Q: Query>(bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    if const { Q::IS_PARTY } {
        walk_rows::<Q, 2, 2>(bvh, query, visits)
    } else if const { Q::ORDERED } {
        walk_rows::<Q, 2, 1>(bvh, query, visits)
    } else {
        walk_rows::<Q, 1, 1>(bvh, query, visits)
    }
}

/// Branches wait in rows of `B` columns, and leaves and triangles in rows of `L`.
#[inline(always)]
fn walk_rows<Q: Query, const B: usize, const L: usize>(bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    let (mut deferred_rows, mut triangle_rows, mut spilled) = (storage(), storage(), List::new());
    let (deferred, triangles) = (Queue::new(&mut deferred_rows), Queue::new(&mut triangle_rows));
    let mut walk = Walk::<Q, B, L> { bvh, query, deferred, triangles, visits };
    if Q::IS_PARTY || bvh.root.is_leaf() {
        (0..walk.query.members() as u32).for_each(|member| walk.deferred.push(row(bvh.root.0, member)));
    }
    loop {
        dispatch!(simd => walk.find_triangles(simd))?;
        walk.query.afford(walk.visits.boxes)?;
        if !walk.triangles.is_empty() {
            dispatch!(simd => walk.visit_triangles(simd))?;
        }
        if walk.deferred.is_empty() && spilled.is_empty() {
            return Ok(());
        }
        walk.deferred.balance(&mut spilled, WIDTH)?;
    }
}

/// Boxes and triangles are each tested in a function of their own, which has all the registers to itself.
struct Walk<'a, Q, const B: usize, const L: usize> {
    bvh: &'a Bvh,
    query: &'a mut Q,
    deferred: Deferred<'a, B>,
    triangles: Triangles<'a, L>,
    visits: &'a mut Visits,
}

impl<Q: Query, const B: usize, const L: usize> Walk<'_, Q, B, L> {
    /// Finds a group of leaves, and tests their boxes.
    #[inline(always)]
    fn find_triangles<S: Simd>(&mut self, simd: S) -> Flow {
        let mut leaf_rows = storage();
        let mut front = Front::<Q, B, L>::new(Queue::new(&mut leaf_rows), self.query.breadth());
        let mut test = self.query.box_test();
        match &self.bvh.branches {
            Branches::Float(nodes) => front.find_leaves(simd, nodes, &mut self.deferred, &mut test)?,
            Branches::Grid(nodes) => front.find_leaves(simd, nodes, &mut self.deferred, &mut test)?,
        }
        self.triangles.clear();
        self.visits.boxes += WIDTH * (front.opened + front.leaves.len());
        visit_leaves(simd, &self.bvh.leaves, &front.leaves, &mut test, &mut self.triangles.lend())
    }

    #[inline(always)]
    fn visit_triangles<S: Simd>(&mut self, simd: S) -> Flow {
        if self.bvh.leaves.len() > MAX_CACHED_LEAVES && self.triangles.len() > WIDTH {
            self.query.prefetch(self.triangles.column(0));
        }
        for (columns, count) in self.triangles.batches() {
            self.visits.triangles += count;
            let reached = Reached { ids: columns[0], lanes: first_lanes(count), members: columns[L - 1] };
            self.query.test_triangles(simd, reached)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn visit_leaves<S: Simd, T: BoxTest, const L: usize>(
    simd: S,
    nodes: &[GridNode],
    leaves: &Leaves<L>,
    test: &mut T,
    triangles: &mut Triangles<L>,
) -> Flow {
    let (links, room, mut accepted_rows) = (leaves.column(0), test.room(), storage());
    let mut accepted = Triangles::<1>::new(&mut accepted_rows);
    if nodes.len() > MAX_CACHED_LEAVES && links.len() > 1 {
        links.iter().for_each(|&link| GridNode::prefetch(nodes, Link(link).index()));
    }
    for (&link, &member) in links.iter().zip(leaves.column(L - 1)) {
        let leaf = &nodes[Link(link).index()].view();
        test.turn_to(member);
        let ((doubtful, certain), present) = (test.test_leaf(simd, leaf), leaf.present_lanes(simd));
        triangles.push_tagged(leaf.links(simd), member, doubtful & present);
        if T::ACCEPTS {
            accepted.push_lanes([leaf.links(simd)], certain & present);
            if accepted.len() >= room {
                break;
            }
        }
    }
    let count = accepted.len();
    if T::ACCEPTS { test.accept(accepted.padded()[0], count) } else { Ok(()) }
}
