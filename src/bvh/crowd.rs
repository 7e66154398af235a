//! The top of a party's walk, where many members come to the same branch.
//!
//! Such a crowd opens the branch together. Its boxes are read once, and nothing is queued for any one member, so each
//! costs half of what it would alone. Rays that run side by side stay in crowds nearly to the leaves.

use super::front::{Deferred, Leaves, RESERVED_ROWS};
use super::node::node_at;
use super::{BoxTest, Link, MAX_TRIANGLES, Stored};
use crate::simd::*;

/// A party's ticket is the number of a node or a triangle, above this many bits that say whom it is for.
pub(crate) const MEMBER_BITS: u32 = u32::BITS.ilog2();
const _: () = assert!(MAX_TRIANGLES <= 1 << (u32::BITS - MEMBER_BITS));

/// The most members that a party has. A set of them is a word.
pub(crate) const PARTY_SIZE: usize = 1 << MEMBER_BITS;

/// Fewer members are better off with a ticket each.
const MIN_CROWD: usize = 4;

/// The most tickets that one crowd is given.
const MAX_TICKETS: usize = PARTY_SIZE;
const _: () = assert!((MIN_CROWD - 1) * WIDTH <= MAX_TICKETS);

/// Links that wait, each with the set of members that it is for. In a tree too deep for it, crowds break up early.
pub(super) type Crowds<'a> = Queue<'a, 2, { 8 * WIDTH }>;

/// Goes depth first, and hands out tickets where a crowd breaks up, until a queue is nearly full. Returns the number of
/// times that a member opened a branch.
#[inline(always)]
pub(super) fn disperse<S: Simd, const B: usize>(
    simd: S,
    nodes: &[impl Stored],
    crowds: &mut Crowds,
    (deferred, leaves): (&mut Deferred<B>, &mut Leaves),
    test: &impl BoxTest,
) -> usize {
    let mut opened = 0;
    // The tickets that it hands out need room for their own children, or they would be opened one at a time.
    while leaves.room() >= MAX_TICKETS + WIDTH
        && deferred.room() >= MAX_TICKETS + 2 * RESERVED_ROWS
        && let Some([link, members]) = crowds.pop()
    {
        if Link(link).is_leaf() {
            leaves.push_bits(simd, link << MEMBER_BITS, members);
            continue;
        }
        if !crowds.has_room_for(1) {
            unlikely();
            deferred.push_bits(simd, link << MEMBER_BITS, members);
            continue;
        }
        opened += members.count_ones() as usize;
        let branch = &node_at(nodes, link as usize);
        let (links, mut sets) = (branch.links(simd), test.test_for_crowd(simd, branch, members));
        let [to_branches, to_leaves] = branch.lanes_by_kind(simd);
        let crowded = lanes_with_crowds(sets);
        crowds.push_lanes([links, sets], crowded & (to_branches | to_leaves));
        for _ in 1..MIN_CROWD {
            let (tickets, lanes) = (links << MEMBER_BITS | first_of(sets), bits(sets.simd_ne(0)) & !crowded);
            deferred.push_tagged(tickets, 0, lanes & to_branches);
            leaves.push_lanes([tickets], lanes & to_leaves);
            sets = without_first(sets);
        }
    }
    opened
}

#[inline(always)]
fn lanes_with_crowds<S: Simd>(mut sets: u32x8<S>) -> LaneMask {
    for _ in 1..MIN_CROWD {
        sets = without_first(sets);
    }
    bits(sets.simd_ne(0))
}

#[inline(always)]
fn without_first<S: Simd>(sets: u32x8<S>) -> u32x8<S> {
    sets & (sets - 1)
}

/// The number of each set's first member. As a float, its bit alone has an exponent of 127 more than that.
#[inline(always)]
fn first_of<S: Simd>(sets: u32x8<S>) -> u32x8<S> {
    let power = (sets ^ without_first(sets)).cast_signed().to_float::<f32x8<S>>();
    ((power.bitcast::<u32x8<S>>() >> (f32::MANTISSA_DIGITS - 1)) - 127) & (PARTY_SIZE as u32 - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bvh::{GridNode, Node};

    struct Everything;

    impl BoxTest for Everything {
        fn test_boxes<S: Simd>(&self, simd: S, _: &Node) -> (LaneMask, f32x8<S>) {
            (first_lanes(WIDTH), f32x8::splat(simd, 0.0))
        }
    }

    #[test]
    fn a_crowd_with_no_room_for_its_children_breaks_up() {
        let nodes = [GridNode::new(std::array::from_fn(|lane| Link::leaf(lane).0)); 3];
        let (mut crowd_rows, mut deferred_rows, mut leaf_rows) = (storage(), storage(), storage());
        let (mut crowds, mut deferred) = (Crowds::new(&mut crowd_rows), Deferred::<1>::new(&mut deferred_rows));
        while crowds.has_room_for(1) {
            crowds.push([1, u32::MAX]);
        }
        crowds.push([2, 0x8001_0105]);
        disperse(BASELINE, &nodes, &mut crowds, (&mut deferred, &mut Leaves::new(&mut leaf_rows)), &Everything);
        assert_eq!(deferred.column(0), [0, 2, 8, 16, 31].map(|member| 2 << MEMBER_BITS | member));
    }
}
