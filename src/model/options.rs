//! How a model is built: OPCODE's `OPCODECREATE`, less the mesh.

use std::fmt;

use crate::Threads;
use crate::classic::{SourceOptions, SplittingRules};

/// The choices that a model remembers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub no_leaf: bool,
    pub quantized: bool,
    pub keep_original: bool,
    pub source: SourceOptions,
}

/// How to build a [`Model`](crate::Model). The defaults are OPCODE's. None of the options changes what touches what.
#[derive(Clone, Copy)]
#[must_use]
pub struct BuildOptions<'a> {
    pub(super) kind: Kind,
    pub(super) packed: bool,
    pub(super) threads: Option<&'a Threads>,
    pub(super) progress: Option<&'a (dyn Fn(f32) -> bool + Sync)>,
}

impl Default for BuildOptions<'_> {
    fn default() -> Self {
        let kind = Kind { no_leaf: true, quantized: true, keep_original: false, source: SourceOptions::default() };
        Self { kind, packed: false, threads: None, progress: None }
    }
}

impl fmt::Debug for BuildOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BuildOptions").field("kind", &self.kind).field("packed", &self.packed).finish_non_exhaustive()
    }
}

impl<'a> BuildOptions<'a> {
    /// Whether the classic tree has no nodes for its leaves. On by default.
    pub fn no_leaf(mut self, on: bool) -> Self {
        self.kind.no_leaf = on;
        self
    }

    /// Puts memory before speed, and gives the classic tree 16-bit boxes. On by default.
    pub fn quantized(mut self, on: bool) -> Self {
        self.kind.quantized = on;
        self
    }

    /// Whether the model keeps OPCODE's source tree. Off by default.
    pub fn keep_original(mut self, on: bool) -> Self {
        self.kind.keep_original = on;
        self
    }

    /// How the source tree splits its nodes.
    pub fn rules(mut self, rules: SplittingRules) -> Self {
        self.kind.source.rules = rules;
        self
    }

    /// The most triangles in a leaf of the classic and source trees: 1 by default, or up to 16 as in OPCODE's
    /// `HybridModel`. See [`ClassicTree::leaf_triangles`](crate::classic::ClassicTree::leaf_triangles).
    pub fn leaf_limit(mut self, limit: u32) -> Self {
        self.kind.source.leaf_limit = limit;
        self
    }

    /// Whether the source tree that is kept has 16-bit lists for C.
    pub(crate) fn short_lists(mut self, on: bool) -> Self {
        self.kind.source.short_lists = on;
        self
    }

    /// Whether the model copies its triangles, for about 42 bytes each, which makes rays faster. See
    /// [`Model::packed_mesh`](crate::Model::packed_mesh).
    pub fn packed(mut self, on: bool) -> Self {
        self.packed = on;
        self
    }

    /// Builds on these threads. The model is the same as without them.
    pub fn threads(mut self, threads: &'a Threads) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Reports the share of the build that is done, from 0 to 1. Returning false cancels the build.
    ///
    /// With threads it may be called from any of them, but never from two at once.
    pub fn progress(mut self, callback: &'a (dyn Fn(f32) -> bool + Sync)) -> Self {
        self.progress = Some(callback);
        self
    }
}
