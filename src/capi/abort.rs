//! The out-of-memory handler of the C++ classes. It is kept here so that a process has only one.

use std::sync::{PoisonError, RwLock};

/// What the C++ classes call when memory runs out. It may throw.
pub type opc_abort_handler = Option<unsafe extern "C" fn()>;

static HANDLER: RwLock<opc_abort_handler> = RwLock::new(None);

/// Stores the handler for the C++ classes, or removes it if null. No `opc_` function ever calls it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_set_abort_handler(handler: opc_abort_handler) {
    *HANDLER.write().unwrap_or_else(PoisonError::into_inner) = handler;
}

/// Returns the stored handler, or null if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn opc_get_abort_handler() -> opc_abort_handler {
    *HANDLER.read().unwrap_or_else(PoisonError::into_inner)
}
