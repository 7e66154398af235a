//! The top of a large tree: planes that cut the primitives into parts that fit a core's cache.
//!
//! They are the first splits of a sample. A primitive that the sample did not foresee, such as a wall of a sky box, would
//! swell its part's box and all those above. Such strays get a part of their own.

use super::set::Set;
use super::sort::{self, Scale, Table};
use super::split::{Split, Splitter};
use super::subdivide::MAX_CHOSEN_DEPTH;
use super::{Bounds, Plan};
use crate::bvh::Primitives;
use crate::simd::*;
use crate::{List, Result};

/// About the most primitives in a part. Each takes some 80 bytes while it is built.
pub(super) const PART: usize = 8192;

/// A sample has at least this many primitives, and at least one in every [`MAX_STEP`].
const MIN_SAMPLE: usize = 2048;
const MAX_STEP: usize = 64;

/// What is left here is one part, however large.
const MAX_CUT_DEPTH: usize = 24;
// With the fork above the strays, the cuts are among the chosen splits of the tree.
const _: () = assert!(MAX_CUT_DEPTH < MAX_CHOSEN_DEPTH);

/// A stray sticks out of the box of its part's sample by more than this share of its longest side.
const MARGIN: f32 = 0.5;

pub(super) struct Cuts {
    /// A tree in pre-order, so a cut's first side is the next node. Then the strays.
    pub nodes: List<Node>,
    /// How a centre becomes a key that a cut can be compared with.
    pub scales: [Scale; 3],
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    /// What comes before the key and the number, along the axis, is on the first side.
    Cut { axis: usize, key: u32, id: u32, second_side: usize },
    /// What is not inside the limits is a stray.
    Part { limits: Bounds },
    /// The part of all the strays.
    Strays,
}

impl Cuts {
    pub fn new(primitives: impl Primitives, plan: &Plan) -> Result<Self> {
        let count = primitives.count();
        let step = (count / MIN_SAMPLE).clamp(1, MAX_STEP);
        let ids = List::from_fn(count / step, |index| (index * step + jitter(index, step)) as u32)?;
        let cuts = sort::with_sorted(primitives, &ids, plan.threads, |table, set| {
            let (splitter, nodes) = (Splitter::new(ids.len())?, List::new());
            let mut cutter = Cutter { ids: &ids, table, largest_part: PART / step, plan, splitter, nodes };
            cutter.cut(set, 0)?;
            cutter.nodes.push(Node::Strays)?;
            Ok(Self { nodes: cutter.nodes, scales: table.scales })
        });
        // The first primitive at fault is the one to name, and the sample may have passed it by.
        cuts.or_else(|error| primitives.check(0..count as u32).and(Err(error)))
    }
}

/// An offset within a step, so that a sample falls in with no pattern of the mesh's.
fn jitter(index: usize, step: usize) -> usize {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    ((u64::from((index as u32).wrapping_mul(GOLDEN_RATIO)) * step as u64) >> u32::BITS) as usize
}

/// Splits a sample.
struct Cutter<'a> {
    /// The numbers that its primitives have among all.
    ids: &'a [u32],
    table: &'a Table<'a>,
    largest_part: usize,
    plan: &'a Plan<'a>,
    splitter: Splitter,
    nodes: List<Node>,
}

impl Cutter<'_> {
    fn cut(&mut self, mut set: Set, depth: usize) -> Result<()> {
        if set.len() <= self.largest_part || depth == MAX_CUT_DEPTH {
            let limits = Bounds::around(BASELINE, self.table.bounds, &*set.orders[0]).widened(MARGIN);
            return self.nodes.push(Node::Part { limits });
        }
        let Split { axis, at } = dispatch!(simd => self.split(simd, &mut set));
        // Halfway between the sides is most likely to be in the gap, if there is one. The numbers count only where the
        // keys are the same.
        let [before, after] = [at - 1, at].map(|place| {
            let index = set.orders[axis][place] as usize;
            u64::from(self.table.keys[axis][index]) << u32::BITS | u64::from(self.ids[index])
        });
        let middle = (before + after).div_ceil(2);
        let (key, id) = ((middle >> u32::BITS) as u32, middle as u32);

        let (index, (first, second)) = (self.nodes.len(), set.split_at(at));
        // This holds the place, until the second side has one.
        self.nodes.push(Node::Strays)?;
        self.cut(first, depth + 1)?;
        self.nodes[index] = Node::Cut { axis, key, id, second_side: self.nodes.len() };
        self.cut(second, depth + 1)
    }

    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, set: &mut Set) -> Split {
        let [x, y, z] = &set.orders;
        let split = self.splitter.choose(simd, self.table.bounds, [x, y, z], self.plan.packing);
        set.reorder(simd, split, &self.table.keys);
        split
    }
}
