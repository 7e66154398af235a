//! Reading objects, and checking and measuring the tree.

use super::{DynamicTree, Handle, Object, TreeSettings};
use crate::broadphase::Bounds;
use crate::broadphase::tree::{MOVED, ensure};
use crate::{Aabb, Result};

/// The size and quality of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeStats {
    /// The number of steps from the root to the farthest leaf.
    pub height: u32,
    /// The areas of all inner nodes over that of the root. For the same boxes, less is better.
    pub area_ratio: f32,
    /// The heap memory that the tree holds.
    pub used_bytes: usize,
}

impl DynamicTree {
    /// The number of objects.
    pub fn len(&self) -> usize {
        self.tree.leaf_count()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The settings that the tree was made with.
    pub fn settings(&self) -> TreeSettings {
        self.settings
    }

    /// Whether a handle names an object that is in the tree.
    pub fn contains(&self, handle: Handle) -> bool {
        self.id_of(handle).is_ok()
    }

    /// Every object, in the order of [`Handle::index`].
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        (0..).zip(&self.slots).filter(|(_, slot)| slot.is_live).map(|(id, _)| self.object(id))
    }

    /// An object's true box.
    pub fn bounds(&self, handle: Handle) -> Result<Aabb> {
        self.id_of(handle).map(|id| self.true_boxes[id as usize])
    }

    /// An object's fat box.
    pub fn fat_bounds(&self, handle: Handle) -> Result<Aabb> {
        self.id_of(handle).map(|id| self.slots[id as usize].fat)
    }

    /// The number that the caller gave an object.
    pub fn user_data(&self, handle: Handle) -> Result<u64> {
        self.id_of(handle).map(|id| self.slots[id as usize].user_data)
    }

    /// An object's category bits.
    pub fn categories(&self, handle: Handle) -> Result<u64> {
        self.id_of(handle).map(|id| self.tree.leaf(id).categories)
    }

    /// Measures the tree, which reads all of it.
    pub fn stats(&self) -> TreeStats {
        let objects = self.slots.used_bytes() + self.true_boxes.used_bytes();
        let lists = self.free.used_bytes() + self.departed.used_bytes() + self.scratch.used_bytes();
        let used_bytes = self.tree.used_bytes() + objects + lists;
        TreeStats { height: self.tree.height(), area_ratio: self.tree.area_ratio(), used_bytes }
    }

    /// Checks every invariant. An error names the one that is broken, and means a fault in the library.
    pub fn validate(&self) -> Result<()> {
        self.tree.validate()?;
        ensure(self.objects().count() == self.len(), "has objects without leaves, or leaves without objects")?;
        for id in self.objects().map(|object| object.handle.index() as u32) {
            let (slot, leaf) = (&self.slots[id as usize], self.tree.leaf(id).child);
            let fat = Bounds::from(&slot.fat);
            ensure(fat.contains(self.true_box(id)), "has a true box that sticks out of its fat box")?;
            ensure(leaf.id() == id && leaf.bounds() == slot.cover(fat), "has a leaf that is not its object's")?;
            let is_as_reported = self.pair_box(id) == (&slot.reported).into() && !slot.has_departed;
            ensure(is_as_reported || leaf.marks() & MOVED != 0, "has an object that moved unnoticed")?;
        }
        let slot = |id: &u32| &self.slots[*id as usize];
        let departed_count = self.slots.iter().filter(|slot| slot.has_departed).count();
        let all_departed = self.departed.iter().map(slot).all(|slot| slot.has_departed && slot.was_reported());
        ensure(all_departed && departed_count == self.departed.len(), "has lost track of a departed object")?;
        let is_reusable = |slot: &super::Slot| !slot.is_live && !slot.has_departed && slot.generation < u32::MAX;
        let reusable_count = self.slots.iter().filter(|slot| is_reusable(slot)).count();
        ensure(self.free.iter().map(slot).all(is_reusable) && reusable_count == self.free.len(), "has lost a slot")
    }
}
