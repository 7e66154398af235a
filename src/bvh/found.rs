//! The walk's later stages, which test the boxes in a group of leaves, and then the triangles in those.

use super::front::{LEAF_ROWS, Leaves};
use super::node::node_at;
use super::walk::{MAX_CACHED_LEAVES, Visits};
use super::{BoxTest, Bvh, GridNode, MAX_BATCHES, Query, Stored};
use crate::error::Flow;
use crate::simd::*;

const TRIANGLE_ROWS: usize = (LEAF_ROWS + 1) * WIDTH;

/// How many leaves are on their way from memory while one is tested.
const LEAVES_AHEAD: usize = 12;

/// The triangles that a round has led to.
pub(crate) type Ids<'a> = Queue<'a, 1, TRIANGLE_ROWS>;

/// The memory of a [`Found`]. It is a good part of a walk's stack, so all rounds share one.
pub(super) type FoundRows = [Storage<1, TRIANGLE_ROWS>; 2];

/// The triangles of a round.
pub(super) struct Found<'a> {
    pub doubtful: Ids<'a>,
    pub accepted: Ids<'a>,
    /// The most accepted ones that the query has a use for, if it accepts any.
    room: Option<usize>,
}

impl<'a> Found<'a> {
    #[inline(always)]
    pub fn new([doubtful, accepted]: &'a mut FoundRows, room: Option<usize>) -> Self {
        Self { doubtful: Queue::new(doubtful), accepted: Queue::new(accepted), room }
    }

    /// Moves the triangles to one that borrows this one's memory.
    #[inline(always)]
    pub fn take(&mut self) -> Found<'_> {
        Found { doubtful: self.doubtful.take(), accepted: self.accepted.take(), room: self.room }
    }

    /// Tests the boxes in some leaves, until it has accepted enough.
    #[inline(always)]
    pub fn sort_out<S: Simd, T: BoxTest>(&mut self, simd: S, nodes: &[GridNode], leaves: &Leaves, test: &mut T) {
        let tickets = leaves.column(0);
        if nodes.len() > MAX_CACHED_LEAVES && tickets.len() > 1 {
            tickets.iter().for_each(|&ticket| GridNode::prefetch(nodes, T::index(ticket)));
        }
        for &ticket in tickets {
            self.keep(test_leaf(simd, nodes, ticket, test));
            if self.room.is_some_and(|room| self.accepted.len() >= room) {
                break;
            }
        }
    }

    /// The same for a query that wants everything. It has many leaves, so it prefetches as it goes, and never stops early.
    #[inline(always)]
    pub fn sort_out_all<S: Simd, T: BoxTest>(&mut self, simd: S, nodes: &[GridNode], leaves: &Leaves, test: &mut T) {
        let (tickets, prefetch) = (leaves.column(0), |&ticket| GridNode::prefetch(nodes, T::index(ticket)));
        let mut later = tickets.iter();
        later.by_ref().take(LEAVES_AHEAD).for_each(prefetch);
        a_turn_apart(
            tickets,
            (u32x8::splat(simd, 0), 0, 0),
            #[inline(always)]
            |&ticket| {
                later.next().into_iter().for_each(prefetch);
                test_leaf(simd, nodes, ticket, test)
            },
            #[inline(always)]
            |tested| self.keep(tested),
        );
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, (tickets, doubtful, accepted): Tested<S>) {
        self.doubtful.push_lanes([tickets], doubtful);
        if self.room.is_some() {
            self.accepted.push_lanes([tickets], accepted);
        }
    }

    /// The last stage, which shows the query the triangles.
    #[inline(always)]
    pub fn hand_over<S: Simd, Q: Query>(self, simd: S, bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
        let Self { doubtful, accepted, .. } = self;
        if Q::ACCEPTS {
            query.accept(&accepted)?;
        }
        query.afford(visits.boxes)?;
        if doubtful.is_empty() {
            return Ok(());
        }
        if bvh.leaves.len() > MAX_CACHED_LEAVES && doubtful.len() > WIDTH {
            query.prefetch(doubtful.column(0));
        }
        let tested = &mut visits.triangles;
        if const { Q::HAS_SHORT_TEST } {
            test_triangles(simd, query, doubtful, tested)
        } else {
            outlined!(simd, move test_triangles(simd, query, doubtful, tested))
        }
    }
}

/// The tickets for a leaf's triangles, those of them that are doubtful, and those that are accepted.
type Tested<S> = (u32x8<S>, LaneMask, LaneMask);

#[inline(always)]
fn test_leaf<S: Simd, T: BoxTest>(simd: S, nodes: &[GridNode], ticket: u32, test: &mut T) -> Tested<S> {
    let leaf = &node_at(nodes, T::index(ticket));
    test.turn_to(ticket);
    let ((doubtful, certain), present) = (test.test_leaf(simd, leaf), leaf.present_lanes(simd));
    (test.tickets(simd, leaf), doubtful & present, certain & present)
}

#[inline(always)]
fn test_triangles<S: Simd, Q: Query>(simd: S, query: &mut Q, mut doubtful: Ids, tested: &mut usize) -> Flow {
    let (all, mut done, mut flow) = (doubtful.len(), 0, Ok(()));
    if const { Q::READS_AHEAD } && query.breadth() == usize::MAX {
        for batches in doubtful.groups(MAX_BATCHES) {
            *tested += batches.count;
            query.test_batches(simd, batches)?;
        }
        return Ok(());
    }
    for ([ids], count) in doubtful.batches_of(Q::batch_size::<S>()) {
        (done, flow) = (done + count, query.test_triangles(simd, ids, first_lanes(count)));
        if flow.is_err() {
            break;
        }
    }
    // Whole batches of eight are counted, so that every level counts alike.
    *tested += done.next_multiple_of(WIDTH).min(all);
    flow
}
