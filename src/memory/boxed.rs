//! One value on the heap.

use std::alloc::Layout;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::block;
use crate::Result;

/// A `Box` whose allocation can fail.
pub(crate) struct Boxed<T>(NonNull<T>);

// SAFETY: it owns its value, as a `Box` does.
unsafe impl<T: Send> Send for Boxed<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Boxed<T> {}

impl<T> Boxed<T> {
    pub fn new(value: T) -> Result<Self> {
        let place = block::allocate(Layout::new::<T>())?.cast::<T>();
        // SAFETY: the block is fresh, and fits a `T`.
        unsafe { place.write(value) };
        Ok(Self(place))
    }
}

#[cfg(feature = "capi")]
impl<T> Boxed<T> {
    /// Gives up ownership, for [`Boxed::from_raw`] to take back.
    pub fn into_raw(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).0.as_ptr()
    }

    /// Takes back ownership, unless the pointer is null.
    ///
    /// # Safety
    /// The pointer must be null or come from [`Boxed::into_raw`], and must not be used again.
    pub unsafe fn from_raw(raw: *mut T) -> Option<Self> {
        NonNull::new(raw).map(Self)
    }
}

impl<T> Deref for Boxed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the value is initialised and ours.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Boxed<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the value is initialised and ours.
        unsafe { self.0.as_mut() }
    }
}

impl<T> Drop for Boxed<T> {
    fn drop(&mut self) {
        // SAFETY: the value is initialised, its block came from `allocate`, and neither is used again.
        unsafe {
            self.0.drop_in_place();
            block::release(self.0.cast());
        }
    }
}
