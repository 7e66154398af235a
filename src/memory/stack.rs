//! A short list on the stack, for what one stage of a kernel hands to the next.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

/// The memory of a [`Stack`]. It is apart from the length, so that it is never copied or cleared.
pub(crate) type Places<T, const N: usize> = [MaybeUninit<T>; N];

#[inline(always)]
pub(crate) const fn places<T, const N: usize>() -> Places<T, N> {
    [const { MaybeUninit::uninit() }; N]
}

/// Its users see to it that they never overfill it.
pub(crate) struct Stack<'a, T, const N: usize> {
    /// The first `len` are initialised.
    places: &'a mut Places<T, N>,
    len: usize,
}

impl<'a, T: Copy, const N: usize> Stack<'a, T, N> {
    #[inline(always)]
    pub fn new(places: &'a mut Places<T, N>) -> Self {
        Self { places, len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) -> &mut T {
        let place = self.places[self.len].write(value);
        self.len += 1;
        place
    }

    /// Takes no branch, and so needs room either way.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, value: T) {
        self.places[self.len].write(value);
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn pop_if(&mut self, is_done: bool) {
        self.len = self.len.saturating_sub(is_done.into());
    }
}

impl<T, const N: usize> Deref for Stack<'_, T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` places are initialised.
        unsafe { std::slice::from_raw_parts(self.places.as_ptr().cast(), self.len) }
    }
}

impl<T, const N: usize> DerefMut for Stack<'_, T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` places are initialised.
        unsafe { std::slice::from_raw_parts_mut(self.places.as_mut_ptr().cast(), self.len) }
    }
}
