//! Fast, robust collision queries on triangle meshes.
//!
//! Describe your triangles with a [`Mesh`], build a [`Model`] of them, put the two together as a [`Body`], and ask a
//! [`RayCollider`], a [`VolumeCollider`] or a [`TreeCollider`] what touches it.
//!
//! ```
//! use opcode::glam::vec3;
//! use opcode::{Body, Mesh, Model, Ray, RayCollider, RayMode, Sphere, VolumeCache, VolumeCollider};
//!
//! let vertices = [vec3(0.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0), vec3(4.0, 4.0, 0.0), vec3(0.0, 4.0, 0.0)];
//! let mesh = Mesh::new(&vertices, &[[0_u32, 1, 2], [0, 2, 3]]);
//! let model = Model::new(&mesh)?;
//! let floor = Body::new(&model, &mesh);
//!
//! let down = Ray::new(vec3(3.0, 1.0, 5.0), vec3(0.0, 0.0, -1.0));
//! let hit = RayCollider::new(RayMode::Closest).cast(&down, &floor)?.unwrap();
//! assert_eq!((hit.triangle, hit.distance), (0, 5.0));
//!
//! let mut cache = VolumeCache::new();
//! VolumeCollider::new().collide(&mut cache, Sphere::new(vec3(1.0, 3.0, 0.5), 0.5), &floor)?;
//! assert_eq!(cache.touched(), [1]);
//! # Ok::<(), opcode::Error>(())
//! ```

pub mod broadphase;
pub mod classic;
pub mod saved;
pub mod scene;

mod bvh;
mod colliders;
mod error;
mod geometry;
mod memory;
mod mesh;
mod model;
mod simd;
mod surface;
mod threads;

#[cfg(feature = "capi")]
mod capi;

pub use bvh::MAX_TRIANGLES;
pub use classic::SplittingRules;
pub use colliders::LeafCollider;
pub use colliders::{
    MAX_BATCH, RayCollider, RayHit, RayMode, Report, TreeCollider, Volume, VolumeCache, VolumeCollider,
};
pub use error::{Error, Result};
pub use geometry::{Aabb, Capsule, MAX_COORDINATE, Obb, Plane, Ray, Shape, Sphere};
pub use glam;
pub use memory::List;
pub use mesh::{Coordinate, Mesh, Vertex, VertexIndex};
pub use model::{AsBody, Flaws, MaterialFilter, NO_NEIGHBOUR, OwnedModel, Surface};
pub use model::{Body, BuildOptions, Model};
pub use simd::SimdLevel;
pub use surface::{Contact, ContactCollider, FlatNode, FlatTree, Foothold, SurfaceOptions, Walk, WalkEnd, WorldMesh};
pub use surface::{DistanceCollider, Nearest, SweepCollider, SweepHit, SweepMode};
pub use threads::Threads;
