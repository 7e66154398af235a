//! The caller's allocator.

use std::ffi::c_void;

use super::status::{guard, opc_status};
use crate::Error;
use crate::memory::{Allocator, set_allocator};

/// Returns `size` bytes of any alignment, or null.
pub type opc_allocate_callback = Option<unsafe extern "C" fn(size: usize, user_data: *mut c_void) -> *mut c_void>;

/// Frees what the matching `opc_allocate_callback` returned.
pub type opc_release_callback = Option<unsafe extern "C" fn(block: *mut c_void, user_data: *mut c_void)>;

/// Chooses where the library's memory comes from. Two nulls choose `malloc` and `free`.
///
/// It may be called at any time: each block goes back to the allocator that it came from. The functions are called
/// from whichever threads use the library, and must not throw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_set_allocator(
    allocate: opc_allocate_callback,
    release: opc_release_callback,
    user_data: *mut c_void,
) -> opc_status {
    guard(|| {
        let allocator = match (allocate, release) {
            (Some(allocate), Some(release)) => Allocator { allocate, release, user_data },
            (None, None) => Allocator::SYSTEM,
            _ => return Err(Error::invalid("the allocator", "needs both of its functions, or neither")),
        };
        // SAFETY: the caller vouches for the functions.
        unsafe { set_allocator(allocator) };
        Ok(())
    })
}
