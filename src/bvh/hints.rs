//! For each leaf of a large tree, a few of its vertices.
//!
//! Reading a triangle takes two loads, one after the other, and in a large mesh each misses the caches. With a hint they
//! start together. A hint is only ever prefetched, so a stale one costs time and nothing else.

use super::{Bvh, GridNode, Link, Stored};
use crate::mesh::{Hint, Reader};
use crate::simd::{BASELINE, dispatch};
use crate::threads::Threads;
use crate::{List, Mesh, Result};

/// A smaller mesh stays in the caches.
const MIN_LEAVES: usize = 1 << 14;

/// The leaves that are worth handing to another thread.
const GRAIN: usize = 1024;

/// The indices of the leaf that is this much later start to load.
const LOOK_AHEAD: usize = 16;

impl Bvh {
    pub fn add_hints(&mut self, reader: Reader, threads: Option<&Threads>) -> Result<()> {
        if !self.needs_hints() || !reader.is_indexed() {
            return Ok(());
        }
        let leaves: &[GridNode] = &self.leaves;
        self.hints = List::filled_in_runs(threads, (leaves.len(), Hint::default()), GRAIN, |start, hints| {
            dispatch!(simd => for (hint, index) in hints.iter_mut().zip(start..) {
                if let Some(later) = leaves.get(index + LOOK_AHEAD) {
                    reader.prefetch_indices(&later.view().named(simd));
                }
                *hint = reader.hint(simd, &leaves[index].view().named(simd));
            });
            Ok(())
        })?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn needs_hints(&self) -> bool {
        self.leaves.len() >= MIN_LEAVES
    }

    /// Starts to load the triangles of some leaves. Beside the misses that it saves, a call costs nothing.
    #[cold]
    #[inline(never)]
    pub(super) fn take_hints(&self, mesh: &Mesh, leaves: impl Iterator<Item = u32>) {
        for index in leaves.map(|link| Link(link).index()) {
            mesh.take_hint(&self.leaves[index].view().named(BASELINE), self.hints.get(index));
        }
    }
}
