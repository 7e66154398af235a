//! Inserting, moving, reading and removing instances.

use glam::{Affine3A, Vec3};

use super::{ModelId, Scene, bounds};
use crate::broadphase::{ALL_CATEGORIES, Handle, NewObject, Rebuild};
use crate::geometry::Pose;
use crate::{Aabb, AsBody, Body, Error, MAX_COORDINATE, Result};

/// An instance to insert.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewInstance {
    /// What it is an instance of.
    pub model: ModelId,
    /// A rotation, which may mirror, and a translation.
    pub pose: Affine3A,
    /// Stretches the model along its own axes, before the pose. A negative factor mirrors it, and its outside stays
    /// outside. Without its sign, each is from 1e-18 to 1e18.
    pub scale: Vec3,
    /// Any number, which comes back with each result.
    pub user_data: u64,
    /// A query finds the instance if its mask has one of these bits.
    pub categories: u64,
}

impl NewInstance {
    /// The model as it is, at the origin, in every category.
    pub const fn new(model: ModelId) -> Self {
        Self { model, pose: Affine3A::IDENTITY, scale: Vec3::ONE, user_data: 0, categories: ALL_CATEGORIES }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Instance {
    pose: Affine3A,
    scale: Vec3,
    pub model: ModelId,
    /// Where its model lists it.
    pub place: usize,
    /// The round of [`Scene::touching_pairs`] that is the first to see it as it is.
    pub changed_in: u64,
}

impl Instance {
    pub fn bounds(&self, model: &Aabb) -> Aabb {
        bounds::around_instance(model, self.scale, &self.pose)
    }

    fn check(&self) -> Result<()> {
        let is_usable = |factor: f32| (1.0 / MAX_COORDINATE..=MAX_COORDINATE).contains(&factor.abs());
        let why = "has a factor that is zero, NaN, or not from 1e-18 to 1e18 in size";
        Error::unless(self.scale.to_array().into_iter().all(is_usable), "the scale", why)?;
        self.pose.check()
    }
}

impl<M: AsBody> Scene<M> {
    /// Adds an instance.
    pub fn insert(&mut self, new: &NewInstance) -> Result<Handle> {
        let &NewInstance { model, pose, scale, user_data, categories } = new;
        let entry = self.models.get_mut(model)?;
        let instance = Instance { pose, scale, model, place: entry.instances.len(), changed_in: self.couples.round() };
        instance.check()?;
        entry.instances.reserve(1)?;
        self.instances.reserve(1)?;
        let handle = self.tree.insert(&NewObject { bounds: instance.bounds(&entry.bounds), user_data, categories })?;
        entry.instances.push(handle)?;
        match self.instances.get_mut(handle.index()) {
            Some(reused) => *reused = instance,
            None => self.instances.push(instance)?,
        }
        Ok(handle)
    }

    /// Removes an instance, and returns its model, which stays in the scene. This never allocates.
    pub fn remove(&mut self, handle: Handle) -> Result<ModelId> {
        let Instance { model, place, .. } = *self.instance(handle)?;
        let siblings = &mut self.models.get_mut(model)?.instances;
        if let Some(last) = siblings.pop().filter(|&last| last != handle) {
            siblings[place] = last;
            self.instances[last.index()].place = place;
        }
        self.tree.remove(handle).map(|()| model)
    }

    /// Moves an instance, by any distance. This never allocates.
    pub fn set_pose(&mut self, handle: Handle, pose: &Affine3A) -> Result<()> {
        self.replace(handle, Instance { pose: *pose, ..*self.instance(handle)? })
    }

    /// Changes an instance's [`scale`](NewInstance::scale). This never allocates.
    pub fn set_scale(&mut self, handle: Handle, scale: Vec3) -> Result<()> {
        self.replace(handle, Instance { scale, ..*self.instance(handle)? })
    }

    /// Changes the number that comes back with an instance.
    pub fn set_user_data(&mut self, handle: Handle, user_data: u64) -> Result<()> {
        self.tree.set_user_data(handle, user_data)
    }

    /// Changes an instance's category bits.
    pub fn set_categories(&mut self, handle: Handle, categories: u64) -> Result<()> {
        self.tree.set_categories(handle, categories)
    }

    /// Arranges the tree of instances afresh, which may speed up queries.
    pub fn rebuild(&mut self) -> Result<()> {
        self.tree.rebuild(Rebuild::Full)
    }

    /// An instance as it is now, in the form that would insert another like it.
    pub fn get(&self, handle: Handle) -> Result<NewInstance> {
        let Instance { model, pose, scale, .. } = *self.instance(handle)?;
        let (user_data, categories) = (self.tree.user_data(handle)?, self.tree.categories(handle)?);
        Ok(NewInstance { model, pose, scale, user_data, categories })
    }

    /// An instance, posed and scaled, for any collider to query.
    #[inline]
    pub fn body(&self, handle: Handle) -> Result<Body<'_>> {
        let Instance { model, pose, scale, .. } = self.instance(handle)?;
        let scale = (*scale != Vec3::ONE).then_some(scale);
        Ok(Body { pose: Some(pose), scale, ..self.models.get(*model)?.model.as_body() })
    }

    #[inline]
    pub(super) fn instance(&self, handle: Handle) -> Result<&Instance> {
        if self.tree.contains(handle) { Ok(&self.instances[handle.index()]) } else { Err(Error::StaleHandle) }
    }

    /// Setting what is there already leaves the answers of the instance's couples standing.
    fn replace(&mut self, handle: Handle, new: Instance) -> Result<()> {
        new.check()?;
        let old = &mut self.instances[handle.index()];
        if (old.pose, old.scale) != (new.pose, new.scale) {
            self.tree.move_object(handle, &new.bounds(&self.models.get(new.model)?.bounds), Vec3::ZERO)?;
            *old = Instance { changed_in: self.couples.round(), ..new };
        }
        Ok(())
    }
}
