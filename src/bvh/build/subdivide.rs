//! Splitting sorted primitives in two, again and again, while keeping them sorted.

use super::binary::{Forest, Fork};
use super::progress::PASSES_TO_SPLIT;
use super::sort::Sorted;
use super::split::{Split, Splitter};
use super::{Bounds, GRAIN, Plan, Progress};
use crate::simd::*;
use crate::threads::{Offer, Threads, join, offer};
use crate::{List, Result};

/// From this depth on, every split is in the middle. That bounds the depth, and the time, on any input.
const MAX_CHOSEN_DEPTH: usize = 40;
const _: () = assert!(MAX_CHOSEN_DEPTH + (crate::MAX_TRIANGLES.ilog2() as usize) < crate::bvh::MAX_DEPTH);

/// The fewest primitives that are worth an idle thread's taking.
const MIN_OFFERED: usize = 192;

/// The primitives in the order of their leaves, and the forks in post-order.
pub(super) fn binary_tree<'a>(
    bounds: &[Bounds],
    [x, y, z]: [Sorted<'a>; 3],
    spare: &mut [[u32; 2]],
    plan: &Plan,
    progress: &Progress,
) -> Result<(&'a [u32], List<Fork>)> {
    let set = Set { orders: [&mut *x.order, y.order, z.order], spare };
    let job = Job { bounds, keys: [x.keys, y.keys, z.keys], plan, progress };
    let forest = job.grow(set, 0, false)?;
    Ok((x.order, forest.forks))
}

/// On each axis, what each primitive was sorted by.
type Keys<'a> = [&'a [u32]; 3];

/// Some primitives, in order along each axis, and two words of working room for each.
struct Set<'a> {
    orders: [&'a mut [u32]; 3],
    spare: &'a mut [[u32; 2]],
}

impl Set<'_> {
    fn len(&self) -> usize {
        self.spare.len()
    }

    /// Moves one side of a split to the front of each order.
    #[inline(always)]
    fn reorder<S: Simd>(&mut self, simd: S, Split { axis, at }: Split, keys: &Keys) {
        if at.max(self.len() - at) > WIDTH {
            let pivot = Pivot { keys: keys[axis], id: self.orders[axis][at] };
            for other in [(axis + 1) % 3, (axis + 2) % 3] {
                pivot.partition(simd, self.orders[other], self.spare.as_flattened_mut());
            }
        } else if axis > 0 {
            // A leaf needs only the first order.
            let [first, others @ ..] = &mut self.orders;
            first.copy_from_slice(others[axis - 1]);
        }
    }

    /// The same for a large set, with a thread for each of the two orders that change.
    #[inline(never)]
    fn reorder_side_by_side(&mut self, threads: &Threads, Split { axis, at }: Split, keys: &Keys) {
        let (pivot, count) = (Pivot { keys: keys[axis], id: self.orders[axis][at] }, self.len());
        let reorder = |order: &mut [u32], spare: &mut [u32]| dispatch!(simd => pivot.partition(simd, order, spare));
        let [x, y, z] = &mut self.orders;
        let (one, other) = if axis == 0 { (y, z) } else { (x, if axis == 1 { z } else { y }) };
        let spare = self.spare.as_flattened_mut().split_at_mut(count);
        join(Some(threads), || reorder(one, spare.0), || reorder(other, spare.1));
    }

    #[inline(always)]
    fn split_at(&mut self, at: usize) -> (Set<'_>, Set<'_>) {
        let ([x, y, z], spare) = (&mut self.orders, self.spare.split_at_mut(at));
        let (x, y, z) = (x.split_at_mut(at), y.split_at_mut(at), z.split_at_mut(at));
        (Set { orders: [x.0, y.0, z.0], spare: spare.0 }, Set { orders: [x.1, y.1, z.1], spare: spare.1 })
    }
}

/// Tells the primitives that come before one of them, along an axis.
#[derive(Clone, Copy)]
struct Pivot<'a> {
    keys: &'a [u32],
    id: u32,
}

impl Pivot<'_> {
    /// Moves those to the front, keeping the order on each side.
    #[inline(always)]
    fn partition<S: Simd>(self, simd: S, order: &mut [u32], spare: &mut [u32]) {
        let (key, mut firsts, mut index) = (self.keys[self.id as usize], 0, 0);
        while let Some(batch) = order[index..].first_chunk() {
            let (ids, keys) = (u32x8::load_array_ref(simd, batch), look_up(simd, self.keys, batch));
            // A lower number wins a tie.
            let limits = i32x8::splat(simd, key as i32) - ((ids - self.id).cast_signed() >> 31);
            let lanes = bits(u32x8::from_fn(simd, |lane| *keys[lane]).cast_signed().simd_lt(limits));
            order[firsts..][..WIDTH].copy_from_slice(&compress(ids, lanes));
            spare[index - firsts..][..WIDTH].copy_from_slice(&compress(ids, !lanes));
            (firsts, index) = (firsts + count_lanes(simd, lanes), index + WIDTH);
        }
        for index in index..order.len() {
            let id = order[index];
            (order[firsts], spare[index - firsts]) = (id, id);
            firsts += usize::from(self.keys[id as usize] < key + u32::from(id < self.id));
        }
        let rest = &mut order[firsts..];
        rest.copy_from_slice(&spare[..rest.len()]);
    }
}

/// Builds one subtree, on one thread at a time.
struct Builder<'a> {
    job: &'a Job<'a>,
    splitter: Splitter,
    forest: Forest,
}

/// What all the builders of a tree share.
struct Job<'a> {
    bounds: &'a [Bounds],
    keys: Keys<'a>,
    plan: &'a Plan<'a>,
    progress: &'a Progress<'a>,
}

impl Job<'_> {
    /// The set's subtree, from a builder of its own.
    fn grow(&self, set: Set, depth: usize, counted: bool) -> Result<Forest> {
        let mut builder = Builder { job: self, splitter: Splitter::new(set.len())?, forest: Forest::new(set.len())? };
        builder.subdivide_apart(set, depth, counted).map(|()| builder.forest)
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
            false => Split::middle(set.len()),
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
        let grow_apart = |set: Set| job.grow(set, depth, counted);
        let (first, second) = offer(threads, || self.subdivide_apart(first, depth, counted), second, grow_apart);
        first?;
        match second {
            Offer::Declined(set) => self.subdivide_apart(set, depth, counted),
            Offer::Done(forest) => self.forest.append(&forest?),
        }
    }
}
