//! Setting every box from the primitives, children first. A build ends with this too.

use super::node::{ABSENT, Extent, Stored};
use super::primitives::GROUP;
use super::{Bounds, Branches, Bvh, GridNode, Link, Primitives};
use crate::geometry::Boxes;
use crate::simd::*;
use crate::threads::{Threads, for_each_run};
use crate::{Aabb, List, Result};

/// The leaves that are worth handing to another thread.
const GRAIN: usize = 48;

/// A large tree is handed out in at most about this many runs. Prefetching stops short of the end of each.
const RUNS: usize = 128;

/// A larger mesh does not fit the last cache along with its tree, and prefetching begins to pay.
const MAX_CACHED_PRIMITIVES: usize = 1 << 18;

impl Bvh {
    /// Fits the boxes to the primitives' present positions. If it fails, some boxes are still the old ones.
    pub fn refit(&mut self, primitives: impl Primitives, threads: Option<&Threads>) -> Result<()> {
        assert_eq!(primitives.count(), self.primitive_count());
        // Parents are fitted to exact boxes: stored ones would grow at each level.
        let mut bounds = List::filled(self.branches.len() + self.leaves.len(), Bounds::EMPTY)?;
        let leaf_bounds = &mut bounds[self.branches.len()..];
        self.revision = Self::next_revision();

        let threads = threads.filter(|_| primitives.is_shareable());
        let grain = GRAIN.max((self.leaves.len() / RUNS).next_multiple_of(GROUP));
        for_each_run(
            threads,
            (&mut self.leaves[..], leaf_bounds),
            grain,
            &|_, (leaves, bounds)| dispatch!(simd => fit_leaves(simd, primitives, leaves, bounds)),
        )?;
        self.branches.fit(&mut bounds);
        self.bounds = bounds[0].to_aabb();
        self.longest_side = (self.bounds.max - self.bounds.min).abs().max_element();
        Ok(())
    }
}

impl Branches {
    fn fit(&mut self, bounds: &mut [Bounds]) {
        match self {
            Self::Float(branches) => dispatch!(simd => fit_branches(simd, branches, bounds)),
            Self::Grid(branches) => dispatch!(simd => fit_branches(simd, branches, bounds)),
        }
    }
}

/// `bounds` has a box for each branch, and then one for each leaf.
#[inline(always)]
fn fit_branches<S: Simd>(simd: S, branches: &mut [impl Stored], bounds: &mut [Bounds]) {
    let first_leaf = branches.len();
    for (index, branch) in branches.iter_mut().enumerate().rev() {
        let mut children = [&Bounds::EMPTY; WIDTH];
        for (child, &link) in children.iter_mut().zip(branch.view().words()) {
            let bounds = &bounds[Link(link).index() + usize::from(Link(link).is_leaf()) * first_leaf];
            *child = std::hint::select_unpredictable(Link(link) == Link::NONE, &Bounds::EMPTY, bounds);
        }
        let boxes = Bounds::gather(simd, children);
        let union = Bounds::around_all(simd, children);
        branch.set_boxes(&boxes, &Extent::new(simd, &union));
        bounds[index] = union;
    }
}

/// Takes a group of leaves through each step in turn. In short loops the processor overlaps several leaves, which it
/// cannot do in one long one.
#[inline(always)]
fn fit_leaves<S: Simd>(
    simd: S,
    primitives: impl Primitives,
    mut rest: &mut [GridNode],
    bounds: &mut [Bounds],
) -> Result<()> {
    let is_large = primitives.count() > MAX_CACHED_PRIMITIVES;
    let (mut ids, mut links, mut read) =
        ([[0; WIDTH]; GROUP], [[0; WIDTH]; GROUP], [Boxes::splat(simd, &Aabb::EMPTY); GROUP]);
    let mut extents = [Extent::new(simd, &Bounds::EMPTY); GROUP];
    for bounds in bounds.chunks_mut(GROUP) {
        let leaves;
        (leaves, rest) = rest.split_at_mut(bounds.len());
        for ((ids, links), leaf) in ids.iter_mut().zip(&mut links).zip(&*leaves) {
            *ids = leaf.view().named(simd);
            *links = all_present(simd, ids);
        }
        let usual = primitives.usual_boxes(simd, &ids[..leaves.len()], &mut read);
        for index in each_bit(!usual & ((1 << leaves.len()) - 1)) {
            let (ids, links, read) = (&ids[index], &mut links[index], &mut read[index]);
            outlined!(simd, move read_with_care(simd, primitives, ids, links, read))?;
        }
        for (bounds, boxes) in bounds.iter_mut().zip(&read) {
            *bounds = Bounds::of(boxes);
        }
        for (extent, bounds) in extents.iter_mut().zip(&*bounds) {
            *extent = Extent::new(simd, bounds);
        }
        for (index, ((leaf, extent), boxes)) in leaves.iter_mut().zip(&extents).zip(&read).enumerate() {
            if is_large {
                look_ahead(simd, primitives, rest, index);
            }
            // Only now can nothing fail, so no triangle is ever present without its box.
            leaf.links = links[index];
            leaf.set_boxes(boxes, extent);
        }
    }
    Ok(())
}

/// A leaf's links, with only the unused lanes marked absent.
#[inline(always)]
pub(super) fn all_present<S: Simd>(simd: S, ids: &[u32; WIDTH]) -> [u32; WIDTH] {
    let (lanes, marks) =
        (u32x8::load_array_ref(simd, ids), u32x8::from_fn(simd, |lane| if lane == 0 { 0 } else { ABSENT }));
    lanes.simd_eq(ids[0]).select(lanes | marks, lanes).to_array()
}

/// Reads only the lanes in use, and marks those that are not finite.
#[inline(always)]
fn read_with_care<S: Simd>(
    simd: S,
    primitives: impl Primitives,
    ids: &[u32; WIDTH],
    links: &mut [u32; WIDTH],
    read: &mut Boxes<S>,
) -> Result<()> {
    let (boxes, present) = primitives.boxes(simd, ids, bits(u32x8::load_array_ref(simd, links).simd_lt(ABSENT)))?;
    let ids = u32x8::load_array_ref(simd, ids);
    (*read, *links) = (boxes, mask32x8::from_bitmask(simd, present.into()).select(ids, ids | ABSENT).to_array());
    Ok(())
}

/// Starts each load of the leaves to come, a group earlier than the one that needs it.
#[inline(always)]
fn look_ahead<S: Simd>(simd: S, primitives: impl Primitives, rest: &[GridNode], index: usize) {
    prefetch_item(rest, index + 3 * GROUP);
    if let Some(later) = rest.get(index + GROUP) {
        primitives.prefetch(&rest[index].view().named(simd), &later.view().named(simd));
    }
}
