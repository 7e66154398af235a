//! Splitting sorted primitives in two, again and again, while keeping them sorted.

use super::collapse::Binary;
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
const MIN_OFFERED: usize = 64;

/// The binary tree in post-order: a branch comes straight after its second child.
pub(super) fn binary_tree(
    bounds: &[Bounds],
    [x, y, z]: [Sorted; 3],
    spare: &mut [u32],
    plan: &Plan,
    progress: &Progress,
) -> Result<List<Binary>> {
    let set = Set { orders: [x.order, y.order, z.order], spare };
    let job = Job { bounds, keys: [x.keys, y.keys, z.keys], plan, progress };
    let mut builder = Builder::new(&job, set.len())?;
    builder.subdivide(set, 0, false)?;
    Ok(builder.nodes)
}

/// On each axis, what each primitive was sorted by.
type Keys<'a> = [&'a [u32]; 3];

/// Some primitives, in order along each axis, and as much working room.
struct Set<'a> {
    orders: [&'a mut [u32]; 3],
    spare: &'a mut [u32],
}

impl<'a> Set<'a> {
    fn len(&self) -> usize {
        self.spare.len()
    }

    #[inline(always)]
    fn divide<S: Simd>(mut self, simd: S, Split { axis, at }: Split, keys: &Keys) -> (Self, Self) {
        if at.max(self.len() - at) > WIDTH {
            let pivot = Pivot { keys: keys[axis], id: self.orders[axis][at] };
            for other in [(axis + 1) % 3, (axis + 2) % 3] {
                pivot.partition(simd, self.orders[other], self.spare);
            }
        } else {
            // A leaf needs only the first order.
            self.orders.swap(0, axis);
        }
        self.split_at(at)
    }

    /// The same for a large set, with a thread for each of the two orders that change.
    #[inline(never)]
    fn divide_side_by_side(
        mut self,
        threads: &Threads,
        Split { axis, at }: Split,
        keys: &Keys,
    ) -> Result<(Self, Self)> {
        let (pivot, count) = (Pivot { keys: keys[axis], id: self.orders[axis][at] }, self.len());
        let reorder = |order: &mut [u32], spare: &mut [u32]| dispatch!(simd => pivot.partition(simd, order, spare));
        let [x, y, z] = &mut self.orders;
        let (one, other) = if axis == 0 { (y, z) } else { (x, if axis == 1 { z } else { y }) };
        let with_own_room = || List::filled(count - at + WIDTH, 0).map(|mut spare| reorder(other, &mut spare));
        join(Some(threads), || reorder(one, self.spare), with_own_room).1?;
        Ok(self.split_at(at))
    }

    #[inline(always)]
    fn split_at(self, at: usize) -> (Self, Self) {
        let ([x, y, z], spare) = (self.orders, self.spare.split_at_mut(at));
        let (x, y, z) = (x.split_at_mut(at), y.split_at_mut(at), z.split_at_mut(at));
        (Self { orders: [x.0, y.0, z.0], spare: spare.0 }, Self { orders: [x.1, y.1, z.1], spare: spare.1 })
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
    nodes: List<Binary>,
}

/// What all the builders of a tree share.
struct Job<'a> {
    bounds: &'a [Bounds],
    keys: Keys<'a>,
    plan: &'a Plan<'a>,
    progress: &'a Progress<'a>,
}

impl<'a> Builder<'a> {
    fn new(job: &'a Job, count: usize) -> Result<Self> {
        Ok(Self { job, splitter: Splitter::new(count)?, nodes: List::with_capacity(count / 3 + 1)? })
    }

    /// Appends the set's subtree, and returns its box. `counted` says that the set's progress is reported further up.
    fn subdivide(&mut self, set: Set, depth: usize, counted: bool) -> Result<Bounds> {
        let (count, Job { bounds, keys, plan, progress }) = (set.len(), self.job);
        if !counted && count <= GRAIN {
            progress.advance(count * PASSES_TO_SPLIT)?;
        }
        if count <= WIDTH {
            self.nodes.push(Binary::leaf(set.orders[0]))?;
            return Ok(Bounds::around(BASELINE, bounds, set.orders[0].iter()));
        }

        let (first, second) = match plan.threads {
            // Near the root there are fewer sets than threads.
            Some(threads) if count > GRAIN && depth < threads.count().ilog2() as usize => {
                let split = dispatch!(simd => self.choose(simd, &set, depth));
                set.divide_side_by_side(threads, split, keys)?
            }
            _ => dispatch!(simd => { let split = self.choose(simd, &set, depth); set.divide(simd, split, keys) }),
        };
        let (depth, counted) = (depth + 1, count <= GRAIN);
        let (bounds, second_start) = match plan.threads {
            Some(threads) if first.len().min(second.len()) >= MIN_OFFERED => {
                self.subdivide_side_by_side(threads, first, second, depth, counted)?
            }
            _ => {
                let first = self.subdivide(first, depth, counted)?;
                let second_start = self.nodes.len();
                (first.with(BASELINE, &self.subdivide(second, depth, counted)?), second_start)
            }
        };
        self.nodes.push(Binary::branch(&self.nodes, second_start, bounds.area(BASELINE)))?;
        Ok(bounds)
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, set: &Set, depth: usize) -> Split {
        let [x, y, z] = &set.orders;
        match depth < MAX_CHOSEN_DEPTH {
            true => self.splitter.choose(simd, self.job.bounds, [x, y, z], self.job.plan.packing),
            false => Split::middle(set.len()),
        }
    }

    /// Lets an idle thread take the second set. Returns the box around both, and where the second's nodes start.
    #[inline(never)]
    fn subdivide_side_by_side(
        &mut self,
        threads: &Threads,
        first: Set,
        second: Set,
        depth: usize,
        counted: bool,
    ) -> Result<(Bounds, usize)> {
        let job = self.job;
        let build_apart = |set: Set| -> Result<_> {
            let mut builder = Builder::new(job, set.len())?;
            Ok((builder.subdivide(set, depth, counted)?, builder.nodes))
        };
        let (first, second) = offer(threads, || self.subdivide(first, depth, counted), second, build_apart);
        let (first, second_start) = (first?, self.nodes.len());
        let second = match second {
            Offer::Declined(set) => self.subdivide(set, depth, counted)?,
            Offer::Done(built) => {
                built.and_then(|(bounds, nodes)| self.nodes.extend_from_slice(&nodes).map(|()| bounds))?
            }
        };
        Ok((first.with(BASELINE, &second), second_start))
    }
}
