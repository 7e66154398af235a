//! The walk that goes nearest first.

use super::NearestPairs;
use super::path::Path;
use crate::List;
use crate::bvh::pair_step::{Opened, Side, Tree};
use crate::bvh::{TreePair, Visits};
use crate::error::Flow;
use crate::memory::places;
use crate::simd::*;

#[inline(always)]
pub(super) fn walk<S: Simd, Q: NearestPairs>(simd: S, pair: &TreePair, query: &mut Q, visits: &mut Visits) -> Flow {
    let (trees, mut step_places, mut spilled) = (&pair.trees(), places(), List::new());
    let mut path = Path::new(&mut step_places);
    let mut next = Some(pair.roots());
    while let Some(sides) = next.take() {
        let (mut second, bound) = (trees[1].open(simd, sides[1]), query.bound());
        second.lanes = trees[0].near_node(simd, sides[0], &second, bound);
        visits.boxes += WIDTH * (1 + count_lanes(simd, second.lanes));
        if second.lanes != 0 {
            let first = trees[0].open(simd, sides[0]);
            if sides[0].is_leaf() && sides[1].is_leaf() {
                test_leaves(simd, trees, sides, [&first, &second], query, visits)?;
            } else {
                next = path.descend(simd, [&first, &second], bound, Q::MEASURES);
            }
        }
        if next.is_none() {
            next = path.take(simd, query.bound()).or_else(|| spilled.pop());
        }
        if path.is_full() {
            unlikely();
            let older = spilled.len();
            while let Some(sides) = path.take(simd, query.bound()) {
                spilled.push(sides)?;
            }
            spilled[older..].reverse();
        }
    }
    Ok(())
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
