//! Status codes, their messages, and the guard that every fallible function runs in.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, Result};

/// Whether a call ran: `OPC_OK`, or one of the `OPC_ERROR_` values. Later releases may add more.
pub type opc_status = i32;

/// The call ran.
pub const OPC_OK: opc_status = 0;
/// A pointer is null where data is needed. A model that was never built is a null pointer.
pub const OPC_ERROR_NULL: opc_status = 1;
/// An argument cannot be used: a NaN, a negative size, a wrong count.
pub const OPC_ERROR_INVALID: opc_status = 2;
/// A triangle names a vertex that the mesh does not have.
pub const OPC_ERROR_INDEX: opc_status = 3;
/// There are more of something than the library supports.
pub const OPC_ERROR_LIMIT: opc_status = 4;
/// A handle names an object that has been removed, or never existed.
pub const OPC_ERROR_STALE_HANDLE: opc_status = 5;
/// The allocator returned null.
pub const OPC_ERROR_OUT_OF_MEMORY: opc_status = 6;
/// A callback of the caller's asked to abandon the call.
pub const OPC_ERROR_CANCELLED: opc_status = 7;
/// A fault in the library. Please report it.
pub const OPC_ERROR_INTERNAL: opc_status = 8;
/// The bytes to load are some other kind of file.
pub const OPC_ERROR_NOT_SAVED: opc_status = 9;
/// A saved model is empty, or ends early.
pub const OPC_ERROR_TRUNCATED: opc_status = 10;
/// A saved model has been altered.
pub const OPC_ERROR_DAMAGED: opc_status = 11;
/// A later release saved the model, in a version of the format that this one cannot read.
pub const OPC_ERROR_NEWER_VERSION: opc_status = 12;
/// A model was saved with another mesh.
pub const OPC_ERROR_OTHER_MESH: opc_status = 13;
/// A file cannot be read or written.
pub const OPC_ERROR_FILE: opc_status = 14;

const MESSAGE_BYTES: usize = 256;

thread_local! {
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Explains the latest failure on this thread, or is empty if there was none. Never null.
///
/// The text belongs to the library, and lasts until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn opc_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// Copies `message` for `opc_last_error` to return, so that a wrapper can explain its own refusals. Null does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_set_last_error(message: *const c_char) {
    if !message.is_null() {
        // SAFETY: the caller passes a string that ends in a zero.
        remember(&unsafe { CStr::from_ptr(message) }.to_str().unwrap_or("the message is not UTF-8"));
    }
}

/// Runs the body of an exported function, and turns its error or panic into a status and a message.
#[inline(always)]
pub(super) fn guard(body: impl FnOnce() -> Result<()>) -> opc_status {
    catch_panic(
        #[inline(always)]
        || status_of(body()),
    )
}

/// The halves of [`guard`], for a body that is compiled for each level: this goes inside, and [`catch_panic`] outside.
#[inline(always)]
pub(super) fn status_of(outcome: Result<()>) -> opc_status {
    outcome.map_or_else(refuse, |()| OPC_OK)
}

#[inline(always)]
pub(super) fn catch_panic(body: impl FnOnce() -> opc_status) -> opc_status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        remember(&"internal error: the library panicked");
        OPC_ERROR_INTERNAL
    })
}

/// A block that `?` leaves, for a function that has more to do after a failure.
#[inline(always)]
pub(super) fn attempt<T>(block: impl FnOnce() -> Result<T>) -> Result<T> {
    block()
}

#[cold]
#[inline(never)]
fn refuse(error: Error) -> opc_status {
    remember(&error);
    match error {
        Error::Invalid { why: Error::IS_NULL, .. } | Error::InvalidElement { why: Error::IS_NULL, .. } => {
            OPC_ERROR_NULL
        }
        Error::Invalid { .. } | Error::InvalidElement { .. } | Error::InBatch { .. } | Error::WrongCount { .. } => {
            OPC_ERROR_INVALID
        }
        Error::IndexOutOfRange { .. } => OPC_ERROR_INDEX,
        Error::TooMany { .. } => OPC_ERROR_LIMIT,
        Error::StaleHandle => OPC_ERROR_STALE_HANDLE,
        Error::OutOfMemory => OPC_ERROR_OUT_OF_MEMORY,
        Error::Cancelled => OPC_ERROR_CANCELLED,
        Error::NotSaved => OPC_ERROR_NOT_SAVED,
        Error::Truncated { .. } => OPC_ERROR_TRUNCATED,
        Error::Damaged { .. } => OPC_ERROR_DAMAGED,
        Error::NewerVersion { .. } => OPC_ERROR_NEWER_VERSION,
        Error::OtherMesh { .. } => OPC_ERROR_OTHER_MESH,
        Error::File { .. } => OPC_ERROR_FILE,
    }
}

/// Adds what the latest failure was about to its message. It goes last, as it may be too long.
#[cold]
pub(super) fn name_in_message(subject: &dyn std::fmt::Display) {
    let text = MESSAGE.get();
    let message = CStr::from_bytes_until_nul(&text).ok().and_then(|text| text.to_str().ok()).unwrap_or_default();
    remember(&format_args!("{message}: {subject}"));
}

#[cold]
fn remember(message: &dyn std::fmt::Display) {
    let mut text = [0; MESSAGE_BYTES];
    // A message that does not fit is cut short, and the last byte stays zero.
    let _ = write!(&mut text[..MESSAGE_BYTES - 1], "{message}");
    MESSAGE.set(text);
}
