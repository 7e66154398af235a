//! Models and colliders against brute force.

#[path = "../common/mod.rs"]
mod common;

mod checks;
mod queries;
