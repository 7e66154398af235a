//! The pairs that wait while the walk goes nearest first: for each step down, those that it has not yet taken.
//!
//! A pair waits as a key, which is its gap as a word that sorts alike, with its number in the step in place of the
//! last bits. So the least key names the nearest pair, and no two are equal.

use crate::bvh::pair_step::{Opened, Side, Ways};
use crate::memory::{Places, Stack};
use crate::simd::*;

/// Enough for any trees of ordinary depth.
const STEPS: usize = 24;

/// The bits of a key that hold its number.
const NUMBER: i32 = (WIDTH * WIDTH - 1) as i32;
const NO_KEY: i32 = i32::MAX;

/// The pairs of boxes in two nodes.
#[derive(Clone, Copy)]
pub(super) struct Step<S: Simd> {
    /// A vector for each box of the second node.
    keys: [i32x8<S>; WIDTH],
    ways: [Ways<S>; 2],
    /// The keys are taken in order. This was the latest, and so many are left.
    taken: i32,
    left: usize,
}

pub(super) struct Path<'a, S: Simd>(Stack<'a, Step<S>, STEPS>);

impl<'a, S: Simd> Path<'a, S> {
    #[inline(always)]
    pub fn new(places: &'a mut Places<Step<S>, STEPS>) -> Self {
        Self(Stack::new(places))
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0.len() == STEPS
    }

    /// Adds the pairs of two nodes' boxes that are within `bound`, and takes the nearest. See [`Opened::gaps`].
    #[inline(always)]
    pub fn descend(
        &mut self,
        simd: S,
        [first, second]: [&Opened<S>; 2],
        bound: f32,
        measures: bool,
    ) -> Option<[Side; 2]> {
        let (none, used) = (i32x8::splat(simd, NO_KEY), mask32x8::from_bitmask(simd, first.lanes.into()));
        let step = self.0.push(Step {
            keys: [none; WIDTH],
            ways: [first.ways.copied(), second.ways.copied()],
            taken: 0,
            left: 0,
        });
        let (mut least, mut count) = (none, 0);
        for lane in each_lane(second.lanes) {
            let gaps = first.gaps(second, lane, measures);
            let numbers = i32x8::from_fn(simd, |lane| lane as i32) | (lane * WIDTH) as i32;
            let near = used & gaps.simd_le(bound);
            step.keys[lane] = near.select((sortable(gaps) & !NUMBER) | numbers, none);
            (least, count) = (least.min(step.keys[lane]), count + count_lanes(simd, bits(near)));
        }
        step.left = count;
        let sides = (count > 0).then(
            #[inline(always)]
            || step.take(least.reduce_min()),
        );
        self.0.pop_if(count <= 1);
        sides
    }

    /// Takes the nearest of the latest step's pairs, going back a step whenever none is within `bound`.
    #[inline(always)]
    pub fn take(&mut self, simd: S, bound: f32) -> Option<[Side; 2]> {
        // Adding zero gives every zero the same sign.
        let limit = sortable(f32x8::splat(simd, bound + 0.0))[0] | NUMBER;
        loop {
            let step = self.0.last_mut()?;
            let key = step.next_key(simd);
            if key <= limit {
                let (sides, is_last) = (step.take(key), step.left == 0);
                self.0.pop_if(is_last);
                return Some(sides);
            }
            self.0.pop_if(true);
        }
    }
}

impl<S: Simd> Step<S> {
    /// The least key that is left.
    #[inline(always)]
    fn next_key(&self, simd: S) -> i32 {
        // The shift wraps those that were taken round to the top.
        let (shift, mut least) = (i32::MAX.wrapping_sub(self.taken), i32x8::splat(simd, i32::MAX));
        for &keys in &self.keys {
            least = least.min(keys + shift);
        }
        least.reduce_min().wrapping_sub(shift)
    }

    #[inline(always)]
    fn take(&mut self, key: i32) -> [Side; 2] {
        (self.taken, self.left) = (key, self.left - 1);
        let ([first, second], lanes) = (&self.ways, [key as usize % WIDTH, key as usize / WIDTH % WIDTH]);
        [first.side(lanes[0], second, lanes[1]), second.side(lanes[1], first, lanes[0])]
    }
}

#[inline(always)]
fn sortable<S: Simd>(gaps: f32x8<S>) -> i32x8<S> {
    let words = gaps.bitcast::<i32x8<S>>();
    words ^ ((words >> 31) & i32::MAX)
}
