//! Dealing the primitives of a large tree to its parts.
//!
//! Only their numbers are kept. Reading a box again is as quick as fetching a copy that has left the cache.

use std::ops::Range;

use super::cuts::{Cuts, Node};
use super::read::read_boxes;
use super::set::Pivot;
use super::{Bounds, Plan, Progress};
use crate::bvh::Primitives;
use crate::memory::{Room, fill};
use crate::simd::*;
use crate::threads::for_each_run;
use crate::{List, Result};

/// The primitives are dealt in ranges of at least this many, and in at most [`RANGES`].
const MIN_RANGE: usize = 4096;
const RANGES: usize = 256;

/// Which primitives are in which part.
pub(super) struct Deal {
    pub cuts: Cuts,
    ranges: List<Dealt>,
    /// For each node, the primitives in the parts before it.
    starts: List<usize>,
}

/// A range of primitives, in the order of their parts.
#[derive(Default)]
struct Dealt {
    ids: List<u32>,
    /// For each node, those of them in the parts before it.
    starts: List<u32>,
}

impl Deal {
    pub fn new(primitives: impl Primitives, plan: &Plan, progress: &Progress) -> Result<Self> {
        let (cuts, count) = (Cuts::new(primitives, plan)?, primitives.count());
        let length = count.div_ceil(RANGES).max(MIN_RANGE);
        let mut ranges = List::from_fn(count.div_ceil(length), |_| Dealt::default())?;
        for_each_run(plan.threads, &mut ranges[..], 1, &|start, run| {
            run.iter_mut().zip((start * length..).step_by(length)).try_for_each(|(dealt, first)| {
                *dealt = Dealt::new(primitives, first..count.min(first + length), &cuts)?;
                progress.advance(dealt.ids.len())
            })
        })?;
        let mut starts = List::filled(cuts.nodes.len(), 0)?;
        for dealt in &ranges {
            starts.iter_mut().zip(&dealt.starts).for_each(|(all, &own)| *all += own as usize);
        }
        Ok(Self { cuts, ranges, starts })
    }

    /// The number of primitives in the parts from one node up to another.
    pub fn count_between(&self, first: usize, end: usize) -> usize {
        self.starts[end] - self.starts[first]
    }

    /// Writes the numbers of a part's primitives.
    pub fn collect(&self, part: usize, mut all: &mut [u32]) {
        for Dealt { ids, starts } in &self.ranges {
            let own = &ids[starts[part] as usize..starts.get(part + 1).map_or(ids.len(), |&end| end as usize)];
            all.split_off_mut(..own.len()).expect("the part was counted").copy_from_slice(own);
        }
    }
}

impl Dealt {
    fn new(primitives: impl Primitives, range: Range<usize>, cuts: &Cuts) -> Result<Self> {
        let mut ids = List::from_fn(range.len(), |index| (range.start + index) as u32)?;
        let mut room = Room::new(ids.len(), Dealer::WORDS * ids.len())?;
        let (boxes, words) = room.blanks();
        let (bounds, _) = read_boxes(primitives, &ids, boxes, None)?;
        ids.clear();
        let dealt = Self { ids, starts: List::with_capacity(cuts.nodes.len())? };
        Dealer { first_id: range.start as u32, bounds, dealt, strays: List::new() }.deal(cuts, fill(words, 0))
    }
}

/// Deals a range. Until a primitive reaches its part, it goes by its index in the range.
struct Dealer<'a> {
    first_id: u32,
    bounds: &'a [Bounds],
    dealt: Dealt,
    strays: List<u32>,
}

