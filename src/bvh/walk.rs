//! The one walk of a tree, which every query against a mesh uses.
//!
//! A depth-first walk stalls twice at each node: on a mispredicted branch, and on a load that it could not start
//! sooner. This one goes breadth first, with no branch that depends on one box's test: each level of branches, then the
//! leaves, then their triangles in full batches. The loads of a stage overlap, and only its end is mispredicted.
//!
//! Breadth is bounded. When more nodes wait than the query allows, the branches are set aside, nearest on top, and the
//! walk goes on from the nearest alone. So a query that can stop early, or shrink, does not first visit all that it
//! touches, and with a breadth of 1 this is the classic ordered descent.

use std::ops::Range;

use super::query::Alone;
use super::{Branches, Bvh, GridNode, Link, Party, Query, Stored};
use crate::List;
use crate::error::{Flow, Stop};
use crate::simd::*;

/// The work that a walk did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visits {
    pub boxes: usize,
    pub triangles: usize,
}

const MAX_BREADTH: usize = 64;

/// A level of more branches keeps the processor busy.
const MAX_NARROW: usize = 4;

/// A tree with more leaves does not fit a core's cache along with its mesh, and prefetching begins to pay.
pub(super) const MAX_CACHED_LEAVES: usize = 4096;

/// The most children that one level can have.
const LEVEL_ROWS: usize = MAX_BREADTH * WIDTH;
const BRANCH_ROWS: usize = LEVEL_ROWS + 3 * MAX_BREADTH;
const LEAF_ROWS: usize = LEVEL_ROWS + MAX_BREADTH;
const TRIANGLE_ROWS: usize = LEVEL_ROWS + WIDTH;
/// Enough for any tree of ordinary depth. A deeper one spills to the heap.
const DEFERRED_ROWS: usize = 2 * LEVEL_ROWS;

/// Shows the query every triangle that its box tests lead to.
#[inline(always)]
pub(crate) fn walk<S: Simd, Q: Query>(simd: S, bvh: &Bvh, query: &mut Q, visits: &mut Visits) -> Flow {
    match Q::ORDERED {
        true => walk_rows::<S, _, 2, 1>(simd, bvh, &mut Alone(query), visits),
        false => walk_rows::<S, _, 1, 1>(simd, bvh, &mut Alone(query), visits),
    }
}

/// The same for several queries.
#[inline(always)]
pub(crate) fn walk_together<S: Simd>(simd: S, bvh: &Bvh, party: &mut impl Party, visits: &mut Visits) -> Flow {
    walk_rows::<S, _, 2, 2>(simd, bvh, party, visits)
}

/// A row of a queue: what waits, and its word if there is a column for one.
#[inline(always)]
fn row<T: Copy, const COLUMNS: usize>(item: T, word: T) -> [T; COLUMNS] {
    let mut row = [word; COLUMNS];
    row[0] = item;
    row
}

/// Branches wait in rows of `B` columns, and leaves and triangles in rows of `L`.
#[inline(always)]
fn walk_rows<S: Simd, P: Party, const B: usize, const L: usize>(
    simd: S,
    bvh: &Bvh,
    party: &mut P,
    visits: &mut Visits,
) -> Flow {
    let (mut branch_rows, mut leaf_rows, mut deferred_rows, mut spilled) =
        (storage(), storage(), storage(), List::new());
    let mut branches = Queue::<B, BRANCH_ROWS>::new(&mut branch_rows);
    let mut leaves = Queue::<L, LEAF_ROWS>::new(&mut leaf_rows);
    let mut deferred = Stack::<B, DEFERRED_ROWS>::new(&mut deferred_rows, &mut spilled);

    for member in 0..party.size() as u32 {
        if bvh.root.is_leaf() { leaves.push(row(bvh.root.0, member)) } else { branches.push(row(0, member)) }
    }
    loop {
        let opened = match &bvh.branches {
            Branches::Float(nodes) => visit_branches(simd, nodes, &mut branches, &mut leaves, party)?,
            Branches::Grid(nodes) => visit_branches(simd, nodes, &mut branches, &mut leaves, party)?,
        };
        visits.boxes += (opened + leaves.len()) * WIDTH;
        if opened < branches.len() {
            defer(&branches, opened, &mut deferred, B > L)?;
        }
        let mut visited = 0;
        while visited < leaves.len() {
            let group = visited..leaves.len().min(visited + MAX_BREADTH);
            visited = group.end;
            visit_leaves(simd, &bvh.leaves, &leaves, group, party, visits)?;
        }

        branches.clear();
        leaves.clear();
        while branches.len() < party.size() {
            match deferred.pop() {
                Some(waiting) if !party.still_needs(waiting[B - 1]) => {}
                Some(waiting) if P::LEAF_BY_LEAF && Link(waiting[0]).is_leaf() => {
                    leaves.push(row(waiting[0], 0));
                    break;
                }
                Some(waiting) => branches.push(waiting),
                None if branches.is_empty() => return Ok(()),
                None => break,
            }
        }
    }
}

