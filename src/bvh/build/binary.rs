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
    /// The first child's. The second has the rest.
    first: Size,
    /// The wide branches that its subtree makes, if it becomes one itself.
    branches: u32,
    /// Entry `i` is the first child's share of `i + 1` lanes of a wide branch, or 0 if the fork had better stay whole.
    /// The last is never 0: it applies where the fork itself becomes the wide branch.
    shares: [u8; WIDTH],
}

/// How many primitives and forks a subtree has.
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
    ///
    /// No cost is negative, so they compare as integers, and their last bits are free to name the share. Those bits are
    /// zero for the balanced one, which therefore wins a tie. Where every cost has overflowed, that keeps out the shares
    /// that are impossible, whose costs are infinite too.
    #[inline(always)]
    fn divisions<S: Simd>(simd: S, first: &Self, second: &Self) -> (f32x8<S>, u32x8<S>, i32x8<S>) {
        const SHARE_BITS: i32 = WIDTH as i32 - 1;
        let balanced = i32x8::from_fn(simd, |lane| (lane as i32 + 1) / 2);
        let mut second_costs = f32x8::load_array_ref(simd, &second.costs);
        let mut second_branches = u32x8::load_array_ref(simd, &second.branches);
        let (mut best, mut branches) = (f32x8::splat(simd, f32::INFINITY).bitcast::<i32x8<S>>(), u32x8::splat(simd, 0));
        for share in 1..WIDTH {
            second_costs = second_costs.shift_elements_right::<1>(f32::INFINITY);
            second_branches = second_branches.shift_elements_right::<1>(0);
            let costs = (second_costs + first.costs[share - 1]).bitcast::<i32x8<S>>();
            let tried = (costs & !SHARE_BITS) | (balanced ^ share as i32);
            branches = tried.simd_le(best).select(second_branches + first.branches[share - 1], branches);
            best = best.min(tried);
        }
        ((best & !SHARE_BITS).bitcast(), branches, (best & SHARE_BITS) ^ balanced)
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

    /// The same, after some work on it.
    pub fn grown(count: usize, grow: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut forest = Self::new(count)?;
        grow(&mut forest).map(|()| forest)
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
    pub fn add_fork<S: Simd>(&mut self, simd: S) -> Result<()> {
        let [first, second] = self.roots.last_chunk_mut().expect("a fork has two children");
        let (costs, branches, shares) = Summary::divisions(simd, first, second);
        let bounds = first.bounds.with(simd, &second.bounds);
        // Even a branch without area costs something, so that there are no more of them than needed. Boxes end at
        // the tree's reach, so a sum of areas may be infinite, but is never NaN.
        let own_cost = costs[WIDTH - 1] + bounds.area(simd) + f32::MIN_POSITIVE;
        let own_branches = branches[WIDTH - 1] + 1;
        let shares = costs.simd_le(own_cost).select(shares, i32x8::splat(simd, 0));
        debug_assert!(shares[WIDTH - 1] > 0);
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

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Aabb;
    use crate::geometry::Boxes;

    /// Grows a subtree that is cut as the dice say. Returns its least cost in each number of lanes, worked out plainly.
    fn grow(forest: &mut Forest, leaves: &[Bounds], dice: &[usize]) -> [f64; WIDTH] {
        if let [leaf] = leaves {
            forest.add_leaf(*leaf, 1).unwrap();
            return [0.0; WIDTH];
        }
        let at = 1 + dice[0] % (leaves.len() - 1);
        let (first, second) = (grow(forest, &leaves[..at], &dice[1..]), grow(forest, &leaves[at..], &dice[at..]));
        dispatch!(simd => forest.add_fork(simd)).unwrap();
        let divided = |lanes: usize| {
            (1..lanes).map(|share| first[share - 1] + second[lanes - share - 1]).fold(f64::INFINITY, f64::min)
        };
        std::array::from_fn(|index| divided(index + 1).min(divided(WIDTH) + area(leaves)))
    }

    fn area(leaves: &[Bounds]) -> f64 {
        leaves.iter().fold(Bounds::EMPTY, |union, leaf| union.with(BASELINE, leaf)).area(BASELINE).into()
    }

    /// The total area of the wide branches that are planned, after checking their number and their children.
    fn planned_cost(tree: &Subtree, leaves: &[Bounds]) -> f64 {
        if tree.forks.is_empty() {
            return 0.0;
        }
        let mut room = Default::default();
        let children = tree.children(&mut room);
        assert!(children.len() > 1 && children.iter().flat_map(|child| child.ids).eq(tree.ids));
        assert_eq!(tree.branch_count(), 1 + children.iter().map(Subtree::branch_count).sum::<usize>());
        let below: f64 = children.iter().map(|child| planned_cost(child, leaves)).sum();
        below + area(&leaves[tree.ids[0] as usize..][..tree.ids.len()])
    }

    fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        /// A poor plan would only slow queries. At the least scale nothing has area, and at the greatest the sums overflow.
        #[test]
        fn the_plan_is_whole_and_has_the_least_area(
            throws in prop::collection::vec(([0.0..1_f32, 0.0..1_f32, 0.0..1_f32], 0..1000_usize), 1..200),
            scale in prop::sample::select(&[0.0, 1.0, 1.0, 4e18_f32][..]),
        ) {
            let leaf = |at: Vec3| Bounds::of(&Boxes::splat(BASELINE, &Aabb::new(at * scale, (at + 0.01) * scale)));
            let (leaves, dice): (Vec<_>, Vec<_>) = throws.iter().map(|&(at, die)| (leaf(at.into()), die)).unzip();
            let mut forest = Forest::new(leaves.len()).unwrap();
            let least = grow(&mut forest, &leaves, &dice)[0];
            let ids: Vec<_> = (0..leaves.len() as u32).collect();
            let cost = planned_cost(&Subtree { ids: &ids, forks: &forest.forks }, &leaves);
            prop_assert!(cost <= least * 1.0001 || least > f32::MAX.into(), "{cost} and not {least}");
        }
    }
}
