//! Work lists that take any subset of a vector's lanes without a branch.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use super::*;
use crate::memory::store_apart;
use crate::{List, Result};

/// Most nodes pass no more children than this.
const FEW_LANES: usize = 3;

/// Appends the chosen lanes to a list.
#[inline(always)]
pub(crate) fn append_lanes<S: Simd>(list: &mut List<u32>, values: u32x8<S>, lanes: LaneMask) -> Result<()> {
    list.extend_from_prefix(&[compress(values, lanes)], count_lanes(values.simd, lanes))
}

/// Tests each item, and keeps its outcome only once the next has been tested. `none` is kept first, even if there are
/// no items.
///
/// Queueing waits for the whole of a test. Done at once, it fills the processor's schedulers while it does.
#[inline(always)]
pub(crate) fn a_turn_apart<T, R>(
    items: impl IntoIterator<Item = T>,
    none: R,
    mut test: impl FnMut(T) -> R,
    mut keep: impl FnMut(R),
) {
    let mut last = none;
    for item in items {
        keep(std::mem::replace(&mut last, test(item)));
    }
    keep(last);
}

/// The memory of a [`Queue`]. It is apart from the length, so that the length can stay in a register.
///
/// Its alignment makes the compiler align the whole frame, so that no spilled vector straddles a cache line or a page.
#[repr(align(64))]
pub(crate) struct Storage<const COLUMNS: usize, const ROWS: usize>(pub(super) Columns<COLUMNS, ROWS>);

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
        self.len += self.write_lanes(rows, lanes);
    }

    /// The same for values whose chosen lanes are already at the front. Any other column gets zeros.
    #[inline(always)]
    pub fn push_compressed<S: Simd>(&mut self, values: u32x8<S>, lanes: LaneMask) {
        (0..COLUMNS)
            .for_each(|column| self.write_past_end(column, if column == 0 { values.into() } else { [0; WIDTH] }));
        self.len += count_lanes(values.simd, lanes);
    }

    /// Appends the chosen lanes, with one word in all but their first column.
    #[inline(always)]
    pub fn push_tagged<S: Simd>(&mut self, values: u32x8<S>, tag: u32, lanes: LaneMask) {
        (1..COLUMNS).for_each(|column| self.write_past_end(column, [tag; WIDTH]));
        self.len += self.write_lanes([values], lanes);
    }

    /// Appends `base` plus the number of each bit in a set, tagged with zero. It needs room for one more push.
    #[inline(always)]
    pub fn push_bits<S: Simd>(&mut self, simd: S, base: u32, set: u32) {
        for first in (0..u32::BITS).step_by(WIDTH) {
            self.push_compressed(numbers_of_lanes(simd, set >> first) + (base + first), set >> first);
        }
    }

    /// Writes the chosen lanes past the end of the first columns, and returns their number.
    #[inline(always)]
    fn write_lanes<S: Simd, const N: usize>(&mut self, rows: [u32x8<S>; N], lanes: LaneMask) -> usize {
        let count = count_lanes(rows[0].simd, lanes);
        if compresses_by_lane(rows[0].simd) && count <= FEW_LANES {
            for (column, &values) in rows.iter().enumerate() {
                self.write_past_end(column, first_chosen::<S, FEW_LANES>(values, lanes));
            }
        } else {
            for (column, &values) in rows.iter().enumerate() {
                self.write_past_end(column, compress(values, lanes));
            }
        }
        count
    }

    #[inline(always)]
    pub fn room(&self) -> usize {
        ROWS - self.len
    }

    /// Moves the last rows, up to `count` of them and in order, in place of those of another queue.
    #[inline(always)]
    pub fn move_last<const N: usize>(&mut self, count: usize, to: &mut Queue<COLUMNS, N>) {
        const { assert!(N.is_multiple_of(WIDTH)) };
        let count = count.min(self.len).min(N);
        self.len -= count;
        // A copy of known length is a few vectors, where any other is a loop.
        for (from, to) in self.columns.iter().zip(to.columns.iter_mut()) {
            match from[self.len..].first_chunk::<N>() {
                Some(words) => {
                    let vectors = to.as_chunks_mut::<WIDTH>().0.iter_mut().zip(words.as_chunks().0);
                    vectors.for_each(|(to, &from)| store_apart(to, from));
                }
                None => to[..count].copy_from_slice(&from[self.len..][..count]),
            }
        }
        to.len = count;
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
    pub fn pop(&mut self) -> Option<[u32; COLUMNS]> {
        let row = self.row(self.len.checked_sub(1)?);
        self.len -= 1;
        Some(row)
    }

    /// Each column in batches, of which the last is filled up with zeros. It needs room for one more push.
    #[inline(always)]
    pub fn padded(&mut self) -> [&[[u32; WIDTH]]; COLUMNS] {
        for column in 0..COLUMNS {
            self.write_past_end(column, [0; WIDTH]);
        }
        // SAFETY: the words up to the next multiple of `WIDTH` were initialised above.
        std::array::from_fn(|column| unsafe {
            std::slice::from_raw_parts(self.columns[column].as_ptr().cast(), self.len.div_ceil(WIDTH))
        })
    }

    /// The rows in those batches, each with the number of its lanes in use.
    #[inline(always)]
    pub fn batches(&mut self) -> impl Iterator<Item = ([&[u32; WIDTH]; COLUMNS], usize)> {
        self.batches_of(WIDTH)
    }

    /// The same, with no more than `size` lanes of each in use. The others hold later rows, or zeros.
    #[inline(always)]
    pub fn batches_of(&mut self, size: usize) -> impl Iterator<Item = ([&[u32; WIDTH]; COLUMNS], usize)> {
        self.padded();
        let (len, columns, mut next) = (self.len, &*self.columns, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = (next < len).then_some(next)?;
                next += size;
                // SAFETY: the words up to `len`, and `WIDTH` more, are initialised.
                let batch = std::array::from_fn(|column| unsafe { &*columns[column].as_ptr().add(first).cast() });
                Some((batch, (len - first).min(size)))
            },
        )
    }

    /// Moves all the rows to a queue that borrows this one's memory.
    #[inline(always)]
    pub fn take(&mut self) -> Queue<'_, COLUMNS, ROWS> {
        Queue { columns: self.columns, len: std::mem::take(&mut self.len) }
    }

    /// The same queue, with its length in a register for as long as the loan lasts.
    #[inline(always)]
    pub fn lend(&mut self) -> Loan<'_, COLUMNS, ROWS> {
        Loan {
            lender: std::ptr::from_ref(self.columns).addr(),
            queue: Queue { columns: &mut *self.columns, len: self.len },
            len: &mut self.len,
        }
    }

    /// For a queue that is used as a stack: makes room for that many calls of [`Self::push_lanes`]. On the rare trees
    /// that would fill it, its rows move to the heap.
    #[inline(always)]
    fn make_room(&mut self, spilled: &mut List<[u32; COLUMNS]>, pushes: usize) -> Result<()> {
        if !self.has_room_for(pushes) {
            unlikely();
            spilled.reserve(self.len())?;
            (0..self.len()).try_for_each(|index| spilled.push(self.row(index)))?;
            self.clear();
        }
        Ok(())
    }

    /// The same, and then takes a row back if it has none. So it is left empty only if `spilled` is too.
    #[inline(always)]
    pub fn balance(&mut self, spilled: &mut List<[u32; COLUMNS]>, pushes: usize) -> Result<()> {
        self.make_room(spilled, pushes)?;
        if self.is_empty()
            && let Some(row) = spilled.pop()
        {
            self.push(row);
        }
        Ok(())
    }
}

