//! The models that a scene's instances share.

use glam::Vec3;

use super::Scene;
use crate::broadphase::{Handle, MAX_OBJECTS};
use crate::{Aabb, AsBody, Error, List, Result};

/// Names a model in one scene. Once the model is removed it is stale for good, and is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId {
    index: u32,
    /// No other model of the scene has had it.
    serial: u64,
}

pub(super) struct Entry<M> {
    pub model: M,
    /// The box that its instances' boxes were made from.
    pub bounds: Aabb,
    pub instances: List<Handle>,
    serial: u64,
}

pub(super) struct Models<M> {
    slots: List<Option<Entry<M>>>,
    /// The empty slots. It has room for every slot, so removing never allocates.
    free: List<u32>,
    last_serial: u64,
}

impl<M> Default for Models<M> {
    fn default() -> Self {
        Self { slots: List::new(), free: List::new(), last_serial: 0 }
    }
}

impl<M> Models<M> {
    #[inline]
    pub fn get(&self, id: ModelId) -> Result<&Entry<M>> {
        let entry = self.slots.get(id.index as usize).and_then(Option::as_ref);
        entry.filter(|entry| entry.serial == id.serial).ok_or(Error::StaleHandle)
    }

    pub fn get_mut(&mut self, id: ModelId) -> Result<&mut Entry<M>> {
        let entry = self.slots.get_mut(id.index as usize).and_then(Option::as_mut);
        entry.filter(|entry| entry.serial == id.serial).ok_or(Error::StaleHandle)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ModelId, &Entry<M>)> {
        let slots = (0..).zip(&self.slots);
        slots.filter_map(|(index, slot)| slot.as_ref().map(|entry| (ModelId { index, serial: entry.serial }, entry)))
    }
}

impl<M: AsBody> Scene<M> {
    /// Takes a model, for instances to share. If that fails, the model is dropped.
    pub fn add_model(&mut self, model: M) -> Result<ModelId> {
        let body = model.as_body();
        body.triangles()?;
        let (bounds, Models { slots, free, last_serial }) = (*body.bvh.bounds(), &mut self.models);
        let index = match free.pop() {
            Some(index) => index,
            None => {
                Error::unless_within("models", slots.len() + 1, MAX_OBJECTS)?;
                free.reserve(slots.len() + 1)?;
                slots.push(None)?;
                slots.len() as u32 - 1
            }
        };
        *last_serial += 1;
        slots[index as usize] = Some(Entry { model, bounds, instances: List::new(), serial: *last_serial });
        Ok(ModelId { index, serial: *last_serial })
    }

    /// Gives a model back. It is refused while an instance uses the model.
    pub fn remove_model(&mut self, id: ModelId) -> Result<M> {
        Error::unless(self.instances_of(id)?.is_empty(), "the model", "still has instances")?;
        self.models.free.push(id.index)?;
        self.models.slots[id.index as usize].take().map(|entry| entry.model).ok_or(Error::StaleHandle)
    }

    /// A model.
    pub fn model(&self, id: ModelId) -> Result<&M> {
        Ok(&self.models.get(id)?.model)
    }

    /// The instances of a model.
    pub fn instances_of(&self, id: ModelId) -> Result<&[Handle]> {
        Ok(&self.models.get(id)?.instances)
    }

    /// Lets `edit` refit a model, or replace it with any other. Its instances follow, even if `edit` fails.
    pub fn edit_model<T>(&mut self, id: ModelId, edit: impl FnOnce(&mut M) -> Result<T>) -> Result<T> {
        let model = &mut self.models.get_mut(id)?.model;
        let outcome = edit(model);
        let bounds = *model.as_body().bvh.bounds();
        self.follow_model(id, bounds).and(outcome)
    }

    /// Fits the instances of a model that has changed to its new box. It neither reads the model nor allocates.
    pub(crate) fn follow_model(&mut self, id: ModelId, bounds: Aabb) -> Result<()> {
        let entry = self.models.get_mut(id)?;
        entry.bounds = bounds;
        for &handle in &entry.instances {
            let instance = &mut self.instances[handle.index()];
            instance.changed_in = self.couples.round();
            self.tree.move_object(handle, &instance.bounds(&bounds), Vec3::ZERO)?;
        }
        Ok(())
    }
}
