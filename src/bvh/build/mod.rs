//! Building a tree: sort the primitives along each axis once, split them in two by the surface area heuristic until
//! they fit leaves, collapse that binary tree to a wide one, and refit.

mod binary;
mod collapse;
mod progress;
mod read;
mod sort;
mod split;
mod subdivide;

use binary::{Fork, Subtree};
use progress::Progress;

use super::{Bounds, Bvh, MAX_TRIANGLES, Primitives};
use crate::memory::{Blank, Room};
use crate::threads::{Threads, join, within};
use crate::{Error, List, Result};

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

/// Giving back the working memory of more primitives is slow enough to do beside the refit.
const MAX_QUICKLY_FREED: usize = 1 << 15;

impl Bvh {
    pub fn build(primitives: impl Primitives, plan: &Plan) -> Result<Self> {
        let count = primitives.count();
        Error::unless(count > 0, "the mesh", "has no triangles")?;
        Error::unless_within("triangles", count, MAX_TRIANGLES)?;
        let progress = Progress::new(plan.progress, count)?;
        let threads = plan.threads.filter(|_| count > GRAIN);
        let plan = &Plan { threads, ..*plan };

        // If only the caller's thread may read the primitives, the build stays there, and hands out one step at a time.
        let bvh = within(threads.filter(|_| primitives.is_shareable()), || -> Result<_> {
            let mut room = Room::new(count, sort::WORDS * count)?;
            let (ids, forks) = sort_and_split(primitives, room.blanks(), plan, &progress)?;
            let nodes = collapse::wide_tree(Subtree { ids, forks: &forks }, plan)?;
            let freeing = threads.filter(|_| count > MAX_QUICKLY_FREED && primitives.is_shareable());
            join(freeing, || drop((room, forks)), || Self::fitted(nodes, primitives, threads)).1
        })?;
        progress.finish()?;
        Ok(bvh)
    }
}

/// Returns the binary tree. For each primitive there is room for its box, and for the words of the sorts.
fn sort_and_split<'a>(
    primitives: impl Primitives,
    (boxes, words): (Blank<'a, Bounds>, Blank<'a, u32>),
    plan: &Plan,
    progress: &Progress,
) -> Result<(&'a [u32], List<Fork>)> {
    let (bounds, whole) = read::read_boxes(primitives, boxes, plan.threads.filter(|_| primitives.is_shareable()))?;
    within(plan.threads, || {
        let (sorted, mut spare) = sort::along_each_axis(bounds, &whole, words, plan.threads, progress)?;
        subdivide::binary_tree(bounds, sorted, &mut spare, plan, progress)
    })
}
