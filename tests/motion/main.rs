//! Sweeps and distance against brute force, and on the inputs that have gone wrong in other libraries.

#[path = "../common/mod.rs"]
mod common;

mod distance;
mod solids;
mod sweep_cases;
mod sweeps;
