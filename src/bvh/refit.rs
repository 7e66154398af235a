//! Setting every box from the primitives, children first. A build ends with this too.

use super::node::ABSENT;
use super::{Bvh, Link, Node, Primitives};
use crate::geometry::Boxes;
use crate::simd::*;
use crate::threads::{Threads, for_each_run};
use crate::{Aabb, List, Result};

/// The leaves that are worth handing to another thread.
const GRAIN: usize = 1024;

impl Bvh {
    /// Fits the boxes to the primitives' present positions. If it fails, some boxes are still the old ones.
    pub fn refit(&mut self, primitives: impl Primitives, threads: Option<&Threads>) -> Result<()> {
        assert_eq!(primitives.count(), self.primitive_count());
        // Parents are fitted to exact boxes: stored ones would grow at each level.
        let mut leaf_bounds = List::filled(self.leaves.len(), Aabb::EMPTY)?;
        let mut branch_bounds = List::filled(self.branches.len(), Aabb::EMPTY)?;
        self.revision = Self::next_revision();

        let threads = threads.filter(|_| primitives.is_shareable());
        for_each_run(
            threads,
            (&mut self.leaves[..], &mut leaf_bounds[..]),
            GRAIN,
            &|_, (leaves, bounds)| dispatch!(simd => fit_leaves(simd, primitives, leaves, bounds)),
        )?;
        self.fit_branches(&leaf_bounds, &mut branch_bounds);
        self.bounds = *branch_bounds.first().or(leaf_bounds.first()).unwrap_or(&Aabb::EMPTY);
        Ok(())
    }

    fn fit_branches(&mut self, leaf_bounds: &[Aabb], branch_bounds: &mut [Aabb]) {
        dispatch!(simd => for (index, branch) in self.branches.iter_mut().enumerate().rev() {
            let children = branch.links.map(|link| match Link(link) {
                Link::NONE => &Aabb::EMPTY,
                link if link.is_leaf() => &leaf_bounds[link.index()],
                link => &branch_bounds[link.index()],
            });
            branch_bounds[index] = branch.set_boxes(simd, &Boxes::gather(simd, children));
        })
    }
}

#[inline(always)]
fn fit_leaves<S: Simd>(simd: S, primitives: impl Primitives, leaves: &mut [Node], bounds: &mut [Aabb]) -> Result<()> {
    for (leaf, bounds) in leaves.iter_mut().zip(bounds) {
        let ids = leaf.links(simd) & !ABSENT;
        let used = bits(ids.simd_ne(ids[0])) | 1;
        let (boxes, present) = primitives.boxes(simd, ids.as_array(), used)?;
        leaf.links = mask32x8::from_bitmask(simd, present.into()).select(ids, ids | ABSENT).to_array();
        *bounds = leaf.set_boxes(simd, &boxes);
    }
    Ok(())
}
