//! The first round of a walk, for a query that is so short that setting out counts.
//!
//! Most such walks are one round, which is one chain of tests, each waiting for the last. So it begins before the query
//! has even been checked. The checks follow the boxes, and the processor makes them while it waits.

use super::dive::{PENDING_ROWS, Pending, dive, dive_from_root};
use super::found::{Found, FoundRows, LeafNodes, Tickets, rows_for};
use super::front::{Front, LEAF_ROWS, Leaves};
use super::walk::{Visits, walk_on};
use super::{BoxTest, Branches, Bvh, Query, Stored};
use crate::Mesh;
use crate::error::Flow;
use crate::simd::*;

/// A round with more leaves is left to a [`LongWalk`], since each page of stack that an outset takes slows a short query.
const MAX_LEAVES: usize = 32;
const _: () = assert!(MAX_LEAVES >= 2 * WIDTH, "a dive stops at the leaves of two branches");
const SHORT_ROWS: usize = rows_for(MAX_LEAVES);

/// The memory of an [`Outset`].
pub(crate) struct OutsetRows {
    levels: LevelRows,
    pending: PileRows<PENDING_ROWS>,
    leaves: Storage<1, LEAF_ROWS>,
    found: FoundRows<SHORT_ROWS>,
}

impl OutsetRows {
    #[inline(always)]
    pub fn new() -> Self {
        Self { levels: storage(), pending: PileRows::new(), leaves: storage(), found: [storage(), storage()] }
    }
}

/// What the boxes need to know of a query that does not exist yet. See [`Query`].
pub(crate) struct Intent<'a, T> {
    /// It may be of a shape that will be refused. Without one, the whole walk is left for later.
    pub test: Option<T>,
    pub breadth: usize,
    pub room: usize,
    /// The mesh to prefetch from, which need not have been checked.
    pub mesh: Option<&'a Mesh<'a>>,
}

/// A walk that has tested the boxes of its first round. Either kind goes on as [`walk`](super::walk()) does.
pub(crate) enum Outset<'a, Q, T> {
    Short(ShortWalk<'a, Q, T>),
    Long(LongWalk<'a>),
}

/// One that has only some triangles left, or is a dive.
pub(crate) struct ShortWalk<'a, Q, T> {
    bvh: &'a Bvh,
    test: T,
    mesh: Option<&'a Mesh<'a>>,
    pending: Pending<'a>,
    front: Front<'a, Q>,
    found: Found<'a, SHORT_ROWS>,
}

/// One that goes on in rounds, from the root or from where its outset grew too wide.
pub(crate) struct LongWalk<'a> {
    bvh: &'a Bvh,
    opened: usize,
    begun: Option<(Leaves<'a>, Level<'a>)>,
}

impl<'a, Q: Query, T: BoxTest> Outset<'a, Q, T> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, bvh: &'a Bvh, intent: Intent<'a, T>, rows: &'a mut OutsetRows) -> Self {
        let OutsetRows { levels, pending, leaves, found } = rows;
        let (mut front, mut pending) = (Front::new(Queue::new(leaves), intent.breadth), Pile::new(pending));
        let (unopened, test) = match (bvh.branches.floats(), bvh.branches.grids(), intent.test) {
            (Some(nodes), _, Some(test)) => (set_out(simd, &mut front, nodes, &mut pending, levels, &test), test),
            (_, Some(nodes), Some(test)) => (set_out(simd, &mut front, nodes, &mut pending, levels, &test), test),
            _ => {
                unlikely();
                return Self::Long(LongWalk::from_root(bvh));
            }
        };
        if let Some(level) = unopened {
            unlikely();
            return Self::Long(LongWalk { bvh, opened: front.opened, begun: Some((front.leaves, level)) });
        }
        let found = Found::new(found, Q::ACCEPTS.then_some(intent.room));
        let mut walk = ShortWalk { bvh, test, mesh: intent.mesh, pending, front, found };
        walk.test_leaves(simd);
        Self::Short(walk)
    }
}

/// Returns a level that was too wide to open, or an empty one after too many leaves.
#[inline(always)]
fn set_out<'a, S: Simd, Q: Query>(
    simd: S,
    front: &mut Front<Q>,
    nodes: &[impl Stored],
    pending: &mut Pending,
    rows: &'a mut LevelRows,
    test: &impl BoxTest,
) -> Option<Level<'a>> {
    if const { Q::DIVES } {
        front.opened = dive_from_root(simd, nodes, pending, test);
        None
    } else {
        Some(front.descend(simd, nodes, 0, rows, test))
            .filter(|level| !level.is_empty() || front.leaves.len() > MAX_LEAVES)
    }
}

impl<Q: Query, T: BoxTest> ShortWalk<'_, Q, T> {
    #[inline(always)]
    fn test_leaves<S: Simd>(&mut self, simd: S) {
        let Self { bvh, test, mesh, pending, front, found } = self;
        if const { Q::DIVES } {
            sort_out_with_hints(simd, bvh, *mesh, pending.take_finds(), test, found);
        } else {
            sort_out_with_hints(simd, bvh, *mesh, front.leaves.take().column(0).iter().copied(), test, found);
        }
    }

    #[inline(always)]
    pub fn finish<S: Simd>(mut self, simd: S, query: &mut Q) -> (Flow, Visits) {
        let mut visits = Visits::default();
        loop {
            let flow = self.hand_over(simd, query, &mut visits);
            if const { !Q::DIVES } || flow.is_err() || self.pending.is_empty() {
                return (flow, visits);
            }
            self.front.opened = match &self.bvh.branches {
                Branches::Float(nodes) => dive(simd, nodes, &mut self.pending, &self.test),
                Branches::Grid(nodes) => dive(simd, nodes, &mut self.pending, &self.test),
            };
            self.test_leaves(simd);
        }
    }

    #[inline(always)]
    fn hand_over<S: Simd>(&mut self, simd: S, query: &mut Q, visits: &mut Visits) -> Flow {
        visits.boxes += WIDTH * std::mem::take(&mut self.front.opened);
        self.found.take().hand_over(simd, self.bvh, query, visits)
    }
}

#[inline(always)]
fn sort_out_with_hints<S: Simd, T: BoxTest>(
    simd: S,
    bvh: &Bvh,
    mesh: Option<&Mesh>,
    leaves: impl Tickets,
    test: &mut T,
    found: &mut Found<SHORT_ROWS>,
) {
    // A longer walk has enough triangles in a round to hide their misses without hints.
    if !T::IS_PACKED
        && bvh.needs_hints()
        && let Some(mesh) = mesh
    {
        bvh.take_hints(mesh, leaves.clone());
    }
    found.sort_out(simd, LeafNodes::of(bvh), leaves, test);
}

impl<'a> LongWalk<'a> {
    #[inline(always)]
    pub fn from_root(bvh: &'a Bvh) -> Self {
        Self { bvh, opened: 0, begun: None }
    }

    /// Goes on to the end. If it is run again, it starts from the root.
    #[inline(always)]
    pub fn run(&mut self, query: &mut impl Query) -> (Flow, Visits) {
        let mut visits = Visits { boxes: WIDTH * std::mem::take(&mut self.opened), triangles: 0 };
        (walk_on(self.bvh, query, &mut visits, self.begun.take()), visits)
    }
}
