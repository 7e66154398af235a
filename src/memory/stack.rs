//! A short list on the stack, for what one stage of a kernel hands to the next.

use std::mem::MaybeUninit;
use std::ops::Deref;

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
    pub fn push(&mut self, value: T) {
        self.push_if(true, value);
    }

    /// Takes no branch, and so needs room either way.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, value: T) {
        self.places[self.len].write(value);
        self.len += usize::from(is_wanted);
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
