//! What a game needs beyond which triangles touch: welding, contacts, sweeps and distance.

mod angle;
mod clip;
mod contacts;
mod distance;
mod features;
mod flat_tree;
mod inside;
mod shape_frame;
mod sweep;
mod walker;
mod welding;
mod world_mesh;

pub use contacts::{Contact, ContactCollider};
pub use distance::{DistanceCollider, Nearest};
pub use flat_tree::{FlatNode, FlatTree};
pub use sweep::{SweepCollider, SweepHit, SweepMode};
pub use walker::{Foothold, Walk, WalkEnd};
pub use welding::SurfaceOptions;
pub(crate) use welding::unit_normal;
pub use world_mesh::WorldMesh;
