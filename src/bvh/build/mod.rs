//! Building a tree: sort the primitives along each axis once, split them in two by the surface area heuristic until
//! they fit leaves, collapse that binary tree to a wide one, and refit.

mod collapse;
mod progress;
mod sort;
mod split;
mod subdivide;

use progress::Progress;

use super::{Bounds, Branches, Bvh, MAX_TRIANGLES, Primitives};
use crate::simd::*;
use crate::threads::{Threads, for_each_run, within};
use crate::{Aabb, Error, List, Result};

/// What the builder favours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    /// Tight boxes, and branches of floats.
    #[default]
    Speed,
    /// Full leaves, and branches of bytes.
    Memory,
}

/// How to build.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plan<'a> {
    pub packing: Packing,
    pub threads: Option<&'a Threads>,
    /// Is told the share of the work that is done, and returns false to cancel.
    pub progress: Option<&'a (dyn Fn(f32) -> bool + Sync)>,
}

/// The primitives that are worth handing to another thread, or a word to the progress callback.
const GRAIN: usize = 512;

impl Bvh {
    pub fn build(primitives: impl Primitives, plan: &Plan) -> Result<Self> {
        let count = primitives.count();
        Error::unless(count > 0, "the mesh", "has no triangles")?;
        Error::unless_within("triangles", count, MAX_TRIANGLES)?;
        let progress = Progress::new(plan.progress, count)?;

        // If only the caller's thread may read the primitives, the build stays there, and hands out one step at a time.
        let bvh = within(plan.threads.filter(|_| primitives.is_shareable() && count > GRAIN), || -> Result<_> {
            let (branches, leaves, root) = {
                let bounds = read_bounds(primitives, plan.threads)?;
                let sorted = sort::along_each_axis(&bounds, plan.threads, &progress)?;
                let binary = subdivide::binary_tree(&bounds, sorted, plan, &progress)?;
                collapse::wide_tree(&binary)?
            };
            let (branches, primitive_count) = (Branches::new(&branches, plan.packing)?, count as u32);
            let mut bvh = Self { branches, leaves, root, primitive_count, bounds: Aabb::EMPTY, revision: 0 };
            bvh.refit(primitives, plan.threads)?;
            Ok(bvh)
        })?;
        progress.finish()?;
        Ok(bvh)
    }
}

fn read_bounds(primitives: impl Primitives, threads: Option<&Threads>) -> Result<List<Bounds>> {
    let mut all = List::filled(primitives.count(), Bounds::EMPTY)?;
    for_each_run(
        threads.filter(|_| primitives.is_shareable()),
        &mut all[..],
        GRAIN,
        &|start, run| dispatch!(simd => read_run(simd, primitives, start, run)),
    )?;
    Ok(all)
}

#[inline(always)]
fn read_run<S: Simd>(simd: S, primitives: impl Primitives, start: usize, run: &mut [Bounds]) -> Result<()> {
    for (first, batch) in (start..).step_by(WIDTH).zip(run.chunks_mut(WIDTH)) {
        let ids = std::array::from_fn(|lane| (first + lane.min(batch.len() - 1)) as u32);
        let (boxes, _) = primitives.boxes(simd, &ids, first_lanes(batch.len()))?;
        for (lane, bounds) in batch.iter_mut().enumerate() {
            *bounds = boxes.get(lane).into();
        }
    }
    Ok(())
}
