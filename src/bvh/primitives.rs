//! What a tree can be built over.

use std::ops::Range;

use super::node::REACH;
use crate::geometry::{Batch, Boxes, Triangle};
use crate::mesh::Reader;
use crate::simd::*;
use crate::{Aabb, Result};

/// The batches that are read together.
pub(super) const GROUP: usize = 16;

/// Numbered things with boxes.
pub(crate) trait Primitives: Copy + Send + Sync {
    fn count(self) -> usize;

    /// Whether other threads than the caller's may read them.
    fn is_shareable(self) -> bool;

    /// Some of these are not finite. Fails if the reason is one that a build should refuse.
    fn check(self, _ids: Range<u32>) -> Result<()> {
        Ok(())
    }

    /// Starts to load what will soon be read, and to find what will be read after that.
    #[inline(always)]
    fn prefetch(self, _soon: &[u32; WIDTH], _later: &[u32; WIDTH]) {}

    /// The boxes in the given lanes of `ids`, and which of them are finite. The other lanes name primitives too.
    fn raw_boxes<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<(Boxes<S>, LaneMask)>;

    /// Sets the boxes of up to [`GROUP`] whole batches, where they are quick to read and need no cutting off. Returns a
    /// bit for each batch that it set.
    #[inline(always)]
    fn usual_boxes<S: Simd>(self, _: S, _batches: &[[u32; WIDTH]], _boxes: &mut [Boxes<S>; GROUP]) -> u32 {
        0
    }

    /// The raw boxes, as the tree stores them: cut off at its reach, and empty where they are not finite.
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

    fn check(self, ids: Range<u32>) -> Result<()> {
        self.check_indices_in(ids)
    }

    /// A leaf's first and last triangles bring in most of the cache lines of its vertices.
    #[inline(always)]
    fn prefetch(self, soon: &[u32; WIDTH], later: &[u32; WIDTH]) {
        self.prefetch_indices(later);
        self.prefetch_vertices(&[soon[0], soon[WIDTH - 1]]);
    }

    #[inline(always)]
    fn usual_boxes<S: Simd>(self, simd: S, batches: &[[u32; WIDTH]], boxes: &mut [Boxes<S>; GROUP]) -> u32 {
        if self.mesh().has_callback() {
            return 0;
        }
        let mut usual = 0;
        let flow = self.gather_each_from_arrays::<S, GROUP>(
            simd,
            batches,
            #[inline(always)]
            |index, triangle @ Triangle { a, b, c }| {
                let is_near = (a.loose_dot(a) + b.loose_dot(b) + c.loose_dot(c)).simd_lt(0.5 * REACH * REACH);
                boxes[index] = Boxes { min: triangle.min(), max: triangle.max() };
                usual |= u32::from(is_near.all_true()) << index;
            },
        );
        flow.map_or(0, |()| usual)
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
