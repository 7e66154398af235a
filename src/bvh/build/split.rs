//! Choosing where to split a sorted set of primitives.
//!
//! A side costs its area times the leaves that it needs. The first candidates are up to 127 evenly spaced positions on
//! each axis, all multiples of a leaf's size, so leaves come out full. Then the search closes in on the best of them,
//! in case a gap between objects makes a part-filled leaf worth its memory.

use std::ops::Range;

use glam::Vec3;

use super::{Bounds, Packing};
use crate::simd::*;
use crate::{List, Result};

/// Fewer would miss many of the gaps between the objects of a building or a machine.
const CHUNKS: usize = 128;
/// Each step of the closer search has this many.
const CLOSER_CHUNKS: usize = 16;
/// A larger chunk's box is estimated from about this many of its primitives.
const SAMPLES: usize = 8;

/// Two leaves gain too little from a closer search: each of their primitives has a box of its own anyway.
const MAX_UNREFINED: usize = 2 * WIDTH;

/// The first `at` primitives along `axis` go to one side.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub axis: usize,
    pub at: usize,
}

impl Split {
    /// Halves a set of more than a leaf's size, along the axis on which its centres spread the most.
    #[cold]
    pub fn middle(bounds: &[Bounds], orders: [&[u32]; 3]) -> Self {
        let spread = |axis: usize| {
            let (order, center) = (orders[axis], |id: u32| bounds[id as usize].twice_center(axis));
            // Empty boxes come last, and have no centre.
            match order[..order.partition_point(|&id| !center(id).is_nan())] {
                [first, .., last] => center(last) - center(first),
                _ => 0.0,
            }
        };
        let axis = Vec3::from([0, 1, 2].map(spread)).max_position();
        Self { axis, at: orders[0].len().div_ceil(WIDTH) / 2 * WIDTH }
    }
}

impl Packing {
    /// The share of the cost that is left when a split saves enough to justify a part-filled leaf.
    /// In a large set, any saving does.
    fn worthwhile(self, count: usize) -> f32 {
        match (self, count) {
            (Self::Speed, ..64) => 0.9,
            (Self::Memory, ..256) => 0.7,
            _ => 1.0,
        }
    }
}

/// Chooses splits. It is only working room, with a box for each chunk on each axis, and some more to fill the lanes.
pub(super) struct Splitter {
    /// The box of all that comes before each chunk.
    before: List<Bounds>,
    /// Each chunk's own box, and then that of the rest too.
    after: List<Bounds>,
}

impl Splitter {
    /// One for sets of up to that many primitives.
    pub fn new(count: usize) -> Result<Self> {
        let row = || List::filled(3 * count.div_ceil(WIDTH).clamp(CLOSER_CHUNKS, CHUNKS) + WIDTH, Bounds::EMPTY);
        Ok(Self { before: row()?, after: row()? })
    }

    #[inline(always)]
    pub fn choose<S: Simd>(&mut self, simd: S, bounds: &[Bounds], orders: [&[u32]; 3], packing: Packing) -> Split {
        let count = orders[0].len();
        let whole = Window { range: 0..count, outside: [Bounds::EMPTY; 2] };
        let best = self.sweep(simd, &whole, bounds, orders, count.div_ceil(WIDTH).div_ceil(CHUNKS) * WIDTH);
        let Split { axis, mut at } = best.split;
        // Where no area tells positions apart, balance is all that counts.
        if best.cost == 0.0 || best.cost == f32::INFINITY {
            return Split::middle(bounds, orders);
        }

        let (mut to_beat, mut window) = (best.cost * packing.worthwhile(count), best.around);
        while count > MAX_UNREFINED && window.range.len() > 2 && window.least_cost(simd, count) < to_beat {
            let closer = self.sweep(simd, &window, bounds, [orders[axis]], window.range.len().div_ceil(CLOSER_CHUNKS));
            if closer.cost < to_beat {
                (at, to_beat) = (closer.split.at, closer.cost);
            }
            window = closer.around;
        }
        Split { axis, at }
    }