/// Opens level after level of branches, until none is left or too many nodes wait. Returns how many it opened.
#[inline(always)]
fn visit_branches<S: Simd, P: Party, const B: usize, const L: usize>(
    simd: S,
    nodes: &[impl Stored],
    branches: &mut Queue<B, BRANCH_ROWS>,
    leaves: &mut Queue<L, LEAF_ROWS>,
    party: &mut P,
) -> Result<usize, Stop> {
    let (mut opened, breadth) = (0, party.breadth().clamp(party.size(), MAX_BREADTH));
    loop {
        let level = opened..branches.len();
        if level.is_empty() || level.len() + leaves.len() > breadth || !branches.has_room_for(MAX_BREADTH) {
            return Ok(opened);
        }
        opened = level.end;
        let is_narrow = level.len() <= MAX_NARROW;
        for index in level {
            let waiting = branches.row(index);
            let branch = nodes[waiting[0] as usize].view();
            let ((lanes, words), links) =
                (party.test_branch(simd, waiting[B - 1], &branch, is_narrow)?, branch.links(simd));
            if P::LEAF_BY_LEAF {
                branches.push_lanes(row(links, words), lanes & branch.child_lanes(simd));
                return Ok(opened);
            }
            branches.push_lanes(row(links, words), lanes & Link::branch_lanes(links));
            leaves.push_lanes(row(links, words), lanes & Link::leaf_lanes(links));
        }
    }
}

/// Sets aside the branches from `first` on. If they are `sorted`, the one with the least word is on top.
#[inline(always)]
fn defer<const B: usize>(
    branches: &Queue<B, BRANCH_ROWS>,
    first: usize,
    deferred: &mut Stack<B, DEFERRED_ROWS>,
    sorted: bool,
) -> Flow {
    deferred.reserve((branches.len() - first).div_ceil(WIDTH))?;
    let (bottom, stack) = (deferred.top.len(), &mut deferred.top);
    for index in first..branches.len() {
        let mut place = stack.len();
        stack.push(branches.row(index));
        while sorted && place > bottom && stack.column(B - 1)[place - 1] < stack.column(B - 1)[place] {
            stack.swap(place - 1, place);
            place -= 1;
        }
    }
    Ok(())
}

#[inline(always)]
fn visit_leaves<S: Simd, P: Party, const L: usize>(
    simd: S,
    nodes: &[GridNode],
    leaves: &Queue<L, LEAF_ROWS>,
    group: Range<usize>,
    party: &mut P,
    visits: &mut Visits,
) -> Flow {
    let (mut rows, mut accepted_rows) = (storage(), storage());
    let mut accepted = Queue::<1, TRIANGLE_ROWS>::new(&mut accepted_rows);
    let mut triangles = Queue::<L, TRIANGLE_ROWS>::new(&mut rows);
    let (links, members) = (&leaves.column(0)[group.clone()], &leaves.column(L - 1)[group]);
    let is_large = nodes.len() > MAX_CACHED_LEAVES;
    if is_large && links.len() > 4 {
        links.iter().for_each(|&link| GridNode::prefetch(nodes, Link(link).index()));
    }
    for (&link, &member) in links.iter().zip(members) {
        let leaf = &nodes[Link(link).index()].view();
        let (lanes, accepted_lanes) = party.test_leaf(simd, member, leaf, leaf.present_lanes(simd))?;
        triangles.push_lanes(row(leaf.links(simd), u32x8::splat(simd, member)), lanes);
        if P::ACCEPTS {
            accepted.push_lanes([leaf.links(simd)], accepted_lanes);
        }
    }
    for ([ids], count) in accepted.batches() {
        party.accept(simd, ids, first_lanes(count))?;
    }

    if is_large && triangles.len() > WIDTH {
        party.prefetch(triangles.column(0));
    }
    for (columns, count) in triangles.batches() {
        visits.triangles += count;
        party.test_triangles(simd, columns[L - 1], columns[0], first_lanes(count))?;
    }
    Ok(())
}
