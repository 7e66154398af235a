//! Choosing where to split a sorted set of primitives.
//!
//! A side costs its area times the leaves that it needs. The first candidates are up to 127 evenly spaced positions on
//! each axis, all multiples of a leaf's size, so leaves come out full. Then the search closes in on the best of them,
//! in case a gap between objects makes a part-filled leaf worth its memory.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{Bounds, Packing};
use crate::simd::*;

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
    /// Halves a set of more than a leaf's size, whatever its shape.
    pub fn middle(count: usize) -> Self {
        Self { axis: 0, at: count.div_ceil(WIDTH) / 2 * WIDTH }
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

/// Chooses splits. It is only working room, kept so that it need not be cleared for each.
pub(super) struct Splitter {
    /// Each chunk's box, and then that of all that comes after the chunk.
    boxes: [Bounds; CHUNKS],
    /// The box of all that comes before each chunk.
    before: [Bounds; CHUNKS],
}

impl Splitter {
    pub const NEW: Self = Self { boxes: [Bounds::EMPTY; CHUNKS], before: [Bounds::EMPTY; CHUNKS] };

    #[inline(always)]
    pub fn choose<S: Simd>(&mut self, simd: S, bounds: &[Bounds], orders: [&[u32]; 3], packing: Packing) -> Split {
        let count = orders[0].len();
        let whole = Window { range: 0..count, outside: [Bounds::EMPTY; 2] };
        let chunk = count.div_ceil(WIDTH).div_ceil(CHUNKS) * WIDTH;
        let candidates = [
            self.sweep(simd, &whole, bounds, orders[0], chunk),
            self.sweep(simd, &whole, bounds, orders[1], chunk),
            self.sweep(simd, &whole, bounds, orders[2], chunk),
        ];
        let cheaper = |a: usize, b: usize| select_unpredictable(candidates[b].cost < candidates[a].cost, b, a);
        let axis = cheaper(cheaper(0, 1), 2);
        let best = &candidates[axis];
        // Where no area tells positions apart, balance is all that counts.
        if best.cost == 0.0 || best.cost == f32::INFINITY {
            return Split { axis, ..Split::middle(count) };
        }

        let (mut at, mut to_beat, mut window) = (best.at, best.cost * packing.worthwhile(count), best.around.clone());
        while count > MAX_UNREFINED && window.range.len() > 2 && window.least_cost(simd, count) < to_beat {
            let closer = self.sweep(simd, &window, bounds, orders[axis], window.range.len().div_ceil(CLOSER_CHUNKS));
            if closer.cost < to_beat {
                (at, to_beat) = (closer.at, closer.cost);
            }
            window = closer.around;
        }
        Split { axis, at }
    }

    /// The best position between chunks of the window, of which there are from two to [`CHUNKS`].
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        bounds: &[Bounds],
        order: &[u32],
        chunk: usize,
    ) -> Candidate {
        let (Self { boxes, before }, Range { start, end }) = (self, window.range.clone());
        let (mut union, mut chunks, mut rest) = (window.outside[0], 0, &order[start..end]);
        while !rest.is_empty() {
            let ids;
            (ids, rest) = rest.split_at(chunk.min(rest.len()));
            (before[chunks], boxes[chunks]) = (union, estimate(simd, bounds, ids));
            (union, chunks) = (union.with(simd, &boxes[chunks]), chunks + 1);
        }
        let (mut after, mut least, mut best) = (window.outside[1], f32::INFINITY, 1);
        for index in (1..chunks).rev() {
            let at = start + index * chunk;
            after = after.with(simd, &std::mem::replace(&mut boxes[index], after));
            let cost = cost(simd, &before[index], at) + cost(simd, &after, order.len() - at);
            (least, best) = select_unpredictable(cost < least, (cost, index), (least, best));
        }
        let at = start + best * chunk;
        let around = Window { range: at - chunk..end.min(at + chunk), outside: [before[best - 1], boxes[best]] };
        Candidate { at, cost: least, around }
    }
}

/// The positions that are being tried, and the boxes of the primitives before and after them.
#[derive(Clone)]
struct Window {
    range: Range<usize>,
    outside: [Bounds; 2],
}

struct Candidate {
    at: usize,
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

#[inline(always)]
fn cost<S: Simd>(simd: S, bounds: &Bounds, count: usize) -> f32 {
    bounds.area(simd) * count.div_ceil(WIDTH) as i32 as f32
}

/// The box of a chunk, or of a sample of it that has both of its ends, where any outlier is.
#[inline(always)]
fn estimate<S: Simd>(simd: S, bounds: &[Bounds], ids: &[u32]) -> Bounds {
    if let Ok(ids) = <&[u32; WIDTH]>::try_from(ids) {
        Bounds::around(simd, bounds, ids)
    } else if ids.len() < 2 * SAMPLES {
        Bounds::around(simd, bounds, ids)
    } else {
        // An odd step does not fall in with the rows of a grid whose side is a power of two.
        Bounds::around(simd, bounds, ids.iter().step_by((ids.len() / SAMPLES) | 1))
            .with(simd, &Bounds::around(simd, bounds, ids.last()))
    }
}
