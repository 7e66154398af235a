//! Keeping stores as narrow as they are written.

use std::sync::atomic::{Ordering, compiler_fence};

/// Stores one vector of a longer copy, at no extra cost. The compiler would merge it with its neighbours into a call of
/// `memcpy`, which is slow for so few, or into 512-bit moves, after which some processors slow down for a while.
#[inline(always)]
pub(crate) fn store_apart<T>(place: &mut T, value: T) {
    *place = value;
    compiler_fence(Ordering::Release);
}
