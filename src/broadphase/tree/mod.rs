//! A full binary tree of boxes in a pooled array. Its leaves are numbers, which mean something only to its owner.
//!
//! A node holds the boxes of its two children, and not its own. So each leaf and each subtree is described at one
//! *place*, `2 * node + side`, in its parent. Node 0 exists only to give the root a place.

mod balance;
mod build;
mod edit;
mod node;
mod pairs;
mod validate;
mod walk;

pub(super) use build::Builder;
use node::Node;
pub(super) use node::{Child, DISTURBED, MOVED, Marks};
pub(super) use validate::ensure;
pub use walk::Search;

use crate::broadphase::prefetch;
use crate::{Error, List, Result};

/// The most boxes that a tree, or one list given to box pruning, can hold.
pub const MAX_OBJECTS: usize = 100_000_000;

/// No tree is higher than this, whatever was done to it.
// See `balance` for why.
pub const MAX_HEIGHT: usize = 88;

/// The place of the root.
const ROOT: u32 = 0;

/// Ends the list of free nodes.
const NO_NODE: u32 = 0;

/// A leaf or a subtree, on its way from one place to another.
#[derive(Clone, Copy)]
pub(super) struct Subtree {
    pub child: Child,
    pub categories: u64,
}

/// Only [`Tree::reserve`] allocates, so that no change can fail half way.
#[derive(Default)]
pub(super) struct Tree {
    nodes: List<Node>,
    /// For each node, its place; or, if it is free, the next free node.
    node_places: List<u32>,
    /// For each node, the category bits of the leaves on each side.
    categories: List<[u64; 2]>,
    /// For each leaf's number, its place.
    leaf_places: List<u32>,
    first_free: u32,
    leaf_count: usize,
}

impl Tree {
    /// Makes room for leaves numbered below `ids`.
    pub fn reserve(&mut self, ids: usize) -> Result<()> {
        Error::unless_within("boxes", ids, MAX_OBJECTS)?;
        let more = ids.saturating_sub(self.nodes.len());
        self.nodes.reserve(more)?;
        self.node_places.reserve(more)?;
        self.categories.reserve(more)?;
        self.leaf_places.reserve(more)?;
        // With node 0, there are as many nodes as leaves.
        for node in self.nodes.len() as u32..ids as u32 {
            self.nodes.push(Node([Child::VACANT; 2]))?;
            self.node_places.push(std::mem::replace(&mut self.first_free, node))?;
            self.categories.push([0; 2])?;
            self.leaf_places.push(ROOT)?;
        }
        Ok(())
    }

    pub fn leaf_count(&self) -> usize {
        self.leaf_count
    }

    pub fn height(&self) -> u32 {
        self.root().map_or(0, Child::height)
    }

    pub fn used_bytes(&self) -> usize {
        self.nodes.used_bytes()
            + self.node_places.used_bytes()
            + self.categories.used_bytes()
            + self.leaf_places.used_bytes()
    }

    #[inline(always)]
    pub fn leaf(&self, id: u32) -> Subtree {
        self.subtree(self.leaf_places[id as usize])
    }

    /// Lists the nodes that have a leaf with `mark` below them, parents before their children.
    ///
    /// The order is nearly depth first, which keeps neighbours together, but in batches, whose cache misses overlap.
    pub fn list_marked(&self, mark: Marks, marked: &mut List<u32>) -> Result<()> {
        const BATCH: usize = 16;
        let is_marked_node = |child: &Child| !child.is_leaf() & (child.marks() & mark != 0);
        marked.clear();
        let Some(root) = self.root().filter(|root| is_marked_node(root)) else { return Ok(()) };
        // The nodes that wait at one depth all came from one batch.
        let mut waiting = [0; 2 * BATCH * MAX_HEIGHT];
        waiting[0] = root.node();
        let mut waiting_count = 1usize;
        while waiting_count > 0 {
            let (listed, staying) = (marked.len(), waiting_count.saturating_sub(BATCH));
            marked.extend_from_slice(&waiting[staying..waiting_count])?;
            waiting_count = staying;
            for child in marked[listed..].iter().flat_map(|&node| self.children(node)) {
                waiting[waiting_count] = child.node();
                waiting_count += usize::from(is_marked_node(child));
            }
            waiting[staying..waiting_count].iter().for_each(|&node| prefetch(&self.nodes, node as usize));
        }
        Ok(())
    }

    #[inline(always)]
    fn root(&self) -> Option<&Child> {
        (self.leaf_count > 0).then(|| self.child(ROOT))
    }

    #[inline(always)]
    fn children(&self, node: u32) -> &[Child; 2] {
        &self.nodes[node as usize].0
    }

    #[inline(always)]
    fn child(&self, place: u32) -> &Child {
        &self.children(place / 2)[place as usize % 2]
    }

    #[inline(always)]
    fn child_mut(&mut self, place: u32) -> &mut Child {
        &mut self.nodes[place as usize / 2].0[place as usize % 2]
    }

    #[inline(always)]
    fn subtree(&self, place: u32) -> Subtree {
        Subtree { child: *self.child(place), categories: self.categories.as_flattened()[place as usize] }
    }

    /// What `node`'s place should hold, given its children.
    #[inline(always)]
    fn summary(&self, node: u32) -> Subtree {
        let [first, second] = self.categories[node as usize];
        Subtree { child: Child::parent(node, self.children(node)), categories: first | second }
    }

    /// Puts a subtree at a place, and tells it so.
    #[inline(always)]
    fn put(&mut self, place: u32, Subtree { child, categories }: Subtree) {
        *self.child_mut(place) = child;
        self.categories.as_flattened_mut()[place as usize] = categories;
        if child.is_leaf() {
            self.leaf_places[child.id() as usize] = place;
        } else {
            self.node_places[child.node() as usize] = place;
        }
    }

    fn take_free_node(&mut self) -> u32 {
        let node = self.first_free;
        assert_ne!(node, NO_NODE, "room was reserved");
        self.first_free = self.node_places[node as usize];
        node
    }

    fn free_node(&mut self, node: u32) {
        self.nodes[node as usize].0 = [Child::VACANT; 2];
        self.node_places[node as usize] = std::mem::replace(&mut self.first_free, node);
    }
}
