//! Thread pools.

use super::pointers::{create, destroy};
use super::status::{guard, opc_status};
use crate::Threads;

/// Threads for building models and for batches of queries. Results never depend on them.
pub struct opc_threads(pub(super) Threads);

/// Starts `count` threads, or one for each core if that is 0. The library starts no others.
#[unsafe(no_mangle)]
pub extern "C" fn opc_threads_create(count: u32, threads: Option<&mut *mut opc_threads>) -> opc_status {
    guard(|| create(threads, || Threads::new(count as usize).map(opc_threads)))
}

/// Ends the threads. No call may still be using them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_threads_destroy(threads: *mut opc_threads) {
    // SAFETY: the caller passes null, or what `opc_threads_create` gave it.
    unsafe { destroy(threads) };
}
