//! The arrays of nodes of OPCODE's four optimized trees.

use super::boxes::{Steps, StoredBox};
use super::{CenteredBox, SourceNode, SourceTree};
use crate::{Aabb, List, Result};

/// What is below a node of a [`ClassicTree`](super::ClassicTree).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassicChild {
    /// The node with this index.
    Node(usize),
    /// The triangle with this number, or in a hybrid tree the leaf.
    Leaf(u32),
}

/// A link is `leaf << 1 | 1`, or a child's address. A node with one link is a leaf, or has two children side by side.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Node<B, const LINKS: usize> {
    bounds: B,
    links: [usize; LINKS],
}

/// The nodes of one layout: with one link each it has nodes for its leaves, and with two it does not.
#[derive(Debug)]
pub(super) struct Nodes<B, const LINKS: usize>(List<Node<B, LINKS>>);

impl<B: StoredBox, const LINKS: usize> Nodes<B, LINKS> {
    const NODE_BYTES: usize = size_of::<Node<B, LINKS>>();

    /// Copies the shape of a source tree. The boxes are yet to be fitted.
    pub fn shaped_as(source: &SourceTree, leaf_number: impl Fn(&SourceNode) -> u32) -> Result<Self> {
        let all = source.nodes();
        let blank = Node { bounds: B::encode(&Aabb::EMPTY, &Steps::default()), links: [0; LINKS] };
        let mut nodes = List::filled(if LINKS == 1 { all.len() } else { all.len() / 2 }, blank)?;
        let base = nodes.as_ptr().expose_provenance();
        // Pairs of children were appended as their parents were reached, so a pair's number is its parent's rank.
        let rank = |first_child: usize| first_child / 2;
        let link = |node: &SourceNode| match source.children(node) {
            None => (leaf_number(node) as usize) << 1 | 1,
            Some([first, _]) => base + Self::NODE_BYTES * if LINKS == 1 { first } else { rank(first) },
        };
        for (index, node) in all.iter().enumerate() {
            if LINKS == 1 {
                nodes[index].links = [link(node); LINKS];
            } else if let Some(children) = source.children(node) {
                nodes[rank(children[0])].links = std::array::from_fn(|side| link(&all[children[side]]));
            }
        }
        Ok(Self(nodes))
    }

    /// Sets every box in place. If it fails, it has changed nothing.
    pub fn fit(&mut self, leaf_bounds: &dyn Fn(u32) -> Aabb) -> Result<Steps> {
        let mut exact = List::filled(self.0.len(), Aabb::EMPTY)?;
        for index in (0..exact.len()).rev() {
            exact[index] = self.children(index).into_iter().flatten().fold(Aabb::EMPTY, |union, child| match child {
                ClassicChild::Node(child) => union.union(&exact[child]),
                ClassicChild::Leaf(leaf) => union.union(&leaf_bounds(leaf)),
            });
        }
        let steps = B::steps(&exact);
        for (node, bounds) in self.0.iter_mut().zip(&exact) {
            node.bounds = B::encode(bounds, &steps);
        }
        Ok(steps)
    }

    pub fn children(&self, index: usize) -> [Option<ClassicChild>; 2] {
        let follow = |link: usize| match link & 1 {
            0 => ClassicChild::Node((link - self.address()) / Self::NODE_BYTES),
            _ => ClassicChild::Leaf((link >> 1) as u32),
        };
        let links = &self.0[index].links;
        let beside = (links[0] & 1 == 0).then(|| links[0] + Self::NODE_BYTES);
        [Some(links[0]), links.get(1).copied().or(beside)].map(|link| link.map(follow))
    }

    pub fn bounds(&self, index: usize, steps: &Steps) -> CenteredBox {
        self.0[index].bounds.decode(steps)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    pub fn used_bytes(&self) -> usize {
        self.0.used_bytes()
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self(List::from_slice(&self.0)?);
        let base = copy.address();
        for link in copy.0.iter_mut().flat_map(|node| &mut node.links).filter(|link| **link & 1 == 0) {
            *link = *link - self.address() + base;
        }
        Ok(copy)
    }
}
