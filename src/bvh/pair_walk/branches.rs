//! The walk that wants all pairs, and its first stage, which finds pairs of leaves.

use super::AllPairs;
use super::leaves::LeafPairer;
use crate::List;
use crate::bvh::pair_step::{Side, Tree};
use crate::bvh::{Link, TreePair, Visits};
use crate::error::Flow;
use crate::memory::{Stack, places};
use crate::simd::*;

/// The pairs of nodes that are opened together. A word has a bit for each box of their second nodes.
const GROUP: usize = u64::BITS as usize / WIDTH;

/// Going one pair at a time, any trees of ordinary depth need no more rows than this. Deeper ones spill to the heap.
const RESERVED_ROWS: usize = 448;
const PENDING_ROWS: usize = RESERVED_ROWS + (GROUP + 1) * WIDTH * WIDTH;
const LEAF_ROWS: usize = 256 + GROUP * WIDTH * WIDTH;

type Pending<'a> = Queue<'a, 2, PENDING_ROWS>;
type Leaves<'a> = Queue<'a, 2, LEAF_ROWS>;

#[inline(always)]
pub(super) fn walk<S: Simd>(simd: S, pair: &TreePair, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
    let (mut pending_rows, mut leaf_rows, mut triangle_rows, mut hulls) = (storage(), storage(), storage(), places());
    let (mut pending, mut leaves, mut spilled) =
        (Pending::new(&mut pending_rows), Leaves::new(&mut leaf_rows), List::new());
    // The compiler would fill these 512 bits at a time.
    let trees = &aside!(simd, pair.trees());
    let (triangles, hulls) = (Queue::new(&mut triangle_rows), &mut hulls);
    let mut pairer = aside!(simd, move LeafPairer::new(trees, triangles, hulls));
    let roots = pair.roots().map(|side| side.0);
    if Link(roots[0] & roots[1]).is_leaf() {
        leaves.push(roots)
    } else {
        pending.push(roots)
    }
    loop {
        visits.boxes += WIDTH * outlined!(simd, find_leaves(simd, trees, &mut pending, &mut leaves));
        pairer.pair(simd, [leaves.column(0), leaves.column(1)], query, visits)?;
        leaves.clear();
        if pending.is_empty() && spilled.is_empty() {
            return pairer.flush(simd, query, visits);
        }
        pending.balance(&mut spilled, WIDTH)?;
    }
}

/// Opens the latest pairs, a group at a time, until none is left or a queue is nearly full. No branch instruction
/// depends on one pair, and their work overlaps. Returns the number of times that it tested eight boxes.
#[inline(always)]
fn find_leaves<S: Simd>(simd: S, trees: &[Tree; 2], pending: &mut Pending, leaves: &mut Leaves) -> usize {
    let (mut pending, mut leaves, mut tests) = (pending.lend(), leaves.lend(), 0);
    let (mut first_places, mut second_places) = (places::<_, GROUP>(), places::<_, GROUP>());
    while !pending.is_empty() && pending.has_room_for(WIDTH) && leaves.has_room_for(GROUP * WIDTH) {
        let count = (pending.room().saturating_sub(RESERVED_ROWS) / (WIDTH * WIDTH)).clamp(1, GROUP);
        let rest = pending.len().saturating_sub(count);
        let (first_sides, second_sides) = (&pending.column(0)[rest..], &pending.column(1)[rest..]);
        let (mut firsts, mut seconds, mut near) = (Stack::new(&mut first_places), Stack::new(&mut second_places), 0);
        for (tree, sides) in trees.iter().zip([first_sides, second_sides]).filter(|(tree, _)| tree.is_huge()) {
            tree.prefetch(sides);
        }
        for &side in second_sides {
            seconds.push(trees[1].open(simd, Side(side)));
        }
        for (index, (&side, second)) in first_sides.iter().zip(&*seconds).enumerate() {
            near |= u64::from(trees[0].near_node(simd, Side(side), second, 0.0)) << (index * WIDTH);
            firsts.push(trees[0].open(simd, Side(side)));
        }
        tests += firsts.len() + near.count_ones() as usize;
        pending.truncate(rest);
        a_turn_apart(
            each_bit(near),
            ([u32x8::splat(simd, 0); 2], 0),
            #[inline(always)]
            |bit| {
                let (first, second, lane) = (&firsts[bit / WIDTH], &seconds[bit / WIDTH], bit % WIDTH);
                (first.ways.next_sides(simd, &second.ways, lane), first.overlapping(second, lane))
            },
            #[inline(always)]
            |(sides, lanes)| {
                // Checked here, the pushes need no branch between them.
                assert!(pending.len() <= PENDING_ROWS - WIDTH && leaves.len() <= LEAF_ROWS - WIDTH);
                let two_leaves = Link::lanes_by_kind(sides[0] & sides[1])[1];
                pending.push_lanes(sides, lanes & !two_leaves);
                leaves.push_lanes(sides, lanes & two_leaves);
            },
        );
    }
    tests
}
