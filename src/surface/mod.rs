//! What a game needs beyond which triangles touch: welding, contacts, sweeps and distance.

mod angle;
#[allow(dead_code)]
mod features;
mod welding;
mod world_mesh;

pub use welding::SurfaceOptions;
pub use world_mesh::WorldMesh;
