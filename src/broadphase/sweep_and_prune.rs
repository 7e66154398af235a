//! OPCODE's `SweepAndPrune`, on a dynamic tree: sorted axes take quadratic time when boxes share a coordinate.

use glam::Vec3;

use super::{DynamicTree, Handle, NewObject, PairChanges, PairSet, TreeSettings};
use crate::{Aabb, Error, List, Result};

/// The overlapping pairs among a fixed number of moving boxes.
#[derive(Debug)]
pub struct SweepAndPrune {
    tree: DynamicTree,
    handles: List<Handle>,
    /// What the tree has reported and `pairs` has yet to take in, which is nothing unless memory ran out.
    changes: PairChanges,
    pairs: PairSet,
}

impl SweepAndPrune {
    /// Copies the boxes, which are known by their indices from then on.
    pub fn new(boxes: &[Aabb]) -> Result<Self> {
        let mut tree = DynamicTree::new(TreeSettings { exact_pairs: true, ..TreeSettings::default() })?;
        let mut handles = List::new();
        tree.insert_many(&List::from_fn(boxes.len(), |id| NewObject::new(boxes[id], id as u64))?, &mut handles)?;
        Ok(Self { tree, handles, changes: PairChanges::default(), pairs: PairSet::new(boxes.len() as u32) })
    }

    /// Replaces a box with another, at any distance.
    pub fn update(&mut self, index: u32, bounds: &Aabb) -> Result<()> {
        let missing = Error::InvalidElement { what: "box", index: index as usize, why: "does not exist" };
        self.tree.move_object(*self.handles.get(index as usize).ok_or(missing)?, bounds, Vec3::ZERO).map(drop)
    }

    /// The pairs that overlap now, in sorted order, each with its lower index first.
    pub fn pairs(&mut self) -> Result<&[[u32; 2]]> {
        self.take_in_changes()?;
        self.tree.update_pairs(usize::MAX, &mut self.changes)?;
        self.take_in_changes()?;
        self.pairs.pairs()
    }

    /// Doing this twice over is harmless, so it can be tried again after a failure.
    fn take_in_changes(&mut self) -> Result<()> {
        for [a, b] in &self.changes.began {
            self.pairs.insert(a.user_data as u32, b.user_data as u32)?;
        }
        for [a, b] in &self.changes.ended {
            self.pairs.remove(a.user_data as u32, b.user_data as u32)?;
        }
        self.changes.clear();
        Ok(())
    }
}
