//! The one walk of two trees together.
//!
//! A query that can stop early, or shrink, goes nearest first, and tests triangles as soon as it has any. One that
//! wants everything works in stages, as the walk of one tree does: branches, then leaves, then triangles.

use std::mem::MaybeUninit;

use glam::Vec3;

use super::pair_step::{Opened, Reach, Side, TreePair, descend, near};
use super::walk::MAX_CACHED_LEAVES;
use super::{GridNode, Link, Stored, Visits};
use crate::List;
use crate::error::{Flow, Stop};
use crate::geometry::Hulls;
use crate::memory::Memo;
use crate::simd::*;

/// What a query between two meshes does with the triangles that the walk pairs.
pub(crate) trait PairQuery {
    /// Tests the pairs of triangles in the given lanes. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow;
}

/// One that is shown the nearest, or most deeply overlapping, boxes first.
pub(crate) trait NearestPairs: PairQuery {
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
}

/// One that wants every pair that touches.
pub(crate) trait AllPairs: PairQuery {
    /// The second tree's triangles in the given lanes, in the frame of the first. The other lanes name triangles too.
    fn hulls<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Hulls, Stop>;
}

/// Enough for any trees of ordinary depth. Deeper ones spill to the heap.
const PENDING_ROWS: usize = 448;
const LEAF_ROWS: usize = 192;
const TRIANGLE_ROWS: usize = 320;

type Triangles<'a> = Queue<'a, 2, TRIANGLE_ROWS>;

impl TreePair<'_> {
    /// Shows the query every pair of triangles whose boxes are within its bound.
    #[inline(always)]
    pub fn walk_nearest(&self, query: &mut impl NearestPairs, visits: &mut Visits) -> Flow {
        dispatch!(simd => walk_nearest_first(simd, self, query, visits))
    }

    /// Shows the query every pair of triangles that may touch.
    #[inline(always)]
    pub fn walk_all(&self, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
        dispatch!(simd => walk_in_stages(simd, self, query, visits))
    }
}

/// Beside its two sides, a pair waits with the gap between them, and the row of the first pair from the same step.
const GAP: usize = 2;
const FIRST_SIBLING: usize = 3;

#[inline(always)]
fn walk_nearest_first<S: Simd, Q: NearestPairs>(simd: S, pair: &TreePair, query: &mut Q, visits: &mut Visits) -> Flow {
    let (mut pending_rows, mut triangle_rows, mut spilled) = (storage(), storage(), List::new());
    let (mut pending, mut triangles) =
        (Queue::<4, PENDING_ROWS>::new(&mut pending_rows), Triangles::new(&mut triangle_rows));
    let mut next = Some(pair.roots());
    while let Some([first, second]) = next {
        let reach = Reach::of(query);
        match pair.open(simd, [Side(first), Side(second)], reach, visits) {
            None => {}
            Some(leaves) if Link(first & second).is_leaf() => {
                pair_by_boxes(simd, &leaves, query, &mut triangles)?;
                visit_triangles(simd, &mut triangles, query, visits)?;
            }
            Some(nodes) => {
                let first_sibling = u32x8::splat(simd, pending.len() as u32);
                descend(
                    simd,
                    &nodes,
                    reach,
                    #[inline(always)]
                    |[first, second], gaps, lanes| {
                        pending.push_lanes([first, second, gaps.bitcast(), first_sibling], lanes);
                    },
                );
            }
        }
        next = pop_nearest(&mut pending, query.bound()).or_else(|| spilled.pop()).map(|row: [u32; 4]| [row[0], row[1]]);
        pending.make_room(&mut spilled, WIDTH)?;
    }
    Ok(())
}

/// Takes the nearest of the latest step's pairs, going back a step whenever none is within `bound`.
#[inline(always)]
fn pop_nearest(pending: &mut Queue<4, PENDING_ROWS>, bound: f32) -> Option<[u32; 4]> {
    while let Some(&first) = pending.column(FIRST_SIBLING).last() {
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (row, &gap) in pending.column(GAP).iter().enumerate().skip(first as usize) {
            let gap = f32::from_bits(gap);
            (nearest, least) = std::hint::select_unpredictable(gap <= least, (row, gap), (nearest, least));
        }
        if least <= bound {
            return Some(pending.swap_remove(nearest));
        }
        pending.truncate(first as usize);
    }
    None
}

#[inline(always)]
fn pair_by_boxes<S: Simd, Q: NearestPairs>(
    simd: S,
    [first, second]: &[Opened<S>; 2],
    query: &Q,
    triangles: &mut Triangles,
) -> Flow {
    let (ids, bound) = ([first.node.links(simd), second.node.links(simd)], query.bound());
    let heights = query.leaf_heights(simd, ids, [first.lanes, second.lanes])?;
    for lane in each_lane(second.lanes) {
        let mut lanes = first.lanes;
        if let Some([tops, bottoms]) = &heights {
            lanes &= !bits((-*tops + bottoms[lane]).simd_gt(bound));
            if lanes == 0 {
                continue;
            }
        }
        lanes &= near(first, second, lane, Reach::of(query)).0;
        triangles.push_lanes([first.node.links(simd), u32x8::splat(simd, second.node.words()[lane])], lanes);
    }
    Ok(())
}

