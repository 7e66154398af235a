//! Choosing triangles by their material.

use super::Surface;
use crate::simd::*;

/// A set of the 256 materials. See [`Body::filtered`](crate::Body::filtered).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[must_use]
pub struct MaterialFilter([u32; 8]);

impl MaterialFilter {
    /// Every material.
    pub const ALL: Self = Self([u32::MAX; 8]);
    /// No material.
    pub const NONE: Self = Self([0; 8]);

    /// The set with one more material.
    pub const fn with(mut self, material: u8) -> Self {
        self.0[material as usize / 32] |= 1 << (material % 32);
        self
    }

    /// The set with one material less.
    pub const fn without(mut self, material: u8) -> Self {
        self.0[material as usize / 32] &= !(1 << (material % 32));
        self
    }

    /// Whether a material is in the set.
    #[inline(always)]
    pub const fn contains(&self, material: u8) -> bool {
        self.0[material as usize / 32] >> (material % 32) & 1 != 0
    }

    /// Those of `lanes` whose triangles pass. Out of line, so that a query without a filter holds only a branch.
    #[cold]
    #[inline(never)]
    pub(super) fn admitted(&self, surface: Option<&Surface>, ids: [u32; WIDTH], lanes: LaneMask) -> LaneMask {
        let passes = |lane: usize| self.contains(surface.map_or(0, |surface| surface.material(ids[lane])));
        each_lane(lanes).fold(0, |admitted, lane| admitted | LaneMask::from(passes(lane)) << lane)
    }
}
