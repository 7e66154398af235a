//! The wide tree: eight children to a node, and up to eight triangles to a leaf, each with a box of its own.

mod bounds;
mod build;
mod crowd;
mod dive;
mod float_node;
mod found;
mod front;
mod grid_node;
mod hints;
mod node;
mod outline;
mod outset;
mod packed;
mod pair_step;
mod pair_walk;
mod primitives;
mod query;
mod refit;
mod ruler;
mod subtree;
mod validate;
mod walk;

use std::sync::atomic::{AtomicU64, Ordering};

use bounds::Bounds;
pub(crate) use build::{Packing, Plan};
pub(crate) use crowd::{MEMBER_BITS, PARTY_SIZE};
use float_node::FloatNode;
pub(crate) use found::Ids;
use grid_node::GridNode;
use node::Stored;
pub(crate) use node::{Link, Node};
pub(crate) use outline::Outlined;
pub(crate) use outset::{Intent, LongWalk, Outset, OutsetRows, ShortWalk};
pub(crate) use pair_step::TreePair;
pub(crate) use pair_walk::{AllPairs, NearestPairs, PairQuery};
pub(crate) use primitives::Primitives;
pub(crate) use query::{BoxTest, EARLY_BREADTH, MAX_BATCHES, Query};
pub(crate) use ruler::{Ruler, Rulers};
pub(crate) use walk::{Visits, walk, walk_together};

use crate::mesh::{Hint, PackedLeaf};
use crate::simd::WIDTH;
use crate::{Aabb, List, Result, Threads};

/// The most triangles that a model can have.
pub const MAX_TRIANGLES: usize = 100_000_000;

/// The most branches on a path from the root. Saved trees are held to it too, so it can never be lowered.
const MAX_DEPTH: usize = 80;

/// A bounding volume hierarchy over primitives numbered from 0.
#[derive(Debug)]
pub(crate) struct Bvh {
    /// Nodes whose links are [`Link`]s. Each comes after its parent.
    branches: Branches,
    /// Nodes whose links are primitives.
    leaves: List<GridNode>,
    /// One for each leaf, or none.
    hints: List<Hint>,
    /// A copy of each leaf's triangles and the slot of each triangle there, or none.
    packed: List<PackedLeaf>,
    slots: List<u32>,
    root: Link,
    primitive_count: u32,
    bounds: Aabb,
    longest_side: f32,
    revision: u64,
}

#[derive(Debug)]
enum Branches {
    Float(List<FloatNode>),
    Grid(List<GridNode>),
}

impl Branches {
    fn new(links: &[[u32; WIDTH]], packing: Packing) -> Result<Self> {
        if packing.has_float_branches(links.len()) {
            List::from_fn(links.len(), |index| FloatNode::new(links[index])).map(Self::Float)
        } else {
            List::from_fn(links.len(), |index| GridNode::new(links[index])).map(Self::Grid)
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Float(nodes) => nodes.len(),
            Self::Grid(nodes) => nodes.len(),
        }
    }

    /// The nodes, if they are of this kind and there are any.
    #[inline(always)]
    fn floats(&self) -> Option<&[FloatNode]> {
        if let Self::Float(nodes) = self { nodes.if_any() } else { None }
    }

    #[inline(always)]
    fn grids(&self) -> Option<&[GridNode]> {
        if let Self::Grid(nodes) = self { nodes.if_any() } else { None }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Node<'_> {
        match self {
            Self::Float(nodes) => nodes[index].view(),
            Self::Grid(nodes) => nodes[index].view(),
        }
    }

    fn used_bytes(&self) -> usize {
        match self {
            Self::Float(nodes) => nodes.used_bytes(),
            Self::Grid(nodes) => nodes.used_bytes(),
        }
    }

    fn try_clone(&self) -> Result<Self> {
        match self {
            Self::Float(nodes) => List::from_slice(nodes).map(Self::Float),
            Self::Grid(nodes) => List::from_slice(nodes).map(Self::Grid),
        }
    }
}

impl Bvh {
    /// The tree of some nodes that have only their links, fitted to the primitives.
    fn fitted(
        (branches, leaves, root): (Branches, List<GridNode>, Link),
        primitives: impl Primitives,
        threads: Option<&Threads>,
    ) -> Result<Self> {
        let mut bvh = Self {
            branches,
            leaves,
            hints: List::new(),
            packed: List::new(),
            slots: List::new(),
            root,
            primitive_count: primitives.count() as u32,
            bounds: Aabb::EMPTY,
            longest_side: 0.0,
            revision: 0,
        };
        bvh.refit(primitives, threads).map(|()| bvh)
    }

    #[inline(always)]
    pub fn primitive_count(&self) -> usize {
        self.primitive_count as usize
    }

    /// The tight box around every finite primitive, cut off at the limit of coordinates.
    #[inline(always)]
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    /// That of the bounds. Empty ones are inside out, and theirs is infinite.
    #[inline(always)]
    pub fn longest_side(&self) -> f32 {
        self.longest_side
    }

    /// Names this tree's present boxes. No other tree has had it, and a refit changes it. Never 0.
    #[inline(always)]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn next_revision() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    pub fn root(&self) -> Link {
        self.root
    }

    #[inline(always)]
    pub fn node(&self, link: Link) -> Node<'_> {
        if link.is_leaf() { self.leaves[link.index()].view() } else { self.branches.get(link.index()) }
    }

    /// The heap memory that it holds.
    pub fn used_bytes(&self) -> usize {
        let copy = self.packed.used_bytes() + self.slots.used_bytes();
        self.branches.used_bytes() + self.leaves.used_bytes() + self.hints.used_bytes() + copy
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (branches, leaves) = (self.branches.try_clone()?, List::from_slice(&self.leaves)?);
        let (packed, slots) = (List::from_slice(&self.packed)?, List::from_slice(&self.slots)?);
        Ok(Self {
            branches,
            leaves,
            hints: List::from_slice(&self.hints)?,
            packed,
            slots,
            revision: Self::next_revision(),
            ..*self
        })
    }
}
