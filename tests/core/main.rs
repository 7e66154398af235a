//! Models and colliders against brute force, and as guests in someone else's process.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "capi")]
mod allocations;
mod batches;
mod building;
mod caches;
mod caps;
mod checks;
mod exact_contact;
mod fixed_scene;
mod formats;
mod hard_meshes;
mod hosts;
mod packed;
mod queries;
mod rays;
mod refit;
mod refusals;
mod visits;
