//! The wide tree: eight children to a node, and up to eight triangles to a leaf, each with a box of its own.

mod build;
mod node;
mod pair_walk;
mod primitives;
mod refit;
mod validate;
mod walk;

use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use build::{Packing, Plan};
pub(crate) use node::{Grid, Link, Node};
pub(crate) use pair_walk::{PairFrames, PairQuery, walk_pair};
pub(crate) use primitives::Primitives;
pub(crate) use walk::{Query, Visits, walk};

use crate::{Aabb, List, Result};

/// The most triangles that a model can have.
pub const MAX_TRIANGLES: usize = 100_000_000;

/// A bounding volume hierarchy over primitives numbered from 0.
#[derive(Debug)]
pub(crate) struct Bvh {
    /// Nodes whose links are [`Link`]s. Each comes after its parent.
    branches: List<Node>,
    /// Nodes whose links are primitives.
    leaves: List<Node>,
    root: Link,
    primitive_count: u32,
    bounds: Aabb,
    revision: u64,
}

impl Bvh {
    #[inline(always)]
    pub fn primitive_count(&self) -> usize {
        self.primitive_count as usize
    }

    /// The tight box around every finite primitive, cut off at the limit of coordinates.
    #[inline(always)]
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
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
    pub fn node(&self, link: Link) -> &Node {
        &(if link.is_leaf() { &self.leaves } else { &self.branches })[link.index()]
    }

    /// The heap memory that it holds.
    pub fn used_bytes(&self) -> usize {
        self.branches.used_bytes() + self.leaves.used_bytes()
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (branches, leaves) = (List::from_slice(&self.branches)?, List::from_slice(&self.leaves)?);
        Ok(Self { branches, leaves, revision: Self::next_revision(), ..*self })
    }
}
