//! Where the caller's pointers become references.
//!
//! A pointer to a single structure arrives as an `Option<&T>` or `Option<&mut T>`, which C sees as a plain pointer.

use std::slice;

use crate::memory::Boxed;
use crate::{Error, Result};

/// Refuses a null pointer by name.
#[inline(always)]
pub(super) fn required<T>(pointer: Option<T>, what: &'static str) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid(what, Error::IS_NULL))
}

/// Refuses a null pointer to where a result goes.
#[inline(always)]
pub(super) fn output<T>(pointer: Option<&mut T>) -> Result<&mut T> {
    required(pointer, "the pointer to the result")
}

/// The caller's array, which may be null if it is empty.
///
/// # Safety
/// Unless null, `first` must point at `count` elements that nothing changes during `'a`.
#[inline(always)]
pub(super) unsafe fn array<'a, T>(first: *const T, count: usize, what: &'static str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(first, count, what)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// The caller's output array, which may be null if it is empty.
///
/// # Safety
/// Unless null, `first` must point at `count` elements that nothing else uses during `'a`.
#[inline(always)]
pub(super) unsafe fn array_mut<'a, T>(first: *mut T, count: usize, what: &'static str) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(first, count, what)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts_mut(first, count) })
}

#[inline(always)]
fn check_array<T>(first: *const T, count: usize, what: &'static str) -> Result<()> {
    Error::unless(!first.is_null(), what, Error::IS_NULL)?;
    Error::unless(count <= isize::MAX as usize / size_of::<T>(), what, "is larger than memory")
}

/// A C structure that is laid out exactly as a type of the Rust interface is, so that it is used without a copy.
///
/// # Safety
/// The two must have the same fields at the same offsets. [`mirror!`] checks their sizes and alignments.
pub(super) unsafe trait Mirror: Sized {
    type Native;

    #[inline(always)]
    fn native(&self) -> &Self::Native {
        // SAFETY: the layouts are the same.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline(always)]
    fn native_mut(&mut self) -> &mut Self::Native {
        // SAFETY: the layouts are the same.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }

    #[inline(always)]
    fn from_native(native: Self::Native) -> Self {
        // SAFETY: the layouts are the same, and the original is forgotten.
        unsafe { std::mem::transmute_copy(&std::mem::ManuallyDrop::new(native)) }
    }

    #[inline(always)]
    fn native_slice(mirrors: &[Self]) -> &[Self::Native] {
        // SAFETY: the layouts are the same.
        unsafe { slice::from_raw_parts(mirrors.as_ptr().cast(), mirrors.len()) }
    }

    #[inline(always)]
    fn native_slice_mut(mirrors: &mut [Self]) -> &mut [Self::Native] {
        // SAFETY: the layouts are the same.
        unsafe { slice::from_raw_parts_mut(mirrors.as_mut_ptr().cast(), mirrors.len()) }
    }
}

/// Declares that a C structure has the fields of a `#[repr(C)]` Rust type, in the same order.
macro_rules! mirror {
    ($c:ty, $native:ty) => {
        const _: () = assert!(size_of::<$c>() == size_of::<$native>() && align_of::<$c>() == align_of::<$native>());
        // SAFETY: both are `#[repr(C)]` with the same fields, and the line above checks what can be checked.
        unsafe impl $crate::capi::pointers::Mirror for $c {
            type Native = $native;
        }
    };
}
pub(super) use mirror;

/// Makes an object for the caller to own. If that fails, the caller's pointer is set to null.
pub(super) fn create<T>(out: Option<&mut *mut T>, make: impl FnOnce() -> Result<T>) -> Result<()> {
    let out = output(out)?;
    *out = std::ptr::null_mut();
    *out = Boxed::new(make()?)?.into_raw();
    Ok(())
}

/// Frees what [`create`] made, unless the pointer is null.
///
/// # Safety
/// The pointer must not be used again.
pub(super) unsafe fn destroy<T>(object: *mut T) {
    // SAFETY: `create` made it with `Boxed`, and the caller gives it up.
    drop(unsafe { Boxed::from_raw(object) });
}

/// A pointer of the caller's that is only handed back to its callbacks, on whichever thread their rules allow.
#[derive(Clone, Copy)]
pub(super) struct UserData(pub *mut std::ffi::c_void);

// SAFETY: the library never reads through it.
unsafe impl Sync for UserData {}

impl UserData {
    pub fn get(&self) -> *mut std::ffi::c_void {
        self.0
    }
}