    /// The best position between chunks of the window, of which there are from two to [`CHUNKS`], in any of the orders.
    #[inline(always)]
    fn sweep<S: Simd, const AXES: usize>(
        &mut self,
        simd: S,
        window: &Window,
        bounds: &[Bounds],
        orders: [&[u32]; AXES],
        chunk: usize,
    ) -> Candidate {
        let Range { start, end } = window.range;
        let (before, after) = (self.before.as_chunks_mut::<AXES>().0, self.after.as_chunks_mut::<AXES>().0);
        let (mut unions, mut chunks) = ([window.outside[0]; AXES], 0);
        while start + chunks * chunk < end {
            let first = start + chunks * chunk;
            for (axis, union) in unions.iter_mut().enumerate() {
                let own = estimate(simd, bounds, &orders[axis][first..end.min(first + chunk)]);
                (before[chunks][axis], after[chunks][axis], *union) = (*union, own, union.with(simd, &own));
            }
            chunks += 1;
        }
        unions = [window.outside[1]; AXES];
        after[chunks] = unions;
        for boxes in after[1..chunks].iter_mut().rev() {
            for (union, own) in unions.iter_mut().zip(boxes) {
                *union = union.with(simd, own);
                *own = *union;
            }
        }

        let (best, cost) = self.cheapest::<S, AXES>(simd, chunks, start, chunk, orders[0].len());
        let at = start + best / AXES * chunk;
        let outside = [self.before[best - AXES], self.after[best + AXES]];
        let around = Window { range: at - chunk..end.min(at + chunk), outside };
        Candidate { split: Split { axis: best % AXES, at }, cost, around }
    }

    /// The place in the rows of the best position between chunks, and its cost.
    #[inline(always)]
    fn cheapest<S: Simd, const AXES: usize>(
        &self,
        simd: S,
        chunks: usize,
        start: usize,
        chunk: usize,
        count: usize,
    ) -> (usize, f32) {
        let (mut least, mut best) = (f32x8::splat(simd, f32::INFINITY), i32x8::splat(simd, AXES as i32));
        for first in (AXES..chunks * AXES).step_by(WIDTH) {
            let places = i32x8::from_fn(simd, |lane| lane as i32) + first as i32;
            // Lanes cannot divide, but for numbers this small a product does as well.
            let at = ((places * (0xffff / AXES as i32 + 1)) >> 16) * chunk as i32 + start as i32;
            let costs = cost(&self.before[first..], at) + cost(&self.after[first..], -at + count as i32);
            let is_less = costs.simd_lt(least) & places.simd_lt((chunks * AXES) as i32);
            (least, best) = (is_less.select(costs, least), is_less.select(places, best));
        }
        let cost = least.reduce_min();
        (best[bits(least.simd_eq(cost)).trailing_zeros() as usize % WIDTH] as usize, cost)
    }
}

/// The positions that are being tried, and the boxes of the primitives before and after them.
struct Window {
    range: Range<usize>,
    outside: [Bounds; 2],
}

struct Candidate {
    split: Split,
    cost: f32,
    /// The chunk on each side of it.
    around: Window,
}

impl Window {
    /// No position in the window can cost less than this.
    #[inline(always)]
    fn least_cost<S: Simd>(&self, simd: S, count: usize) -> f32 {
        let (before, after) = (self.outside[0].area(simd), self.outside[1].area(simd));
        let inside = before.min(after) * self.range.len() as f32;
        (before * self.range.start as f32 + inside + after * (count - self.range.end) as f32) / WIDTH as f32
    }
}

/// The cost of the first eight boxes, each with so many primitives.
#[inline(always)]
fn cost<S: Simd>(boxes: &[Bounds], counts: i32x8<S>) -> f32x8<S> {
    let leaves = (counts + (WIDTH as i32 - 1)) >> WIDTH.ilog2();
    Bounds::areas(counts.simd, &boxes[..WIDTH]) * leaves.to_float::<f32x8<S>>()
}

/// The box of a chunk, or of a sample of it that has both of its ends, where any outlier is.
#[inline(always)]
fn estimate<S: Simd>(simd: S, bounds: &[Bounds], ids: &[u32]) -> Bounds {
    if ids.len() < 2 * SAMPLES {
        Bounds::around_few(simd, bounds, ids)
    } else {
        // An odd step does not fall in with the rows of a grid whose side is a power of two.
        Bounds::around(simd, bounds, ids.iter().step_by((ids.len() / SAMPLES) | 1))
            .with(simd, &Bounds::around(simd, bounds, ids.last()))
    }
}
