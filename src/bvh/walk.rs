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
//!
//! Rays and volumes make their first round through an [`Outset`](super::Outset), from the same stages.

use std::hint::select_unpredictable;
use std::ops::AddAssign;

use super::crowd::{Crowds, disperse};
use super::found::{Found, FoundRows, LeafNodes, TRIANGLE_ROWS};
use super::front::{Deferred, Front, Leaves, defer, row};
use super::node::node_at;
use super::{Branches, Bvh, Link, Node, Query, Stored};
use crate::List;
use crate::error::Flow;
use crate::simd::*;

/// The work that a walk did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visits {
    pub boxes: usize,
    pub triangles: usize,
}

impl AddAssign for Visits {
    #[inline(always)]
    fn add_assign(&mut self, more: Self) {
        *self = Self { boxes: self.boxes + more.boxes, triangles: self.triangles + more.triangles };
    }
}

/// A tree with more leaves does not fit a core's cache along with its mesh, and prefetching begins to pay.
pub(super) const MAX_CACHED_LEAVES: usize = 4096;

/// The same for prefetching its branches.
pub(super) const MAX_CACHED_BRANCHES: usize = MAX_CACHED_LEAVES / 4;

/// A branch that a query opens on its way down, where it has little else to do while it waits.
///
/// In a large tree, its children start to load before any box is tested, if the first is a branch. Most of the others
/// then are too, and siblings are neighbours. Float branches, and leaves, would take too many loads at once.
#[inline(always)]
pub(super) fn reach_branch(branches: &[impl Stored], link: u32) -> Node<'_> {
    let branch = node_at(branches, link as usize);
    if matches!(branch, Node::Grid(_)) && branches.len() > MAX_CACHED_BRANCHES {
        let first = Link(branch.words()[0]);
        // Otherwise it asks for the top of the tree, which is already at hand.
        prefetch_items(branches, select_unpredictable(first.is_leaf(), 0, first.0) as usize, WIDTH);
    }
    branch
}

/// Shows the query every triangle that its box tests lead to.
#[inline(always)]
pub(crate) fn walk<Q: Query>(bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    walk_on(bvh, query, visits, None)
}

/// The same for the set of a party's members. The root must be a branch.
#[inline(always)]
pub(crate) fn walk_together<Q: Query>(bvh: &Bvh, members: u32, query: &mut Q, visits: &mut Visits) -> Flow {
    const { assert!(Q::IS_PARTY && !Q::ORDERED && !Q::ACCEPTS) };
    let mut rows = storage();
    let mut crowds = Queue::new(&mut rows);
    crowds.push([bvh.root.0, members]);
    Walk::<Q, 1> { bvh, query, visits }.in_rounds(None, Some(crowds))
}

/// Starts at the root, or goes on from the leaves that were found and the level that was not opened, which may be empty.
#[inline(always)]
pub(super) fn walk_on<Q: Query>(bvh: &Bvh, query: &mut Q, visits: &mut Visits, begun: Option<(Leaves, Level)>) -> Flow {
    if const { Q::ORDERED } {
        Walk::<Q, 2> { bvh, query, visits }.in_rounds(begun, None)
    } else {
        Walk::<Q, 1> { bvh, query, visits }.in_rounds(begun, None)
    }
}

/// Branches wait in rows of `B` columns: a ticket, and for an ordered query a distance.
struct Walk<'a, Q, const B: usize> {
    bvh: &'a Bvh,
    query: &'a mut Q,
    visits: &'a mut Visits,
}

impl<Q: Query, const B: usize> Walk<'_, Q, B> {
    #[inline(never)]
    fn in_rounds(mut self, begun: Option<(Leaves, Level)>, mut crowds: Option<Crowds>) -> Flow {
        let (mut deferred_rows, mut leaf_rows, mut spilled) = (storage(), storage(), List::new());
        let (mut deferred, mut leaves) = (Queue::new(&mut deferred_rows), Queue::new(&mut leaf_rows));
        let rows = &mut [storage(), storage()];
        match begun {
            Some((found, unopened)) => {
                leaves = found;
                defer(unopened, &mut deferred, Q::ORDERED);
            }
            None if Q::IS_PARTY => {}
            None => deferred.push(row(self.bvh.root.0, 0)),
        }
        dispatch!(simd => loop {
            if const { Q::IS_PARTY } && let Some(crowds) = &mut crowds {
                outlined!(simd, self.disperse(simd, crowds, &mut deferred, &mut leaves));
            }
            outlined!(simd, self.round(simd, rows, &mut deferred, &mut leaves))?;
            if deferred.is_empty() && spilled.is_empty() && crowds.as_ref().is_none_or(Queue::is_empty) {
                return Ok(());
            }
            deferred.balance(&mut spilled, WIDTH)?;
        })
    }

    #[inline(always)]
    fn disperse<S: Simd>(&mut self, simd: S, crowds: &mut Crowds, deferred: &mut Deferred<B>, leaves: &mut Leaves) {
        let (crowds, queues) = (&mut crowds.lend(), (&mut *deferred.lend(), &mut *leaves.lend()));
        let opened = match &self.bvh.branches {
            Branches::Float(nodes) => disperse(simd, nodes, crowds, queues, &self.query.box_test()),
            Branches::Grid(nodes) => disperse(simd, nodes, crowds, queues, &self.query.box_test()),
        };
        self.visits.boxes += WIDTH * opened;
    }

    /// Finds a group of leaves, and deals with their triangles.
    #[inline(always)]
    fn round<S: Simd>(
        &mut self,
        simd: S,
        rows: &mut FoundRows<TRIANGLE_ROWS>,
        deferred: &mut Deferred<B>,
        leaves: &mut Leaves,
    ) -> Flow {
        let mut front = Front::<Q>::new(leaves.take(), self.query.breadth());
        let mut whole_rows = storage();
        let mut whole = Queue::new(&mut whole_rows);
        let mut found = Found::new(rows, Q::ACCEPTS.then(|| self.query.room()));
        {
            let mut test = self.query.box_test();
            match &self.bvh.branches {
                Branches::Float(nodes) => front.find_leaves(simd, nodes, deferred, &mut whole, &mut test),
                Branches::Grid(nodes) => front.find_leaves(simd, nodes, deferred, &mut whole, &mut test),
            }
            if front.wants_all() {
                found.sort_out_all(simd, LeafNodes::of(self.bvh), &front.leaves, &mut test);
            } else {
                found.sort_out(simd, LeafNodes::of(self.bvh), front.leaves.column(0).iter().copied(), &mut test);
            }
        }
        self.visits.boxes += WIDTH * front.opened;
        if Q::ACCEPTS && !whole.is_empty() {
            let (bvh, query, accepted) = (self.bvh, &mut *self.query, found.accepted.take());
            outlined!(simd, move bvh.accept_below(simd, whole, accepted, query))?;
        }
        found.hand_over(simd, self.bvh, self.query, self.visits)
    }
}
