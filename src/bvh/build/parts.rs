//! Making the binary tree a part at a time. Each is read, sorted and split while it is in one core's cache.

use super::binary::Forest;
use super::cuts::Node;
use super::deal::Deal;
use super::progress::PASSES_TO_SORT;
use super::{GRAIN, Plan, Progress, sort, subdivide};
use crate::bvh::Primitives;
use crate::simd::dispatch;
use crate::threads::{Offer, offer};
use crate::{List, Result};

/// Up to so many primitives are one part. Cutting them would take longer than it saved.
///
/// The tests of cut meshes, in Rust and C, have only a few more.
const MAX_UNCUT: usize = 1 << 15;

/// The primitives in the order of their leaves, and the tree above those.
pub(super) fn binary_tree(
    primitives: impl Primitives,
    plan: &Plan,
    progress: &Progress,
) -> Result<(List<u32>, Forest)> {
    let (count, assembly) = (primitives.count(), Assembly { primitives, plan, progress });
    let mut ids = List::filled_in_runs(plan.threads, (count, 0), 64 * GRAIN, |_, _| Ok(()))?;
    let forest = Forest::grown(count, |forest| {
        if count <= MAX_UNCUT {
            ids.iter_mut().zip(0..).for_each(|(place, id)| *place = id);
            progress.advance(count)?;
            return assembly.add_part(forest, &mut ids, 0);
        }
        let deal = &Deal::new(primitives, plan, progress)?;
        let strays = deal.cuts.nodes.len() - 1;
        assembly.add_sides(forest, Side { deal, node: 0, ids: &mut ids }.divide(0, strays), 0)
    })?;
    Ok((ids, forest))
}

/// A node of the cuts, and the places for the primitives of all its parts.
struct Side<'a> {
    deal: &'a Deal,
    node: usize,
    ids: &'a mut [u32],
}

impl Side<'_> {
    /// Shares the places between two nodes, of which the first has all the parts up to the second.
    fn divide(self, first: usize, second: usize) -> [Self; 2] {
        let (deal, ids) = (self.deal, self.ids.split_at_mut(self.deal.count_between(first, second)));
        [Self { deal, node: first, ids: ids.0 }, Self { deal, node: second, ids: ids.1 }]
    }
}

/// Each of its methods adds one subtree, whose root is at the given depth, to a forest.
struct Assembly<'a, P> {
    primitives: P,
    plan: &'a Plan<'a>,
    progress: &'a Progress<'a>,
}

impl<P: Primitives> Assembly<'_, P> {
    fn add_side(&self, forest: &mut Forest, side: Side, depth: usize) -> Result<()> {
        let Side { deal, node, .. } = side;
        if let Node::Cut { second_side, .. } = deal.cuts.nodes[node] {
            return self.add_sides(forest, side.divide(node + 1, second_side), depth);
        }
        deal.collect(node, side.ids);
        self.add_part(forest, side.ids, depth)
    }

    /// Lets an idle thread take the second side.
    fn add_sides(&self, forest: &mut Forest, [first, second]: [Side; 2], depth: usize) -> Result<()> {
        if first.ids.is_empty() || second.ids.is_empty() {
            return self.add_side(forest, if first.ids.is_empty() { second } else { first }, depth);
        }
        let add = |forest: &mut Forest, side: Side| self.add_side(forest, side, depth + 1);
        let grow_apart = |side: Side| Forest::grown(side.ids.len(), |forest| add(forest, side));
        let (first, second) = offer(self.plan.threads, || add(forest, first), second, grow_apart);
        first?;
        match second {
            Offer::Declined(side) => add(forest, side),
            Offer::Done(other) => forest.append(&other?),
        }?;
        dispatch!(simd => forest.add_fork(simd))
    }

    /// Leaves the numbers in the order of the leaves.
    #[inline(never)]
    fn add_part(&self, forest: &mut Forest, ids: &mut [u32], depth: usize) -> Result<()> {
        let unordered = List::from_slice(ids)?;
        sort::with_sorted(self.primitives, &unordered, self.plan.threads, |table, mut set| {
            self.progress.advance(ids.len() * PASSES_TO_SORT)?;
            subdivide::add_subtree(forest, table, set.borrow(), depth, self.plan, self.progress)?;
            ids.iter_mut().zip(&*set.orders[0]).for_each(|(id, &index)| *id = unordered[index as usize]);
            Ok(())
        })
    }
}
