//! One step of the pair walk, which takes a node of each tree and measures the gaps between their boxes.
//!
//! Of the 64 pairs of boxes it tests those that may be near, on six axes: three of each tree. Where one box is much the
//! smaller, or a triangle's, only the other is opened.

use glam::{DAffine3, Mat3, Vec3};

use super::{Bvh, Link, NearestPairs, Node, Visits};
use crate::geometry::{Boxes, FLOAT_SLACK};
use crate::simd::*;

/// Which pairs of boxes matter. Each walk knows its kind, so the choice costs nothing.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// Those that overlap, in any order.
    Touching,
    /// Those whose gap is at most `bound`. See [`NearestPairs`].
    Within { bound: f32, measures: bool },
}

impl Reach {
    #[inline(always)]
    pub fn of<Q: NearestPairs>(query: &Q) -> Self {
        Self::Within { bound: query.bound(), measures: Q::MEASURES }
    }

    #[inline(always)]
    fn bound(self) -> f32 {
        if let Self::Within { bound, .. } = self { bound } else { 0.0 }
    }
}

/// How the boxes of one tree appear along the axes of the other.
struct Frame {
    scale: Option<Vec3>,
    /// Half of the matrix, since a box is known by twice its centre and twice its extents.
    half_columns: [Stored3; 3],
    half_columns_abs: [Stored3; 3],
    translation: Stored3,
}

impl Frame {
    #[inline(always)]
    fn new(to_other: &DAffine3, scale: Option<Vec3>) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = to_other.matrix3.as_mat3() * 0.5;
        Self {
            scale,
            half_columns: [Stored3::splat(x), Stored3::splat(y), Stored3::splat(z)],
            half_columns_abs: [Stored3::splat(x.abs()), Stored3::splat(y.abs()), Stored3::splat(z.abs())],
            translation: Stored3::splat(to_other.translation.as_vec3()),
        }
    }
}

/// Two trees, and how they are placed relative to each other.
pub(crate) struct TreePair<'a> {
    pub(super) trees: [&'a Bvh; 2],
    frames: [Frame; 2],
    /// The share of the box tests' rounding that the boxes' own padding does not cover.
    rounding: f32,
}

impl<'a> TreePair<'a> {
    /// Each tree is first scaled along its own axes. `second_to_first` is rigid.
    #[inline(always)]
    pub fn new(trees: [&'a Bvh; 2], second_to_first: &DAffine3, scales: [Option<Vec3>; 2]) -> Self {
        Self {
            trees,
            frames: [Frame::new(&second_to_first.inverse(), scales[0]), Frame::new(second_to_first, scales[1])],
            rounding: second_to_first.translation.abs().max_element() as f32 * FLOAT_SLACK,
        }
    }

    #[inline(always)]
    pub(super) fn first_scale(&self) -> Option<&Vec3> {
        self.frames[0].scale.as_ref()
    }

    #[inline(always)]
    pub(super) fn roots(&self) -> [u32; 2] {
        [Side::whole(self.trees[0].root).0, Side::whole(self.trees[1].root).0]
    }

    /// Opens both sides, unless none of the second's boxes is within reach of the first node at all, as is often so.
    #[inline(always)]
    pub(super) fn open<S: Simd>(
        &self,
        simd: S,
        [first, second]: [Side; 2],
        reach: Reach,
        visits: &mut Visits,
    ) -> Option<[Opened<'a, S>; 2]> {
        let (first_node, second_node) = (self.trees[0].node(first.link()), self.trees[1].node(second.link()));
        let mut second = Opened::new(simd, second_node, second, &self.frames[1], self.rounding, reach);
        let around_first = first_node.scaled_bounds(simd, self.first_scale());
        second.lanes &= bits(second.other.gaps(&around_first).max_element().simd_le(reach.bound()));
        visits.boxes += WIDTH * (1 + count_lanes(simd, second.lanes));
        if second.lanes == 0 {
            return None;
        }
        Some([Opened::new(simd, first_node, first, &self.frames[0], self.rounding, reach), second])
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
    pub fn link(self) -> Link {
        Link((self.0 & Link::LEAF) | (self.0 & !Link::LEAF) >> 4)
    }

    #[inline(always)]
    fn lone_lane(self) -> Option<usize> {
        (self.0 & Self::ALONE != 0).then_some((self.0 % Self::ALONE) as usize)
    }

    #[inline(always)]
    pub fn lanes(self) -> LaneMask {
        self.lone_lane().map_or(first_lanes(WIDTH), |lane| 1 << lane)
    }
}

/// A node's boxes along its own tree's axes, and the boxes around those along the other tree's.
pub(super) struct Opened<'a, S: Simd> {
    side: Side,
    pub node: Node<'a>,
    pub lanes: LaneMask,
    own: Boxes<S>,
    other: Boxes<S>,
}

impl<'a, S: Simd> Opened<'a, S> {
    /// The boxes along the other tree's axes are grown by `margin`.
    #[inline(always)]
    fn new(simd: S, node: Node<'a>, side: Side, frame: &Frame, margin: f32, reach: Reach) -> Self {
        let own = node.scaled_boxes(simd, frame.scale.as_ref());
        let center = place(own.min + own.max, &frame.half_columns, frame.translation.load(simd), reach);
        let extents = place(own.max - own.min, &frame.half_columns_abs, V3::splat(simd, [margin; 3]), reach);
        let used = if side.link().is_leaf() { node.present_lanes(simd) } else { node.child_lanes(simd) };
        Self {
            side,
            node,
            lanes: used & side.lanes(),
            own,
            other: Boxes { min: center - extents, max: center + extents },
        }
    }

