//! The walk's second stage, which tests the boxes in a group of leaves.

use super::front::{LEAF_ROWS, Leaves};
use super::walk::MAX_CACHED_LEAVES;
use super::{BoxTest, GridNode, Query, Stored};
use crate::simd::*;

const TRIANGLE_ROWS: usize = (LEAF_ROWS + 1) * WIDTH;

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
    pub fn new<Q: Query>([doubtful, accepted]: &'a mut FoundRows, query: &Q) -> Self {
        Self { doubtful: Queue::new(doubtful), accepted: Queue::new(accepted), room: Q::ACCEPTS.then(|| query.room()) }
    }

    #[inline(always)]
    pub fn sort_out<S: Simd, T: BoxTest>(&mut self, simd: S, nodes: &[GridNode], leaves: &Leaves, test: &mut T) {
        let tickets = leaves.column(0);
        if nodes.len() > MAX_CACHED_LEAVES && tickets.len() > 1 {
            tickets.iter().for_each(|&ticket| GridNode::prefetch(nodes, T::index(ticket)));
        }
        for &ticket in tickets {
            let leaf = &nodes[T::index(ticket)].view();
            test.turn_to(ticket);
            let ((doubtful, certain), present) = (test.test_leaf(simd, leaf), leaf.present_lanes(simd));
            self.doubtful.push_lanes([test.tickets(simd, leaf)], doubtful & present);
            if let Some(room) = self.room {
                self.accepted.push_lanes([leaf.links(simd)], certain & present);
                if self.accepted.len() >= room {
                    break;
                }
            }
        }
    }
}
