//! Collapsing a binary tree to the wide one whose branches have the least total area.
//!
//! This is the dynamic programme of Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through
//! compressed wide BVHs" (2017), with the leaves already fixed.

use super::{GRAIN, Plan};
use crate::bvh::{Branches, GridNode, Link, Stored};
use crate::simd::WIDTH;
use crate::threads::{Offer, Threads, join, offer};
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

/// The branches, the leaves and the root. Siblings are neighbours in memory, and so are whole subtrees.
pub(super) fn wide_tree(binary: &[Binary], plan: &Plan) -> Result<(Branches, List<GridNode>, Link)> {
    let mut tree = Collapser::new(binary, plan.threads, binary.len())?;
    let root = tree.add(binary.len() - 1)?;
    tree.fill_all(&[root.0], &[binary.len() - 1])?;
    let make_leaves = || {
        List::filled_in_runs(plan.threads, (tree.leaves.len(), GridNode::new([0; WIDTH])), GRAIN, |start, run| {
            run.iter_mut().zip(&tree.leaves[start..]).for_each(|(leaf, ids)| leaf.links = **ids);
            Ok(())
        })
    };
    // In this order, each thread mostly makes the leaves that it will fit.
    let (leaves, branches) = join(plan.threads, make_leaves, || Branches::new(&tree.branches, plan.packing));
    Ok((branches?, leaves?, root))
}

struct Collapser<'a> {
    binary: &'a [Binary],
    threads: Option<&'a Threads>,
    branches: List<[u32; WIDTH]>,
    leaves: List<&'a [u32; WIDTH]>,
}

/// The binary nodes that become the children of one wide branch.
#[derive(Default)]
struct Children {
    nodes: [usize; WIDTH],
    count: usize,
}

/// The fewest binary nodes that are worth an idle thread's taking.
const MIN_OFFERED: usize = 1024;

impl<'a> Collapser<'a> {
    /// One with room for about that many binary nodes.
    fn new(binary: &'a [Binary], threads: Option<&'a Threads>, count: usize) -> Result<Self> {
        Ok(Self {
            binary,
            threads,
            branches: List::with_capacity(count / 8)?,
            leaves: List::with_capacity(count.div_ceil(2))?,
        })
    }

    fn add(&mut self, node: usize) -> Result<Link> {
        match &self.binary[node] {
            Binary::Leaf(ids) => self.leaves.push(ids).map(|()| Link::leaf(self.leaves.len() - 1)),
            Binary::Branch { .. } => {
                self.branches.push([Link::NONE.0; WIDTH]).map(|()| Link::branch(self.branches.len() - 1))
            }
        }
    }

    /// Adds everything below some siblings, which stand for the binary `nodes`.
    fn fill_all(&mut self, links: &[u32], nodes: &[usize]) -> Result<()> {
        let middle = nodes.len() / 2;
        if let Some(threads) = self.threads
            && let (first @ [.., first_end], second @ [.., second_end]) = nodes.split_at(middle)
            && second_end - first_end >= MIN_OFFERED
        {
            let binary = self.binary;
            let fill_apart = |()| -> Result<_> {
                let mut part = Self::new(binary, Some(threads), second_end - first_end)?;
                part.branches.extend_filled(second.len(), [Link::NONE.0; WIDTH])?;
                let stand_ins: [u32; WIDTH] = std::array::from_fn(|lane| lane as u32);
                part.fill_all(&stand_ins, second).map(|()| part)
            };
            let (filled, offered) = offer(threads, || self.fill_all(links, first), (), fill_apart);
            filled?;
            return match offered {
                Offer::Declined(()) => self.fill_all(&links[middle..], second),
                Offer::Done(part) => self.graft(&links[middle..nodes.len()], part?),
            };
        }
        links.iter().zip(nodes).try_for_each(|(&link, &node)| self.fill(Link(link), node))
    }

    #[inline(always)]
    fn fill(&mut self, link: Link, node: usize) -> Result<()> {
        if let Binary::Leaf(_) = self.binary[node] {
            return Ok(());
        }
        let mut children = Children::default();
        self.distribute(node, WIDTH, &mut children);
        let (children, mut links) = (&children.nodes[..children.count], [Link::NONE.0; WIDTH]);
        for (link, &child) in links.iter_mut().zip(children) {
            *link = self.add(child)?.0;
        }
        self.branches[link.index()] = links;
        self.fill_all(&links, children)
    }

    /// Appends a part that was collapsed apart. Its first branches stand in for the nodes that `links` lead to.
    fn graft(&mut self, links: &[u32], mut part: Self) -> Result<()> {
        let (branch_shift, leaf_shift) = (self.branches.len().wrapping_sub(links.len()), self.leaves.len());
        for link in part.branches.as_flattened_mut().iter_mut().filter(|link| Link(**link) != Link::NONE) {
            *link = link.wrapping_add(if Link(*link).is_leaf() { leaf_shift } else { branch_shift } as u32);
        }
        for (&link, stand_in) in links.iter().zip(&part.branches).filter(|(link, _)| !Link(**link).is_leaf()) {
            self.branches[Link(link).index()] = *stand_in;
        }
        self.branches.extend_from_slice(&part.branches[links.len()..])?;
        self.leaves.extend_from_slice(&part.leaves)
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
