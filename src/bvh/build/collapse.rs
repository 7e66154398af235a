//! Collapsing a binary tree to the wide one whose branches have the least total area.
//!
//! This is the dynamic programme of Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through
//! compressed wide BVHs" (2017), with the leaves already fixed.

use crate::bvh::{GridNode, Link, Stored};
use crate::simd::WIDTH;
use crate::{List, Result};

/// A node of a binary tree that is stored in post-order.
#[derive(Clone, Copy)]
pub(super) enum Binary {
    /// Its primitives, with the first repeated to fill the lanes.
    Leaf([u32; WIDTH]),
    Branch {
        /// Entry `i` is the least area of wide branches with which the subtree fits `i + 1` lanes of its parent.
        costs: [f32; WIDTH],
        /// How far back the first child is.
        first_offset: u32,
    },
}

impl Binary {
    pub fn leaf(ids: &[u32]) -> Self {
        Self::Leaf(std::array::from_fn(|lane| ids[if lane < ids.len() { lane } else { 0 }]))
    }

    /// The parent of the last two subtrees of `nodes`, of which the second starts at `second_start`.
    #[inline(never)]
    pub fn branch(nodes: &[Self], second_start: usize, area: f32) -> Self {
        let (first, second) = (nodes[second_start - 1].costs(), nodes[nodes.len() - 1].costs());
        let mut costs = [f32::INFINITY; WIDTH];
        for lanes in 2..=WIDTH {
            costs[lanes - 1] =
                (1..lanes).map(|share| first[share - 1] + second[lanes - share - 1]).fold(f32::INFINITY, least);
        }
        // Even a branch without area costs something, so that there are no more of them than needed.
        let as_one_branch = costs[WIDTH - 1] + area + f32::MIN_POSITIVE;
        let costs = costs.map(|cost| least(cost, as_one_branch));
        Self::Branch { costs, first_offset: (nodes.len() - (second_start - 1)) as u32 }
    }

    #[inline(always)]
    fn costs(&self) -> &[f32; WIDTH] {
        match self {
            Self::Leaf(_) => &[0.0; WIDTH],
            Self::Branch { costs, .. } => costs,
        }
    }
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The links of the branches, the leaves and the root. Siblings are neighbours in memory, and so are whole subtrees.
pub(super) fn wide_tree(binary: &[Binary]) -> Result<(List<[u32; WIDTH]>, List<GridNode>, Link)> {
    let leaf_count = binary.len().div_ceil(2);
    let (branches, leaves) = (List::with_capacity(leaf_count / 4)?, List::with_capacity(leaf_count)?);
    let mut tree = Collapser { binary, branches, leaves };
    let root = tree.add(binary.len() - 1)?;
    tree.fill(root, binary.len() - 1)?;
    Ok((tree.branches, tree.leaves, root))
}

struct Collapser<'a> {
    binary: &'a [Binary],
    branches: List<[u32; WIDTH]>,
    leaves: List<GridNode>,
}

/// The binary nodes that become the children of one wide branch.
#[derive(Default)]
struct Children {
    nodes: [usize; WIDTH],
    count: usize,
}

impl Collapser<'_> {
    fn add(&mut self, node: usize) -> Result<Link> {
        match self.binary[node] {
            Binary::Leaf(ids) => self.leaves.push(GridNode::new(ids)).map(|()| Link::leaf(self.leaves.len() - 1)),
            Binary::Branch { .. } => {
                self.branches.push([Link::NONE.0; WIDTH]).map(|()| Link::branch(self.branches.len() - 1))
            }
        }
    }

    /// Adds everything below the wide node `link`, which stands for the binary `node`.
    fn fill(&mut self, link: Link, node: usize) -> Result<()> {
        if link.is_leaf() {
            return Ok(());
        }
        let mut children = Children::default();
        self.distribute(node, WIDTH, &mut children);
        let children = &children.nodes[..children.count];
        for (lane, &child) in children.iter().enumerate() {
            self.branches[link.index()][lane] = self.add(child)?.0;
        }
        let links = self.branches[link.index()];
        links.into_iter().zip(children).try_for_each(|(link, &child)| self.fill(Link(link), child))
    }

    /// Spreads a subtree over at most that many lanes, in the way that its costs were found.
    fn distribute(&self, node: usize, lanes: usize, children: &mut Children) {
        if let Binary::Branch { costs, first_offset } = self.binary[node]
            && (lanes == WIDTH || costs[lanes - 1] < costs[0] || (lanes > 1 && costs[lanes - 1] == f32::INFINITY))
        {
            let (first, second) = (node - first_offset as usize, node - 1);
            let cost =
                |share: usize| self.binary[first].costs()[share - 1] + self.binary[second].costs()[lanes - share - 1];
            let share = (1..lanes).fold(lanes / 2, |best, share| if cost(share) < cost(best) { share } else { best });
            self.distribute(first, share, children);
            self.distribute(second, lanes - share, children);
        } else {
            children.nodes[children.count] = node;
            children.count += 1;
        }
    }
}
