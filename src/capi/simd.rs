//! The SIMD level.

use std::ffi::c_char;

use super::status::{guard, opc_status};
use crate::{Error, SimdLevel};

/// An instruction set: one of the `OPC_SIMD_` values. All give the same answers, in the same order.
pub type opc_simd_level = u32;

/// Whatever the compiler's target offers, on processors other than x86 and 64-bit ARM.
pub const OPC_SIMD_PORTABLE: opc_simd_level = 1;
/// Every x86-64 processor.
pub const OPC_SIMD_SSE2: opc_simd_level = 2;
/// Haswell, Zen and later.
pub const OPC_SIMD_AVX2: opc_simd_level = 3;
/// Ice Lake, Zen 4 and later.
pub const OPC_SIMD_AVX512: opc_simd_level = 4;
/// Every 64-bit ARM processor.
pub const OPC_SIMD_NEON: opc_simd_level = 5;

fn native(level: opc_simd_level) -> Option<SimdLevel> {
    let named = [OPC_SIMD_PORTABLE, OPC_SIMD_SSE2, OPC_SIMD_AVX2, OPC_SIMD_AVX512, OPC_SIMD_NEON];
    named.into_iter().zip(SimdLevel::ALL).find_map(|(number, native)| (number == level).then_some(native))
}

/// The level in use: the best that the processor has, unless the environment variable `OPCODE_SIMD` names another.
#[unsafe(no_mangle)]
pub extern "C" fn opc_get_simd_level() -> opc_simd_level {
    SimdLevel::current() as opc_simd_level
}

/// Makes every thread use this level, for tests and benchmarks. Fails if the processor lacks it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_set_simd_level(level: opc_simd_level) -> opc_status {
    guard(|| native(level).ok_or(Error::invalid("the SIMD level", "is unknown"))?.force())
}

/// The level's name, such as "avx2", or "unknown". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn opc_simd_level_name(level: opc_simd_level) -> *const c_char {
    native(level).map_or(c"unknown", SimdLevel::name).as_ptr()
}
