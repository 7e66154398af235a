//! Collapsing the binary tree to the wide one. The size of each subtree is known, so every node goes straight to its
//! place, on any thread.

use super::Plan;
use super::binary::Subtree;
use crate::bvh::{Branches, GridNode, Link, Stored};
use crate::memory::Blank;
use crate::simd::WIDTH;
use crate::threads::{Threads, join};
use crate::{List, Result};

/// The fewest leaves that are worth dividing between threads.
const MIN_DIVIDED: usize = 128;

/// The branches, the leaves and the root. Siblings are neighbours in memory, and so are whole subtrees.
pub(super) fn wide_tree(tree: Subtree, plan: &Plan) -> Result<(Branches, List<GridNode>, Link)> {
    let (branches, leaves) = match plan.packing.has_float_branches(tree.branch_count()) {
        true => nodes(tree, plan.threads).map(|(branches, leaves)| (Branches::Float(branches), leaves)),
        false => nodes(tree, plan.threads).map(|(branches, leaves)| (Branches::Grid(branches), leaves)),
    }?;
    Ok((branches, leaves, if tree.forks.is_empty() { Link::leaf(0) } else { Link::branch(0) }))
}

fn nodes<B: Stored + Send>(tree: Subtree, threads: Option<&Threads>) -> Result<(List<B>, List<GridNode>)> {
    let (mut branches, mut leaves) =
        (List::with_capacity(tree.branch_count())?, List::with_capacity(tree.leaf_count())?);
    let site = Site { branches: Run::new(branches.spare()), leaves: Run::new(leaves.spare()), threads };
    site.fill(|site| _ = site.place_siblings(&[tree]));
    // SAFETY: the site was all the room of both lists. All of it was taken, and whatever takes a place fills it.
    unsafe {
        branches.assume_full();
        leaves.assume_full();
    }
    Ok((branches, leaves))
}

/// Places for nodes, and the index of the first.
struct Run<'a, T> {
    start: usize,
    places: Blank<'a, T>,
}

impl<'a, T> Run<'a, T> {
    fn new(places: Blank<'a, T>) -> Self {
        Self { start: 0, places }
    }

    /// Splits off the first so many.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Self {
        let places = self.places.split_off_mut(..count).expect("every node was counted");
        self.start += count;
        Self { start: self.start - count, places }
    }
}

/// The room that is left for some subtrees.
struct Site<'a, B> {
    branches: Run<'a, B>,
    leaves: Run<'a, GridNode>,
    threads: Option<&'a Threads>,
}

impl<B: Stored + Send> Site<'_, B> {
    /// Runs some work that must use all the room.
    fn fill(mut self, work: impl FnOnce(&mut Self)) {
        work(&mut self);
        assert!(self.branches.places.is_empty() && self.leaves.places.is_empty());
    }

    /// Places some siblings, and then all that is below them. Returns the links to them.
    fn place_siblings(&mut self, siblings: &[Subtree]) -> [u32; WIDTH] {
        let (mut links, mut parents, mut count) = ([Link::NONE.0; WIDTH], [&siblings[0]; WIDTH], 0);
        for (link, sibling) in links.iter_mut().zip(siblings) {
            if sibling.forks.is_empty() {
                let Run { start, places } = self.leaves.take(1);
                places[0].write(leaf(sibling.ids));
                *link = Link::leaf(start).0;
            } else {
                (*link, parents[count]) = (Link::branch(self.branches.start + count).0, sibling);
                count += 1;
            }
        }
        let places = self.branches.take(count).places;
        self.place_families(&parents[..count], places);
        links
    }

    /// Puts each parent in its place, and their descendants in the site.
    #[inline(always)]
    fn place_families(&mut self, parents: &[&Subtree], places: Blank<B>) {
        assert_eq!(parents.len(), places.len());
        if self.threads.is_some() && parents.len() > 1 && leaves_below(parents) >= MIN_DIVIDED {
            return self.place_side_by_side(parents, places);
        }
        for (parent, place) in parents.iter().zip(places) {
            place.write(B::new(self.place_siblings(parent.children(&mut Default::default()))));
        }
    }

    /// The same, in two parts that are as even as can be.
    #[inline(never)]
    fn place_side_by_side(&mut self, parents: &[&Subtree], places: Blank<B>) {
        let unevenness = |&at: &usize| leaves_below(&parents[..at]).abs_diff(leaves_below(&parents[at..]));
        let at = (1..parents.len()).min_by_key(unevenness).unwrap_or(1);
        let (parents, places) = (parents.split_at(at), places.split_at_mut(at));
        let (first, second) = (self.take_below(parents.0), self.take_below(parents.1));
        join(
            self.threads,
            || first.fill(|site| site.place_families(parents.0, places.0)),
            || second.fill(|site| site.place_families(parents.1, places.1)),
        );
    }

    /// Splits off the room for the descendants of the next parents.
    fn take_below(&mut self, parents: &[&Subtree]) -> Self {
        Self {
            branches: self.branches.take(parents.iter().map(|parent| parent.branch_count() - 1).sum()),
            leaves: self.leaves.take(leaves_below(parents)),
            threads: self.threads,
        }
    }
}

fn leaves_below(parents: &[&Subtree]) -> usize {
    parents.iter().map(|parent| parent.leaf_count()).sum()
}

/// The first primitive is repeated to fill the lanes.
#[inline(always)]
fn leaf(ids: &[u32]) -> GridNode {
    GridNode::new(ids.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| *ids.get(lane).unwrap_or(&ids[0]))))
}
