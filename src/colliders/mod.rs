//! OPCODE's queries, and their caches.

mod batch;
mod cache;
mod pair;
mod pair_search;
mod ray;
mod ray_goals;
mod ray_hits;
mod ray_party;
mod ray_search;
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
#[cfg(feature = "capi")]
pub(crate) use ray_search::in_its_way;
pub(crate) use ray_search::way;
pub(crate) use report::Quota;
pub use report::Report;
pub(crate) use slabs::Slabs;
pub use source_tree::LeafCollider;
pub use volume::{Volume, VolumeCollider};
