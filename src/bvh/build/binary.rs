//! The binary tree, with a plan for collapsing it to the wide one whose branches have the least total area.
//!
//! The plan is the dynamic programme of Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through
//! compressed wide BVHs" (2017), with the leaves already fixed. A fork keeps its choices but not their costs, since with
//! threads the whole tree may have to cross from one core's cache to another's.

use super::Bounds;
use crate::simd::*;
use crate::{List, Result};

/// A branch of the binary tree.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    first: Size,
    /// The wide branches that its subtree makes, if it becomes one itself.
    branches: u32,
    /// Entry `i` is the first child's share of `i + 1` lanes of a wide branch, or 0 if the fork had better stay whole.
    /// It has all eight only where it is that branch.
    shares: [u8; WIDTH],
}

/// That of a subtree.
#[derive(Clone, Copy)]
struct Size {
    ids: u32,
    forks: u32,
}

/// What a subtree's parent needs to know of it. Entry `i` of each row is for when it has `i + 1` lanes of a wide branch.
#[derive(Clone, Copy)]
struct Summary {
    bounds: Bounds,
    /// The least total area of the wide branches that it then makes.
    costs: [f32; WIDTH],
    /// Their number.
    branches: [u32; WIDTH],
    size: Size,
}

impl Summary {
    /// For each number of lanes, the best way to divide them between two subtrees: its cost, its wide branches, and the
    /// first's share. One lane cannot be divided, and the share of that is 0.
    #[inline(always)]
    fn divisions<S: Simd>(simd: S, first: &Self, second: &Self) -> (f32x8<S>, u32x8<S>, i32x8<S>) {
        const SHARE_BITS: i32 = WIDTH as i32 - 1;
        let even_shares = i32x8::from_fn(simd, |lane| (lane as i32 + 1) / 2);
        let mut second_costs = f32x8::load_array_ref(simd, &second.costs);
        let mut second_branches = u32x8::load_array_ref(simd, &second.branches);
        let (mut best, mut branches) = (f32x8::splat(simd, f32::INFINITY).bitcast::<i32x8<S>>(), second_branches);
        for share in 1..WIDTH {
            second_costs = second_costs.shift_elements_right::<1>(f32::INFINITY);
            second_branches = second_branches.shift_elements_right::<1>(0);
            // Costs compare as integers. Their last bits name the share, in such a way that an even one wins a tie.
            let costs = (second_costs + first.costs[share - 1]).bitcast::<i32x8<S>>();
            let tried = (costs & !SHARE_BITS) | (even_shares ^ share as i32);
            branches = tried.simd_le(best).select(second_branches + first.branches[share - 1], branches);
            best = best.min(tried);
        }
        ((best & !SHARE_BITS).bitcast(), branches, (best & SHARE_BITS) ^ even_shares)
    }
}

/// A binary tree as it grows from its leaves: the forks so far in post-order, and the subtrees that have no parent yet.
///
/// Those wait here and not on the call stack, where the deepest tree would take more than a thread is promised to need.
pub(super) struct Forest {
    pub forks: List<Fork>,
    roots: List<Summary>,
}

impl Forest {
    /// One for about that many primitives.
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { forks: List::with_capacity(count / 6)?, roots: List::with_capacity(count.ilog2() as usize)? })
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, bounds: Bounds, count: usize) -> Result<()> {
        let size = Size { ids: count as u32, forks: 0 };
        self.roots.push(Summary { bounds, costs: [0.0; WIDTH], branches: [0; WIDTH], size })
    }

    pub fn append(&mut self, other: &Self) -> Result<()> {
        self.forks.extend_from_slice(&other.forks)?;
        self.roots.extend_from_slice(&other.roots)
    }

    /// Gives the last two subtrees a parent.
    #[inline(always)]
    pub fn join<S: Simd>(&mut self, simd: S) -> Result<()> {
        let [first, second] = self.roots.last_chunk_mut().expect("a fork has two children");
        let (costs, branches, shares) = Summary::divisions(simd, first, second);
        let bounds = first.bounds.with(simd, &second.bounds);
        // Even a branch without area costs something, so that there are no more of them than needed.
        let own_cost = costs[WIDTH - 1] + bounds.area(simd) + f32::MIN_POSITIVE;
        let own_branches = branches[WIDTH - 1] + 1;
        let shares = costs.simd_le(own_cost).select(shares, i32x8::splat(simd, 0));
        let branches = shares.simd_eq(0).select(u32x8::splat(simd, own_branches), branches);
        let fork =
            Fork { first: first.size, branches: own_branches, shares: shares.to_array().map(|share| share as u8) };
        let size = Size { ids: first.size.ids + second.size.ids, forks: first.size.forks + second.size.forks + 1 };
        *first = Summary { bounds, costs: costs.min(own_cost).into(), branches: branches.into(), size };
        self.roots.truncate(self.roots.len() - 1);
        self.forks.push(fork)
    }
}

/// Some primitives in the order of their leaves, and the forks above those in post-order. A leaf has no forks.
#[derive(Clone, Copy, Default)]
pub(super) struct Subtree<'a> {
    pub ids: &'a [u32],
    pub forks: &'a [Fork],
}

impl Subtree<'_> {
    pub fn leaf_count(&self) -> usize {
        self.forks.len() + 1
    }

    /// The wide branches that it makes, if its root becomes a node.
    pub fn branch_count(&self) -> usize {
        self.forks.last().map_or(0, |root| root.branches as usize)
    }

    /// The children of the wide branch that its root becomes.
    #[inline(always)]
    pub fn children<'room>(&self, room: &'room mut [Self; WIDTH]) -> &'room [Self] {
        let count = spread(self.ids, self.forks, room);
        &room[..count]
    }
}

/// Puts a subtree in the first of some lanes, whole or in parts as was planned. Returns the number that it used.
#[inline(always)]
fn spread<'a>(ids: &'a [u32], forks: &'a [Fork], lanes: &mut [Subtree<'a>]) -> usize {
    match forks.last() {
        Some(root) if root.shares[lanes.len() - 1] > 0 => spread_children(ids, forks, lanes),
        _ => {
            lanes[0] = Subtree { ids, forks };
            1
        }
    }
}

#[inline(never)]
fn spread_children<'a>(ids: &'a [u32], forks: &'a [Fork], lanes: &mut [Subtree<'a>]) -> usize {
    let (root, forks) = forks.split_last().expect("a leaf has no children");
    let (ids, forks) = (ids.split_at(root.first.ids as usize), forks.split_at(root.first.forks as usize));
    let share = usize::from(root.shares[lanes.len() - 1]);
    let (used, rest) = (spread(ids.0, forks.0, &mut lanes[..share]), lanes.len() - share);
    used + spread(ids.1, forks.1, &mut lanes[used..][..rest])
}
