//! Dealing the primitives of a large tree to its parts.
//!
//! Only their numbers are kept. Reading a box again is as quick as fetching a copy that has left the cache.

use super::cuts::{Cuts, Node};
use super::read::read_boxes;
use super::set::Pivot;
use super::{Bounds, Plan, Progress};
use crate::bvh::Primitives;
use crate::memory::{Room, fill};
use crate::simd::*;
use crate::threads::for_each_run;
use crate::{List, Result};

/// The primitives are dealt in runs of at least this many, and in at most [`RUNS`].
const MIN_RUN: usize = 4096;
const RUNS: usize = 256;

/// Which primitives are in which part. The strays count as a node after the last.
pub(super) struct Deal {
    pub cuts: Cuts,
    runs: List<Run>,
    /// For each node, the primitives in the parts before it.
    starts: List<usize>,
}

/// Some consecutive primitives, in the order of their parts.
#[derive(Default)]
struct Run {
    ids: List<u32>,
    /// For each node, the primitives in the parts before it. Then the number of all.
    starts: List<u32>,
}

impl Deal {
    /// `ids` counts from 0.
    pub fn new(primitives: impl Primitives, ids: &[u32], plan: &Plan, progress: &Progress) -> Result<Self> {
        let (cuts, length) = (Cuts::new(primitives, plan)?, ids.len().div_ceil(RUNS).max(MIN_RUN));
        let mut runs = List::from_fn(ids.len().div_ceil(length), |_| Run::default())?;
        for_each_run(plan.threads, &mut runs[..], 1, &|start, runs| {
            runs.iter_mut().zip(ids.chunks(length).skip(start)).try_for_each(|(run, ids)| {
                *run = Run::new(primitives, ids, &cuts)?;
                progress.advance(ids.len())
            })
        })?;
        let mut starts = List::filled(cuts.nodes.len() + 1, 0)?;
        for run in &runs {
            starts.iter_mut().zip(&run.starts).for_each(|(all, &own)| *all += own as usize);
        }
        Ok(Self { cuts, runs, starts })
    }

    pub fn strays(&self) -> usize {
        self.cuts.nodes.len()
    }

    /// The number of primitives in the parts from one node up to another.
    pub fn count_between(&self, first: usize, end: usize) -> usize {
        self.starts[end] - self.starts[first]
    }

    /// Writes the numbers of a part's primitives.
    pub fn collect(&self, part: usize, mut ids: &mut [u32]) {
        for run in &self.runs {
            let own = &run.ids[run.starts[part] as usize..run.starts[part + 1] as usize];
            ids.split_off_mut(..own.len()).expect("the part was counted").copy_from_slice(own);
        }
    }
}

impl Run {
    fn new(primitives: impl Primitives, ids: &[u32], cuts: &Cuts) -> Result<Self> {
        let mut room = Room::new(ids.len(), Dealer::WORDS * ids.len())?;
        let (boxes, words) = room.blanks();
        let (bounds, _) = read_boxes(primitives, ids, boxes, None)?;
        Dealer::deal(cuts, ids[0], bounds, fill(words, 0))
    }
}

/// Makes a run. It knows the primitives by their places in that.
struct Dealer<'a> {
    first_id: u32,
    bounds: &'a [Bounds],
    run: Run,
    strays: List<u32>,
}

impl Dealer<'_> {
    /// The words of room for each primitive: a key on each axis, its place in the order, and a spare.
    const WORDS: usize = 5;

    #[inline(never)]
    fn deal(cuts: &Cuts, first_id: u32, bounds: &[Bounds], words: &mut [u32]) -> Result<Run> {
        let run = Run { ids: List::with_capacity(bounds.len())?, starts: List::with_capacity(cuts.nodes.len() + 2)? };
        let mut dealer = Dealer { first_id, bounds, run, strays: List::new() };
        dispatch!(simd => dealer.follow(simd, cuts, words))?;
        let Dealer { mut run, strays, .. } = dealer;
        run.starts.extend_from_slice(&[run.ids.len() as u32, bounds.len() as u32])?;
        run.ids.extend_from_slice(&strays).map(|()| run)
    }

    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, cuts: &Cuts, words: &mut [u32]) -> Result<()> {
        let count = self.bounds.len();
        let (all_keys, rest) = words.split_at_mut(3 * count);
        let (order, spare) = rest.split_at_mut(count);
        order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        let mut spans = [(u32::MAX, 0); 3];
        for (axis, keys) in all_keys.chunks_mut(count).enumerate() {
            cuts.scales[axis].set_keys(keys, self.bounds, axis);
            spans[axis] = keys.iter().fold(spans[axis], |(least, most), &key| (least.min(key), most.max(key)));
        }

        // The primitives that reach the next node are on top.
        let mut waiting = List::new();
        waiting.push(order)?;
        for node in &cuts.nodes {
            self.run.starts.push(self.run.ids.len() as u32)?;
            let order = waiting.pop().expect("every node is a side of an earlier one");
            match *node {
                Node::Cut { axis, key, id, .. } => {
                    // In most meshes a run is compact, and wholly on one side of many cuts.
                    let at = if order.is_empty() || key < spans[axis].0 {
                        0
                    } else if key > spans[axis].1 {
                        order.len()
                    } else {
                        let id = id.saturating_sub(self.first_id).min(count as u32);
                        Pivot { keys: &all_keys[axis * count..][..count], key, id }.partition(simd, order, spare)
                    };
                    let (first, second) = order.split_at_mut(at);
                    waiting.push(second)?;
                    waiting.push(first)?;
                }
                Node::Part { limits } => self.add_part(simd, order, &limits)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_part<S: Simd>(&mut self, simd: S, order: &mut [u32], limits: &Bounds) -> Result<()> {
        let mut union = Bounds::EMPTY;
        for batch in order.chunks(WIDTH) {
            union = union.with(simd, &Bounds::around_few(simd, self.bounds, batch));
        }
        if union.is_inside(simd, limits) {
            order.iter_mut().for_each(|index| *index += self.first_id);
            return self.run.ids.extend_from_slice(order);
        }
        for &index in &*order {
            let is_kept = self.bounds[index as usize].is_inside(simd, limits);
            if is_kept { &mut self.run.ids } else { &mut self.strays }.push(self.first_id + index)?;
        }
        Ok(())
    }
}
