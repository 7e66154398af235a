//! Placed, scaled instances of shared models, and queries across all of them.
//!
//! ```
//! use opcode::glam::{Affine3A, Vec3, vec3};
//! use opcode::scene::{Filter, NewInstance, Scene};
//! use opcode::{Mesh, OwnedModel, Ray, RayCollider};
//!
//! let vertices = [vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(0.0, 1.0, 0.0)];
//! let mut scene = Scene::new();
//! let tile = scene.add_model(OwnedModel::new(&Mesh::new(&vertices, &[[0_u32, 1, 2]]))?)?;
//! scene.insert(&NewInstance::new(tile))?;
//! let upper = scene.insert(&NewInstance { pose: Affine3A::from_translation(Vec3::Z), ..NewInstance::new(tile) })?;
//!
//! // Both instances follow the model.
//! scene.edit_model(tile, |model| model.deform(|vertices| vertices.iter_mut().for_each(|vertex| vertex.z += 2.0)))?;
//!
//! let down = Ray::new(vec3(0.0, 0.0, 9.0), Vec3::NEG_Z);
//! let found = scene.cast_ray(&RayCollider::default(), &down, Filter::ALL)?.unwrap();
//! assert_eq!((found.instance.handle, found.hit.distance), (upper, 6.0));
//! # Ok::<(), opcode::Error>(())
//! ```

mod bounds;
mod instances;
mod models;
mod queries;
mod rays;
mod search;
mod touching;

pub use instances::NewInstance;
pub use models::ModelId;
pub use rays::RayImpact;
pub use search::{Filter, Findings, Found};
pub use touching::Touch;

use std::fmt;

use crate::broadphase::DynamicTree;
use crate::{AsBody, Error, List, Result};

/// Instances of models, each with a pose, a scale, user data and category bits.
///
/// The scene owns its models, which are anything that lends a [`Body`](crate::Body): an
/// [`OwnedModel`](crate::OwnedModel), a [`WorldMesh`](crate::WorldMesh), a body, or a pointer to one of those. An
/// instance's pose replaces any that the body has. Queries only read the scene. A call that fails changes nothing.
pub struct Scene<M> {
    tree: DynamicTree,
    /// By the index of their handles. Those of removed instances wait to be overwritten.
    instances: List<instances::Instance>,
    models: models::Models<M>,
    couples: touching::Couples,
}

impl<M> Default for Scene<M> {
    fn default() -> Self {
        Self {
            tree: DynamicTree::default(),
            instances: List::new(),
            models: models::Models::default(),
            couples: touching::Couples::default(),
        }
    }
}

impl<M> fmt::Debug for Scene<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("tree", &self.tree).finish_non_exhaustive()
    }
}

impl<M: AsBody> Scene<M> {
    /// An empty scene, which owns no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.tree.len()
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// The tree of the instances' boxes, under the same handles. It lists the instances, and has their user data and
    /// categories.
    pub fn tree(&self) -> &DynamicTree {
        &self.tree
    }

    /// Checks every invariant. An error names the one that is broken.
    pub fn validate(&self) -> Result<()> {
        let ensure = |holds, why| Error::unless(holds, "the scene", why);
        self.tree.validate()?;
        let mut instance_count = 0;
        for (id, entry) in self.models.iter() {
            ensure(entry.bounds == *entry.model.as_body().bvh.bounds(), "has a model that changed unnoticed")?;
            for (place, &handle) in entry.instances.iter().enumerate() {
                let instance = self.instance(handle)?;
                ensure((instance.model, instance.place) == (id, place), "has an instance under the wrong model")?;
                ensure(self.tree.bounds(handle)? == instance.bounds(&entry.bounds), "has a box that is out of date")?;
            }
            instance_count += entry.instances.len();
        }
        ensure(instance_count == self.tree.len(), "has an instance without a model")
    }
}
