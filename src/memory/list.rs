//! A growable array, shared with C.

use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};
use std::{fmt, slice};

use super::{block, fill_in_runs, store_apart};
use crate::threads::Threads;
use crate::{Error, Result};

/// A growable array, which queries fill with their results. It reads as a slice.
///
/// Unlike a `Vec` it reports running out of memory. Reuse one, and queries stop allocating once it is large enough.
// The layout is that of the C interface's lists: all zero when empty, and free to be moved with `memcpy`.
#[repr(C)]
pub struct List<T> {
    data: *mut T,
    len: usize,
    capacity: usize,
}

// SAFETY: it owns its elements, as a `Vec` does.
unsafe impl<T: Send> Send for List<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for List<T> {}

impl<T> List<T> {
    /// An empty list, which owns no memory.
    pub const fn new() -> Self {
        Self { data: ptr::null_mut(), len: 0, capacity: 0 }
    }

    /// An empty list with room for exactly `capacity` elements.
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        let mut list = Self::new();
        list.set_capacity(capacity)?;
        Ok(list)
    }

    /// A list of `element(0)` to `element(len - 1)`.
    #[inline]
    pub fn from_fn(len: usize, mut element: impl FnMut(usize) -> T) -> Result<Self> {
        let mut list = Self::with_capacity(len)?;
        for (index, place) in list.spare().iter_mut().enumerate() {
            place.write(element(index));
        }
        // SAFETY: the loop filled every place.
        unsafe { list.assume_full() };
        Ok(list)
    }

    /// The number of elements that fit without allocating.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The elements, unless there are none. That spares the test for a null pointer.
    #[inline(always)]
    pub(crate) fn if_any(&self) -> Option<&[T]> {
        // SAFETY: a list with elements has a block, in which they are initialised.
        (self.len > 0).then(|| unsafe { slice::from_raw_parts(self.data, self.len) })
    }

    /// The heap memory that the list holds.
    pub(crate) fn used_bytes(&self) -> usize {
        self.capacity * size_of::<T>()
    }

    /// Makes room for `more` elements beyond the current ones.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.capacity - self.len >= more || self.grow(more) { Ok(()) } else { Err(Error::OutOfMemory) }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) -> bool {
        self.set_capacity(self.len.saturating_add(more).max(self.capacity.saturating_mul(2)).max(4)).is_ok()
    }

    /// Moves the elements to a block of exactly `capacity` of them, or of their number if that is more.
    pub fn set_capacity(&mut self, capacity: usize) -> Result<()> {
        let capacity = capacity.max(self.len);
        if capacity == self.capacity {
            return Ok(());
        }
        let mut moved = Self::new();
        if capacity > 0 {
            let layout = Layout::array::<T>(capacity).map_err(|_| Error::OutOfMemory)?;
            moved.data = block::allocate(layout)?.cast::<T>().as_ptr();
            moved.capacity = capacity;
            // SAFETY: the new block has room for the elements, and the old list forgets them.
            unsafe { moved.data.copy_from_nonoverlapping(self.as_ptr(), self.len) };
            moved.len = std::mem::take(&mut self.len);
        }
        *self = moved;
        Ok(())
    }

    /// Appends an element.
    #[inline(always)]
    pub fn push(&mut self, element: T) -> Result<()> {
        self.reserve(1)?;
        // SAFETY: there is room for one more.
        unsafe { self.data.add(self.len).write(element) };
        self.len += 1;
        Ok(())
    }

    /// Removes the last element.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: that element was initialised, and is no longer counted.
        Some(unsafe { self.data.add(self.len).read() })
    }

    /// Keeps at most the first `len` elements, and all the memory.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        if let Some(rest) = self.get_mut(len..).map(ptr::from_mut) {
            self.len = len;
            // SAFETY: those elements were initialised, and are no longer counted.
            unsafe { rest.drop_in_place() };
        }
    }

    /// Removes every element, and keeps the memory.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        NonNull::new(self.data).unwrap_or(NonNull::dangling()).as_ptr()
    }

    /// Counts all of its [`spare`](Self::spare) places as elements.
    ///
    /// # Safety
    /// They must have been filled.
    pub(crate) unsafe fn assume_full(&mut self) {
        self.len = self.capacity;
    }

    /// The places past the last element.
    #[inline(always)]
    pub(crate) fn spare(&mut self) -> &mut [MaybeUninit<T>] {
        // SAFETY: the block holds `capacity` elements, and those past `len` need not be initialised.
        unsafe { slice::from_raw_parts_mut(self.start().add(self.len).cast(), self.capacity - self.len) }
    }
}

