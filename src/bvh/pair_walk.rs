//! The one walk of two trees together.
//!
//! Each step takes a node of each tree, and measures the gap between each of the 64 pairs of their boxes on six axes:
//! three of each tree. Where one box is much the smaller, or a triangle's, only the other is opened.

use glam::{DAffine3, DMat3, Vec3};

use super::{Bvh, Link, Node, Visits};
use crate::List;
use crate::error::{Flow, Stop};
use crate::geometry::{Boxes, FLOAT_SLACK};
use crate::simd::*;

/// What a query between two meshes tells the walk.
pub(crate) trait PairQuery {
    /// Whether the nearest, or most deeply overlapping, boxes should be visited first.
    const ORDERED: bool;

    /// Whether the bound is more than zero, so that a truer distance between boxes is worth its cost.
    const MEASURES: bool = false;

    /// The gap between boxes beyond which nothing matters. It may only shrink.
    fn bound(&self) -> f32;

    /// For the triangles in the given lanes of two leaves, numbers such that each of the second less each of the first
    /// is a lower bound on their distance.
    #[inline(always)]
    fn leaf_heights<S: Simd>(
        &self,
        _: S,
        _ids: [u32x8<S>; 2],
        _lanes: [LaneMask; 2],
    ) -> Result<Option<[f32x8<S>; 2]>, Stop> {
        Ok(None)
    }

    /// Tests the pairs of triangles in the given lanes. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow;
}

/// How the boxes of one tree appear along the axes of the other.
struct Frame {
    scale: Option<Vec3>,
    /// Half of the matrix, since a box is known by twice its centre and twice its extents.
    half_columns: [[f32; 3]; 3],
    half_columns_abs: [[f32; 3]; 3],
    translation: [f32; 3],
}

/// How two trees are placed relative to each other.
pub(crate) struct PairFrames {
    frames: [Frame; 2],
    /// The share of the box tests' rounding that the boxes' own padding does not cover.
    rounding: f32,
}

impl PairFrames {
    /// Each tree is first scaled along its own axes. `second_to_first` is rigid.
    #[inline(always)]
    pub fn new(second_to_first: &DAffine3, scales: [Option<Vec3>; 2]) -> Self {
        let frame = |to_other: &DAffine3, scale: Option<Vec3>| {
            let matrix = DMat3::as_mat3(&to_other.matrix3) * 0.5;
            let (half_columns, half_columns_abs) = (matrix.to_cols_array_2d(), matrix.abs().to_cols_array_2d());
            Frame { scale, half_columns, half_columns_abs, translation: to_other.translation.as_vec3().into() }
        };
        Self {
            frames: [frame(&second_to_first.inverse(), scales[0]), frame(second_to_first, scales[1])],
            rounding: second_to_first.translation.abs().max_element() as f32 * FLOAT_SLACK,
        }
    }
}

/// One side of a waiting pair: a node, or one of a node's boxes alone.
///
/// It is a [`Link`] whose index has moved up four bits. Below it are a flag for one box alone, and that box's lane.
#[derive(Clone, Copy)]
struct Side(u32);

impl Side {
    const ALONE: u32 = 8;
    const LANES: [u32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7];

    #[inline(always)]
    fn whole(link: Link) -> Self {
        Self((link.0 & Link::LEAF) | link.0 << 4)
    }

    #[inline(always)]
    fn link(self) -> Link {
        Link((self.0 & Link::LEAF) | (self.0 & !Link::LEAF) >> 4)
    }

    #[inline(always)]
    fn lone_lane(self) -> Option<usize> {
        (self.0 & Self::ALONE != 0).then_some((self.0 % Self::ALONE) as usize)
    }

    #[inline(always)]
    fn lanes(self) -> LaneMask {
        self.lone_lane().map_or(first_lanes(WIDTH), |lane| 1 << lane)
    }
}

/// A node's boxes along its own tree's axes, and the boxes around those along the other tree's.
struct Opened<'a, S: Simd> {
    side: Side,
    node: Node<'a>,
    lanes: LaneMask,
    own: Boxes<S>,
    other: Boxes<S>,
}

