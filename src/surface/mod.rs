//! What a game needs beyond which triangles touch: welding, contacts, sweeps and distance.

mod angle;
mod contacts;
mod features;
mod flat_tree;
mod inside;
mod walker;
mod welding;
mod world_mesh;

pub use contacts::{Contact, ContactCollider};
pub use flat_tree::{FlatNode, FlatTree};
pub use walker::{Foothold, Walk, WalkEnd};
pub use welding::SurfaceOptions;
pub use world_mesh::WorldMesh;
