//! One step of the pair walk, which takes a node of each tree and measures the gaps between their boxes.
//!
//! Of the 64 pairs of boxes it tests those that may be near, on six axes: three of each tree. Where one box is much the
//! smaller, or a triangle's, only the other is opened.

use std::hint::select_unpredictable;

use glam::{DAffine3, Mat3, Vec3};

use super::walk::MAX_CACHED_LEAVES;
use super::{Bvh, FloatNode, GridNode, Link, Node, Stored};
use crate::geometry::{Boxes, FLOAT_SLACK};
use crate::simd::*;

/// One of the two trees, and how its boxes appear along the axes of the other.
pub(super) struct Tree<'a> {
    /// The branches are in one of these, and the other is empty.
    floats: &'a [FloatNode],
    grids: &'a [GridNode],
    pub leaves: &'a [GridNode],
    pub scale: Option<&'a Vec3>,
    /// Half of the matrix, since a box is known by twice its centre and twice its extents.
    half_columns: [Stored3; 3],
    half_columns_abs: [Stored3; 3],
    translation: Stored3,
    /// The share of the box tests' rounding that the boxes' own padding does not cover.
    rounding: f32,
}

impl<'a> Tree<'a> {
    #[inline(always)]
    fn new(bvh: &'a Bvh, to_other: &DAffine3, scale: Option<&'a Vec3>, rounding: f32) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = to_other.matrix3.as_mat3() * 0.5;
        Self {
            floats: bvh.branches.floats().unwrap_or_default(),
            grids: bvh.branches.grids().unwrap_or_default(),
            leaves: &bvh.leaves,
            scale,
            half_columns: [Stored3::splat(x), Stored3::splat(y), Stored3::splat(z)],
            half_columns_abs: [Stored3::splat(x.abs()), Stored3::splat(y.abs()), Stored3::splat(z.abs())],
            translation: Stored3::splat(to_other.translation.as_vec3()),
            rounding,
        }
    }

    /// Whether it is too large to be in the nearer caches, so that prefetching pays.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.leaves.len() > MAX_CACHED_LEAVES
    }

    /// Whether it is too large for the last cache as well. Then even its branches and vertices are worth prefetching.
    #[inline(always)]
    pub fn is_huge(&self) -> bool {
        self.leaves.len() > 8 * MAX_CACHED_LEAVES
    }

    /// Starts to load the branches of these sides.
    #[inline(always)]
    pub fn prefetch(&self, sides: &[u32]) {
        match self.floats.is_empty() {
            true => sides.iter().for_each(|&side| prefetch_item(self.grids, Side(side).index())),
            false => sides.iter().for_each(|&side| prefetch_item(self.floats, Side(side).index())),
        }
    }

    #[inline(always)]
    fn node(&self, side: Side) -> Node<'a> {
        // A leaf's mark puts it past any branch.
        match self.floats.get((side.0 >> 4) as usize) {
            Some(node) => node.view(),
            None => (if side.is_leaf() { self.leaves } else { self.grids })[side.index()].view(),
        }
    }

    #[inline(always)]
    pub fn open<S: Simd>(&self, simd: S, side: Side) -> Opened<S> {
        let node = self.node(side);
        let (own, links) = (node.scaled_boxes(simd, self.scale), node.links(simd));
        let shut = u32x8::load_array(simd, Side::LANES) | (side.0 & !(Side::ALONE - 1) | Side::ALONE);
        let is_leaf = links.cast_signed().simd_lt(0);
        let unused = select_unpredictable(side.is_leaf(), bits(is_leaf), bits(links.simd_eq(Link::NONE.0)));
        let (mut open, mut sizes) = ((links & Link::LEAF) | links << 4, (own.max - own.min).sum().max(0.0));
        if side.is_leaf() {
            unlikely();
            (open, sizes) = (shut, f32x8::splat(simd, 0.0));
        }
        let center = place(own.min + own.max, &self.half_columns, self.translation.load(simd));
        let extents = place(own.max - own.min, &self.half_columns_abs, V3::splat(simd, [self.rounding; 3]));
        Opened {
            lanes: side.lanes() & !unused,
            own,
            other: Boxes { min: center - extents, max: center + extents },
            ways: Ways {
                open,
                shut,
                wish: sizes * is_leaf.select(f32x8::splat(simd, LEAF_WISH), f32x8::splat(simd, BRANCH_WISH)),
                resistance: is_leaf.select(f32x8::splat(simd, 0.0), sizes),
            },
        }
    }

    /// Those of the other tree's boxes that are within `bound` of a node at all.
    #[inline(always)]
    pub fn near_node<S: Simd>(&self, simd: S, side: Side, others: &Opened<S>, bound: f32) -> LaneMask {
        let around = self.node(side).scaled_bounds(simd, self.scale);
        others.lanes & bits(others.other.gaps(&around).max_element().simd_le(bound))
    }
}

/// It rounds alike at every level, since the pairs that are found set the order of the walk.
#[inline(always)]
fn place<S: Simd>(points: V3<f32x8<S>>, [x, y, z]: &[Stored3; 3], shift: V3<f32x8<S>>) -> V3<f32x8<S>> {
    let (x, y, z) = (x.load(points.x.simd), y.load(points.x.simd), z.load(points.x.simd));
    x.scaled(points.x) + y.scaled(points.y) + (z.scaled(points.z) + shift)
}

/// Two trees, and how they are placed relative to each other.
pub(crate) struct TreePair<'a> {
    trees: [&'a Bvh; 2],
    second_to_first: &'a DAffine3,
    scales: [Option<Vec3>; 2],
    rounding: f32,
}

