//! Sequences of calls to the C interface, which `c_calls/calls.c` makes.

#![no_main]

// Only the C side calls the library, so it must be named to be linked.
use opcode as _;

unsafe extern "C" {
    fn make_calls(bytes: *const u8, count: usize);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // SAFETY: it only reads the bytes.
    unsafe { make_calls(bytes.as_ptr(), bytes.len()) }
});
