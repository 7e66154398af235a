//! A few results, kept on the stack in case they are wanted again.

use std::mem::MaybeUninit;

const PLACES: usize = 16;

/// The memory of a [`Memo`]. It is apart from the keys, so that it is never copied or cleared.
pub(crate) type MemoStorage<T> = MaybeUninit<[T; PLACES]>;

/// Each key has one place, which it shares with others. Keys that are close never do.
pub(crate) struct Memo<'a, T> {
    /// A place is initialised unless its key is `u64::MAX`.
    keys: [u64; PLACES],
    places: &'a mut MemoStorage<T>,
}

impl<'a, T: Copy> Memo<'a, T> {
    #[inline(always)]
    pub fn new(places: &'a mut MemoStorage<T>) -> Self {
        Self { keys: [u64::MAX; PLACES], places }
    }

    #[inline(always)]
    pub fn get(&self, key: u32) -> Option<&T> {
        let index = key as usize % PLACES;
        // SAFETY: the place is in the array, and was initialised when it got its key.
        (self.keys[index] == u64::from(key)).then(|| unsafe { &*self.places.as_ptr().cast::<T>().add(index) })
    }

    #[inline(always)]
    pub fn insert(&mut self, key: u32, value: T) -> &T {
        let index = key as usize % PLACES;
        self.keys[index] = key.into();
        // SAFETY: the place is in the array.
        unsafe { &mut *self.places.as_mut_ptr().cast::<MaybeUninit<T>>().add(index) }.write(value)
    }
}
