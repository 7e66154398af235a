//! The walk's later stages, which test the boxes in a group of leaves, and then the triangles in those.

use std::mem::offset_of;

use super::front::{LEAF_ROWS, Leaves};
use super::node::node_at;
use super::walk::{MAX_CACHED_LEAVES, Visits};
use super::{BoxTest, Bvh, GridNode, MAX_BATCHES, Query};
use crate::error::Flow;
use crate::mesh::PackedLeaf;
use crate::simd::*;

/// How many leaves are on their way from memory while one is tested.
const LEAVES_AHEAD: usize = 12;

/// The rows that the triangles of so many leaves need.
pub(super) const fn rows_for(leaves: usize) -> usize {
    (leaves + 1) * WIDTH
}

/// Enough for any round.
pub(super) const TRIANGLE_ROWS: usize = rows_for(LEAF_ROWS);

/// The triangles that a round has led to.
pub(crate) type Ids<'a, const ROWS: usize = TRIANGLE_ROWS> = Queue<'a, 1, ROWS>;

/// The memory of a [`Found`].
pub(super) type FoundRows<const ROWS: usize> = [Storage<1, ROWS>; 2];

/// The tickets for some leaves, whether they are in a queue or still in a dive's lanes.
pub(super) trait Tickets: ExactSizeIterator<Item = u32> + Clone {}

impl<I: ExactSizeIterator<Item = u32> + Clone> Tickets for I {}

/// The triangles of a round.
pub(super) struct Found<'a, const ROWS: usize> {
    doubtful: Ids<'a, ROWS>,
    pub accepted: Ids<'a, ROWS>,
    /// The most accepted ones that the query has a use for, if it accepts any.
    room: Option<usize>,
    /// How many leaves they are from.
    leaves: usize,
    /// Whether the leaves were packed, and their triangles sifted.
    are_sifted: bool,
}

impl<'a, const ROWS: usize> Found<'a, ROWS> {
    #[inline(always)]
    pub fn new([doubtful, accepted]: &'a mut FoundRows<ROWS>, room: Option<usize>) -> Self {
        Self { doubtful: Queue::new(doubtful), accepted: Queue::new(accepted), room, leaves: 0, are_sifted: false }
    }

    /// Moves the triangles to one that borrows this one's memory.
    #[inline(always)]
    pub fn take(&mut self) -> Found<'_, ROWS> {
        let (room, leaves, are_sifted) = (self.room, std::mem::take(&mut self.leaves), self.are_sifted);
        Found { doubtful: self.doubtful.take(), accepted: self.accepted.take(), room, leaves, are_sifted }
    }

    /// Tests the boxes in some leaves, until it has accepted enough.
    #[inline(always)]
    pub fn sort_out<S: Simd, T: BoxTest>(&mut self, simd: S, nodes: LeafNodes, tickets: impl Tickets, test: &mut T) {
        (self.leaves, self.are_sifted) = (self.leaves + tickets.len(), T::IS_PACKED);
        // Without this, the compiler prepares for the loop where a ray has no registers to spare.
        if tickets.len() == 0 {
            return;
        }
        if nodes.boxes.len() > MAX_CACHED_LEAVES {
            // Such a tree waits for memory, and does not feel the jump.
            unlikely();
            tickets.clone().for_each(|ticket| nodes.prefetch::<T>(ticket));
        }
        for ticket in tickets {
            self.keep::<S, T>(nodes.test(simd, ticket, test));
            if self.room.is_some_and(|room| self.accepted.len() >= room) {
                break;
            }
        }
    }

    /// The same for a query that wants everything. It has many leaves, so it prefetches as it goes, and never stops early.
    #[inline(always)]
    pub fn sort_out_all<S: Simd, T: BoxTest>(&mut self, simd: S, nodes: LeafNodes, leaves: &Leaves, test: &mut T) {
        let (tickets, prefetch) = (leaves.column(0), |&ticket| nodes.prefetch::<T>(ticket));
        (self.leaves, self.are_sifted) = (self.leaves + tickets.len(), T::IS_PACKED);
        let mut later = tickets.iter();
        later.by_ref().take(LEAVES_AHEAD).for_each(prefetch);
        a_turn_apart(
            tickets,
            (u32x8::splat(simd, 0), 0, 0),
            #[inline(always)]
            |&ticket| {
                later.next().into_iter().for_each(prefetch);
                nodes.test(simd, ticket, test)
            },
            #[inline(always)]
            |tested| self.keep::<S, T>(tested),
        );
    }

    #[inline(always)]
    fn keep<S: Simd, T: BoxTest>(&mut self, (tickets, doubtful, accepted): Tested<S>) {
        if const { T::IS_PACKED } {
            return self.doubtful.push_compressed(tickets, doubtful);
        }
        self.doubtful.push_lanes([tickets], doubtful);
        if self.room.is_some() {
            self.accepted.push_lanes([tickets], accepted);
        }
    }

    /// The last stage, which shows the query the triangles.
    #[inline(always)]
    pub fn hand_over<S: Simd, Q: Query>(self, simd: S, bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
        let Self { doubtful, accepted, leaves, are_sifted, .. } = self;
        visits.boxes += WIDTH * leaves;
        if are_sifted {
            // Levels differ in which are left, so those that were sifted count as the tested ones.
            visits.triangles += WIDTH * leaves;
        }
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
        let (flow, tested) = if const { Q::HAS_SHORT_TEST } {
            test_triangles(simd, query, doubtful)
        } else {
            outlined!(simd, move test_triangles(simd, query, doubtful))
        };
        if !are_sifted {
            visits.triangles += tested;
        }
        flow
    }
}

