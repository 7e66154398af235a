//! The walk's first stage, which opens branches until it has a group of leaves.

use std::marker::PhantomData;

use super::walk::MAX_CACHED_LEAVES;
use super::{BoxTest, Link, Node, Query, Stored};
use crate::error::Flow;
use crate::simd::*;

/// The most nodes that may wait while the walk goes level by level. A query that allows so many wants everything.
const MAX_BREADTH: usize = 64;

/// A level of more branches keeps the processor busy, and a volume is then better served by its tight test.
const MAX_NARROW: usize = 4;

/// The most branches that are opened together once more wait.
const MAX_SPREAD: usize = 24;

pub(super) const LEAF_ROWS: usize = 3 * MAX_BREADTH;

/// Enough for any tree of ordinary depth. A deeper one spills to the heap.
const DEFERRED_ROWS: usize = 12 * SPARSE_ROWS;

/// With only these left, branches are opened one at a time, which needs no more than a node's worth for each level.
const RESERVED_ROWS: usize = 3 * SPARSE_ROWS;

/// The nodes that were set aside. A leaf is among them only if it is the root, or the query goes leaf by leaf.
pub(super) type Deferred<'a, const COLUMNS: usize> = Queue<'a, COLUMNS, DEFERRED_ROWS>;
pub(super) type Leaves<'a, const COLUMNS: usize> = Queue<'a, COLUMNS, LEAF_ROWS>;

/// A row of a queue: what waits, and if there is a column for one its word, which is a member or a distance.
#[inline(always)]
pub(super) fn row<T: Copy, const COLUMNS: usize>(item: T, word: T) -> [T; COLUMNS] {
    let mut row = [word; COLUMNS];
    row[0] = item;
    row
}

/// Branches wait in rows of `B` columns, and leaves in rows of `L`.
pub(super) struct Front<'a, Q, const B: usize, const L: usize> {
    pub leaves: Leaves<'a, L>,
    /// The number of branches whose boxes it has tested.
    pub opened: usize,
    breadth: usize,
    query: PhantomData<Q>,
}

impl<'a, Q: Query, const B: usize, const L: usize> Front<'a, Q, B, L> {
    #[inline(always)]
    pub fn new(leaves: Leaves<'a, L>, breadth: usize) -> Self {
        Self { leaves, opened: 0, breadth: breadth.min(MAX_BREADTH), query: PhantomData }
    }

    /// Goes on from the nodes that were set aside, or starts at the root if there are none. `deferred` must have room
    /// for a level.
    #[inline(always)]
    pub fn find_leaves<S: Simd>(
        &mut self,
        simd: S,
        nodes: &[impl Stored],
        deferred: &mut Deferred<B>,
        test: &mut impl BoxTest,
    ) -> Flow {
        let wants_all = Q::IS_PARTY || (!Q::LEAF_BY_LEAF && self.breadth == MAX_BREADTH);
        if !Q::IS_PARTY && (!wants_all || deferred.is_empty()) {
            let start = if deferred.is_empty() { Some(0) } else { self.resume(deferred, test.bound()) };
            self.descend(simd, nodes, start, deferred, test);
        }
        if wants_all && !deferred.is_empty() {
            self.spread_out(simd, nodes, &mut deferred.lend(), test)?;
        }
        Ok(())
    }

    /// Takes up the latest node that was set aside and still matters. Returns its link unless it is a leaf.
    #[inline(always)]
    fn resume(&mut self, deferred: &mut Deferred<B>, bound: f32) -> Option<u32> {
        let is_within = |waiting: &[u32; B]| !Q::ORDERED || f32::from_bits(waiting[B - 1]) <= bound;
        let link = std::iter::from_fn(|| deferred.pop()).find(is_within)?[0];
        if Link(link).is_leaf() {
            self.leaves.push(row(link, 0));
            return None;
        }
        Some(link)
    }

