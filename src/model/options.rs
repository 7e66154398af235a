//! How a model is built: OPCODE's `OPCODECREATE`, less the mesh.

use std::ops::BitOr;

use crate::Threads;

/// How OPCODE's source tree splits its nodes. The tree that queries use is always built by surface area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SplittingRules(pub u32);

impl SplittingRules {
    /// Along the box's longest axis.
    pub const LARGEST_AXIS: Self = Self(1);
    /// Along the axis on which the primitives' centres vary most.
    pub const SPLATTER_POINTS: Self = Self(2);
    /// Along the longest axis that separates anything.
    pub const BEST_AXIS: Self = Self(4);
    /// Along the axis that gives the most even halves.
    pub const BALANCED: Self = Self(8);
    /// In the middle of the list, whatever the positions.
    pub const FIFTY: Self = Self(16);
    /// At the mean of the primitives, and not at the centre of their box.
    pub const GEOM_CENTER: Self = Self(32);

    /// Whether all of `rules` are among these.
    pub fn contains(self, rules: Self) -> bool {
        self.0 & rules.0 == rules.0
    }
}

impl Default for SplittingRules {
    fn default() -> Self {
        Self::SPLATTER_POINTS | Self::GEOM_CENTER
    }
}

impl BitOr for SplittingRules {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The choices that a model remembers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub no_leaf: bool,
    pub quantized: bool,
    pub keep_original: bool,
    pub rules: SplittingRules,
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
        let kind = Kind { no_leaf: true, quantized: true, keep_original: false, rules: SplittingRules::default() };
        Self { kind, packed: false, threads: None, progress: None }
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
        self.kind.rules = rules;
        self
    }

    /// Whether the model copies its triangles, for 36 bytes each. See [`Model::packed_mesh`](crate::Model::packed_mesh).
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
