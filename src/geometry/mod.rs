//! Shapes, and their tests against boxes and triangles.

mod aabb;
mod shapes;

pub use aabb::Aabb;
pub use shapes::{Capsule, MAX_COORDINATE, Obb, Plane, Ray, Sphere};
pub(crate) use shapes::{check_position, check_size};
