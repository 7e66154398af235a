//! Sorting primitives by their centres.
//!
//! For most meshes a grid of four million cells tells the centres apart, and its keys have two digits where a float has
//! three. If many share a cell that should not, they are sorted again as floats.

use super::Bounds;
use super::read::read_boxes;
use super::set::{Keys, Set};
use crate::bvh::Primitives;
use crate::memory::{Blank, Room, fill};
use crate::simd::*;
use crate::threads::{Threads, join};
use crate::{Aabb, List, Result};

/// Below this, clearing a radix sort's counters takes longer than comparing.
const MIN_FOR_RADIX: usize = 192;
const DIGIT_BITS: u32 = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// The last cell of the grid, which is left for empty boxes.
const LAST_CELL: f32 = (DIGIT_VALUES * DIGIT_VALUES - 1) as f32;

/// Twice this many primitives in one cell would spoil the tree.
const CROWD: usize = 16;

/// What is known of some sorted primitives, which are numbered by their places in it.
pub(super) struct Table<'a> {
    pub bounds: &'a [Bounds],
    pub keys: Keys<'a>,
    pub scales: [Scale; 3],
}

/// The primitives along one axis.
struct Sorted<'a> {
    /// By key, and then by number.
    order: &'a mut [u32],
    keys: &'a [u32],
    scale: Scale,
}

/// How the centres along an axis become keys, which have 31 bits. Those of empty boxes are the greatest.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    Cells { start: f32, factor: f32 },
    Floats,
}

impl Scale {
    fn cells(whole: &Aabb, axis: usize) -> Self {
        let (start, length) = (2.0 * whole.min[axis], 2.0 * (whole.max[axis] - whole.min[axis]));
        Self::Cells { start, factor: (LAST_CELL - 4.0) / length.max(1e-30) }
    }

    #[inline(always)]
    pub fn set_keys(self, keys: &mut [u32], bounds: &[Bounds], axis: usize) {
        let pairs = keys.iter_mut().zip(bounds.iter().map(|bounds| bounds.twice_center(axis)));
        match self {
            Self::Cells { start, factor } => pairs.for_each(|(key, at)| *key = cell_key((at - start) * factor)),
            Self::Floats => pairs.for_each(|(key, at)| *key = float_key(at)),
        }
    }
}

/// Reads some primitives and sorts them along each axis, for some work.
pub(super) fn with_sorted<R>(
    primitives: impl Primitives,
    ids: &[u32],
    threads: Option<&Threads>,
    work: impl FnOnce(&Table, Set) -> Result<R>,
) -> Result<R> {
    let mut room = Room::new(ids.len(), WORDS * ids.len())?;
    let (boxes, words) = room.blanks();
    let (bounds, whole) = read_boxes(primitives, ids, boxes, threads)?;
    let ([x, y, z], mut spare) = along_each_axis(bounds, &whole, words, threads)?;
    let table = Table { bounds, keys: [x.keys, y.keys, z.keys], scales: [x.scale, y.scale, z.scale] };
    work(&table, Set { orders: [x.order, y.order, z.order], spare: &mut spare })
}

/// Entries that a sort has no more use for. Unlike fresh memory, they are already in the cache.
type Spare = List<Entry>;

/// The words of room that the results take for each primitive.
const WORDS: usize = 6;

fn along_each_axis<'a>(
    bounds: &[Bounds],
    whole: &Aabb,
    room: Blank<'a, u32>,
    threads: Option<&Threads>,
) -> Result<([Sorted<'a>; 3], Spare)> {
    let (x, room) = room.split_at_mut(2 * bounds.len());
    let (y, z) = room.split_at_mut(2 * bounds.len());
    let finish = |sort: Result<Sort<'a>>, axis: usize| sort?.finish(bounds, axis);
    let begin = |axis: usize, room: Blank<'a, u32>| Sort::begin(bounds, whole, axis, room);
    // Only the last sort's spare is kept.
    let along = |axis: usize, room: Blank<'a, u32>| finish(begin(axis, room), axis).map(|(sorted, _)| sorted);
    let (x, (y, z)) = if threads.is_some_and(|threads| threads.count() == 2) {
        // Each thread does a sort and a half: one begins the third before its own, and the other finishes it after.
        let begin_third = |y: Blank<'a, u32>, z: Blank<'a, u32>| {
            let third = begin(2, z);
            join(threads, || along(1, y), || finish(third, 2))
        };
        let (others, x) = join(threads, || begin_third(y, z), || along(0, x));
        (x, others)
    } else {
        join(threads, || along(0, x), || join(threads, || along(1, y), || finish(begin(2, z), 2)))
    };
    let (x, y, (z, spare)) = (x?, y?, z?);
    Ok(([x, y, z], spare))
}

/// A radix sort that has only its last digit left. That pass reads its input from start to end, which is the quickest way
/// from one core's cache to another's.
struct Sort<'a> {
    keys: &'a mut [u32],
    order: Blank<'a, u32>,
    entries: List<Entry>,
    scale: Scale,
}

/// A key and its primitive's number.
pub(super) type Entry = [u32; 2];

impl<'a> Sort<'a> {
    fn begin(bounds: &[Bounds], whole: &Aabb, axis: usize, room: Blank<'a, u32>) -> Result<Self> {
        let (order, keys) = room.split_at_mut(bounds.len());
        let (keys, scale) = (fill(keys, 0), Scale::cells(whole, axis));
        scale.set_keys(keys, bounds, axis);
        Ok(Self { entries: by_first_digit(keys)?, keys, order, scale })
    }

