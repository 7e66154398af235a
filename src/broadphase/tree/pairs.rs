//! The walk that finds overlapping leaves, in one tree or between two.
//!
//! Whether two boxes overlap is a coin toss to the branch predictor, and the next node is seldom in the nearest cache.
//! So couples are tested in batches and without branches: each result is written, and kept by advancing a count.
//! Children are searched before their parents, whose couples then find most of their nodes in the cache.

use std::hint::select_unpredictable;

use super::{Child, MAX_HEIGHT, MOVED, ROOT, Tree};
use crate::broadphase::prefetch;

/// One side of a couple: both children of a node, as `node << 2`, or the child at one place, as `place << 1 | 1`.
type Span = u32;

/// The number of couples tested together.
const BATCH: usize = 64;

/// Beyond this many waiting couples, batches shrink to one. The walk is then depth first, and adds 3 for each level.
const CROWDED: usize = 512;

const fn single(place: u32) -> Span {
    place << 1 | 1
}

/// The couple that finds the pairs whose lowest common ancestor is `node`.
fn across(node: u32) -> [Span; 2] {
    [single(2 * node), single(2 * node + 1)]
}

impl Tree {
    /// Visits each pair of overlapping leaves once.
    ///
    /// `expect` is told of each leaf some time before its visit, so that it can prefetch.
    pub fn pairs<E>(&self, expect: impl Fn(u32), visit: impl FnMut(u32, u32) -> Result<(), E>) -> Result<(), E> {
        // Free nodes overlap nothing.
        walk_couples::<false, E>([self, self], (1..self.nodes.len() as u32).rev().map(across), expect, visit)
    }

    /// As [`Tree::pairs`], for the pairs of which one leaf at least is [`MOVED`].
    ///
    /// `moved_nodes` is what [`Tree::list_marked`] gave for that mark.
    pub fn moved_pairs<E>(
        &self,
        moved_nodes: &[u32],
        expect: impl Fn(u32),
        visit: impl FnMut(u32, u32) -> Result<(), E>,
    ) -> Result<(), E> {
        walk_couples::<true, E>([self, self], moved_nodes.iter().rev().copied().map(across), expect, visit)
    }

    /// Visits each leaf of this tree with each leaf of `other` that it overlaps.
    pub fn pairs_with<E>(&self, other: &Self, visit: impl FnMut(u32, u32) -> Result<(), E>) -> Result<(), E> {
        let roots = self.root().and(other.root()).map(|_| [single(ROOT); 2]);
        walk_couples::<false, E>([self, other], roots.into_iter(), |_| {}, visit)
    }

    /// The children in a span, each with the span to go on with. A single child comes twice.
    #[inline(always)]
    fn open(&self, span: Span) -> [(&Child, Span); 2] {
        let children = self.children(span >> 2);
        let open_one = |place: u32| {
            let child = &children[place as usize % 2];
            (child, select_unpredictable(child.is_leaf(), single(place), child.link()))
        };
        [open_one(span >> 1), open_one(span >> 1 | (!span & 1))]
    }
}

#[inline(always)]
fn walk_couples<const ONLY_MOVED: bool, E>(
    trees: [&Tree; 2],
    mut seeds: impl Iterator<Item = [Span; 2]>,
    expect: impl Fn(u32),
    mut visit: impl FnMut(u32, u32) -> Result<(), E>,
) -> Result<(), E> {
    let mut waiting = [[0; 2]; CROWDED + 3 * (MAX_HEIGHT + 1) + 1];
    let mut waiting_count = 0;
    let mut hits = [[0; 2]; 4 * BATCH];
    // Pairs are visited a round after they are found, by when what `expect` asked for has arrived.
    let mut found = [[0; 2]; 4 * BATCH];
    let mut found_count = 0;
    loop {
        for seed in seeds.by_ref().take(BATCH.saturating_sub(waiting_count)) {
            prefetch(&trees[0].nodes, seed[0] as usize >> 2);
            waiting[waiting_count] = seed;
            waiting_count += 1;
        }
        if waiting_count + found_count == 0 {
            return Ok(());
        }
        let batch = (CROWDED.saturating_sub(waiting_count) / 3).clamp(1, BATCH).min(waiting_count);
        waiting_count -= batch;
        let hit_count = test_couples::<ONLY_MOVED>(trees, &waiting[waiting_count..][..batch], &mut hits);

        let mut pair_count = 0;
        for index in 0..hit_count {
            let couple @ [first, second] = hits[index];
            let both_leaves = (first & second & 1) as usize;
            prefetch(&trees[0].nodes, first as usize >> 2);
            prefetch(&trees[1].nodes, second as usize >> 2);
            hits[pair_count] = couple;
            pair_count += both_leaves;
            waiting[waiting_count] = couple;
            waiting_count += 1 - both_leaves;
        }
        for &[first, second] in &found[..found_count] {
            visit(first, second)?;
        }
        for (pair, &[first, second]) in found.iter_mut().zip(&hits[..pair_count]) {
            *pair = [trees[0].child(first >> 1).id(), trees[1].child(second >> 1).id()];
            pair.iter().for_each(|&id| expect(id));
        }
        found_count = pair_count;
    }
}

/// Tests each child of one span against each of the other. Returns the number of couples written to `hits`.
#[inline(never)]
fn test_couples<const ONLY_MOVED: bool>(
    trees: [&Tree; 2],
    couples: &[[Span; 2]],
    hits: &mut [[Span; 2]; 4 * BATCH],
) -> usize {
    let mut count = 0;
    for &[first, second] in couples {
        let (firsts, seconds) = (trees[0].open(first), trees[1].open(second));
        for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let ((a, below_a), (b, below_b)) = (firsts[i], seconds[j]);
            let is_repeat = (first & i as u32 | second & j as u32) != 0;
            let is_wanted = !ONLY_MOVED || (a.marks() | b.marks()) & MOVED != 0;
            hits[count % (4 * BATCH)] = [below_a, below_b];
            count += usize::from(a.bounds().overlaps(b.bounds()) & is_wanted & !is_repeat);
        }
    }
    count
}
