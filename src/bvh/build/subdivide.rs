//! Splitting sorted primitives in two, again and again, while keeping them sorted.

use super::binary::Forest;
use super::progress::PASSES_TO_SPLIT;
use super::set::{Keys, Set};
use super::sort::Table;
use super::split::{Split, Splitter};
use super::{Bounds, GRAIN, Plan, Progress};
use crate::Result;
use crate::simd::*;
use crate::threads::{Offer, Threads, offer};

/// From this depth on, every split is in the middle. That bounds the depth, and the time, on any input.
pub(super) const MAX_CHOSEN_DEPTH: usize = 40;
const _: () = assert!(MAX_CHOSEN_DEPTH + (crate::MAX_TRIANGLES.ilog2() as usize) < crate::bvh::MAX_DEPTH);

/// The fewest primitives that are worth an idle thread's taking.
const MIN_OFFERED: usize = 192;

/// Adds a set's subtree, whose root is at that depth, to a forest. The set's first order is then that of the leaves.
pub(super) fn add_subtree(
    forest: &mut Forest,
    table: &Table,
    set: Set,
    depth: usize,
    plan: &Plan,
    progress: &Progress,
) -> Result<()> {
    Job { bounds: table.bounds, keys: table.keys, plan, progress }.grow(forest, set, depth, false)
}

/// Builds one subtree, on one thread at a time.
struct Builder<'a> {
    job: &'a Job<'a>,
    splitter: Splitter,
    forest: &'a mut Forest,
}

/// What all the builders of a tree share.
struct Job<'a> {
    bounds: &'a [Bounds],
    keys: Keys<'a>,
    plan: &'a Plan<'a>,
    progress: &'a Progress<'a>,
}

impl Job<'_> {
    /// Adds the set's subtree to a forest, with a builder of its own.
    fn grow(&self, forest: &mut Forest, set: Set, depth: usize, counted: bool) -> Result<()> {
        Builder { job: self, splitter: Splitter::new(set.len())?, forest }.subdivide_apart(set, depth, counted)
    }
}

impl Builder<'_> {
    /// [`subdivide`](Self::subdivide), for a caller that is not in a kernel.
    fn subdivide_apart(&mut self, mut set: Set, depth: usize, counted: bool) -> Result<()> {
        dispatch!(simd => self.subdivide(simd, &mut set, depth, counted))
    }

    /// Adds the set's subtree to the forest. `counted` says that the set's progress is reported further up.
    #[inline(always)]
    fn subdivide<S: Simd>(&mut self, simd: S, set: &mut Set, depth: usize, counted: bool) -> Result<()> {
        if !counted && set.len() <= GRAIN {
            self.job.progress.advance(set.len() * PASSES_TO_SPLIT)?;
        }
        if set.len() <= WIDTH {
            return self.forest.add_leaf(Bounds::around_few(simd, self.job.bounds, set.orders[0]), set.len());
        }
        outlined!(simd, move self.fork(simd, set, depth))
    }

    /// The steps that have large frames are out of line, so that those are not on the stack at every level.
    #[inline(always)]
    fn fork<S: Simd>(&mut self, simd: S, set: &mut Set, depth: usize) -> Result<()> {
        let at = outlined!(simd, self.split(simd, set, depth));
        let (depth, counted) = (depth + 1, set.len() <= GRAIN);
        let (mut first, mut second) = set.split_at(at);
        match self.job.plan.threads {
            Some(threads) if first.len().min(second.len()) >= MIN_OFFERED => {
                self.subdivide_side_by_side(threads, first, second, depth, counted)?;
            }
            _ => {
                self.subdivide(simd, &mut first, depth, counted)?;
                self.subdivide(simd, &mut second, depth, counted)?;
            }
        }
        outlined!(simd, self.forest.add_fork(simd))
    }

    /// Moves the primitives of the first child to the front, and returns their number.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, set: &mut Set, depth: usize) -> usize {
        let (Job { bounds, keys, plan, .. }, [x, y, z]) = (self.job, &set.orders);
        let split = match depth < MAX_CHOSEN_DEPTH {
            true => self.splitter.choose(simd, bounds, [x, y, z], plan.packing),
            false => Split::middle(bounds, [x, y, z]),
        };
        match plan.threads {
            // Near the root there are fewer sets than threads.
            Some(threads) if set.len() > GRAIN && depth < threads.count().ilog2() as usize => {
                set.reorder_side_by_side(threads, split, keys);
            }
            _ => set.reorder(simd, split, keys),
        }
        split.at
    }

    /// Lets an idle thread take the second set.
    #[inline(never)]
    fn subdivide_side_by_side(
        &mut self,
        threads: &Threads,
        first: Set,
        second: Set,
        depth: usize,
        counted: bool,
    ) -> Result<()> {
        let job = self.job;
        let grow_apart = |set: Set| Forest::grown(set.len(), |forest| job.grow(forest, set, depth, counted));
        let (first, second) = offer(Some(threads), || self.subdivide_apart(first, depth, counted), second, grow_apart);
        first?;
        match second {
            Offer::Declined(set) => self.subdivide_apart(set, depth, counted),
            Offer::Done(forest) => self.forest.append(&forest?),
        }
    }
}
