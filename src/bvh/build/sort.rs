//! Sorting primitives by their centres.

use super::{Bounds, Progress};
use crate::memory::{Blank, fill};
use crate::threads::{Threads, join};
use crate::{List, Result};

/// Below this, clearing a radix sort's counters takes longer than comparing.
const MIN_FOR_RADIX: usize = 256;
const DIGITS: usize = 3;
const DIGIT_BITS: usize = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// The primitives along one axis. Equal centres stay in the order of their numbers.
pub(super) struct Sorted<'a> {
    pub order: &'a mut [u32],
    /// Each primitive's place in that order.
    pub ranks: &'a [u32],
}

/// The words of room that the results take for each primitive.
pub(super) const WORDS: usize = 6;

pub(super) fn along_each_axis<'a>(
    bounds: &[Bounds],
    room: Blank<'a, u32>,
    threads: Option<&Threads>,
    progress: &Progress,
) -> Result<[Sorted<'a>; 3]> {
    let (x, room) = room.split_at_mut(2 * bounds.len());
    let (y, z) = room.split_at_mut(2 * bounds.len());
    let finish = |sort: Result<Sort>, room: Blank<'a, u32>| {
        let sorted = sort?.finish(room);
        progress.advance(bounds.len()).map(|()| sorted)
    };
    let along = |axis: usize, room: Blank<'a, u32>| finish(Sort::begin(bounds, axis), room);
    let (x, (y, z)) = if threads.is_some_and(|threads| threads.count() == 2) {
        // Each thread does a sort and a half: one begins the third before its own, and the other finishes it after.
        let begin_third = |y: Blank<'a, u32>, z: Blank<'a, u32>| {
            let third = Sort::begin(bounds, 2);
            join(threads, || along(1, y), || finish(third, z))
        };
        let (others, x) = join(threads, || begin_third(y, z), || along(0, x));
        (x, others)
    } else {
        join(threads, || along(0, x), || join(threads, || along(1, y), || along(2, z)))
    };
    Ok([x?, y?, z?])
}

/// A radix sort that is half done.
struct Sort {
    /// The key is above the number, so that entries sort as keys do.
    entries: List<u64>,
    /// The entries in the order of their lowest digits, and the next slot for each value of the other two. It is empty
    /// if they are too few.
    by_lowest: List<u64>,
    slots: List<Slots>,
}

type Slots = [u32; DIGIT_VALUES];

impl Sort {
    fn begin(bounds: &[Bounds], axis: usize) -> Result<Self> {
        let entries = List::from_fn(bounds.len(), |id| u64::from(bounds[id].key(axis)) << 32 | id as u64)?;
        if entries.len() < MIN_FOR_RADIX {
            return Ok(Self { entries, by_lowest: List::new(), slots: List::new() });
        }
        let (mut by_lowest, mut slots) = (List::filled(entries.len(), 0)?, List::filled(DIGITS, [0; DIGIT_VALUES])?);
        let (sorted, counts) = (&mut by_lowest[..], &mut slots[..DIGITS]);
        for &entry in &entries {
            for (place, counts) in counts.iter_mut().enumerate() {
                counts[digit(entry, place)] += 1;
            }
        }
        for counts in &mut *counts {
            let mut total = 0;
            for count in counts {
                total += std::mem::replace(count, total);
            }
        }
        entries.iter().for_each(|&entry| sorted[next_slot(counts, entry, 0)] = entry);
        Ok(Self { entries, by_lowest, slots })
    }

    fn finish(mut self, room: Blank<'_, u32>) -> Sorted<'_> {
        let entries = &mut self.entries[..];
        let (order, ranks) = fill(room, 0).split_at_mut(entries.len());
        let mut put =
            |entry: u64, rank: usize| (order[rank], ranks[entry as u32 as usize]) = (entry as u32, rank as u32);
        if let Some(slots) = self.slots.get_mut(..DIGITS) {
            self.by_lowest.iter().for_each(|&entry| entries[next_slot(slots, entry, 1)] = entry);
            entries.iter().for_each(|&entry| put(entry, next_slot(slots, entry, 2)));
        } else {
            entries.sort_unstable();
            entries.iter().enumerate().for_each(|(rank, &entry)| put(entry, rank));
        }
        Sorted { order, ranks }
    }
}

#[inline(always)]
fn digit(entry: u64, place: usize) -> usize {
    (entry >> (32 + place * DIGIT_BITS)) as usize % DIGIT_VALUES
}

#[inline(always)]
fn next_slot(slots: &mut [Slots], entry: u64, place: usize) -> usize {
    let slot = &mut slots[place][digit(entry, place)];
    std::mem::replace(slot, *slot + 1) as usize
}
