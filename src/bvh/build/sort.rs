//! Sorting primitives by their centres.
//!
//! For most meshes a grid of four million cells tells the centres apart, and its keys have two digits where a float has
//! three. If many share a cell that should not, they are sorted again as floats.

use super::{Bounds, Progress};
use crate::memory::{Blank, fill};
use crate::simd::*;
use crate::threads::{Threads, join};
use crate::{Aabb, List, Result};

/// Below this, clearing a radix sort's counters takes longer than comparing.
const MIN_FOR_RADIX: usize = 192;
const DIGIT_BITS: usize = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// It is for empty boxes.
const LAST_CELL: f32 = (DIGIT_VALUES * DIGIT_VALUES - 1) as f32;

/// Twice this many primitives in one cell would spoil the tree.
const CROWD: usize = 16;

/// The primitives along one axis.
pub(super) struct Sorted<'a> {
    /// By key, and then by number.
    pub order: &'a mut [u32],
    /// Each primitive's key, which has 31 bits. Those of empty boxes are the greatest.
    pub keys: &'a [u32],
}

/// The words of room that the results take for each primitive.
pub(super) const WORDS: usize = 6;

pub(super) fn along_each_axis<'a>(
    bounds: &[Bounds],
    whole: &Aabb,
    room: Blank<'a, u32>,
    threads: Option<&Threads>,
    progress: &Progress,
) -> Result<[Sorted<'a>; 3]> {
    let (x, room) = room.split_at_mut(2 * bounds.len());
    let (y, z) = room.split_at_mut(2 * bounds.len());
    let finish = |sort: Result<Sort<'a>>, axis: usize| {
        let sorted = sort?.finish(bounds, axis)?;
        progress.advance(bounds.len()).map(|()| sorted)
    };
    let along = |axis: usize, room: Blank<'a, u32>| finish(Sort::begin(bounds, whole, axis, room), axis);
    let (x, (y, z)) = if threads.is_some_and(|threads| threads.count() == 2) {
        // Each thread does a sort and a half: one begins the third before its own, and the other finishes it after.
        let begin_third = |y: Blank<'a, u32>, z: Blank<'a, u32>| {
            let third = Sort::begin(bounds, whole, 2, z);
            join(threads, || along(1, y), || finish(third, 2))
        };
        let (others, x) = join(threads, || begin_third(y, z), || along(0, x));
        (x, others)
    } else {
        join(threads, || along(0, x), || join(threads, || along(1, y), || along(2, z)))
    };
    Ok([x?, y?, z?])
}

/// A radix sort that has its keys, and has counted their digits.
struct Sort<'a> {
    keys: &'a mut [u32],
    order: &'a mut [u32],
    /// For each digit, the next slot for each of its values. There are none if the keys are too few.
    slots: List<Slots>,
    /// Room for each key above its primitive's number.
    entries: List<u64>,
}

type Slots = [u32; DIGIT_VALUES];

impl<'a> Sort<'a> {
    fn begin(bounds: &[Bounds], whole: &Aabb, axis: usize, room: Blank<'a, u32>) -> Result<Self> {
        let (order, keys) = fill(room, 0).split_at_mut(bounds.len());
        let (start, length) = (2.0 * whole.min[axis], 2.0 * (whole.max[axis] - whole.min[axis]));
        let factor = (LAST_CELL - 4.0) / length.max(1e-30);
        let slots = make_keys::<2>(bounds, keys, |bounds| cell_key((bounds.twice_center(axis) - start) * factor))?;
        Ok(Self { keys, order, slots, entries: List::filled(bounds.len(), 0)? })
    }

