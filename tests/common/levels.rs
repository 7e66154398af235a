//! Running a test at each SIMD level.

use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};

use opcode::SimdLevel;

/// The level belongs to the whole process, and tests run side by side.
static LEVEL: Mutex<()> = Mutex::new(());

/// Runs `test` at each level that this processor has, and leaves the best in use. Calls must not nest.
pub fn at_every_level(mut test: impl FnMut(SimdLevel)) {
    let _held = LEVEL.lock().unwrap_or_else(PoisonError::into_inner);
    for level in SimdLevel::available() {
        level.force().unwrap();
        test(level);
    }
}

/// Returns what `work` does, after checking that this is the same at every level.
#[track_caller]
pub fn same_at_every_level<T: PartialEq + Debug>(mut work: impl FnMut() -> T) -> T {
    let mut results = Vec::new();
    at_every_level(|level| results.push((level, work())));
    let (best_level, best) = results.pop().unwrap();
    for (level, result) in results {
        assert_eq!(result, best, "{level} and {best_level} differ");
    }
    best
}
