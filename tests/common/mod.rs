//! What the test programs and the fuzz targets share. Include it with `#[path = "../common/mod.rs"] mod common;`.
//!
//! Nothing here calls the maths library, so the inputs are the same bits on every platform.

// Each program uses only a part.
#![allow(dead_code, unused_imports)]

mod dice;
mod levels;
mod meshes;
pub mod reference;
mod shapes;
mod verdicts;

pub use dice::Dice;
pub use levels::{at_every_level, same_at_every_level};
pub use meshes::{TestMesh, every_kind};
pub use shapes::{Shape, ShapeKind};
pub use verdicts::{Verdict, assert_exact, assert_first, assert_no_misses, judge_all, judge_pair, judge_pairs};