#[inline(always)]
fn walk_in_stages<S: Simd>(simd: S, pair: &TreePair, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
    let (mut pending_rows, mut leaf_rows, mut triangle_rows) = (storage(), storage(), storage());
    let (mut pending, mut leaves) =
        (Queue::<2, PENDING_ROWS>::new(&mut pending_rows), Queue::<2, LEAF_ROWS>::new(&mut leaf_rows));
    let (mut triangles, mut hull_places, mut spilled) =
        (Triangles::new(&mut triangle_rows), MaybeUninit::uninit(), List::new());
    let mut pairer = LeafPairer {
        leaves: pair.trees.map(|tree| &tree.leaves[..]),
        scale: pair.first_scale(),
        hulls: Memo::new(&mut hull_places),
    };
    let roots = pair.roots();
    if Link(roots[0] & roots[1]).is_leaf() {
        leaves.push(roots)
    } else {
        pending.push(roots)
    }
    loop {
        outlined!(simd, find_leaves(simd, pair, &mut pending, &mut leaves, visits));
        for (side, nodes) in pairer.leaves.into_iter().enumerate().filter(|(_, nodes)| nodes.len() > MAX_CACHED_LEAVES)
        {
            leaves.column(side).iter().for_each(|&side| GridNode::prefetch(nodes, Side(side).link().index()));
        }
        for (&first, &second) in leaves.column(0).iter().zip(leaves.column(1)) {
            visits.boxes += pairer.pair(simd, [Side(first), Side(second)], query, &mut triangles)?;
            if !triangles.has_room_for(WIDTH + 1) {
                unlikely();
                visit_triangles(simd, &mut triangles, query, visits)?;
            }
        }
        leaves.clear();
        if pending.is_empty() && spilled.is_empty() {
            return visit_triangles(simd, &mut triangles, query, visits);
        }
        pending.balance(&mut spilled, WIDTH)?;
    }
}

/// Opens pairs, depth first, until none is left or a queue is nearly full.
#[inline(always)]
fn find_leaves<S: Simd>(
    simd: S,
    pair: &TreePair,
    pending: &mut Queue<2, PENDING_ROWS>,
    leaves: &mut Queue<2, LEAF_ROWS>,
    visits: &mut Visits,
) {
    let (mut pending, mut leaves) = (pending.lend(), leaves.lend());
    while pending.has_room_for(WIDTH)
        && leaves.has_room_for(WIDTH)
        && let Some([first, second]) = pending.pop()
    {
        let Some(nodes) = pair.open(simd, [Side(first), Side(second)], Reach::Touching, visits) else { continue };
        descend(
            simd,
            &nodes,
            Reach::Touching,
            #[inline(always)]
            |sides, _, lanes| {
                let two_leaves = Link::lanes_by_kind(sides[0] & sides[1])[1];
                pending.push_lanes(sides, lanes & !two_leaves);
                leaves.push_lanes(sides, lanes & two_leaves);
            },
        );
    }
}

/// Pairs the triangles of two leaves: each of the first by its box, and each of the second by its hull, which is far
/// tighter than a turned box. A leaf meets several others within a short while, so its hulls are kept.
struct LeafPairer<'a> {
    leaves: [&'a [GridNode]; 2],
    scale: Option<&'a Vec3>,
    hulls: Memo<'a, Hulls>,
}

impl LeafPairer<'_> {
    /// Returns the number of tests.
    #[inline(always)]
    fn pair<S: Simd>(
        &mut self,
        simd: S,
        sides: [Side; 2],
        query: &impl AllPairs,
        triangles: &mut Triangles,
    ) -> Result<usize, Stop> {
        let (index, memo) = (sides[1].link().index(), &mut self.hulls);
        let (first, second) = (self.leaves[0][sides[0].link().index()].view(), self.leaves[1][index].view());
        let hulls = match memo.get(index as u32) {
            Some(hulls) => hulls,
            None => outlined!(simd, move {
                let ids = second.named(simd);
                Ok::<_, Stop>(memo.insert(index as u32, query.hulls(simd, &ids, second.present_lanes(simd))?))
            })?,
        };
        let lanes = hulls.near_any(simd, &first.scaled_bounds(simd, self.scale)) & sides[1].lanes();
        let (boxes, present) = (first.scaled_boxes(simd, self.scale), first.present_lanes(simd) & sides[0].lanes());
        for lane in each_lane(lanes) {
            let (near, id) = (hulls.near(simd, lane, &boxes) & present, second.words()[lane]);
            triangles.push_tagged(first.links(simd), id, near);
        }
        Ok(WIDTH * (1 + count_lanes(simd, lanes)))
    }
}

#[inline(always)]
fn visit_triangles<S: Simd>(
    simd: S,
    triangles: &mut Triangles,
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