/// The tickets for a leaf's triangles, those of them that are doubtful, and those that are accepted. A test that sifts
/// has tickets only for the doubtful, at the front.
type Tested<S> = (u32x8<S>, LaneMask, LaneMask);

/// A tree's leaves in both their forms, by value so that the one in use stays in registers.
#[derive(Clone, Copy)]
pub(super) struct LeafNodes<'a> {
    boxes: &'a [GridNode],
    packed: &'a [PackedLeaf],
}

impl<'a> LeafNodes<'a> {
    #[inline(always)]
    pub fn of(bvh: &'a Bvh) -> Self {
        Self { boxes: &bvh.leaves, packed: &bvh.packed }
    }

    #[inline(always)]
    fn prefetch<T: BoxTest>(self, ticket: u32) {
        if T::IS_PACKED {
            prefetch_item(self.packed, T::index(ticket));
            // A hit will need its triangle's number.
            prefetch(self.boxes.as_ptr().wrapping_add(T::index(ticket)).wrapping_byte_add(offset_of!(GridNode, links)));
        } else {
            prefetch_item(self.boxes, T::index(ticket))
        }
    }

    #[inline(always)]
    fn test<S: Simd, T: BoxTest>(self, simd: S, ticket: u32, test: &mut T) -> Tested<S> {
        let index = T::index(ticket);
        test.turn_to(ticket);
        if const { T::IS_PACKED } {
            let (mut doubtful, edge_on) = test.sift_leaf(simd, self.packed.get(index).expect("the tree is packed"));
            if edge_on != 0 {
                // Within rounding of a triangle's plane, only its box keeps a ray from hitting it far outside its edges.
                unlikely();
                doubtful &= !edge_on | test.test_leaf(simd, &node_at(self.boxes, index)).0;
            }
            return (test.tickets(numbers_of_lanes(simd, doubtful) | (index * WIDTH) as u32), doubtful, 0);
        }
        let leaf = &node_at(self.boxes, index);
        let ((doubtful, certain), present) = (test.test_leaf(simd, leaf), leaf.present_lanes(simd));
        (test.tickets(leaf.links(simd)), doubtful & present, certain & present)
    }
}

/// Also returns how many count as tested.
#[inline(always)]
fn test_triangles<S: Simd, Q: Query, const ROWS: usize>(
    simd: S,
    query: &mut Q,
    mut doubtful: Ids<ROWS>,
) -> (Flow, usize) {
    let (all, mut done, mut flow) = (doubtful.len(), 0, Ok(()));
    if const { Q::READS_AHEAD } && query.breadth() == usize::MAX {
        for batches in doubtful.groups(MAX_BATCHES) {
            (done, flow) = (done + batches.count, query.test_batches(simd, batches));
            if flow.is_err() {
                break;
            }
        }
    } else {
        for ([ids], count) in doubtful.batches_of(Q::batch_size::<S>()) {
            (done, flow) = (done + count, query.test_triangles(simd, ids, first_lanes(count)));
            if flow.is_err() {
                break;
            }
        }
    }
    // The batches of a short test differ from level to level. So that every level counts alike, all count as tested.
    (flow, if Q::HAS_SHORT_TEST { all } else { done })
}
