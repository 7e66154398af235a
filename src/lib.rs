//! Fast, robust collision queries on triangle meshes.

pub mod broadphase;

mod error;
mod geometry;
mod memory;

#[cfg(feature = "capi")]
mod capi;

pub use error::{Error, Result};
pub use geometry::{Aabb, Capsule, MAX_COORDINATE, Obb, Plane, Ray, Sphere};
pub use glam;
pub use memory::List;
