//! Inserting, moving and removing objects, and rebuilding.

use glam::{Vec3, Vec3A};

use super::{DynamicTree, Handle, NewObject, Slot};
use crate::broadphase::Bounds;
use crate::broadphase::bounds::NOWHERE;
use crate::broadphase::tree::{Builder, Child, DISTURBED, MAX_OBJECTS, MOVED, Subtree};
use crate::{Aabb, Error, List, Result};

/// A fat box is made anew once it reaches this many times too far: its object has shrunk, or has slowed down.
const SLACK: f32 = 4.0;

/// An object keeps its place in the tree until it has gone this many times its own size. Less costs more insertions,
/// and more gives a worse tree.
const TRAVEL_LIMIT: f32 = 1.0;

/// Inserting many objects rebuilds the tree, unless it has over this many times as many slots already.
const BULK_RATIO: usize = 4;

/// How much of a tree to rebuild.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rebuild {
    /// The nodes above the objects that were inserted, or got a new fat box, since the last rebuild.
    Partial,
    /// Every node.
    Full,
}

impl DynamicTree {
    /// Adds an object.
    pub fn insert(&mut self, object: &NewObject) -> Result<Handle> {
        Bounds::checked(&object.bounds)?;
        self.reserve(1)?;
        let leaf = self.fill_slot(object)?;
        self.tree.insert(leaf);
        Ok(self.object(leaf.child.id()).handle)
    }

    /// Adds all of the objects or none, and appends their handles in order. For many, this is faster than one by one.
    pub fn insert_many(&mut self, objects: &[NewObject], handles: &mut List<Handle>) -> Result<()> {
        Bounds::check_all(objects.iter().map(|object| &object.bounds), "box")?;
        self.reserve(objects.len())?;
        handles.reserve(objects.len())?;
        if objects.len() < self.slots.len() / BULK_RATIO {
            return objects.iter().try_for_each(|object| handles.push(self.insert(object)?));
        }
        let mut builder = self.gather_leaves(objects.len())?;
        for object in objects {
            let leaf = self.fill_slot(object)?;
            builder.add(leaf)?;
            handles.push(self.object(leaf.child.id()).handle)?;
        }
        self.tree.build(&mut builder);
        Ok(())
    }

    /// Removes an object. The next update reports its pairs as ended. This never allocates.
    pub fn remove(&mut self, handle: Handle) -> Result<()> {
        let id = self.id_of(handle)?;
        self.tree.remove(id);
        self.true_boxes[id as usize] = NOWHERE;
        let slot = &mut self.slots[id as usize];
        (slot.is_live, slot.fat) = (false, NOWHERE);
        if slot.was_reported() { self.depart(id) } else { self.free_slot(id) }
    }

    /// Gives an object a new true box, at any distance. Returns whether it needed a new fat box. This never allocates.
    ///
    /// A new fat box is stretched by `displacement`: how far the object is expected to go in the next few steps.
    #[inline]
    pub fn move_object(&mut self, handle: Handle, bounds: &Aabb, displacement: Vec3) -> Result<bool> {
        let id = self.id_of(handle)?;
        let (true_box, displacement) = (Bounds::checked(bounds)?, Vec3A::from(displacement));
        Error::unless(displacement.abs().cmple(Vec3A::MAX).all(), "the displacement", "is not finite")?;
        let old_box = std::mem::replace(&mut self.true_boxes[id as usize], *bounds);

        let slot = &self.slots[id as usize];
        let (fat, padding) = (Bounds::from(&slot.fat), self.padding(true_box));
        let largest = true_box.grown((padding + displacement.abs().max_element()) * SLACK);
        if fat.contains(true_box) & largest.contains(fat) {
            if self.settings.exact_pairs && old_box != *bounds {
                self.tree.enlarge(id, slot.cover(fat), MOVED);
            }
            return Ok(false);
        }
        let Bounds { min, max } = true_box.grown(padding);
        let stretched = Bounds { min: min + displacement.min(Vec3A::ZERO), max: max + displacement.max(Vec3A::ZERO) };
        self.replace_fat_box(id, stretched).map(|()| true)
    }

