//! Checking a tree's invariants, and measuring its quality.

use super::{MAX_HEIGHT, NO_NODE, ROOT, Tree};
use crate::broadphase::Bounds;
use crate::{Error, Result};

/// Succeeds if `holds`, and otherwise says what is wrong with the tree.
pub(in crate::broadphase) fn ensure(holds: bool, why: &'static str) -> Result<()> {
    Error::unless(holds, "the tree", why)
}

impl Tree {
    /// Checks links, boxes, heights, marks, category bits, balance and the pool.
    pub fn validate(&self) -> Result<()> {
        ensure(self.height() as usize <= MAX_HEIGHT, "is too high")?;
        let reached = if self.leaf_count == 0 { 0 } else { self.count_valid_leaves(ROOT)? };
        let stored = self.nodes.iter().flat_map(|node| &node.0).filter(|child| child.is_leaf()).count();
        ensure(reached == self.leaf_count && stored == self.leaf_count, "has lost or gained a leaf")?;

        let next_free = |&node: &u32| (node != NO_NODE).then(|| self.node_places[node as usize]);
        let free_count = std::iter::successors(Some(self.first_free), next_free).take(self.nodes.len() + 2).count() - 1;
        ensure(self.nodes.is_empty() || free_count + self.leaf_count.max(1) == self.nodes.len(), "has lost a node")
    }

    /// The areas of all inner nodes over that of the root: about how many nodes a long ray meets.
    pub fn area_ratio(&self) -> f32 {
        let area = |bounds: Bounds| {
            let size = bounds.size().as_dvec3();
            size.x * size.y + size.y * size.z + size.z * size.x
        };
        let inner = self.nodes.iter().flat_map(|node| &node.0).filter(|child| child.height() > 0);
        let total = inner.fold(0.0, |total, child| total + area(child.bounds()));
        if total > 0.0 { (total / area(self.child(ROOT).bounds())) as f32 } else { 0.0 }
    }

    /// Heights fall with each step, which is checked first, so the recursion is bounded.
    fn count_valid_leaves(&self, place: u32) -> Result<usize> {
        let stored = self.subtree(place);
        if stored.child.is_leaf() {
            ensure(self.leaf_places[stored.child.id() as usize] == place, "has a leaf with a wrong parent")?;
            return ensure(stored.child.height() == 0, "has a leaf with a height").map(|()| 1);
        }
        let node = stored.child.node();
        let expected = self.summary(node);
        ensure(self.node_places[node as usize] == place, "has a node with a wrong parent")?;
        ensure(stored.child.height() == expected.child.height(), "has a node with a wrong height")?;
        ensure(stored.child.bounds().contains(expected.child.bounds()), "has a node that a child sticks out of")?;
        ensure(stored.child.marks() == expected.child.marks(), "has a node with wrong marks")?;
        ensure(stored.categories == expected.categories, "has a node with wrong category bits")?;
        ensure(!self.leans_too_far(node), "is out of balance")?;
        Ok(self.count_valid_leaves(2 * node)? + self.count_valid_leaves(2 * node + 1)?)
    }
}
