//! Saving and loading: what comes back, what is refused, and files.

#[path = "../common/mod.rs"]
mod common;

mod damage;
mod files;
mod forgery;
mod round_trips;

/// Written by the first release, from `forgery::hills` and `forgery::world_of`. Never write them again.
const MODEL_V1: &[u8] = include_bytes!("model-v1.opc");
const WORLD_V1: &[u8] = include_bytes!("world-v1.opc");