    /// Changes the number that comes back with an object.
    pub fn set_user_data(&mut self, handle: Handle, user_data: u64) -> Result<()> {
        self.id_of(handle).map(|id| self.slots[id as usize].user_data = user_data)
    }

    /// Changes an object's category bits.
    pub fn set_categories(&mut self, handle: Handle, categories: u64) -> Result<()> {
        self.id_of(handle).map(|id| self.tree.set_categories(id, categories))
    }

    /// Arranges the tree afresh, which may speed up queries. Handles, boxes and pairs stay as they are.
    pub fn rebuild(&mut self, how_much: Rebuild) -> Result<()> {
        match how_much {
            Rebuild::Partial => self.tree.rebuild_disturbed(),
            Rebuild::Full => self.gather_leaves(0).map(|mut builder| self.tree.build(&mut builder)),
        }
    }

    /// Makes room for `more` objects, so that inserting them one by one cannot run out of memory.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let new_slots = more.saturating_sub(self.free.len());
        let total = self.slots.len().saturating_add(new_slots);
        Error::unless_within("objects", total, MAX_OBJECTS)?;
        self.slots.reserve(new_slots)?;
        self.true_boxes.reserve(new_slots)?;
        self.free.reserve(total - self.free.len())?;
        self.departed.reserve(total - self.departed.len())?;
        self.tree.reserve(total)
    }

    #[inline(always)]
    fn padding(&self, true_box: Bounds) -> Vec3A {
        true_box.size() * self.settings.relative_margin + self.settings.margin
    }

    /// A builder that holds the present leaves, and has room for `more`.
    fn gather_leaves(&self, more: usize) -> Result<Builder> {
        let mut builder = Builder::default();
        builder.start(self.len() + more)?;
        builder.add_leaves_of(&self.tree)?;
        Ok(builder)
    }

    /// Stores an object for which room was reserved, and returns its leaf.
    fn fill_slot(&mut self, &NewObject { bounds, user_data, categories }: &NewObject) -> Result<Subtree> {
        let fat = Bounds::from(&bounds).grown(self.padding((&bounds).into()));
        let slot = Slot {
            fat: fat.into(),
            reported: NOWHERE,
            user_data,
            generation: 1,
            travel: 0,
            is_live: true,
            has_departed: false,
        };
        let id = self.free.pop().map_or(self.slots.len(), |id| id as usize);
        if let Some(reused) = self.slots.get_mut(id) {
            *reused = Slot { generation: reused.generation + 1, ..slot };
            self.true_boxes[id] = bounds;
        } else {
            self.slots.push(slot)?;
            self.true_boxes.push(bounds)?;
        }
        Ok(Subtree { child: Child::leaf(id as u32, fat, MOVED | DISTURBED), categories })
    }

    /// A slot that has used up its generations is never filled again, so that no stale handle comes back to life.
    pub(super) fn free_slot(&mut self, id: u32) -> Result<()> {
        if self.slots[id as usize].generation < u32::MAX { self.free.push(id) } else { Ok(()) }
    }

    fn depart(&mut self, id: u32) -> Result<()> {
        let had_departed = std::mem::replace(&mut self.slots[id as usize].has_departed, true);
        if had_departed { Ok(()) } else { self.departed.push(id) }
    }

    fn replace_fat_box(&mut self, id: u32, fat: Bounds) -> Result<()> {
        let slot = &mut self.slots[id as usize];
        let (step, size) = ((fat.center() - Bounds::from(&slot.fat).center()).abs().max_element(), fat.size());
        let share_of_limit = step / ((size.x + size.y + size.z) * (TRAVEL_LIMIT / 3.0));
        slot.travel = slot.travel.saturating_add((share_of_limit * f32::from(u16::MAX)) as u16);
        slot.fat = fat.into();
        if slot.travel < u16::MAX {
            self.tree.enlarge(id, slot.cover(fat), MOVED | DISTURBED);
            return Ok(());
        }
        slot.travel = 0;
        if slot.was_reported() && !fat.overlaps((&slot.reported).into()) {
            self.depart(id)?;
        }
        let child = Child::leaf(id, self.slots[id as usize].cover(fat), MOVED | DISTURBED);
        let leaf = Subtree { child, ..self.tree.leaf(id) };
        self.tree.remove(id);
        self.tree.insert(leaf);
        Ok(())
    }
}
