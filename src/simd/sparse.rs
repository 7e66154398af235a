//! A short work list that leaves its rows where they fall.

use std::mem::MaybeUninit;

use super::queue::Storage;
use super::*;

/// One bit of a word for each.
pub(crate) const SPARSE_ROWS: usize = u64::BITS as usize;

/// Up to eight vectors of rows, and the set of those rows that wait.
///
/// A [`Queue`] stores at an address that depends on every earlier test, so the processor soon learns to hold back each
/// read of it until those tests are done. Here only the set depends on them, and that is in a register.
pub(crate) struct Sparse<'a, const COLUMNS: usize> {
    /// The rows that wait are initialised.
    columns: &'a mut [[MaybeUninit<u32>; SPARSE_ROWS]; COLUMNS],
    waiting: u64,
    /// Where the next vector goes.
    end: usize,
}

impl<'a, const COLUMNS: usize> Sparse<'a, COLUMNS> {
    #[inline(always)]
    pub fn new(storage: &'a mut Storage<COLUMNS, SPARSE_ROWS>) -> Self {
        Self { columns: &mut storage.0, waiting: 0, end: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.waiting.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.waiting, self.end) = (0, 0);
    }

    /// Appends a row for each of the chosen lanes. It takes the room of eight, however few they are.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, rows: [u32x8<S>; COLUMNS], lanes: LaneMask) {
        assert!(self.end <= SPARSE_ROWS - WIDTH);
        for (column, values) in self.columns.iter_mut().zip(&rows) {
            // SAFETY: there is room, as was just checked.
            unsafe { column.as_mut_ptr().add(self.end).cast::<[u32; WIDTH]>().write(values.to_array()) };
        }
        (self.waiting, self.end) = (self.waiting | u64::from(lanes as u8) << self.end, self.end + WIDTH);
    }

    /// Takes the first row that waits.
    #[inline(always)]
    pub fn take(&mut self) -> Option<[u32; COLUMNS]> {
        let index = std::num::NonZero::new(self.waiting)?.trailing_zeros() as usize;
        self.waiting &= self.waiting - 1;
        // SAFETY: the row was waiting.
        Some(std::array::from_fn(|column| unsafe { self.columns[column][index].assume_init() }))
    }
}
