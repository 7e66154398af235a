//! parry's `Bvh`, in both of the ways that its documentation advises.
//!
//! It lists the pairs around the leaves that changed. Telling which of those are new, and which pairs ended, is left to
//! its caller, and is not timed here, though the other libraries do that too.

use std::collections::HashSet;

use opcode::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};

use crate::{Contender, MARGIN, ordered};

/// If `REINSERTS` it reinserts the leaves that changed and refits above them, and otherwise refits and optimises all.
#[derive(Default)]
pub struct Parry<const REINSERTS: bool> {
    bvh: Bvh,
    workspace: BvhWorkspace,
    changed: Vec<u32>,
    changed_before: Vec<u32>,
    found: Vec<[u32; 2]>,
    ever_found: Vec<[u32; 2]>,
}

fn convert(bounds: &Aabb, margin: f32) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(
        (bounds.min - margin).to_array().into(),
        (bounds.max + margin).to_array().into(),
    )
}

impl<const REINSERTS: bool> Contender for Parry<REINSERTS> {
    fn new(boxes: &[Aabb]) -> Self {
        let leaves = boxes.iter().map(|bounds| convert(bounds, MARGIN)).enumerate();
        let mut this = Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, leaves), ..Self::default() };
        this.bvh.refit(&mut this.workspace);
        this.bvh.traverse_bvtt_single_tree::<false>(&mut this.workspace, &mut |a, b| this.found.push([a, b]));
        this.changed = (0..boxes.len() as u32).collect();
        this
    }

    fn step(&mut self, moving: &[Aabb]) {
        let moving = (0..).zip(moving.iter().map(|bounds| convert(bounds, 0.0)));
        if REINSERTS {
            std::mem::swap(&mut self.changed, &mut self.changed_before);
            self.changed.clear();
            for (id, bounds) in moving {
                let status = self.bvh.reinsert_or_update_with_change_detection(bounds, id, MARGIN);
                if status != BvhLeafUpdateStatus::Unchanged {
                    self.changed.push(id);
                }
            }
            self.bvh.refit_partial(&self.changed_before, &self.changed);
        } else {
            for (id, bounds) in moving {
                self.bvh.insert_or_update_partially(bounds, id, MARGIN);
            }
            self.bvh.optimize_incremental(&mut self.workspace);
            self.bvh.refit(&mut self.workspace);
        }
        self.bvh.traverse_bvtt_single_tree::<true>(&mut self.workspace, &mut |a, b| self.found.push([a, b]));
    }

    fn record(&mut self) {
        self.ever_found.append(&mut self.found);
    }

    fn pairs(&self) -> HashSet<[u32; 2]> {
        let leaf = |id| self.bvh.leaf_node(id).expect("no leaf is removed");
        self.ever_found.iter().filter(|&&[a, b]| leaf(a).intersects(leaf(b))).copied().map(ordered).collect()
    }
}