    fn finish(self, bounds: &[Bounds], axis: usize) -> Result<(Sorted<'a>, Spare)> {
        let (keys, order, mut entries, mut scale) = (self.keys, fill(self.order, 0), self.entries, self.scale);
        by_digit(1, entries.iter().copied(), order, |[_, id]| id)?;
        if is_crowded(order, keys, bounds, axis) {
            scale = Scale::Floats;
            scale.set_keys(keys, bounds, axis);
            by_digit(1, by_first_digit(keys)?.iter().copied(), &mut entries, |entry| entry)?;
            by_digit(2, entries.iter().copied(), order, |[_, id]| id)?;
        }
        Ok((Sorted { order, keys, scale }, entries))
    }
}

/// Whether a sample finds a crowd in one cell whose centres differ by more than the padding of their boxes.
fn is_crowded(order: &[u32], keys: &[u32], bounds: &[Bounds], axis: usize) -> bool {
    order.windows(CROWD + 1).step_by(CROWD).any(|run| {
        let [first, last] = [run[0], run[CROWD]].map(|id| id as usize);
        keys[first] == keys[last] && {
            let gap = bounds[first].twice_center(axis) - bounds[last].twice_center(axis);
            gap.abs() > bounds[first].lanes(BASELINE).abs().reduce_max() * (16.0 * f32::EPSILON)
        }
    })
}

/// The number of a cell, in the low bits of a float that is too large to have a fraction.
#[inline(always)]
fn cell_key(position: f32) -> u32 {
    let position = if position < LAST_CELL { position } else { LAST_CELL };
    ((if position > 0.0 { position } else { 0.0 }) + 1.0 / f32::EPSILON).to_bits()
}

#[inline(always)]
fn float_key(position: f32) -> u32 {
    // Adding zero gives every zero the same sign.
    let bits = (if position < f32::MAX { position + 0.0 } else { f32::MAX }).to_bits();
    (bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)) >> 1
}

/// The entries of some keys, in the order of their lowest digits. If they are few, they are wholly in order.
fn by_first_digit(keys: &[u32]) -> Result<List<Entry>> {
    let unsorted = keys.iter().enumerate().map(|(id, &key)| [key, id as u32]);
    let mut entries = List::filled(keys.len(), [0; 2])?;
    by_digit(0, unsorted, &mut entries, |entry| entry)?;
    if keys.len() < MIN_FOR_RADIX {
        entries.sort_unstable();
    }
    Ok(entries)
}

/// Puts something of each entry in the order of one digit of its key, and keeps the order of those that tie. If they are
/// few, it keeps the order of all.
///
/// Ranking and moving are loops of their own. In one, each count would wait for the address of the last move.
#[inline(always)]
fn by_digit<T>(
    place: u32,
    entries: impl Iterator<Item = Entry> + Clone,
    to: &mut [T],
    kept: impl Fn(Entry) -> T,
) -> Result<()> {
    if to.len() < MIN_FOR_RADIX {
        to.iter_mut().zip(entries).for_each(|(to, entry)| *to = kept(entry));
        return Ok(());
    }
    let digit = |[key, _]: Entry| (key >> (place * DIGIT_BITS)) as usize % DIGIT_VALUES;
    let mut room = List::filled(DIGIT_VALUES + to.len(), 0_u32)?;
    let (counts, ranks) = room.split_at_mut(DIGIT_VALUES);
    for (rank, entry) in ranks.iter_mut().zip(entries.clone()) {
        *rank = counts[digit(entry)];
        counts[digit(entry)] = *rank + 1;
    }
    let (starts, mut total) = (counts, 0);
    starts.iter_mut().for_each(|start| total += std::mem::replace(start, total));
    for (rank, entry) in ranks.iter().zip(entries) {
        let index = (starts[digit(entry)] + rank) as usize;
        to[index] = kept(entry);
        // The processor cannot follow so many streams by itself.
        prefetch(to.as_ptr().wrapping_add(index).wrapping_byte_add(32));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// A wrong order would only slow queries.
    #[test]
    fn primitives_are_in_order_of_their_centres_and_then_of_their_numbers() {
        let two = Threads::new(2).unwrap();
        // A distant primitive crowds the rest into one cell.
        for (count, farthest) in [100, MIN_FOR_RADIX, 5000].into_iter().flat_map(|count| [(count, 1.0), (count, 1e12)])
        {
            let scattered = |id: usize| Vec3::from([7919, 104_729, 31].map(|step| (id * step % 1009) as f32 - 500.0));
            let mut centres: Vec<_> = (0..count).map(scattered).collect();
            centres[0] *= farthest;
            let boxes: Vec<_> = centres.iter().map(|&centre| Aabb::new(centre, centre)).collect();
            let ids: Vec<_> = (0..count as u32).collect();
            for threads in [None, Some(&two)] {
                let orders =
                    with_sorted(&boxes[..], &ids, threads, |_, set| Ok(set.orders.map(|order| order.to_vec())));
                for (axis, order) in orders.unwrap().into_iter().enumerate() {
                    let mut expected = ids.clone();
                    expected.sort_by_key(|&id| centres[id as usize][axis] as i64);
                    assert_eq!(order, expected, "{count} out to {farthest}, along {axis}");
                }
            }
        }
    }
}
