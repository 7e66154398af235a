//! A tree without its boxes or its layout, which is all that is saved of it.
//!
//! An outline lists the root, and then goes depth first through the branches, listing all the children of each. The
//! primitives follow in the order in which their leaves were listed.

use super::{Branches, Bvh, GridNode, Link, MAX_DEPTH, Packing, Primitives, Stored};
use crate::simd::WIDTH;
use crate::{Error, List, Result};

/// A node, with the number of its children or primitives.
#[derive(Clone, Copy)]
pub(crate) enum Outlined {
    Branch(usize),
    Leaf(usize),
}

impl Bvh {
    pub fn node_count(&self) -> usize {
        self.branches.len() + self.leaves.len()
    }

    /// The nodes and the primitives.
    pub fn outline(&self) -> Result<(List<Outlined>, List<u32>)> {
        let (mut nodes, mut order) = (List::with_capacity(self.node_count())?, List::new());
        order.set_capacity(self.primitive_count())?;
        let mut list = |link: Link| {
            let node = self.node(link);
            if !link.is_leaf() {
                return nodes.push(Outlined::Branch(node.children().count()));
            }
            nodes.push(Outlined::Leaf(node.primitives().count()))?;
            node.primitives().try_for_each(|id| order.push(id))
        };
        list(self.root)?;
        self.list_below(self.root, &mut list)?;
        Ok((nodes, order))
    }

    fn list_below(&self, link: Link, list: &mut impl FnMut(Link) -> Result<()>) -> Result<()> {
        if link.is_leaf() {
            return Ok(());
        }
        self.node(link).children().try_for_each(&mut *list)?;
        self.node(link).children().try_for_each(|child| self.list_below(child, list))
    }

    /// The tree of an outline, which need not be trusted, fitted to the primitives. `order` has one id for each.
    pub fn from_outline(
        nodes: impl ExactSizeIterator<Item = Outlined> + Clone,
        order: impl ExactSizeIterator<Item = u32> + Clone,
        primitives: impl Primitives,
        packing: Packing,
    ) -> Result<Self> {
        let count = primitives.count();
        assert_eq!(order.len(), count);
        check_permutation(order.clone())?;
        // A leaf has a primitive and a branch has two children, so memory is bounded by the mesh.
        Error::damaged_unless(nodes.len() < 2 * count, "its tree has too many nodes")?;
        let leaf_count = nodes.clone().filter(|node| matches!(node, Outlined::Leaf(_))).count();
        let (branches, leaves) = (List::with_capacity(nodes.len() - leaf_count)?, List::with_capacity(leaf_count)?);

        let mut tree = Assembler { nodes, order, branches, leaves };
        let root = tree.add_next()?;
        tree.fill(root, 0)?;
        Error::damaged_unless(tree.nodes.len() == 0, "it has nodes that are not in its tree")?;
        Error::damaged_unless(tree.order.len() == 0, "it has triangles that are in no leaf")?;

        Self::fitted((Branches::new(&tree.branches, packing)?, tree.leaves, root), primitives, None)
    }
}

/// As many numbers as places fill every place only if each is in range, and none is repeated.
fn check_permutation(ids: impl ExactSizeIterator<Item = u32>) -> Result<()> {
    let count = ids.len();
    let mut seen = List::filled(count + 1, false)?;
    let places = &mut seen[..];
    ids.for_each(|id| places[count.min(id as usize)] = true);
    let is_full = places[..count].iter().fold(true, |all, &seen| all & seen);
    Error::damaged_unless(is_full, "its tree does not hold each triangle once")
}

struct Assembler<Nodes, Order> {
    nodes: Nodes,
    order: Order,
    /// Until a branch is filled, its first link is the number of its children.
    branches: List<[u32; WIDTH]>,
    leaves: List<GridNode>,
}

impl<Nodes: Iterator<Item = Outlined>, Order: ExactSizeIterator<Item = u32>> Assembler<Nodes, Order> {
    #[inline(always)]
    fn add_next(&mut self) -> Result<Link> {
        match self.nodes.next() {
            Some(Outlined::Leaf(count @ 1..=WIDTH)) => {
                Error::damaged_unless(count <= self.order.len(), "its leaves hold more triangles than it has")?;
                let mut ids = [self.order.next().unwrap_or_default(); WIDTH];
                ids[1..count].iter_mut().zip(&mut self.order).for_each(|(lane, id)| *lane = id);
                self.leaves.push(GridNode::new(ids))?;
                Ok(Link::leaf(self.leaves.len() - 1))
            }
            Some(Outlined::Branch(count @ 2..=WIDTH)) => {
                self.branches.push([count as u32; WIDTH])?;
                Ok(Link::branch(self.branches.len() - 1))
            }
            Some(_) => Err(Error::Damaged { why: "a node has too few or too many children" }),
            None => Err(Error::Damaged { why: "its tree has too few nodes" }),
        }
    }

    /// Adds everything below a node that has `depth` branches above it.
    fn fill(&mut self, link: Link, depth: usize) -> Result<()> {
        if link.is_leaf() {
            return Ok(());
        }
        Error::damaged_unless(depth < MAX_DEPTH, "its tree is too deep")?;
        let (mut links, count) = ([Link::NONE.0; WIDTH], self.branches[link.index()][0] as usize);
        for child in &mut links[..count] {
            *child = self.add_next()?.0;
        }
        self.branches[link.index()] = links;
        let mut branches = links[..count].iter().map(|&child| Link(child)).filter(|child| !child.is_leaf());
        branches.try_for_each(|branch| self.fill(branch, depth + 1))
    }
}