    fn finish(mut self, bounds: &[Bounds], axis: usize) -> Result<Sorted<'a>> {
        self.put_in_order()?;
        if self.is_crowded(bounds, axis) {
            self.slots = make_keys::<3>(bounds, self.keys, |bounds| float_key(bounds.twice_center(axis)))?;
            self.put_in_order()?;
        }
        Ok(Sorted { order: self.order, keys: self.keys })
    }

    fn put_in_order(&mut self) -> Result<()> {
        let Self { keys, order, slots, entries } = self;
        let unsorted = keys.iter().zip(0..).map(|(&key, id)| u64::from(key) << u32::BITS | id);
        if let [lowest, middle @ .., highest] = &mut slots[..] {
            distribute(unsorted, lowest, 0, entries, |entry| entry);
            for (place, slots) in (1..).zip(&mut *middle) {
                let earlier = std::mem::replace(entries, List::filled(keys.len(), 0)?);
                distribute(earlier.iter().copied(), slots, place, entries, |entry| entry);
            }
            distribute(entries.iter().copied(), highest, middle.len() + 1, order, |entry| entry as u32);
        } else {
            entries.iter_mut().zip(unsorted).for_each(|(place, entry)| *place = entry);
            entries.sort_unstable();
            order.iter_mut().zip(&*entries).for_each(|(id, &entry)| *id = entry as u32);
        }
        Ok(())
    }

    /// Whether a sample finds a crowd in one cell whose centres differ by more than the padding of their boxes.
    fn is_crowded(&self, bounds: &[Bounds], axis: usize) -> bool {
        self.order.windows(CROWD + 1).step_by(CROWD).any(|run| {
            let [first, last] = [run[0], run[CROWD]].map(|id| id as usize);
            self.keys[first] == self.keys[last] && {
                let gap = bounds[first].twice_center(axis) - bounds[last].twice_center(axis);
                gap.abs() > bounds[first].lanes(BASELINE).abs().reduce_max() * (16.0 * f32::EPSILON)
            }
        })
    }
}

/// The number of a cell, in the low bits of a float that is too large to have a fraction.
#[inline(always)]
fn cell_key(position: f32) -> u32 {
    ((if position < LAST_CELL { position } else { LAST_CELL }) + 1.0 / f32::EPSILON).to_bits()
}

#[inline(always)]
fn float_key(position: f32) -> u32 {
    // Adding zero gives every zero the same sign.
    let bits = (if position < f32::MAX { position + 0.0 } else { f32::MAX }).to_bits();
    (bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)) >> 1
}

/// Returns the first slots for each digit.
#[inline(always)]
fn make_keys<const DIGITS: usize>(
    bounds: &[Bounds],
    keys: &mut [u32],
    key_of: impl Fn(&Bounds) -> u32,
) -> Result<List<Slots>> {
    keys.iter_mut().zip(bounds).for_each(|(key, bounds)| *key = key_of(bounds));
    if keys.len() < MIN_FOR_RADIX {
        return Ok(List::new());
    }
    let mut slots = List::filled(DIGITS, [0; DIGIT_VALUES])?;
    let counts = &mut slots[..DIGITS];
    for &key in &*keys {
        counts.iter_mut().enumerate().for_each(|(place, counts)| counts[digit(key, place)] += 1);
    }
    let mut totals = [0; DIGITS];
    for value in 0..DIGIT_VALUES {
        for (total, counts) in totals.iter_mut().zip(&mut *counts) {
            *total += std::mem::replace(&mut counts[value], *total);
        }
    }
    Ok(slots)
}

#[inline(always)]
fn digit(key: u32, place: usize) -> usize {
    (key >> (place * DIGIT_BITS)) as usize % DIGIT_VALUES
}

/// Puts something of each entry in the next slot for one of its digits.
#[inline(always)]
fn distribute<T>(
    entries: impl Iterator<Item = u64>,
    slots: &mut Slots,
    place: usize,
    to: &mut [T],
    kept: impl Fn(u64) -> T,
) {
    for entry in entries {
        let slot = &mut slots[digit((entry >> u32::BITS) as u32, place)];
        let index = std::mem::replace(slot, *slot + 1) as usize;
        to[index] = kept(entry);
        // The processor cannot follow so many streams by itself.
        prefetch(to.as_ptr().wrapping_add(index).wrapping_byte_add(32));
    }
}
