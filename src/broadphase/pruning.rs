//! OPCODE's box pruning: the overlapping pairs of boxes that are given afresh each time.
//!
//! Each function appends pairs of indices to a list, at most `max_pairs` of them, and leaves it as it was if it fails.

use super::Bounds;
use super::listing::Listing;
use super::tree::{Builder, MAX_OBJECTS, Tree};
use crate::{Aabb, Error, List, Result};

/// Building a tree and searching it costs about as much as this many tests for each box.
const TREE_COST: usize = 64;

/// Appends each pair of `boxes` that overlap, with the lower index first, up to `max_pairs` of them.
pub fn complete_box_pruning(boxes: &[Aabb], max_pairs: usize, pairs: &mut List<[u32; 2]>) -> Result<Listing> {
    if boxes.len() <= 2 * TREE_COST {
        return brute_force_complete(boxes, max_pairs, pairs);
    }
    check(boxes, "box")?;
    let tree = tree_of(boxes)?;
    Listing::append(pairs, max_pairs, |allowance, pairs| {
        tree.pairs(|_| {}, |a, b| allowance.push(pairs, [a.min(b), a.max(b)]))
    })
}

/// Appends the index in `first` and the index in `second` of each two boxes that overlap, up to `max_pairs` of them.
pub fn bipartite_box_pruning(
    first: &[Aabb],
    second: &[Aabb],
    max_pairs: usize,
    pairs: &mut List<[u32; 2]>,
) -> Result<Listing> {
    if first.len().min(second.len()) <= TREE_COST {
        return brute_force_bipartite(first, second, max_pairs, pairs);
    }
    check_both(first, second)?;
    let (first, second) = (tree_of(first)?, tree_of(second)?);
    Listing::append(pairs, max_pairs, |allowance, pairs| {
        first.pairs_with(&second, |a, b| allowance.push(pairs, [a, b]))
    })
}

/// As [`complete_box_pruning`], but by testing every pair, in sorted order.
pub fn brute_force_complete(boxes: &[Aabb], max_pairs: usize, pairs: &mut List<[u32; 2]>) -> Result<Listing> {
    check(boxes, "box")?;
    test_every_pair(boxes, boxes, |index| index + 1, max_pairs, pairs)
}

/// As [`bipartite_box_pruning`], but by testing every pair, in sorted order.
pub fn brute_force_bipartite(
    first: &[Aabb],
    second: &[Aabb],
    max_pairs: usize,
    pairs: &mut List<[u32; 2]>,
) -> Result<Listing> {
    check_both(first, second)?;
    test_every_pair(first, second, |_| 0, max_pairs, pairs)
}

fn test_every_pair(
    first: &[Aabb],
    second: &[Aabb],
    first_partner: impl Fn(usize) -> usize,
    max_pairs: usize,
    pairs: &mut List<[u32; 2]>,
) -> Result<Listing> {
    Listing::append(pairs, max_pairs, |allowance, pairs| {
        for (a, bounds) in first.iter().map(Bounds::from).enumerate() {
            for (b, partner) in second.iter().enumerate().skip(first_partner(a)) {
                if bounds.overlaps(partner.into()) {
                    allowance.push(pairs, [a as u32, b as u32])?;
                }
            }
        }
        Ok(())
    })
}

fn check(boxes: &[Aabb], what: &'static str) -> Result<()> {
    Error::unless_within("boxes", boxes.len(), MAX_OBJECTS)?;
    Bounds::check_all(boxes, what)
}

fn check_both(first: &[Aabb], second: &[Aabb]) -> Result<()> {
    check(first, "the first list's box")?;
    check(second, "the second list's box")
}

fn tree_of(boxes: &[Aabb]) -> Result<Tree> {
    let mut tree = Tree::default();
    tree.build_over(boxes.iter().map(Bounds::from), &mut Builder::default())?;
    Ok(tree)
}