    /// Opens level after level, until no branch is left or too many nodes wait. A query of bounded breadth that has
    /// found no leaf then goes on from the nearest branch alone.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        nodes: &[impl Stored],
        mut start: Option<u32>,
        deferred: &mut Deferred<B>,
        test: &impl BoxTest,
    ) {
        let (mut level_rows, mut next_rows) = (storage(), storage());
        let (mut level, mut next) = (Sparse::new(&mut level_rows), Sparse::new(&mut next_rows));
        while let Some(first) = start {
            level.clear();
            self.opened += 1;
            self.open(simd, &nodes[first as usize].view(), test, &mut level);
            while self.may_open(&level) {
                next.clear();
                self.opened += level.len();
                while let Some(waiting) = level.take() {
                    self.open(simd, &nodes[waiting[0] as usize].view(), test, &mut next);
                }
                std::mem::swap(&mut level, &mut next);
            }
            if level.is_empty() && deferred.is_empty() {
                break;
            }
            defer(&mut level, deferred, Q::ORDERED);
            let goes_on = self.leaves.is_empty() && self.breadth < MAX_BREADTH && deferred.has_room_for(WIDTH);
            start = if goes_on { self.resume(deferred, test.bound()) } else { None };
        }
    }

    /// Whether a level's children fit the next, and the query allows the breadth.
    #[inline(always)]
    fn may_open(&self, level: &Sparse<B>) -> bool {
        let widest = if Q::ORDERED || self.breadth < MAX_BREADTH { WIDTH } else { MAX_NARROW };
        !Q::LEAF_BY_LEAF
            && !level.is_empty()
            && level.len() <= widest
            && level.len() + self.leaves.len() <= self.breadth
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, branch: &Node, test: &impl BoxTest, next: &mut Sparse<B>) {
        let (lanes, distances) = test.test_boxes(simd, branch);
        let waiting =
            if Q::LEAF_BY_LEAF { lanes & branch.child_lanes(simd) } else { self.keep_leaves(simd, branch, 0, lanes) };
        next.push_lanes(row(branch.links(simd), distances.bitcast()), waiting);
    }

    /// Keeps those of `lanes` that lead to leaves, and returns those that lead to branches.
    #[inline(always)]
    fn keep_leaves<S: Simd>(&mut self, simd: S, branch: &Node, member: u32, lanes: LaneMask) -> LaneMask {
        let [to_branches, to_leaves] = branch.lanes_by_kind(simd);
        self.leaves.push_tagged(branch.links(simd), member, lanes & to_leaves);
        lanes & to_branches
    }

    /// Opens many of the latest branches that were set aside, and then many of theirs, until a queue is nearly full.
    /// Children inherit their parent's word.
    #[inline(always)]
    fn spread_out<S: Simd, N: Stored>(
        &mut self,
        simd: S,
        nodes: &[N],
        deferred: &mut Deferred<B>,
        test: &mut impl BoxTest,
    ) -> Flow {
        let mut rows = storage();
        let mut level = Queue::<B, MAX_SPREAD>::new(&mut rows);
        loop {
            let most = (deferred.room().saturating_sub(RESERVED_ROWS) / WIDTH).clamp(1, MAX_SPREAD).min(deferred.len());
            let width = most.min(self.leaves.room() / WIDTH);
            if width < most.clamp(1, WIDTH) || !deferred.has_room_for(1) {
                return Ok(());
            }
            level.clear();
            deferred.move_last(width, &mut level);
            self.opened += width;
            if nodes.len() > MAX_CACHED_LEAVES / 4 {
                level.column(0).iter().for_each(|&link| N::prefetch(nodes, link as usize));
            }
            for (&link, &word) in level.column(0).iter().zip(level.column(B - 1)) {
                // A leaf's link is beyond every branch.
                let Some(branch) = nodes.get(link as usize) else {
                    self.leaves.push(row(link, word));
                    continue;
                };
                test.turn_to(word);
                let lanes = test.test_among_many(simd, &branch.view())?;
                deferred.push_tagged(
                    branch.view().links(simd),
                    word,
                    self.keep_leaves(simd, &branch.view(), word, lanes),
                );
            }
        }
    }
}

/// Sets a level aside. If it is `sorted`, the nearest is on top.
#[inline(always)]
fn defer<const B: usize>(level: &mut Sparse<B>, deferred: &mut Deferred<B>, sorted: bool) {
    let bottom = deferred.len();
    while let Some(mut waiting) = level.take() {
        if sorted {
            // Distances sort as their bits do, but for the sign that some SIMD levels give a zero.
            waiting[B - 1] = f32::from_bits(waiting[B - 1]).abs().to_bits();
        }
        let mut place = deferred.len();
        deferred.push(waiting);
        while sorted && place > bottom && deferred.column(B - 1)[place - 1] < waiting[B - 1] {
            deferred.swap(place - 1, place);
            place -= 1;
        }
    }
}
