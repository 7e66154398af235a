//! One mesh against another.

use super::pair_search::{Search, TriangleTest};
use super::report::{Quota, Report};
use crate::bvh::{TreePair, Visits};
use crate::geometry::{Corners, plainly_pierce};
use crate::simd::*;
use crate::{Body, List, Result};

/// Finds the pairs of triangles in which two meshes touch. It holds only settings, which start as OPCODE's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeCollider {
    first_contact: bool,
    max_results: usize,
}

impl Default for TreeCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl TreeCollider {
    /// A collider that finds every pair.
    #[inline]
    pub const fn new() -> Self {
        Self { first_contact: false, max_results: usize::MAX }
    }

    /// Whether to stop at the first pair found.
    #[inline]
    pub const fn first_contact(self, first_contact: bool) -> Self {
        Self { first_contact, ..self }
    }

    /// Stops after this many pairs, of which there can be as many as the product of the meshes' sizes. See
    /// [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Replaces the contents of `pairs` with those that touch: a triangle of `first`, and one of `second`.
    #[inline]
    pub fn collide(&self, first: &Body, second: &Body, pairs: &mut List<[u32; 2]>) -> Result<Report> {
        self.collide_cached(first, second, None, pairs)
    }

    /// The same. For the first contact the pair in `cache` is tried first, and the one that is found is stored there.
    /// Any pair will do to begin with.
    pub fn collide_cached(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        self.collide_inline(first, second, cache, pairs)
    }

    /// For the C interface. Inlined, a cache hit keeps its arguments in registers.
    #[inline(always)]
    pub(crate) fn collide_inline(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        pairs.clear();
        first.check_pose()?;
        second.check_pose()?;
        match cache.as_deref() {
            Some(&ids) if self.recalls(first, second, ids) => pairs.push(ids).map(|()| Report::from_cache(1, 1)),
            _ => self.search(first, second, cache, pairs),
        }
    }

    /// Whether a cached pair is plainly the answer.
    #[inline(always)]
    fn recalls(&self, first: &Body, second: &Body, ids: [u32; 2]) -> bool {
        self.first_contact
            && self.max_results > 0
            && in_world(first, ids[0])
                .zip(in_world(second, ids[1]))
                .is_some_and(|(first, second)| plainly_pierce(first.0, second.0, (first.1 + second.1).reduce_max()))
    }

    #[inline(never)]
    fn search(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        let (trees, frame) = ([first.bvh, second.bvh], first.frame_of(second));
        let test = TriangleTest::new([first.triangles()?, second.triangles()?], &frame);
        let (quota, mut visits) = (Quota::new(self.first_contact, self.max_results), Visits::default());
        let cache = cache.filter(|_| self.first_contact && quota.keeps(1));
        if let Some(&ids) = cache.as_deref()
            && (0..2).all(|side| (ids[side] as usize) < trees[side].primitive_count())
        {
            visits.triangles += 1;
            if dispatch!(simd => test.retest(simd, ids))? {
                pairs.push(ids)?;
                return Ok(Report::from_cache(1, 1));
            }
        }

        let pair = TreePair::new(trees, &frame, [first.scale.copied(), second.scale.copied()]);
        let mut search = Search { test: &test, quota, pairs };
        let flow = match self.first_contact {
            true => pair.walk_nearest(&mut search, &mut visits),
            false => pair.walk_all(&mut search, &mut visits),
        };
        let report = quota.settle(flow, pairs, visits)?;
        if let (Some(cache), Some(&found)) = (cache, pairs.first()) {
            *cache = found;
        }
        Ok(report)
    }
}

/// A triangle's corners in world space, and for each a bound on the numbers that it was computed from.
#[inline(always)]
fn in_world(body: &Body, id: u32) -> Option<(Corners, f32x4<Baseline>)> {
    let corners = body.corners_at_hand(id)?;
    let Some(pose) = body.pose else { return Some((corners, f32x4::splat(BASELINE, 0.0))) };
    let placed = corners.transformed(&pose.matrix3.to_cols_array_2d()) + V3::splat(BASELINE, pose.translation);
    Some((placed, (corners.abs() + placed.abs()).sum()))
}
