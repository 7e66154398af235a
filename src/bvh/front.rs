//! The walk's first stage, which opens branches until it has a group of leaves.

use std::marker::PhantomData;

use super::node::node_at;
use super::walk::{MAX_CACHED_BRANCHES, reach_branch};
use super::{BoxTest, Link, Node, Query, Stored};
use crate::memory::{Stack, places};
use crate::simd::*;

/// The most nodes that may wait while the walk goes level by level. A query that allows so many wants everything.
const MAX_BREADTH: usize = 64;

/// A level of more branches keeps the processor busy, and a volume is then better served by its tight test.
const MAX_NARROW: usize = 3;

/// The most branches that are opened together once more wait.
const MAX_SPREAD: usize = 24;

pub(super) const LEAF_ROWS: usize = 3 * MAX_BREADTH;

/// Enough for any tree of ordinary depth. A deeper one spills to the heap.
const DEFERRED_ROWS: usize = 12 * LEVEL_ROWS;

/// With only these left, branches are opened one at a time, which needs no more than a node's worth for each level.
pub(super) const RESERVED_ROWS: usize = 3 * LEVEL_ROWS;

/// The nodes that were set aside. A leaf is among them only if it is the root, or the query goes leaf by leaf.
pub(super) type Deferred<'a, const COLUMNS: usize> = Queue<'a, COLUMNS, DEFERRED_ROWS>;
pub(super) type Leaves<'a> = Queue<'a, 1, LEAF_ROWS>;

/// A row of a queue: what waits, and if there is a column for one its word, which is a distance.
#[inline(always)]
pub(super) fn row<T: Copy, const COLUMNS: usize>(item: T, word: T) -> [T; COLUMNS] {
    let mut row = [word; COLUMNS];
    row[0] = item;
    row
}

pub(super) struct Front<'a, Q> {
    pub leaves: Leaves<'a>,
    /// The number of branches whose boxes it has tested.
    pub opened: usize,
    breadth: usize,
    query: PhantomData<Q>,
}

impl<'a, Q: Query> Front<'a, Q> {
    #[inline(always)]
    pub fn new(leaves: Leaves<'a>, breadth: usize) -> Self {
        Self { leaves, opened: 0, breadth: breadth.min(MAX_BREADTH), query: PhantomData }
    }

    #[inline(always)]
    pub fn wants_all(&self) -> bool {
        Q::IS_PARTY || (!Q::LEAF_BY_LEAF && self.breadth == MAX_BREADTH)
    }

    /// Goes on from the nodes that were set aside. `deferred` must have room for a level. Subtrees that the
    /// query accepts untested are added to `whole`.
    #[inline(always)]
    pub fn find_leaves<S: Simd, T: BoxTest, const B: usize>(
        &mut self,
        simd: S,
        nodes: &[impl Stored],
        deferred: &mut Deferred<B>,
        whole: &mut Leaves,
        test: &mut T,
    ) {
        let wants_all = self.wants_all();
        // A query of bounded breadth goes on from the nearest branch alone, until it has a leaf.
        let mut level_rows = storage();
        while !Q::IS_PARTY
            && self.leaves.is_empty()
            && if wants_all { deferred.len() == 1 } else { deferred.has_room_for(WIDTH) }
            && let Some(first) = self.resume(deferred, test.bound())
        {
            defer(self.descend(simd, nodes, first, &mut level_rows, test), deferred, Q::ORDERED);
        }
        if wants_all && !deferred.is_empty() {
            self.spread_out(simd, nodes, &mut deferred.lend(), whole, test);
        }
    }

    /// Takes up the latest node that was set aside and still matters. Returns its link unless it is a leaf.
    #[inline(always)]
    fn resume<const B: usize>(&mut self, deferred: &mut Deferred<B>, bound: f32) -> Option<u32> {
        let is_within = |waiting: &[u32; B]| !Q::ORDERED || f32::from_bits(waiting[B - 1]) <= bound;
        let link = std::iter::from_fn(|| deferred.pop()).find(is_within)?[0];
        if Link(link).is_leaf() {
            self.leaves.push([link]);
            return None;
        }
        Some(link)
    }

