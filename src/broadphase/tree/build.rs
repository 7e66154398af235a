//! Building from the top down, over leaves or over the subtrees that a partial rebuild keeps.

use glam::{Vec3A, Vec4};

use super::node::{Node, pack, unpack};
use super::{Child, DISTURBED, NO_NODE, ROOT, Subtree, Tree};
use crate::broadphase::Bounds;
use crate::{List, Result};

/// Below this depth a split halves the count, and not the space, which bounds the recursion and the time.
const SPATIAL_DEPTH: u32 = 48;

/// The pieces of a tree to be.
#[derive(Default)]
pub(in crate::broadphase) struct Builder {
    pieces: List<Subtree>,
    /// The middle of each piece, packed with its index.
    centers: List<Vec4>,
}

impl Builder {
    /// Forgets the pieces, and makes room for `count` new ones.
    pub fn start(&mut self, count: usize) -> Result<()> {
        self.pieces.clear();
        self.centers.clear();
        self.pieces.reserve(count)?;
        self.centers.reserve(count)
    }

    /// Adds a leaf, or a subtree that has no [`DISTURBED`] leaf. Within the room made, this cannot fail.
    #[inline]
    pub fn add(&mut self, Subtree { child, categories }: Subtree) -> Result<()> {
        self.centers.push(pack(child.bounds().center(), self.pieces.len() as u32))?;
        self.pieces.push(Subtree { child: child.with(child.bounds(), child.marks() & !DISTURBED), categories })
    }

    pub fn add_leaves_of(&mut self, tree: &Tree) -> Result<()> {
        let places = 0..2 * tree.nodes.len() as u32;
        places.filter(|&place| tree.child(place).is_leaf()).try_for_each(|place| self.add(tree.subtree(place)))
    }

    pub fn used_bytes(&self) -> usize {
        self.pieces.used_bytes() + self.centers.used_bytes()
    }
}

impl Tree {
    /// Becomes a tree of `boxes`, numbered from 0.
    pub fn build_over(&mut self, boxes: impl ExactSizeIterator<Item = Bounds>, builder: &mut Builder) -> Result<()> {
        // Shrinking first keeps the cost of a small tree from following that of a large one before it.
        self.nodes.clear();
        self.node_places.clear();
        self.categories.clear();
        self.leaf_places.clear();
        (self.first_free, self.leaf_count) = (NO_NODE, 0);
        self.reserve(boxes.len())?;
        builder.start(boxes.len())?;
        for (id, bounds) in (0..).zip(boxes) {
            builder.add(Subtree { child: Child::leaf(id, bounds, 0), categories: u64::MAX })?;
        }
        self.build(builder);
        Ok(())
    }

    /// Becomes a tree of the builder's leaves, for which there must be room. Nodes are laid out depth first.
    pub fn build(&mut self, builder: &mut Builder) {
        self.first_free = NO_NODE;
        (1..self.nodes.len() as u32).rev().for_each(|node| self.free_node(node));
        if let Some(top) = self.nodes.first_mut() {
            *top = Node([Child::VACANT; 2]);
        }
        self.leaf_count = builder.pieces.len();
        self.build_at(ROOT, &builder.pieces, &mut builder.centers, 0);
    }

    /// Rebuilds the nodes above [`DISTURBED`] leaves, and keeps every other subtree whole.
    pub fn rebuild_disturbed(&mut self) -> Result<()> {
        let (mut disturbed, mut builder) = (List::new(), Builder::default());
        self.list_marked(DISTURBED, &mut disturbed)?;
        builder.start(disturbed.len() + 1)?;
        for place in disturbed.iter().flat_map(|node| [2 * node, 2 * node + 1]) {
            let piece = self.subtree(place);
            if piece.child.is_leaf() || piece.child.marks() & DISTURBED == 0 {
                builder.add(piece)?;
            }
        }
        disturbed.iter().for_each(|&node| self.free_node(node));
        self.build_at(ROOT, &builder.pieces, &mut builder.centers, 0);
        Ok(())
    }

    fn build_at(&mut self, place: u32, pieces: &[Subtree], centers: &mut [Vec4], depth: u32) {
        match centers {
            [] => {}
            [only] => self.put(place, pieces[unpack(*only) as usize]),
            _ => {
                let node = self.take_free_node();
                self.node_places[node as usize] = place;
                let low_count = split(centers, depth);
                let (low, high) = centers.split_at_mut(low_count);
                self.build_at(2 * node, pieces, low, depth + 1);
                self.build_at(2 * node + 1, pieces, high, depth + 1);
                self.settle(node);
            }
        }
    }
}

/// Parts two or more points at the middle of their longest axis. Returns how many come first, never none or all.
fn split(centers: &mut [Vec4], depth: u32) -> usize {
    if centers.len() == 2 {
        return 1;
    }
    let (min, max) = centers.iter().fold((centers[0], centers[0]), |(min, max), &next| (min.min(next), max.max(next)));
    let axis = Vec3A::from_vec4(max - min).max_position();
    if depth < SPATIAL_DEPTH {
        let middle = (min[axis] + max[axis]) * 0.5;
        let mut low_count = 0;
        for next in 0..centers.len() {
            // Swapping always is faster than a branch that is taken half of the time.
            let is_low = centers[next].as_ref()[axis] < middle;
            centers.swap(next, low_count);
            low_count += usize::from(is_low);
        }
        if low_count > 0 {
            return low_count;
        }
    }
    // Adding zero makes the two zeros one.
    centers.sort_unstable_by(|a, b| (a[axis] + 0.0).total_cmp(&(b[axis] + 0.0)).then(unpack(*a).cmp(&unpack(*b))));
    centers.len() / 2
}
