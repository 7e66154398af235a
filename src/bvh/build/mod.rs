//! Building a tree: sort the primitives along each axis once, split them in two by the surface area heuristic until
//! they fit leaves, collapse that binary tree to a wide one, and refit. Many primitives are first cut into parts, each of
//! which is sorted and split by itself.

mod binary;
mod collapse;
mod cuts;
mod deal;
mod parts;
mod progress;
mod read;
mod set;
mod sort;
mod split;
mod subdivide;

use binary::Subtree;
use progress::Progress;

use super::{Bounds, Bvh, MAX_TRIANGLES, Primitives};
use crate::threads::{Threads, within};
use crate::{Error, Result};

/// What the builder favours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    /// Tight boxes, and branches of floats unless there are very many.
    #[default]
    Speed,
    /// Full leaves, and branches of bytes.
    Memory,
}

/// More would not stay in the caches. Fetching a branch then takes longer than unpacking a smaller one.
const MAX_FLOAT_BRANCHES: usize = 1 << 12;

impl Packing {
    /// Whether so many branches are stored as floats.
    pub(super) fn has_float_branches(self, count: usize) -> bool {
        self == Self::Speed && count <= MAX_FLOAT_BRANCHES
    }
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
        let plan = &Plan { threads: plan.threads.filter(|_| count > GRAIN), ..*plan };
        let bvh = match primitives.is_shareable() {
            true => Self::build_shareable(primitives, plan, &progress),
            false => Self::build_shareable(&read::copy_boxes(primitives, &progress)?[..], plan, &progress),
        }?;
        progress.finish()?;
        Ok(bvh)
    }

    /// It reads the primitives several times, on any thread.
    fn build_shareable(primitives: impl Primitives, plan: &Plan, progress: &Progress) -> Result<Self> {
        within(plan.threads, || {
            let (ids, forest) = parts::binary_tree(primitives, plan, progress)?;
            let nodes = collapse::wide_tree(Subtree { ids: &ids, forks: &forest.forks }, plan)?;
            drop((ids, forest));
            Self::fitted(nodes, primitives, plan.threads)
        })
    }
}