    /// Opens a branch and then level after level, until too many nodes wait. Returns the level that it did not open.
    #[inline(always)]
    pub fn descend<'b, S: Simd>(
        &mut self,
        simd: S,
        nodes: &[impl Stored],
        first: u32,
        rows: &'b mut LevelRows,
        test: &impl BoxTest,
    ) -> Level<'b> {
        self.opened += 1;
        let mut level = Level::new(rows, self.open(simd, &reach_branch(nodes, first), test, false));
        while self.may_open(&level) {
            self.opened += level.len();
            let is_wide = Q::ACCEPTS && level.len() > MAX_NARROW;
            level.advance(
                #[inline(always)]
                |link| self.open(simd, &reach_branch(nodes, link), test, is_wide),
            );
        }
        level
    }

    /// Whether a level's children fit the next, and the query allows the breadth.
    #[inline(always)]
    fn may_open(&self, level: &Level) -> bool {
        !Q::LEAF_BY_LEAF && !level.is_empty() && level.len() <= WIDTH && level.len() + self.leaves.len() <= self.breadth
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, branch: &Node, test: &impl BoxTest, is_wide: bool) -> Group<S> {
        let (lanes, distances) = if is_wide {
            (test.test_among_many(simd, branch).0, f32x8::splat(simd, 0.0))
        } else {
            test.test_boxes(simd, branch)
        };
        let (links, [to_branches, to_leaves]) = branch.fork(simd, lanes);
        if Q::LEAF_BY_LEAF {
            return (links, distances, to_branches | to_leaves);
        }
        self.leaves.push_lanes([links], to_leaves);
        (links, distances, to_branches)
    }

    /// Opens many of the latest branches that were set aside, and then many of theirs, until a queue is nearly full.
    /// Children inherit their parent's distance.
    #[inline(always)]
    fn spread_out<S: Simd, N: Stored, T: BoxTest, const B: usize>(
        &mut self,
        simd: S,
        nodes: &[N],
        deferred: &mut Deferred<B>,
        whole: &mut Leaves,
        test: &mut T,
    ) {
        let mut rows = storage();
        let mut level = Queue::<B, MAX_SPREAD>::new(&mut rows);
        loop {
            let most = (deferred.room().saturating_sub(RESERVED_ROWS) / WIDTH).clamp(1, MAX_SPREAD).min(deferred.len());
            let width = most.min(self.leaves.room().min(whole.room() - WIDTH) / WIDTH);
            if width < most.clamp(1, WIDTH) || !deferred.has_room_for(1) {
                return;
            }
            deferred.move_last(width, &mut level);
            self.opened += width;
            if nodes.len() > MAX_CACHED_BRANCHES {
                level.column(0).iter().for_each(|&ticket| prefetch_item(nodes, T::index(ticket)));
            }
            a_turn_apart(
                level.column(0).iter().zip(level.column(B - 1)),
                (u32x8::splat(simd, 0), 0, [0; 3]),
                #[inline(always)]
                |(&ticket, &distance)| {
                    test.turn_to(ticket);
                    let branch = &node_at(nodes, T::index(ticket));
                    let ((near, inside), [to_branches, to_leaves]) =
                        (test.test_among_many(simd, branch), branch.lanes_by_kind(simd));
                    let lanes =
                        [near & !inside & to_branches, near & !inside & to_leaves, inside & branch.child_lanes(simd)];
                    (test.tickets(branch.links(simd)), distance, lanes)
                },
                #[inline(always)]
                |(tickets, distance, [to_branches, to_leaves, inside])| {
                    deferred.push_tagged(tickets, distance, to_branches);
                    self.leaves.push_lanes([tickets], to_leaves);
                    if Q::ACCEPTS {
                        whole.push_lanes([tickets], inside);
                    }
                },
            );
        }
    }
}

/// Sets a level aside. If it is `sorted`, the nearest is on top.
#[inline(always)]
pub(super) fn defer<const B: usize>(mut level: Level, deferred: &mut Deferred<B>, sorted: bool) {
    let mut key_places = places::<u64, LEVEL_ROWS>();
    let mut keys = Stack::new(&mut key_places);
    while let Some([link, distance]) = level.take() {
        // Distances sort as their bits do, but for the sign that some SIMD levels give a zero.
        let mut key = u64::from(f32::from_bits(distance).abs().to_bits()) << u32::BITS | u64::from(link);
        if sorted {
            // It passes every earlier one, since stopping at its place would be mispredicted.
            keys.iter_mut().for_each(|earlier| (*earlier, key) = (key.max(*earlier), key.min(*earlier)));
        }
        keys.push(key);
    }
    // Several at a time would take 512 bits.
    keys.iter().map(load_alone).for_each(|key| deferred.push(row(key as u32, (key >> u32::BITS) as u32)));
}