impl<T: Copy> List<T> {
    /// A list of `len` copies of `element`.
    #[inline]
    pub fn filled(len: usize, element: T) -> Result<Self> {
        Self::from_fn(len, |_| element)
    }

    /// The same, after `work` has had each run of it. See [`fill_in_runs`].
    pub(crate) fn filled_in_runs(
        threads: Option<&Threads>,
        (len, element): (usize, T),
        grain: usize,
        work: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<Self>
    where
        T: Send + Sync,
    {
        let mut list = Self::with_capacity(len)?;
        fill_in_runs(threads, (list.spare(), element), grain, work)?;
        // SAFETY: that filled every place.
        unsafe { list.assume_full() };
        Ok(list)
    }

    /// A copy of a slice.
    pub fn from_slice(elements: &[T]) -> Result<Self> {
        Self::from_fn(elements.len(), |index| elements[index])
    }

    /// Appends a copy of a slice.
    #[inline]
    pub fn extend_from_slice(&mut self, elements: &[T]) -> Result<()> {
        self.reserve(elements.len())?;
        // A loop would become 512-bit moves. The C library's copy knows where those pay.
        // SAFETY: there is room for them, and the list is borrowed apart from the slice.
        unsafe { self.spare().as_mut_ptr().cast::<T>().copy_from_nonoverlapping(elements.as_ptr(), elements.len()) };
        self.len += elements.len();
        Ok(())
    }

    /// Appends `count` copies of `element`, and returns them.
    pub(crate) fn extend_filled(&mut self, count: usize, element: T) -> Result<&mut [T]> {
        self.reserve(count)?;
        self.spare()[..count].fill(MaybeUninit::new(element));
        let start = self.len;
        self.len += count;
        Ok(&mut self[start..])
    }

    /// Appends the first `count` elements of `groups`. Each group is one vector store, whatever the count.
    #[inline(always)]
    pub(crate) fn extend_from_prefix<const N: usize>(&mut self, groups: &[[T; N]], count: usize) -> Result<()> {
        // SAFETY: a `MaybeUninit` has the layout of its value, and every element is initialised.
        unsafe {
            let places = slice::from_raw_parts(groups.as_ptr().cast::<[MaybeUninit<T>; N]>(), groups.len());
            self.extend_from_partly_set(places, count.min(groups.len() * N))
        }
    }

    /// The same, where the rest may be anything.
    ///
    /// # Safety
    /// There must be `count` elements, and they must be initialised.
    #[inline(always)]
    pub(crate) unsafe fn extend_from_partly_set<const N: usize>(
        &mut self,
        groups: &[[MaybeUninit<T>; N]],
        count: usize,
    ) -> Result<()> {
        self.reserve(groups.len() * N)?;
        let (end, len) = (self.data.wrapping_add(self.len).cast::<[MaybeUninit<T>; N]>(), self.len + count);
        for (index, &group) in groups.iter().enumerate() {
            // SAFETY: there is room for them all.
            store_apart(unsafe { &mut *end.add(index) }, group);
        }
        self.len = len;
        Ok(())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` elements are initialised.
        unsafe { slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` elements are initialised.
        unsafe { slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

impl<T> Drop for List<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(data) = NonNull::new(self.data) {
            self.clear();
            // SAFETY: the block came from `allocate`, and is not used again.
            unsafe { block::release(data.cast()) };
        }
    }
}
