//! A few results, kept on the stack in case they are wanted again.

use super::stack::Places;

/// Each has a bit in a word. Twice as many make the pair walk 2% faster, but leave little of a small stack.
const PLACES: usize = 16;

pub(crate) type MemoPlaces<T> = Places<T, PLACES>;

/// Each key has one place, which it shares with others. Keys that are close never do. No key may be `u32::MAX`.
pub(crate) struct Memo<'a, T> {
    keys: [u32; PLACES],
    /// Those in `filled` are initialised.
    places: &'a mut MemoPlaces<T>,
    filled: u32,
}

impl<'a, T: Copy> Memo<'a, T> {
    #[inline(always)]
    pub fn new(places: &'a mut MemoPlaces<T>) -> Self {
        Self { keys: [u32::MAX; PLACES], places, filled: 0 }
    }

    #[inline(always)]
    pub fn has(&self, key: u32) -> bool {
        self.keys[key as usize % PLACES] == key
    }

    /// Makes the results that it lacks for these keys, up to the first that would displace another of them, and returns
    /// how many keys that covers. No branch depends on whether a key is known. After an error the results are arbitrary.
    #[inline(always)]
    pub fn cover<E>(
        &mut self,
        keys: impl Iterator<Item = u32>,
        mut make: impl FnMut(u32) -> Result<T, E>,
    ) -> Result<usize, E> {
        let (mut claimed, mut missing, mut count) = (0_u32, 0, 0);
        for key in keys {
            let index = key as usize % PLACES;
            let changed = u32::from(!self.has(key)) << index;
            if changed & claimed != 0 {
                break;
            }
            (self.keys[index], claimed, missing, count) = (key, claimed | 1 << index, missing | changed, count + 1);
        }
        while missing != 0 {
            let index = missing.trailing_zeros() as usize;
            self.places[index].write(make(self.keys[index])?);
            (self.filled, missing) = (self.filled | 1 << index, missing & (missing - 1));
        }
        Ok(count)
    }

    /// The result for a key that it has.
    #[inline(always)]
    pub fn get(&self, key: u32) -> &T {
        let index = key as usize % PLACES;
        assert!(self.filled & 1 << index != 0);
        // SAFETY: that was just checked.
        unsafe { self.places[index].assume_init_ref() }
    }
}
