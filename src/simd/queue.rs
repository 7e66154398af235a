//! Work lists that take any subset of a vector's lanes without a branch.

use std::mem::MaybeUninit;

use super::*;
use crate::{List, Result};

/// Most nodes pass no more children than this.
const FEW_LANES: usize = 3;

/// Appends the chosen lanes to a list.
#[inline(always)]
pub(crate) fn append_lanes<S: Simd>(list: &mut List<u32>, values: u32x8<S>, lanes: LaneMask) -> Result<()> {
    list.extend_from_prefix(compress(values, lanes), count_lanes(values.simd, lanes))
}

/// The memory of a [`Queue`]. It is apart from the length, so that the length can stay in a register.
///
/// Its alignment makes the compiler align the whole frame, so that no spilled vector straddles a cache line or a page.
#[repr(align(64))]
pub(crate) struct Storage<const COLUMNS: usize, const ROWS: usize>(Columns<COLUMNS, ROWS>);

type Columns<const COLUMNS: usize, const ROWS: usize> = [[MaybeUninit<u32>; ROWS]; COLUMNS];

pub(crate) const fn storage<const COLUMNS: usize, const ROWS: usize>() -> Storage<COLUMNS, ROWS> {
    Storage([[MaybeUninit::uninit(); ROWS]; COLUMNS])
}

/// Up to `ROWS` rows of `COLUMNS` words, stored by column. Its users see to it that they never overfill it.
pub(crate) struct Queue<'a, const COLUMNS: usize, const ROWS: usize> {
    /// The first `len` words of each column are initialised.
    columns: &'a mut Columns<COLUMNS, ROWS>,
    len: usize,
}

impl<'a, const COLUMNS: usize, const ROWS: usize> Queue<'a, COLUMNS, ROWS> {
    #[inline(always)]
    pub fn new(storage: &'a mut Storage<COLUMNS, ROWS>) -> Self {
        Self { columns: &mut storage.0, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `pushes` more calls of [`Self::push_lanes`] are sure to fit.
    #[inline(always)]
    pub fn has_room_for(&self, pushes: usize) -> bool {
        self.len + pushes * WIDTH <= ROWS
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Removes a row, and puts the last in its place.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: usize) -> [u32; COLUMNS] {
        let row = self.row(index);
        self.len -= 1;
        for column in self.columns.iter_mut() {
            column[index] = column[self.len];
        }
        row
    }

    #[inline(always)]
    pub fn push(&mut self, row: [u32; COLUMNS]) {
        for (column, word) in self.columns.iter_mut().zip(row) {
            column[self.len].write(word);
        }
        self.len += 1;
    }

    /// Appends a row for each of the chosen lanes.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, rows: [u32x8<S>; COLUMNS], lanes: LaneMask) {
        let count = count_lanes(rows[0].simd, lanes);
        if compresses_by_lane(rows[0].simd) && count <= FEW_LANES {
            for (column, values) in rows.into_iter().enumerate() {
                self.write_past_end(column, first_chosen::<S, FEW_LANES>(values, lanes));
            }
        } else {
            for (column, values) in rows.into_iter().enumerate() {
                self.write_past_end(column, compress(values, lanes));
            }
        }
        self.len += count;
    }

    #[inline(always)]
    fn write_past_end<const N: usize>(&mut self, column: usize, words: [u32; N]) {
        assert!(self.len <= ROWS - N);
        // SAFETY: there is room, as was just checked.
        unsafe { self.columns[column].as_mut_ptr().add(self.len).cast::<[u32; N]>().write(words) };
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[u32] {
        // SAFETY: the first `len` words are initialised.
        unsafe { std::slice::from_raw_parts(self.columns[column].as_ptr().cast(), self.len) }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> [u32; COLUMNS] {
        std::array::from_fn(|column| self.column(column)[index])
    }

    #[inline(always)]
    pub fn swap(&mut self, first: usize, second: usize) {
        for column in self.columns.iter_mut() {
            column[..self.len].swap(first, second);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<[u32; COLUMNS]> {
        let row = self.row(self.len.checked_sub(1)?);
        self.len -= 1;
        Some(row)
    }

    /// The rows in batches, each with the number of its lanes in use. The rest are 0. It needs room for one more push.
    #[inline(always)]
    pub fn batches(&mut self) -> impl Iterator<Item = ([&[u32; WIDTH]; COLUMNS], usize)> {
        for column in 0..COLUMNS {
            self.write_past_end(column, [0; WIDTH]);
        }
        let (columns, len) = (&*self.columns, self.len);
        (0..len.div_ceil(WIDTH)).map(move |batch| {
            // SAFETY: the words up to the next multiple of `WIDTH` were initialised above.
            let words = columns.each_ref().map(|column| unsafe { &*column.as_ptr().cast::<[u32; WIDTH]>().add(batch) });
            (words, (len - batch * WIDTH).min(WIDTH))
        })
    }
}

/// A [`Queue`] used as a stack. On the rare trees that would fill it, its older rows move to the heap.
pub(crate) struct Stack<'a, const COLUMNS: usize, const ROWS: usize> {
    pub top: Queue<'a, COLUMNS, ROWS>,
    spilled: &'a mut List<[u32; COLUMNS]>,
}

impl<'a, const COLUMNS: usize, const ROWS: usize> Stack<'a, COLUMNS, ROWS> {
    #[inline(always)]
    pub fn new(storage: &'a mut Storage<COLUMNS, ROWS>, spilled: &'a mut List<[u32; COLUMNS]>) -> Self {
        Self { top: Queue::new(storage), spilled }
    }

    /// Makes room in `top` for that many calls of [`Queue::push_lanes`].
    #[inline(always)]
    pub fn reserve(&mut self, pushes: usize) -> Result<()> {
        if !self.top.has_room_for(pushes) {
            self.spilled.reserve(self.top.len())?;
            for index in 0..self.top.len() {
                self.spilled.push(self.top.row(index))?;
            }
            self.top.clear();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<[u32; COLUMNS]> {
        if self.top.is_empty() { self.spilled.pop() } else { self.top.pop() }
    }
}
