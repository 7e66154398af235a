//! Aligned blocks from a replaceable allocator.

use std::alloc::Layout;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::{PoisonError, RwLock};

use crate::{Error, Result};

/// A `malloc` and a `free`, with a pointer of the caller's for both.
#[derive(Clone, Copy)]
pub(crate) struct Allocator {
    pub allocate: unsafe extern "C" fn(usize, *mut c_void) -> *mut c_void,
    pub release: unsafe extern "C" fn(*mut c_void, *mut c_void),
    pub user_data: *mut c_void,
}

// SAFETY: `set_allocator` requires functions that any thread may call.
unsafe impl Send for Allocator {}
// SAFETY: as above.
unsafe impl Sync for Allocator {}

impl Allocator {
    /// The C library's.
    pub const SYSTEM: Self = {
        unsafe extern "C" fn allocate(size: usize, _: *mut c_void) -> *mut c_void {
            // SAFETY: `malloc` accepts any size.
            unsafe { libc::malloc(size) }
        }
        unsafe extern "C" fn release(block: *mut c_void, _: *mut c_void) {
            // SAFETY: a block goes back to the allocator that it came from, once.
            unsafe { libc::free(block) }
        }
        Self { allocate, release, user_data: ptr::null_mut() }
    };
}

static CURRENT: RwLock<Allocator> = RwLock::new(Allocator::SYSTEM);

/// Chooses where later blocks come from. Earlier ones still go back to their own allocator.
///
/// # Safety
/// The functions must behave as `malloc` and `free` do, on any thread, for as long as their blocks live.
#[cfg(feature = "capi")]
pub(crate) unsafe fn set_allocator(allocator: Allocator) {
    *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = allocator;
}

/// Stored just before each block, so that freeing needs neither the layout nor the current allocator.
struct Receipt {
    allocator: Allocator,
    start: *mut c_void,
}

/// Returns uninitialised memory that fits `layout`.
pub(super) fn allocate(layout: Layout) -> Result<NonNull<u8>> {
    let allocator = *CURRENT.read().unwrap_or_else(PoisonError::into_inner);
    // A layout's size is at most `isize::MAX`, so this cannot overflow.
    let size = size_of::<Receipt>() + layout.align() - 1 + layout.size();
    // SAFETY: the allocator behaves as `malloc` does.
    let start = unsafe { (allocator.allocate)(size, allocator.user_data) };
    let bytes = NonNull::new(start.cast::<u8>()).ok_or(Error::OutOfMemory)?;
    let unaligned = bytes.addr().get() + size_of::<Receipt>();
    // SAFETY: `size` has room for the receipt, the padding and the block.
    unsafe {
        let block = bytes.add(unaligned.next_multiple_of(layout.align()) - bytes.addr().get());
        block.cast::<Receipt>().sub(1).write_unaligned(Receipt { allocator, start });
        advise_huge_pages(block, layout.size());
        Ok(block)
    }
}

/// Asks Linux for huge pages inside a large block. They make a large tree quicker both to build and to search.
fn advise_huge_pages(block: NonNull<u8>, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = block.addr().get().wrapping_neg() % HUGE_PAGE;
    let length = size.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range is inside the block, and this advice changes none of its contents.
        unsafe {
            libc::madvise(block.add(skipped).as_ptr().cast(), length, libc::MADV_HUGEPAGE);
        }
    }
}

/// Frees a block.
///
/// # Safety
/// It must have come from [`allocate`], and must not be used again.
pub(super) unsafe fn release(block: NonNull<u8>) {
    // SAFETY: `allocate` wrote the receipt there.
    unsafe {
        let Receipt { allocator, start } = block.cast::<Receipt>().sub(1).read_unaligned();
        (allocator.release)(start, allocator.user_data);
    }
}
