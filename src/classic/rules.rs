//! How the source tree chooses its splits.

use std::ops::BitOr;

/// How OPCODE's source tree splits its nodes. The tree that queries use is always built by surface area.
///
/// Of several rules for the axis, the first of largest, splatter, balanced, best and fifty counts. With none, it is the
/// largest.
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