impl<const ROWS: usize> Queue<'_, 1, ROWS> {
    /// The rows, up to `size` batches at a time. It needs room for one more push.
    #[inline(always)]
    pub fn groups(&mut self, size: usize) -> impl Iterator<Item = Batches<'_>> {
        let (len, most, [all]) = (self.len, size * WIDTH, self.padded());
        all.chunks(size).enumerate().map(move |(index, ids)| Batches { ids, count: most.min(len - index * most) })
    }

    /// Appends the rows to a list. Few take one copy of known length, where a loop's end would be mispredicted.
    #[inline(always)]
    pub fn append_to(&self, list: &mut List<u32>) -> Result<()> {
        const FEW: usize = 4 * WIDTH;
        if list.capacity() - list.len() < FEW && self.is_empty() {
            return Ok(());
        }
        match self.columns[0].first_chunk::<FEW>() {
            Some(words) if self.len <= FEW => {
                // SAFETY: the first `len` words are initialised.
                unsafe { list.extend_from_partly_set(words.as_chunks::<WIDTH>().0, self.len) }
            }
            _ => list.extend_from_slice(self.column(0)),
        }
    }
}

/// Some words in batches, of which the last may be filled up with others.
#[derive(Clone, Copy)]
pub(crate) struct Batches<'a> {
    pub ids: &'a [[u32; WIDTH]],
    /// The number in use.
    pub count: usize,
}

impl Batches<'_> {
    /// The lanes of one batch that are in use.
    #[inline(always)]
    pub fn lanes(&self, index: usize) -> LaneMask {
        first_lanes((self.count - index * WIDTH).min(WIDTH))
    }
}

/// See [`Queue::lend`].
pub(crate) struct Loan<'a, const COLUMNS: usize, const ROWS: usize> {
    queue: Queue<'a, COLUMNS, ROWS>,
    len: &'a mut usize,
    /// The address of the rows that `len` counts.
    lender: usize,
}

impl<'a, const COLUMNS: usize, const ROWS: usize> Deref for Loan<'a, COLUMNS, ROWS> {
    type Target = Queue<'a, COLUMNS, ROWS>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.queue
    }
}

impl<const COLUMNS: usize, const ROWS: usize> DerefMut for Loan<'_, COLUMNS, ROWS> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.queue
    }
}

impl<const COLUMNS: usize, const ROWS: usize> Drop for Loan<'_, COLUMNS, ROWS> {
    #[inline(always)]
    fn drop(&mut self) {
        // A queue that was put in its place says nothing about these rows.
        *self.len = if std::ptr::from_ref(self.queue.columns).addr() == self.lender { self.queue.len } else { 0 };
    }
}
