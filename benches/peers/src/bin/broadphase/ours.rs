//! Our dynamic tree, which lists the pairs that began and ended.

use std::collections::HashSet;

use opcode::broadphase::{DynamicTree, Handle, NewObject, PairChanges, TreeSettings};
use opcode::glam::Vec3;
use opcode::{Aabb, List};

use crate::{Contender, MARGIN, ordered};

pub struct Ours {
    pub tree: DynamicTree,
    handles: List<Handle>,
    changes: PairChanges,
    /// Each pair that began (true) or ended (false), in order.
    history: Vec<([u32; 2], bool)>,
}

impl Contender for Ours {
    fn new(boxes: &[Aabb]) -> Self {
        let settings = TreeSettings { margin: MARGIN, relative_margin: 0.0, exact_pairs: false };
        let tree = DynamicTree::new(settings).expect("the settings are valid");
        let mut this = Self { tree, handles: List::new(), changes: PairChanges::default(), history: Vec::new() };
        let objects: Vec<_> = (0..).zip(boxes).map(|(id, &bounds)| NewObject::new(bounds, id)).collect();
        this.tree.insert_many(&objects, &mut this.handles).expect("the boxes are valid");
        this.step(&[]);
        this
    }

    fn step(&mut self, moving: &[Aabb]) {
        for (&handle, bounds) in self.handles.iter().zip(moving) {
            self.tree.move_object(handle, bounds, Vec3::ZERO).expect("the box is valid");
        }
        self.tree.update_pairs(usize::MAX, &mut self.changes).expect("there is memory");
    }

    fn record(&mut self) {
        for (pairs, began) in [(&self.changes.began, true), (&self.changes.ended, false)] {
            self.history.extend(pairs.iter().map(|pair| (ordered(pair.map(|object| object.user_data as u32)), began)));
        }
    }

    fn pairs(&self) -> HashSet<[u32; 2]> {
        let mut pairs = HashSet::new();
        for &(pair, began) in &self.history {
            assert!(if began { pairs.insert(pair) } else { pairs.remove(&pair) }, "{pair:?} was reported twice");
        }
        pairs
    }
}