impl<'a> TreePair<'a> {
    /// Each tree is first scaled along its own axes. `second_to_first` is rigid.
    #[inline(always)]
    pub fn new(trees: [&'a Bvh; 2], second_to_first: &'a DAffine3, scales: [Option<Vec3>; 2]) -> Self {
        let rounding = second_to_first.translation.abs().max_element() as f32 * FLOAT_SLACK;
        Self { trees, second_to_first, scales, rounding }
    }

    /// A walk prepares them itself, with its level's instructions.
    #[inline(always)]
    pub(super) fn trees(&self) -> [Tree<'_>; 2] {
        let Self { trees, second_to_first, ref scales, rounding } = *self;
        [
            Tree::new(trees[0], &second_to_first.inverse(), scales[0].as_ref(), rounding),
            Tree::new(trees[1], second_to_first, scales[1].as_ref(), rounding),
        ]
    }

    #[inline(always)]
    pub(super) fn roots(&self) -> [Side; 2] {
        [Side::whole(self.trees[0].root), Side::whole(self.trees[1].root)]
    }
}

/// One side of a waiting pair: a node, or one of a node's boxes alone.
///
/// It is a [`Link`] whose index has moved up four bits. Below it are a flag for one box alone, and that box's lane.
#[derive(Clone, Copy)]
pub(super) struct Side(pub u32);

impl Side {
    const ALONE: u32 = 8;
    const LANES: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7];

    #[inline(always)]
    fn whole(link: Link) -> Self {
        Self((link.0 & Link::LEAF) | link.0 << 4)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        Link(self.0).is_leaf()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        Link(self.0).index() >> 4
    }

    #[inline(always)]
    pub fn lanes(self) -> LaneMask {
        static BY_LAST_BITS: [u8; 2 * WIDTH] = [!0, !0, !0, !0, !0, !0, !0, !0, 1, 2, 4, 8, 16, 32, 64, 128];
        BY_LAST_BITS[self.0 as usize % BY_LAST_BITS.len()].into()
    }
}

/// A branch is opened unless the other box is a branch of more than this many times its size.
const BRANCH_WISH: f32 = 2.0;

/// The same for a leaf. Opening it before the other box is one too makes a pair for each of its triangles.
const LEAF_WISH: f32 = 0.5;

/// A node's boxes along its own tree's axes, and the boxes around those along the other tree's.
#[derive(Clone, Copy)]
pub(super) struct Opened<S: Simd> {
    pub lanes: LaneMask,
    own: Boxes<S>,
    other: Boxes<S>,
    pub ways: Ways<S>,
}

/// Where the walk can go from each box of a node.
#[derive(Clone, Copy)]
pub(super) struct Ways<S: Simd> {
    /// The side that follows from opening each box, and from leaving it shut. A triangle's cannot be opened.
    open: u32x8<S>,
    shut: u32x8<S>,
    /// A box stays shut if its wish is less than the resistance of the other.
    wish: f32x8<S>,
    resistance: f32x8<S>,
}

impl<S: Simd> Opened<S> {
    /// The boxes that overlap one box of the second node.
    #[inline(always)]
    pub fn overlapping(&self, second: &Self, lane: usize) -> LaneMask {
        let (in_first, in_second) = (second.other.broadcast(lane), second.own.broadcast(lane));
        self.lanes & bits(self.own.overlap(&in_first) & self.other.overlap(&in_second))
    }

    /// The gap from each box to one of the second node, which is negative where they overlap. If it `measures`, the
    /// gap is nearer to the distance.
    #[inline(always)]
    pub fn gaps(&self, second: &Self, lane: usize, measures: bool) -> f32x8<S> {
        let (in_first, in_second) = (second.other.broadcast(lane), second.own.broadcast(lane));
        let gaps = self.own.gaps(&in_first).max(self.other.gaps(&in_second)).max_element();
        if !measures {
            return gaps;
        }
        // Far apart, the gap along the line between the centres is nearly the distance. A NaN is not chosen.
        let lines = [self.own.center() - in_first.center(), self.other.center() - in_second.center()];
        let spans = lines[0].abs().dot(self.own.extents()) + lines[1].abs().dot(in_second.extents());
        let length_squared = lines[0].length_squared();
        let on_line = (length_squared * (1.0 - FLOAT_SLACK) - spans - f32::MIN_POSITIVE) / length_squared.sqrt();
        on_line.simd_gt(gaps).select(on_line, gaps)
    }
}

impl<S: Simd> Ways<S> {
    /// A vector at a time. A copy of the whole would use 512 bits, which slows some processors for a while.
    #[inline(always)]
    pub fn copied(&self) -> Self {
        let Self { open, shut, wish, resistance } = self;
        Self {
            open: load_alone(open),
            shut: load_alone(shut),
            wish: load_alone(wish),
            resistance: load_alone(resistance),
        }
    }

    /// The side that comes of one box, when it meets one of the other node.
    #[inline(always)]
    pub fn side(&self, lane: usize, other: &Self, other_lane: usize) -> Side {
        Side(select_unpredictable(self.wish[lane] < other.resistance[other_lane], self.shut[lane], self.open[lane]))
    }

    /// The pairs of sides that come of each box and one of the second node.
    #[inline(always)]
    pub fn next_sides(&self, simd: S, second: &Self, lane: usize) -> [u32x8<S>; 2] {
        let (open, shut) = (u32x8::splat(simd, second.open[lane]), u32x8::splat(simd, second.shut[lane]));
        [
            self.wish.simd_lt(second.resistance[lane]).select(self.shut, self.open),
            self.resistance.simd_gt(second.wish[lane]).select(shut, open),
        ]
    }
}
