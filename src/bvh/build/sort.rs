//! Sorting primitives by their centres.
//!
//! A centre need only be placed to within a share of its own primitive. For most meshes a grid of two digits does that,
//! and saves a third of the sort. With details a million times smaller than the whole, the keys are the floats' bits.

use super::survey::Survey;
use super::{Bounds, Progress};
use crate::memory::{Blank, fill};
use crate::simd::prefetch;
use crate::threads::{Threads, join};
use crate::{List, Result};

/// Below this, clearing a radix sort's counters takes longer than comparing.
const MIN_FOR_RADIX: usize = 192;
const DIGIT_BITS: usize = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

const LAST_CELL: f32 = (DIGIT_VALUES * DIGIT_VALUES - 1) as f32;

/// The fewest cells that the smallest primitive may span.
const MIN_CELLS: f32 = 4.0;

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
    survey: &Survey,
    room: Blank<'a, u32>,
    threads: Option<&Threads>,
    progress: &Progress,
) -> Result<[Sorted<'a>; 3]> {
    let (x, room) = room.split_at_mut(2 * bounds.len());
    let (y, z) = room.split_at_mut(2 * bounds.len());
    let finish = |sort: Result<Sort<'a>>| {
        let sorted = sort?.finish()?;
        progress.advance(bounds.len()).map(|()| sorted)
    };
    let along = |axis: usize, room: Blank<'a, u32>| finish(Sort::begin(bounds, survey, axis, room));
    let (x, (y, z)) = if threads.is_some_and(|threads| threads.count() == 2) {
        // Each thread does a sort and a half: one begins the third before its own, and the other finishes it after.
        let begin_third = |y: Blank<'a, u32>, z: Blank<'a, u32>| {
            let third = Sort::begin(bounds, survey, 2, z);
            join(threads, || along(1, y), || finish(third))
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
    keys: &'a [u32],
    order: &'a mut [u32],
    /// For each digit, the next slot for each of its values. There are none if the keys are too few.
    slots: List<Slots>,
    /// Room for each key above its primitive's number.
    entries: List<u64>,
}

type Slots = [u32; DIGIT_VALUES];

impl<'a> Sort<'a> {
    fn begin(bounds: &[Bounds], survey: &Survey, axis: usize, room: Blank<'a, u32>) -> Result<Self> {
        let ((order, keys), whole) = (fill(room, 0).split_at_mut(bounds.len()), survey.bounds());
        let cells_per_unit = LAST_CELL / (whole.max[axis] - whole.min[axis]).max(1e-30);
        let slots = if survey.finest * cells_per_unit >= MIN_CELLS {
            let (start, factor) = (2.0 * whole.min[axis], 0.5 * cells_per_unit);
            make_keys::<2>(bounds, keys, |bounds| cell_key((bounds.twice_center(axis) - start) * factor))
        } else {
            make_keys::<3>(bounds, keys, |bounds| float_key(bounds.twice_center(axis)))
        };
        Ok(Self { keys, order, slots: slots?, entries: List::filled(bounds.len(), 0)? })
    }

    fn finish(self) -> Result<Sorted<'a>> {
        let Self { keys, order, mut slots, mut entries } = self;
        let unsorted = keys.iter().zip(0..).map(|(&key, id)| u64::from(key) << u32::BITS | id);
        if let [lowest, middle @ .., highest] = &mut slots[..] {
            distribute(unsorted, lowest, 0, &mut entries, |entry| entry);
            for (place, slots) in (1..).zip(&mut *middle) {
                let earlier = std::mem::replace(&mut entries, List::filled(keys.len(), 0)?);
                distribute(earlier.iter().copied(), slots, place, &mut entries, |entry| entry);
            }
            distribute(entries.iter().copied(), highest, middle.len() + 1, order, |entry| entry as u32);
        } else {
            entries.iter_mut().zip(unsorted).for_each(|(place, entry)| *place = entry);
            entries.sort_unstable();
            order.iter_mut().zip(&entries).for_each(|(id, &entry)| *id = entry as u32);
        }
        Ok(Sorted { order, keys })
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
        prefetch(to.as_ptr().wrapping_add(index).wrapping_byte_add(32));
    }
}