    /// How much each box wants to be opened: by its size, much less if it is a leaf's, and not at all if a triangle's.
    #[inline(always)]
    fn sizes(&self, simd: S) -> f32x8<S> {
        if self.side.link().is_leaf() {
            return f32x8::splat(simd, -1.0);
        }
        let sizes = (self.own.max - self.own.min).sum().max(0.0);
        self.node.links(simd).cast_signed().simd_lt(0).select(sizes * LEAF_RELUCTANCE, sizes)
    }

    /// The side that follows from opening each box, and from leaving it shut.
    #[inline(always)]
    fn next_sides(&self, simd: S) -> [u32x8<S>; 2] {
        let (links, lanes) = (self.node.links(simd), u32x8::load_array(simd, Side::LANES));
        [(links & Link::LEAF) | links << 4, lanes | (self.side.0 & !(Side::ALONE - 1)) | Side::ALONE]
    }
}

/// Unless gaps set the order, rounding may differ between levels: a needless pair changes no answer, nor its place.
#[inline(always)]
fn place<S: Simd>(points: V3<f32x8<S>>, [x, y, z]: &[Stored3; 3], shift: V3<f32x8<S>>, reach: Reach) -> V3<f32x8<S>> {
    let (x, y, z) = (x.load(points.x.simd), y.load(points.x.simd), z.load(points.x.simd));
    match reach {
        Reach::Within { .. } => x.scaled(points.x) + y.scaled(points.y) + (z.scaled(points.z) + shift),
        Reach::Touching => shift.loose_step(x, points.x).loose_step(y, points.y).loose_step(z, points.z),
    }
}

/// The boxes of the first node that are near one box of the second, and if it sets the order the gap to each, which is
/// negative where they overlap.
#[inline(always)]
pub(super) fn near<S: Simd>(first: &Opened<S>, second: &Opened<S>, lane: usize, reach: Reach) -> (LaneMask, f32x8<S>) {
    let (in_first, in_second) = (second.other.broadcast(lane), second.own.broadcast(lane));
    let Reach::Within { bound, measures } = reach else {
        let overlap = first.own.overlap(&in_first) & first.other.overlap(&in_second);
        return (first.lanes & bits(overlap), f32x8::splat(first.own.min.x.simd, 0.0));
    };
    let mut gaps = first.own.gaps(&in_first).max(first.other.gaps(&in_second)).max_element();
    if measures {
        // Far apart, the gap along the line between the centres is nearly the distance. A NaN is not chosen.
        let lines = [first.own.center() - in_first.center(), first.other.center() - in_second.center()];
        let spans = lines[0].abs().dot(first.own.extents()) + lines[1].abs().dot(in_second.extents());
        let length_squared = lines[0].length_squared();
        let on_line = (length_squared * (1.0 - FLOAT_SLACK) - spans - f32::MIN_POSITIVE) / length_squared.sqrt();
        gaps = on_line.simd_gt(gaps).select(on_line, gaps);
    }
    (first.lanes & bits(gaps.simd_le(bound)), gaps)
}

/// A box is left shut while the other is more than this many times its size.
const SIZE_RATIO: f32 = 2.0;

/// Opening a leaf before the other box is one too makes a pair for each of its triangles. It pays only for a large leaf.
const LEAF_RELUCTANCE: f32 = 0.125;

/// Gives `follow` the pairs of sides that come of each box of the second node, their gaps, and the lanes that are near.
#[inline(always)]
pub(super) fn descend<S: Simd>(
    simd: S,
    [first, second]: &[Opened<S>; 2],
    reach: Reach,
    mut follow: impl FnMut([u32x8<S>; 2], f32x8<S>, LaneMask),
) {
    let ([first_open, first_shut], [second_open, second_shut]) = (first.next_sides(simd), second.next_sides(simd));
    let (first_sizes, second_sizes) = (first.sizes(simd), second.sizes(simd));
    for lane in each_lane(second.lanes) {
        let ((lanes, gaps), second_size) = (near(first, second, lane, reach), f32x8::splat(simd, second_sizes[lane]));
        let (open, shut) = (u32x8::splat(simd, second_open[lane]), u32x8::splat(simd, second_shut[lane]));
        let two_leaves = (first_open & open).cast_signed().simd_lt(0);
        let first_sides = (two_leaves | (first_sizes * SIZE_RATIO).simd_ge(second_size)).select(first_open, first_shut);
        let second_sides = (two_leaves | (second_size * SIZE_RATIO).simd_ge(first_sizes)).select(open, shut);
        follow([first_sides, second_sides], gaps, lanes);
    }
}
