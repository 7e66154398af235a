//! Setting every box from the primitives, children first. A build ends with this too.

use super::node::{ABSENT, Extent, Stored};
use super::{Branches, Bvh, GridNode, Link, Primitives};
use crate::geometry::Boxes;
use crate::simd::*;
use crate::threads::{Threads, for_each_run};
use crate::{Aabb, List, Result};

/// The leaves that are worth handing to another thread.
const GRAIN: usize = 1024;

/// A larger mesh does not fit the last cache along with its tree, and prefetching begins to pay.
const MAX_CACHED_PRIMITIVES: usize = 1 << 18;

/// The leaves that are read together.
const GROUP: usize = 16;

impl Bvh {
    /// Fits the boxes to the primitives' present positions. If it fails, some boxes are still the old ones.
    pub fn refit(&mut self, primitives: impl Primitives, threads: Option<&Threads>) -> Result<()> {
        assert_eq!(primitives.count(), self.primitive_count());
        // Parents are fitted to exact boxes: stored ones would grow at each level.
        let mut bounds = List::filled(self.branches.len() + self.leaves.len(), Aabb::EMPTY)?;
        let leaf_bounds = &mut bounds[self.branches.len()..];
        self.revision = Self::next_revision();

        let threads = threads.filter(|_| primitives.is_shareable());
        for_each_run(
            threads,
            (&mut self.leaves[..], leaf_bounds),
            GRAIN,
            &|_, (leaves, bounds)| dispatch!(simd => fit_leaves(simd, primitives, leaves, bounds)),
        )?;
        self.branches.fit(&mut bounds);
        self.bounds = bounds[0];
        Ok(())
    }
}

impl Branches {
    fn fit(&mut self, bounds: &mut [Aabb]) {
        match self {
            Self::Float(branches) => dispatch!(simd => fit_branches(simd, branches, bounds)),
            Self::Grid(branches) => dispatch!(simd => fit_branches(simd, branches, bounds)),
        }
    }
}

/// `bounds` has a box for each branch, and then one for each leaf.
#[inline(always)]
fn fit_branches<S: Simd>(simd: S, branches: &mut [impl Stored], bounds: &mut [Aabb]) {
    let first_leaf = branches.len();
    for (index, branch) in branches.iter_mut().enumerate().rev() {
        let mut children = [&Aabb::EMPTY; WIDTH];
        for (child, &link) in children.iter_mut().zip(branch.view().words()) {
            let bounds = &bounds[Link(link).index() + usize::from(Link(link).is_leaf()) * first_leaf];
            *child = std::hint::select_unpredictable(Link(link) == Link::NONE, &Aabb::EMPTY, bounds);
        }
        let boxes = Boxes::gather(simd, children);
        let extent = Extent::of(&boxes);
        branch.set_boxes(simd, &boxes, &extent);
        bounds[index] = extent.union;
    }
}

/// Reads a group of leaves and then stores them. In two short loops the processor overlaps several leaves, which it
/// cannot do in one long one.
#[inline(always)]
fn fit_leaves<S: Simd>(
    simd: S,
    primitives: impl Primitives,
    leaves: &mut [GridNode],
    bounds: &mut [Aabb],
) -> Result<()> {
    let is_large = primitives.count() > MAX_CACHED_PRIMITIVES;
    let empty = Boxes::splat(simd, &Aabb::EMPTY);
    let (mut ids, mut read) = ([[0; WIDTH]; GROUP], [(empty, Extent::of(&empty)); GROUP]);
    for (leaves, bounds) in leaves.chunks_mut(GROUP).zip(bounds.chunks_mut(GROUP)) {
        for (ids, leaf) in ids.iter_mut().zip(&*leaves) {
            *ids = (leaf.view().links(simd) & !ABSENT).to_array();
        }
        if is_large {
            primitives.prefetch(ids.as_flattened());
        }
        for ((leaf, ids), read) in leaves.iter_mut().zip(&ids).zip(&mut read) {
            let lanes = u32x8::load_array_ref(simd, ids);
            let (boxes, present) = primitives.boxes(simd, ids, bits(lanes.simd_ne(ids[0])) | 1)?;
            leaf.links = mask32x8::from_bitmask(simd, present.into()).select(lanes, lanes | ABSENT).to_array();
            *read = (boxes, Extent::of(&boxes));
        }
        for ((leaf, bounds), (boxes, extent)) in leaves.iter_mut().zip(bounds).zip(&read) {
            leaf.set_boxes(simd, boxes, extent);
            *bounds = extent.union;
        }
    }
    Ok(())
}
