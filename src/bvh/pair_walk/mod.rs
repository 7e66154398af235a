//! The walks of two trees together.
//!
//! A query that can stop early, or shrink, goes nearest first, and tests triangles as soon as it has any. One that
//! wants everything works in stages: branches, then leaves, then triangles.

mod branches;
mod leaves;
mod nearest;
mod path;

use super::{TreePair, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::Hulls;
use crate::mesh::Reader;
use crate::simd::*;

/// What a query between two meshes does with the triangles that the walk pairs.
pub(crate) trait PairQuery {
    /// Tests the pairs of triangles in the given lanes. The other lanes name triangles too.
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow;
}

/// One that is shown the nearest, or most deeply overlapping, boxes first.
pub(crate) trait NearestPairs: PairQuery {
    /// Whether the bound is more than zero, so that a truer distance between boxes is worth its cost.
    const MEASURES: bool = false;

    /// The gap between boxes beyond which nothing matters. It may only shrink.
    fn bound(&self) -> f32;

    /// For the triangles in the given lanes of two leaves, numbers such that each of the second less each of the first
    /// is a lower bound on their distance.
    #[inline(always)]
    fn leaf_heights<S: Simd>(
        &self,
        _: S,
        _ids: [u32x8<S>; 2],
        _lanes: [LaneMask; 2],
    ) -> Result<Option<[f32x8<S>; 2]>, Stop> {
        Ok(None)
    }
}

/// One that wants every pair that touches.
pub(crate) trait AllPairs {
    /// The batches that it takes at once.
    const BATCHES: usize;

    /// The second mesh, from which the triangles for hulls are prefetched.
    fn second_reader(&self) -> Reader<'_>;

    /// Tests the first `count` pairs of triangles, in up to [`Self::BATCHES`] batches. The other lanes name triangles too.
    fn test_batches<S: Simd>(&mut self, simd: S, ids: [&[[u32; WIDTH]]; 2], count: usize) -> Flow;

    /// The second tree's triangles in the given lanes, in the frame of the first. The other lanes name triangles too.
    fn hulls<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Hulls, Stop>;
}

impl TreePair<'_> {
    /// Shows the query every pair of triangles whose boxes are within its bound.
    #[inline(always)]
    pub fn walk_nearest(&self, query: &mut impl NearestPairs, visits: &mut Visits) -> Flow {
        dispatch!(simd => nearest::walk(simd, self, query, visits))
    }

    /// Shows the query every pair of triangles that may touch.
    #[inline(always)]
    pub fn walk_all(&self, query: &mut impl AllPairs, visits: &mut Visits) -> Flow {
        dispatch!(simd => branches::walk(simd, self, query, visits))
    }
}
