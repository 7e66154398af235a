//! All pairs, and the pairs that began and ended.
//!
//! No pair is stored. Each object remembers the box that it had at the last update, and its leaf covers that box as
//! well as the present one. So one search around the moved leaves meets every pair that overlaps now or did then, and
//! two box tests tell which. Objects that were removed or went far have *departed*: their old boxes get a small tree of
//! their own for the length of the update.

use super::{ALL_CATEGORIES, DynamicTree, Object};
use crate::broadphase::listing::{Allowance, Halt};
use crate::broadphase::tree::{Builder, MOVED, Tree};
use crate::broadphase::{Bounds, Listing, prefetch};
use crate::{List, Result};

/// Which pairs to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairFilter {
    /// One object must match one of these masks, and the other object the other. The default is every object.
    pub masks: [u64; 2],
    /// The most pairs to list. The default is no limit.
    pub max_pairs: usize,
}

impl Default for PairFilter {
    fn default() -> Self {
        Self { masks: [ALL_CATEGORIES; 2], max_pairs: usize::MAX }
    }
}

/// How the pairs changed between two updates. Reuse one, and updates stop allocating.
#[derive(Debug, Default)]
#[repr(C)]
pub struct PairChanges {
    /// The pairs that overlap now, and did not then.
    pub began: List<[Object; 2]>,
    /// The pairs that overlapped then, and do not now. A removed object has the handle and user data that it last had.
    pub ended: List<[Object; 2]>,
}

impl PairChanges {
    /// Empties both lists, and keeps their memory.
    pub fn clear(&mut self) {
        self.began.clear();
        self.ended.clear();
    }
}

/// The memory that an update works in.
#[derive(Default)]
pub(super) struct PairScratch {
    moved_nodes: List<u32>,
    /// The old boxes of the departed objects, numbered as they are in `DynamicTree::departed`.
    old_boxes: Tree,
    builder: Builder,
}

impl PairScratch {
    pub fn used_bytes(&self) -> usize {
        self.moved_nodes.used_bytes() + self.old_boxes.used_bytes() + self.builder.used_bytes()
    }
}

impl DynamicTree {
    /// Replaces the contents of `pairs` with the pairs that overlap now. In each, the lower [`index`] comes first.
    ///
    /// [`index`]: super::Handle::index
    pub fn pairs(&self, filter: &PairFilter, pairs: &mut List<[Object; 2]>) -> Result<Listing> {
        pairs.clear();
        Listing::append(pairs, filter.max_pairs, |allowance, pairs| {
            self.tree.pairs(
                |id| self.prefetch_object(id),
                |a, b| {
                    if self.overlap_now(a, b) && self.match_masks(a, b, filter.masks) {
                        allowance.push(pairs, self.pair(a, b))?;
                    }
                    Ok(())
                },
            )
        })
    }

    /// Shows `visit` the pairs whose true boxes overlap, until it fails.
    pub(crate) fn visit_true_pairs<E>(
        &self,
        masks: [u64; 2],
        mut visit: impl FnMut([Object; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_wanted = |a, b| self.true_box(a).overlaps(self.true_box(b)) && self.match_masks(a, b, masks);
        self.tree.pairs(
            |id| prefetch(&self.true_boxes, id as usize),
            |a, b| if is_wanted(a, b) { visit(self.pair(a, b)) } else { Ok(()) },
        )
    }

    /// Replaces the contents of `changes` with the pairs that began and ended since the last update, in any category.
    ///
    /// The cost follows the number of objects that were inserted, removed or given a new fat box. An update that fails,
    /// or finds more than `max_pairs` changes in all, does not count: the next one reports its changes again.
    pub fn update_pairs(&mut self, max_pairs: usize, changes: &mut PairChanges) -> Result<Listing> {
        changes.clear();
        let PairScratch { moved_nodes, old_boxes, builder } = &mut self.scratch;
        self.tree.list_marked(MOVED, moved_nodes)?;
        old_boxes.build_over(self.departed.iter().map(|&id| (&self.slots[id as usize].reported).into()), builder)?;

        let listing = Listing::of(self.find_changes(Allowance(max_pairs), changes)).inspect_err(|_| changes.clear())?;
        if listing == Listing::Complete {
            self.remember_boxes()?;
        }
        Ok(listing)
    }

    fn find_changes(&self, mut allowance: Allowance, changes: &mut PairChanges) -> Result<(), Halt> {
        let has_departed = |id: u32| self.slots[id as usize].has_departed;
        self.tree.moved_pairs(
            &self.scratch.moved_nodes,
            |id| self.prefetch_object(id),
            |a, b| {
                let overlap_now = self.overlap_now(a, b);
                if overlap_now == self.overlapped(a, b) {
                    Ok(())
                } else if overlap_now {
                    allowance.push(&mut changes.began, self.pair(a, b))
                } else if has_departed(a) || has_departed(b) {
                    Ok(())
                } else {
                    allowance.push(&mut changes.ended, self.pair(a, b))
                }
            },
        )?;
        if self.departed.is_empty() {
            return Ok(());
        }

        let mut end_if_parted = |a: u32, b: u32| {
            let have_parted = self.overlapped(a, b) && !self.overlap_now(a, b);
            if have_parted { allowance.push(&mut changes.ended, self.pair(a, b)) } else { Ok(()) }
        };
        let (old_boxes, departed) = (&self.scratch.old_boxes, |index: u32| self.departed[index as usize]);
        old_boxes.pairs(|_| {}, |a, b| end_if_parted(departed(a), departed(b)))?;
        old_boxes.pairs_with(&self.tree, |a, b| if has_departed(b) { Ok(()) } else { end_if_parted(departed(a), b) })
    }

    /// Makes the present the last update.
    fn remember_boxes(&mut self) -> Result<()> {
        self.tree.refit(&self.scratch.moved_nodes, &mut self.slots, |id, slot| {
            slot.reported = if self.settings.exact_pairs { self.true_boxes[id as usize] } else { slot.fat };
            (&slot.fat).into()
        });
        while let Some(id) = self.departed.pop() {
            let slot = &mut self.slots[id as usize];
            slot.has_departed = false;
            if !slot.is_live {
                self.free_slot(id)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn prefetch_object(&self, id: u32) {
        prefetch(&self.slots, id as usize);
        if self.settings.exact_pairs {
            prefetch(&self.true_boxes, id as usize);
        }
    }

    #[inline(always)]
    fn match_masks(&self, a: u32, b: u32, [one, other]: [u64; 2]) -> bool {
        let matches = |id: u32, mask: u64| mask == ALL_CATEGORIES || self.tree.leaf(id).categories & mask != 0;
        matches(a, one) && matches(b, other) || matches(b, one) && matches(a, other)
    }

    #[inline(always)]
    fn overlap_now(&self, a: u32, b: u32) -> bool {
        self.pair_box(a).overlaps(self.pair_box(b))
    }

    #[inline(always)]
    fn overlapped(&self, a: u32, b: u32) -> bool {
        Bounds::from(&self.slots[a as usize].reported).overlaps((&self.slots[b as usize].reported).into())
    }

    #[inline(always)]
    fn pair(&self, a: u32, b: u32) -> [Object; 2] {
        [self.object(a.min(b)), self.object(a.max(b))]
    }
}