impl Dealer<'_> {
    /// The words of room for each primitive: a key on each axis, its place in the order, and a spare.
    const WORDS: usize = 5;

    #[inline(never)]
    fn deal(mut self, cuts: &Cuts, words: &mut [u32]) -> Result<Dealt> {
        dispatch!(simd => self.follow(simd, cuts, words)).map(|()| self.dealt)
    }

    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, cuts: &Cuts, words: &mut [u32]) -> Result<()> {
        let count = self.bounds.len();
        let (all_keys, rest) = words.split_at_mut(3 * count);
        let (mut order, spare) = rest.split_at_mut(count);
        order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        let mut spans = [(u32::MAX, 0); 3];
        for (axis, keys) in all_keys.chunks_mut(count).enumerate() {
            cuts.scales[axis].set_keys(keys, self.bounds, axis);
            spans[axis] = keys.iter().fold(spans[axis], |(least, most), &key| (least.min(key), most.max(key)));
        }

        // `order` has the primitives that reach the node. These have the ones for the second sides of the cuts above it.
        let mut second_sides = List::new();
        for node in &cuts.nodes {
            self.dealt.starts.push(self.dealt.ids.len() as u32)?;
            match *node {
                Node::Cut { axis, key, id, .. } => {
                    // In most meshes a range is compact, and wholly on one side of many cuts.
                    let at = if order.is_empty() || key < spans[axis].0 {
                        0
                    } else if key > spans[axis].1 {
                        order.len()
                    } else {
                        let id = id.saturating_sub(self.first_id).min(count as u32);
                        Pivot { keys: &all_keys[axis * count..][..count], key, id }.partition(simd, order, spare)
                    };
                    let second;
                    (order, second) = order.split_at_mut(at);
                    second_sides.push(second)?;
                }
                Node::Part { limits } => {
                    self.keep_inside(simd, order, &limits)?;
                    order = second_sides.pop().unwrap_or_default();
                }
                Node::Strays => self.dealt.ids.extend_from_slice(&self.strays)?,
            }
        }
        Ok(())
    }

    /// Deals those inside the limits to the present part, and the others to the strays.
    #[inline(always)]
    fn keep_inside<S: Simd>(&mut self, simd: S, order: &mut [u32], limits: &Bounds) -> Result<()> {
        let mut union = Bounds::EMPTY;
        for batch in order.chunks(WIDTH) {
            union = union.with(simd, &Bounds::around_few(simd, self.bounds, batch));
        }
        if union.is_inside(simd, limits) {
            order.iter_mut().for_each(|index| *index += self.first_id);
            return self.dealt.ids.extend_from_slice(order);
        }
        for &index in &*order {
            let is_kept = self.bounds[index as usize].is_inside(simd, limits);
            if is_kept { &mut self.dealt.ids } else { &mut self.strays }.push(self.first_id + index)?;
        }
        Ok(())
    }
}

/// A poor deal would only slow builds and queries.
#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;
    use crate::Aabb;
    use crate::bvh::build::cuts::PART;

    const SIDE: usize = 300;

    fn cell(index: usize) -> Aabb {
        let corner = vec3((index % SIDE) as f32, (index / SIDE) as f32, 0.0);
        Aabb::new(corner, corner + 1.0)
    }

    /// The primitives of each part, and the strays.
    fn parts_of(boxes: &[Aabb]) -> (Vec<Vec<u32>>, Vec<u32>) {
        let deal = Deal::new(boxes, &Plan::default(), &Progress::new(None, boxes.len()).unwrap()).unwrap();
        let nodes = deal.cuts.nodes.iter().enumerate().filter(|(_, node)| !matches!(node, Node::Cut { .. }));
        let collect = |(node, _)| {
            let mut ids = vec![0; deal.starts.get(node + 1).unwrap_or(&boxes.len()) - deal.starts[node]];
            deal.collect(node, &mut ids);
            ids
        };
        let mut parts: Vec<_> = nodes.map(collect).collect();
        let mut all = parts.concat();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..boxes.len() as u32));
        let strays = parts.pop().unwrap();
        assert!(parts.iter().all(|part| part.len() < PART * 3 / 2) && parts.len() < 3 * boxes.len() / PART);
        (parts, strays)
    }

    #[test]
    fn a_floor_in_any_order_is_cut_into_small_parts_that_barely_overlap() {
        for step in [1, 7919] {
            let boxes: Vec<_> = (0..SIDE * SIDE).map(|id| cell(id * step % (SIDE * SIDE))).collect();
            let (parts, strays) = parts_of(&boxes);
            let area = |part: &Vec<u32>| {
                let corners = part.iter().map(|&id| boxes[id as usize].min);
                (corners.clone().reduce(Vec3::max).unwrap() - corners.reduce(Vec3::min).unwrap() + 1.0)
                    .element_product()
            };
            assert!(strays.is_empty() && parts.iter().map(area).sum::<f32>() < 1.05 * boxes.len() as f32);
        }
    }

    #[test]
    fn what_is_far_or_huge_is_a_stray() {
        let mut boxes: Vec<_> = (0..SIDE * SIDE).map(cell).collect();
        boxes[5] = Aabb::new(Vec3::splat(1e6), Vec3::splat(1e6));
        boxes[50_005].max.z = 1e3;
        boxes[70_005] = Aabb::EMPTY;
        assert_eq!(parts_of(&boxes).1, [5, 50_005]);
    }

    #[test]
    fn primitives_in_one_place_are_divided_by_their_numbers() {
        let (parts, strays) = parts_of(&vec![Aabb::new(Vec3::ONE, Vec3::ONE); SIDE * SIDE]);
        assert!(strays.is_empty() && parts.concat().is_sorted());
    }
}
