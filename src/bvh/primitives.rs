//! What a tree can be built over.

use super::node::REACH;
use crate::geometry::{Batch, Boxes};
use crate::mesh::Reader;
use crate::simd::*;
use crate::{Aabb, Result};

/// Numbered things with boxes.
pub(crate) trait Primitives: Copy + Sync {
    fn count(self) -> usize;

    /// Whether other threads than the caller's may read them.
    fn is_shareable(self) -> bool;

    /// Starts to load what will soon be read.
    fn prefetch(self, _ids: &[u32]) {}

    /// The boxes in the given lanes of `ids`, and which of them are finite. The other lanes name primitives too.
    fn raw_boxes<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<(Boxes<S>, LaneMask)>;

    /// The same, as the tree stores them: cut off at its reach, and empty where they are not finite.
    #[inline(always)]
    fn boxes<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<(Boxes<S>, LaneMask)> {
        let (boxes, present) = self.raw_boxes(simd, ids, lanes)?;
        let (mask, empty) = (SimdMask::from_bitmask(simd, present.into()), Boxes::splat(simd, &Aabb::EMPTY));
        let (lowest, highest) = (V3::splat(simd, [-REACH; 3]), V3::splat(simd, [REACH; 3]));
        let min = V3::select(mask, boxes.min.max(lowest).min(highest), empty.min);
        let max = V3::select(mask, boxes.max.max(lowest).min(highest), empty.max);
        Ok((Boxes { min, max }, present))
    }
}

impl Primitives for Reader<'_> {
    fn count(self) -> usize {
        self.mesh().triangle_count()
    }

    fn is_shareable(self) -> bool {
        !self.mesh().has_callback()
    }

    fn prefetch(self, ids: &[u32]) {
        Reader::prefetch(self, ids);
    }

    #[inline(always)]
    fn raw_boxes<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<(Boxes<S>, LaneMask)> {
        let batch = Batch::new(self.gather(simd, ids, lanes)?, lanes);
        Ok((Boxes { min: batch.corners.min(), max: batch.corners.max() }, batch.present))
    }
}

impl Primitives for &[Aabb] {
    fn count(self) -> usize {
        self.len()
    }

    fn is_shareable(self) -> bool {
        true
    }

    #[inline(always)]
    fn raw_boxes<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<(Boxes<S>, LaneMask)> {
        let boxes = Boxes::gather(simd, ids.map(|id| &self[id as usize]));
        Ok((boxes, lanes & bits(boxes.min.all_le(boxes.max))))
    }
}
