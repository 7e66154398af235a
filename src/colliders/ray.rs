//! Rays and segments against a mesh.

use super::ray_hits::HitRules;
use super::ray_mesh::RayMeshOf;
use super::ray_search::retest;
use super::ray_way::{self, by_packing, by_way};
use super::report::Report;
use crate::bvh::EARLY_BREADTH;
use crate::error::{Flow, Stop};
use crate::geometry::Line;
use crate::simd::*;
use crate::{Body, List, Ray, Result};

/// Where a ray meets a triangle. The point is `(1 - u - v) a + u b + v c` of its corners.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct RayHit {
    /// The triangle's number.
    pub triangle: u32,
    /// How far along the ray, in units of its direction.
    pub distance: f32,
    /// The weight of the second corner.
    pub u: f32,
    /// The weight of the third corner.
    pub v: f32,
}

impl RayHit {
    /// Stands for no hit, in the results of a batch. Its triangle is `u32::MAX`, and its distance infinite.
    pub const MISS: Self = Self { triangle: u32::MAX, distance: f32::INFINITY, u: 0.0, v: 0.0 };
}

/// Which hits a ray reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RayMode {
    /// All of them, unsorted. A hit on an edge or a corner is reported for each triangle there.
    #[default]
    All,
    /// The nearest. Of several triangles at that distance, the lowest.
    Closest,
    /// Whichever is found first.
    First,
}

impl RayMode {
    /// See [`Query::breadth`](crate::bvh::Query::breadth).
    #[inline(always)]
    pub(super) fn breadth(self) -> usize {
        if self == Self::All { usize::MAX } else { EARLY_BREADTH }
    }
}

/// Casts rays. It holds only settings, which start as OPCODE's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RayCollider {
    pub(crate) mode: RayMode,
    pub(crate) culling: bool,
    pub(crate) max_distance: f32,
    pub(crate) max_results: usize,
}

impl Default for RayCollider {
    fn default() -> Self {
        Self::new(RayMode::All)
    }
}

impl RayCollider {
    /// A collider that culls back faces, and has no limits.
    #[inline]
    pub const fn new(mode: RayMode) -> Self {
        Self { mode, culling: true, max_distance: f32::MAX, max_results: usize::MAX }
    }

    /// Whether triangles that look clockwise are ignored.
    #[inline]
    pub const fn culling(self, culling: bool) -> Self {
        Self { culling, ..self }
    }

    /// Makes the ray a segment. A hit at exactly this distance is left out.
    #[inline]
    pub const fn max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Stops after this many hits. See [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// One hit: the first found in [`RayMode::First`], and otherwise the nearest.
    pub fn cast(&self, ray: &Ray, body: &Body) -> Result<Option<RayHit>> {
        let mut hit = RayHit::MISS;
        Ok(self.cast_into(ray, body, &mut hit)?.contact().then_some(hit))
    }

    pub(super) fn cast_into(&self, ray: &Ray, body: &Body, place: &mut RayHit) -> Result<Report> {
        let mode = if self.mode == RayMode::All { RayMode::Closest } else { self.mode };
        *place = RayHit::MISS;
        Self { mode, max_results: 1, ..*self }.collide_with(ray, body, None, &mut |hit| {
            *place = hit;
            Ok(())
        })
    }

    /// Replaces the contents of `hits` with the ray's.
    pub fn collide(&self, ray: &Ray, body: &Body, hits: &mut List<RayHit>) -> Result<Report> {
        hits.clear();
        self.collide_with(ray, body, None, &mut |hit| hits.push(hit)).inspect_err(|_| hits.clear())
    }

    /// Gives each hit to a function. If that fails, the query ends with [`Cancelled`](crate::Error::Cancelled).
    ///
    /// In [`RayMode::First`] the triangle in `cache` is tried first, and the one that is hit is stored there. Any
    /// number will do to begin with.
    pub fn collide_with(
        &self,
        ray: &Ray,
        body: &Body,
        cache: Option<&mut u32>,
        on_hit: &mut dyn FnMut(RayHit) -> Result<()>,
    ) -> Result<Report> {
        self.collide_inline(ray.into(), body, cache, &mut |hit| Ok(on_hit(hit)?))
    }

    #[inline(always)]
    pub(crate) fn collide_inline(
        &self,
        ray: Line,
        body: &Body,
        cache: Option<&mut u32>,
        on_hit: &mut dyn FnMut(RayHit) -> Flow,
    ) -> Result<Report> {
        let cache = cache.filter(|_| self.mode == RayMode::First);
        if let Some(&id) = cache.as_deref()
            && let Some(hit) = self.recall(ray, body, id)?
        {
            Stop::settle(on_hit(hit))?;
            return Ok(Report::from_cache(1, 1));
        }
        let way = ray_way::choose(self, body.bvh);
        let (report, hit) = by_packing!(body, PACKED => by_way!(way, WAY => {
            dispatch!(simd => self.search::<_, WAY, PACKED>(simd, ray, body, on_hit))
        }))?;
        cache.zip(hit).into_iter().for_each(|(cache, triangle)| *cache = triangle);
        Ok(report)
    }

    /// The hit on a cached triangle, which need not exist.
    #[inline(always)]
    fn recall(&self, ray: Line, body: &Body, id: u32) -> Result<Option<RayHit>> {
        if self.max_results == 0 || id as usize >= body.bvh.primitive_count() {
            return Ok(None);
        }
        let (rules, triangles) = self.check(ray, body)?;
        Ok(retest(ray.local_to(body.pose), &triangles, &rules, id)?)
    }

    #[inline(always)]
    pub(super) fn check<'a, R: RayMeshOf<'a>>(&self, ray: Line, body: &Body<'a>) -> Result<(HitRules, R)> {
        ray.check()?;
        body.check_pose()?;
        Ok((HitRules::new(self, body)?, R::of(body)?))
    }
}
