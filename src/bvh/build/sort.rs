//! Sorting primitives by their centres.

use super::{Bounds, GRAIN, Progress};
use crate::threads::{Threads, join};
use crate::{List, Result};

/// Below this, clearing a radix sort's counters takes longer than comparing.
const MIN_FOR_RADIX: usize = 256;
const DIGIT_BITS: usize = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// The primitives along one axis. Equal centres stay in the order of their numbers.
pub(super) struct Sorted {
    pub order: List<u32>,
    /// Each primitive's place in that order.
    pub ranks: List<u32>,
}

pub(super) fn along_each_axis(
    bounds: &[Bounds],
    threads: Option<&Threads>,
    progress: &Progress,
) -> Result<[Sorted; 3]> {
    let threads = threads.filter(|_| bounds.len() > GRAIN);
    let along = |axis: usize| sort(bounds, axis).and_then(|sorted| progress.advance(bounds.len()).map(|()| sorted));
    let (x, (y, z)) = join(threads, || along(0), || join(threads, || along(1), || along(2)));
    Ok([x?, y?, z?])
}

fn sort(bounds: &[Bounds], axis: usize) -> Result<Sorted> {
    let (mut order, mut ranks) = (List::filled(bounds.len(), 0)?, List::filled(bounds.len(), 0)?);
    let (ids, places) = (&mut order[..], &mut ranks[..]);
    let mut put = |entry: u64, rank: usize| (ids[rank], places[entry as u32 as usize]) = (entry as u32, rank as u32);

    // The key is above the number, so that entries sort as keys do.
    let mut entries = List::from_fn(bounds.len(), |id| u64::from(bounds[id].key(axis)) << 32 | id as u64)?;
    if entries.len() < MIN_FOR_RADIX {
        entries.sort_unstable();
        entries.iter().enumerate().for_each(|(rank, &entry)| put(entry, rank));
        return Ok(Sorted { order, ranks });
    }

    let digit = |entry: u64, place: usize| (entry >> (32 + place * DIGIT_BITS)) as usize % DIGIT_VALUES;
    let mut starts = [[0_u32; DIGIT_VALUES]; 3];
    for &entry in &entries {
        for (place, counts) in starts.iter_mut().enumerate() {
            counts[digit(entry, place)] += 1;
        }
    }
    for counts in &mut starts {
        let mut total = 0;
        for count in counts {
            total += std::mem::replace(count, total);
        }
    }

    let mut next_slot = |entry: u64, place: usize| {
        let start = &mut starts[place][digit(entry, place)];
        std::mem::replace(start, *start + 1) as usize
    };
    let mut spare = List::filled(entries.len(), 0)?;
    let (entries, spare) = (&mut entries[..], &mut spare[..]);
    entries.iter().for_each(|&entry| spare[next_slot(entry, 0)] = entry);
    spare.iter().for_each(|&entry| entries[next_slot(entry, 1)] = entry);
    entries.iter().for_each(|&entry| put(entry, next_slot(entry, 2)));
    Ok(Sorted { order, ranks })
}
