//! Scenes, against a loop over meshes whose vertices were scaled.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod comparisons;
mod operations;
mod scales;
mod twin;
