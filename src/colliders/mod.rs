//! OPCODE's queries, and their caches.

mod batch;
mod cache;
mod leg;
mod pair;
mod pair_search;
mod ray;
mod ray_course;
mod ray_goals;
mod ray_hits;
mod ray_members;
mod ray_mesh;
mod ray_party;
mod ray_search;
pub(crate) mod ray_way;
mod report;
mod slabs;
mod solid;
mod source_tree;
mod volume;
mod volume_search;

pub use batch::MAX_BATCH;
pub use cache::VolumeCache;
pub use pair::TreeCollider;
pub use ray::{RayCollider, RayHit, RayMode};
pub(crate) use report::Quota;
pub use report::Report;
pub(crate) use slabs::Slabs;
pub use source_tree::LeafCollider;
pub use volume::{Volume, VolumeCollider};
