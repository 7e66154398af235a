//! Choosing between two vectors in memory, by an address and not by a branch or a blend.

use super::WIDTH;

/// The first or the second of two vectors, as the number of lanes before it.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Half {
    Lower = 0,
    Upper = WIDTH as u8,
}

impl Half {
    #[inline(always)]
    pub fn of<T>(self, both: &[[T; WIDTH]; 2]) -> &[T; WIDTH] {
        // SAFETY: either vector starts that many elements in. The compiler would check an index, and scale it.
        unsafe { &*both.as_ptr().cast::<T>().add(self as usize).cast() }
    }
}