impl<'a, S: Simd> Opened<'a, S> {
    /// The boxes along the other tree's axes are grown by `margin`.
    #[inline(always)]
    fn new(simd: S, bvh: &'a Bvh, side: Side, frame: &Frame, margin: f32) -> Self {
        let node = bvh.node(side.link());
        let own = node.scaled_boxes(simd, frame.scale.as_ref());
        let center = (own.min + own.max).transformed(&frame.half_columns) + V3::splat(simd, frame.translation);
        let extents = (own.max - own.min).transformed(&frame.half_columns_abs) + V3::splat(simd, [margin; 3]);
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

/// The boxes of the first node that are near one box of the second, and for an ordered query the gap to each, which is
/// negative where they overlap.
#[inline(always)]
fn near<S: Simd, Q: PairQuery>(first: &Opened<S>, second: &Opened<S>, lane: usize, bound: f32) -> (LaneMask, f32x8<S>) {
    let (in_first, in_second) = (second.other.broadcast(lane), second.own.broadcast(lane));
    let mut gaps = first.own.gaps(&in_first).max(first.other.gaps(&in_second)).max_element();
    if Q::MEASURES {
        // Far apart, the gap along the line between the centres is nearly the distance. A NaN is not chosen.
        let lines = [first.own.center() - in_first.center(), first.other.center() - in_second.center()];
        let reach = lines[0].abs().dot(first.own.extents()) + lines[1].abs().dot(in_second.extents());
        let length_squared = lines[0].length_squared();
        let on_line = (length_squared * (1.0 - FLOAT_SLACK) - reach - f32::MIN_POSITIVE) / length_squared.sqrt();
        gaps = on_line.simd_gt(gaps).select(on_line, gaps);
    }
    let near =
        if Q::ORDERED { gaps.simd_le(bound) } else { first.own.overlap(&in_first) & first.other.overlap(&in_second) };
    (first.lanes & bits(near), gaps)
}

/// A box is left shut while the other is more than this many times its size.
const SIZE_RATIO: f32 = 2.0;

/// Opening a leaf before the other box is one too makes a pair for each of its triangles. It pays only for a large leaf.
const LEAF_RELUCTANCE: f32 = 0.125;

/// Enough for any trees of ordinary depth. Deeper ones spill to the heap.
const PENDING_ROWS: usize = 448;
const TRIANGLE_ROWS: usize = 192;

/// A waiting pair is its two sides, the gap between them, and the row of the first pair that came from the same step.
type Pending<'a> = Stack<'a, 4, PENDING_ROWS>;
const GAP: usize = 2;
const FIRST_SIBLING: usize = 3;

/// Shows the query every pair of triangles whose boxes are within its bound.
#[inline(always)]
pub(crate) fn walk_pair<S: Simd, Q: PairQuery>(
    simd: S,
    trees: [&Bvh; 2],
    placement: &PairFrames,
    query: &mut Q,
    visits: &mut Visits,
) -> Flow {
    let (mut pending_rows, mut triangle_rows, mut spilled) = (storage(), storage(), List::new());
    let mut pending = Pending::new(&mut pending_rows, &mut spilled);
    let mut triangles = Queue::<2, TRIANGLE_ROWS>::new(&mut triangle_rows);
    pending.top.push([Side::whole(trees[0].root).0, Side::whole(trees[1].root).0, 0, 0]);

    loop {
        let bound = query.bound();
        let sides = if Q::ORDERED { pop_nearest(&mut pending, bound) } else { pending.pop() };
        if let Some([first, second, ..]) = sides {
            let margin = placement.rounding + if Q::ORDERED { 0.0 } else { bound };
            // Few of the second node's boxes are near the first node at all, and often none, so that is asked first.
            let mut second = Opened::new(simd, trees[1], Side(second), &placement.frames[1], margin);
            let around_first =
                trees[0].node(Side(first).link()).scaled_bounds(simd, placement.frames[0].scale.as_ref());
            second.lanes &= bits(second.other.gaps(&around_first).max_element().simd_le(bound));
            visits.boxes += WIDTH * (1 + count_lanes(simd, second.lanes));
            if second.lanes == 0 {
                continue;
            }
            let first = Opened::new(simd, trees[0], Side(first), &placement.frames[0], margin);
            if first.side.link().is_leaf() && second.side.link().is_leaf() {
                let ids = [first.node.links(simd), second.node.links(simd)];
                let heights = query.leaf_heights(simd, ids, [first.lanes, second.lanes])?;
                for lane in each_lane(second.lanes) {
                    let mut lanes = first.lanes;
                    if let Some([tops, bottoms]) = &heights {
                        lanes &= !bits((-*tops + bottoms[lane]).simd_gt(bound));
                        if lanes == 0 {
                            continue;
                        }
                    }
                    lanes &= near::<S, Q>(&first, &second, lane, bound).0;
                    triangles
                        .push_lanes([first.node.links(simd), u32x8::splat(simd, second.node.words()[lane])], lanes);
                }
            } else {
                pending.reserve(WIDTH)?;
                descend::<S, Q>(simd, &first, &second, bound, &mut pending.top);
            }
        }
        if sides.is_none() || (Q::ORDERED && !triangles.is_empty()) || !triangles.has_room_for(WIDTH + 1) {
            visit_triangles(simd, &mut triangles, query, visits)?;
        }
        if sides.is_none() {
            return Ok(());
        }
    }
}

#[inline(always)]
fn descend<S: Simd, Q: PairQuery>(
    simd: S,
    first: &Opened<S>,
    second: &Opened<S>,
    bound: f32,
    pending: &mut Queue<4, PENDING_ROWS>,
) {
    let ([first_open, first_shut], [second_open, second_shut]) = (first.next_sides(simd), second.next_sides(simd));
    let (first_sizes, second_sizes) = (first.sizes(simd), second.sizes(simd));
    let first_sibling = u32x8::splat(simd, pending.len() as u32);
    for lane in each_lane(second.lanes) {
        let ((lanes, gaps), second_size) =
            (near::<S, Q>(first, second, lane, bound), f32x8::splat(simd, second_sizes[lane]));
        let (open, shut) = (u32x8::splat(simd, second_open[lane]), u32x8::splat(simd, second_shut[lane]));
        let two_leaves = (first_open & open).cast_signed().simd_lt(0);
        let first_sides = (two_leaves | (first_sizes * SIZE_RATIO).simd_ge(second_size)).select(first_open, first_shut);
        let second_sides = (two_leaves | (second_size * SIZE_RATIO).simd_ge(first_sizes)).select(open, shut);
        let keys = if Q::ORDERED { gaps.bitcast() } else { first_sibling };
        pending.push_lanes([first_sides, second_sides, keys, first_sibling], lanes);
    }
}

/// Takes the nearest of the latest step's pairs, going back a step whenever none is within `bound`.
#[inline(always)]
fn pop_nearest(pending: &mut Pending, bound: f32) -> Option<[u32; 4]> {
    while let Some(&first) = pending.top.column(FIRST_SIBLING).last() {
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (row, &gap) in pending.top.column(GAP).iter().enumerate().skip(first as usize) {
            let gap = f32::from_bits(gap);
            (nearest, least) = std::hint::select_unpredictable(gap <= least, (row, gap), (nearest, least));
        }
        if least <= bound {
            return Some(pending.top.swap_remove(nearest));
        }
        pending.top.truncate(first as usize);
    }
    pending.pop()
}

#[inline(always)]
fn visit_triangles<S: Simd>(
    simd: S,
    triangles: &mut Queue<2, TRIANGLE_ROWS>,
    query: &mut impl PairQuery,
    visits: &mut Visits,
) -> Flow {
    for (ids, count) in triangles.batches() {
        visits.triangles += count;
        query.test_triangles(simd, ids, first_lanes(count))?;
    }
    triangles.clear();
    Ok(())
}
