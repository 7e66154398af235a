//! The walk that goes nearest first.

use super::NearestPairs;
use crate::List;
use crate::bvh::pair_step::{Opened, Side, Tree};
use crate::bvh::{TreePair, Visits};
use crate::error::Flow;
use crate::simd::*;

/// Enough for any trees of ordinary depth. Deeper ones spill to the heap.
const PENDING_ROWS: usize = 448;

/// Beside its two sides, a pair waits with the gap between them, and the row of the first pair from the same step.
const GAP: usize = 2;
const FIRST_SIBLING: usize = 3;

type Pending<'a> = Queue<'a, 4, PENDING_ROWS>;

#[inline(always)]
pub(super) fn walk<S: Simd, Q: NearestPairs>(simd: S, pair: &TreePair, query: &mut Q, visits: &mut Visits) -> Flow {
    let (trees, mut pending_rows, mut spilled) = (&pair.trees(), storage(), List::new());
    let (mut pending, mut next) = (Pending::new(&mut pending_rows), Some(pair.roots()));
    while let Some(sides) = next {
        let (mut second, bound) = (trees[1].open(simd, sides[1]), query.bound());
        second.lanes = trees[0].near_node(simd, sides[0], &second, bound);
        visits.boxes += WIDTH * (1 + count_lanes(simd, second.lanes));
        if second.lanes != 0 {
            let first = trees[0].open(simd, sides[0]);
            if sides[0].is_leaf() && sides[1].is_leaf() {
                test_leaves(simd, trees, sides, [&first, &second], query, visits)?;
            } else {
                let first_sibling = u32x8::splat(simd, pending.len() as u32);
                for lane in each_lane(second.lanes) {
                    let gaps = first.gaps(&second, lane, Q::MEASURES);
                    let [firsts, seconds] = first.ways.next_sides(simd, &second.ways, lane);
                    pending.push_lanes(
                        [firsts, seconds, gaps.bitcast(), first_sibling],
                        first.lanes & bits(gaps.simd_le(bound)),
                    );
                }
            }
        }
        next =
            pop_nearest(&mut pending, query.bound()).or_else(|| spilled.pop()).map(|row| [Side(row[0]), Side(row[1])]);
        pending.make_room(&mut spilled, WIDTH)?;
    }
    Ok(())
}

/// Takes the nearest of the latest step's pairs, going back a step whenever none is within `bound`.
#[inline(always)]
fn pop_nearest(pending: &mut Pending, bound: f32) -> Option<[u32; 4]> {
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

/// Shows the query the pairs of triangles in two leaves whose boxes are within its bound.
#[inline(always)]
fn test_leaves<S: Simd, Q: NearestPairs>(
    simd: S,
    trees: &[Tree; 2],
    sides: [Side; 2],
    [first, second]: [&Opened<S>; 2],
    query: &mut Q,
    visits: &mut Visits,
) -> Flow {
    let mut rows = storage();
    let mut triangles = Queue::<2, { WIDTH * (WIDTH + 1) }>::new(&mut rows);
    let (ids, bound) = ([0, 1].map(|side| &trees[side].leaves[sides[side].index()].links), query.bound());
    let links = [u32x8::load_array_ref(simd, ids[0]), u32x8::load_array_ref(simd, ids[1])];
    let heights = query.leaf_heights(simd, links, [first.lanes, second.lanes])?;
    for lane in each_lane(second.lanes) {
        let mut lanes = first.lanes;
        if let Some([tops, bottoms]) = &heights {
            lanes &= !bits((-*tops + bottoms[lane]).simd_gt(bound));
            if lanes == 0 {
                continue;
            }
        }
        lanes &= bits(first.gaps(second, lane, Q::MEASURES).simd_le(bound));
        triangles.push_tagged(links[0], ids[1][lane], lanes);
    }
    for (ids, count) in triangles.batches() {
        visits.triangles += count;
        query.test_triangles(simd, ids, first_lanes(count))?;
    }
    Ok(())
}
