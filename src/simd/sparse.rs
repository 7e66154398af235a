//! A short work list that leaves its rows where they fall, and makes the next from them.

use std::mem::MaybeUninit;

use super::queue::Storage;
use super::*;

/// One bit of a word for each.
pub(crate) const LEVEL_ROWS: usize = u64::BITS as usize;

/// The memory of a [`Level`], which has half of it. The next level is written to the other half.
pub(crate) type LevelRows = Storage<2, { 2 * LEVEL_ROWS }>;

/// Eight rows of an item and its distance, and those of them that are to wait.
pub(crate) type Group<S> = (u32x8<S>, f32x8<S>, LaneMask);

/// Up to eight [`Group`]s.
///
/// A [`Queue`] stores at an address that depends on every earlier test, so the processor soon learns to hold back each
/// read of it until those tests are done. Here only the set that waits depends on them, and that is in a register.
pub(crate) struct Level<'a> {
    /// The rows that wait are initialised.
    columns: &'a mut [[MaybeUninit<u32>; 2 * LEVEL_ROWS]; 2],
    waiting: u64,
    /// Where its half starts.
    start: usize,
}

impl<'a> Level<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(storage: &'a mut LevelRows, group: Group<S>) -> Self {
        let mut level = Self { columns: &mut storage.0, waiting: 0, start: 0 };
        // SAFETY: it is the first row.
        level.waiting = unsafe { level.write(0, group) };
        level
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.waiting.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    /// Replaces each item, of which there must be at most eight, with a group.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, mut open: impl FnMut(u32) -> Group<S>) {
        assert!(self.len() <= WIDTH);
        let (mut next, mut end) = (0, self.start ^ LEVEL_ROWS);
        while let Some([item, _]) = self.take() {
            // SAFETY: the other half has room for eight groups.
            next |= unsafe { self.write(end, open(item)) };
            end += WIDTH;
        }
        (self.waiting, self.start) = (next, self.start ^ LEVEL_ROWS);
    }

    /// Returns the group's share of the set that waits.
    ///
    /// # Safety
    /// The rows from `first` on must have room for it.
    #[inline(always)]
    unsafe fn write<S: Simd>(&mut self, first: usize, (items, distances, lanes): Group<S>) -> u64 {
        for (column, values) in self.columns.iter_mut().zip(&[items, distances.bitcast()]) {
            // SAFETY: the caller vouches for it.
            unsafe { column.as_mut_ptr().add(first).cast::<[u32; WIDTH]>().write(values.to_array()) };
        }
        u64::from(lanes as u8) << (first % LEVEL_ROWS)
    }

    /// Takes the first item that waits, and the bits of its distance.
    #[inline(always)]
    pub fn take(&mut self) -> Option<[u32; 2]> {
        let index = self.start + take_lowest(&mut self.waiting)?;
        // SAFETY: the row was waiting.
        Some(std::array::from_fn(|column| unsafe { self.columns[column].get_unchecked(index).assume_init() }))
    }
}
