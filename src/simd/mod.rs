//! Lanes and run-time dispatch.
//!
//! A kernel is written once, generic over `S: Simd`, and entered through [`dispatch!`]. Everything that it calls with
//! vectors must be `#[inline(always)]`, closures included: a function left out of line is compiled without the level's
//! instructions, and runs several times slower. `make lint` looks for that.
//!
//! Every level must round alike, so kernels use no approximate reciprocal, let no NaN decide a minimum or a maximum,
//! and fuse a multiply with an add only where the product is exact. Only a test whose rounding shows in no answer,
//! nor in their order, is exempt.

mod lanes;
mod level;
mod loose;
mod ordered;
mod pile;
mod queue;
mod space;
mod sparse;
mod twice;
mod vec3;

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{f32x4, f32x8, i32x4, i32x8, mask32x4, mask32x8, u32x4, u32x8, u64x2};
pub(crate) use lanes::*;
pub use level::SimdLevel;
#[cfg(feature = "capi")]
pub(crate) use level::dispatch_with;
pub(crate) use level::{BASELINE, Baseline, Token, aside, call_outlined, dispatch, narrowly, outlined};
pub(crate) use ordered::{least, limit_sizes, most};
pub(crate) use pile::{Fork, Pile, PileRows};
pub(crate) use queue::{Batches, Queue, Storage, a_turn_apart, append_lanes, storage};
pub(crate) use space::{Lone, Space};
pub(crate) use sparse::{Group, LEVEL_ROWS, Level, LevelRows};
pub(crate) use twice::{load_twice, shift_fourth, spread, twice, zip_halves};
pub(crate) use vec3::{Stored3, V3};
