//! Which of many boxes overlap: a [`DynamicTree`] of moving objects, and OPCODE's box pruning and [`SweepAndPrune`].
//!
//! All of them stand on one binary tree of boxes, so their cost does not depend on how the boxes line up. Boxes that
//! touch overlap. A box may be infinite; an inverted one, or one with a NaN, is refused.

mod bounds;
mod dynamic;
mod listing;
mod pair_set;
mod pruning;
mod sweep_and_prune;
mod tree;

pub use dynamic::{
    ALL_CATEGORIES, DynamicTree, Handle, NewObject, Object, PairChanges, PairFilter, Rebuild, TreeSettings, TreeStats,
};
pub use listing::Listing;
pub use pair_set::PairSet;
pub use pruning::{bipartite_box_pruning, brute_force_bipartite, brute_force_complete, complete_box_pruning};
pub use sweep_and_prune::SweepAndPrune;
pub use tree::{MAX_HEIGHT, MAX_OBJECTS, Search};

use bounds::Bounds;

/// Asks for an element's cache line early. Any index is harmless.
#[inline(always)]
fn prefetch<T>(elements: &[T], index: usize) {
    crate::simd::prefetch(elements.as_ptr().wrapping_add(index));
}
