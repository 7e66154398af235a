//! Rays and segments against a mesh.

use glam::{DVec3, Vec3};

use super::report::{Quota, Report};
use super::slabs::Slabs;
use crate::bvh::{Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Crossing, cross_triangle, each_part};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, Error, List, Ray, Result};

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

/// Which hits a ray reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RayMode {
    /// All of them, unsorted. A hit on an edge or a corner is reported for each triangle there.
    #[default]
    All,
    /// The nearest.
    Closest,
    /// Whichever is found first.
    First,
}

/// Casts rays. It holds only settings, which start as OPCODE's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RayCollider {
    mode: RayMode,
    culling: bool,
    max_distance: f32,
    max_results: usize,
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
        let (mode, mut found) = (if self.mode == RayMode::All { RayMode::Closest } else { self.mode }, None);
        Self { mode, ..*self }.collide_with(ray, body, None, &mut |hit| {
            found = Some(hit);
            Ok(())
        })?;
        Ok(found)
    }

    /// Replaces the contents of `hits` with the ray's.
    pub fn collide(&self, ray: &Ray, body: &Body, hits: &mut List<RayHit>) -> Result<Report> {
        hits.clear();
        self.collide_with(ray, body, None, &mut |hit| hits.push(hit)).inspect_err(|_| hits.clear())
    }

    /// Gives each hit to a function. If that fails, the query ends with [`Error::Cancelled`].
    ///
    /// In [`RayMode::First`] the triangle in `cache` is tried first, and the one that is hit is stored there. Any
    /// number will do to begin with.
    #[inline]
    pub fn collide_with(
        &self,
        ray: &Ray,
        body: &Body,
        cache: Option<&mut u32>,
        on_hit: &mut dyn FnMut(RayHit) -> Result<()>,
    ) -> Result<Report> {
        ray.check()?;
        body.check_pose()?;
        Error::unless(!self.max_distance.is_nan(), "the ray's maximum distance", "is NaN")?;
        let ray = body.pose.map_or(*ray, |pose| ray.local_to(pose));
        let (triangles, quota) = (body.triangles()?, Quota::new(self.mode == RayMode::First, self.max_results));
        let cache = cache.filter(|_| self.mode == RayMode::First);
        let cached = cache.as_deref().copied().filter(|&id| (id as usize) < body.bvh.primitive_count());

        let mut tally = Tally { quota, found: 0, last: None, on_hit };
        let mut visits = Visits::default();
        let aim = Aim { collider: self, ray, body, triangles };
        let temporal_hit = aim.run(cached, &mut tally, &mut visits)?;
        if let (Some(cache), Some(hit)) = (cache, tally.last) {
            *cache = hit;
        }
        Ok(Report { temporal_hit, ..quota.report(tally.found, visits) })
    }
}

/// Counts hits, and passes on as many as the quota allows.
struct Tally<'a> {
    quota: Quota,
    found: usize,
    last: Option<u32>,
    on_hit: &'a mut dyn FnMut(RayHit) -> Result<()>,
}

impl Tally<'_> {
    #[inline(always)]
    fn add(&mut self, hit: RayHit) -> Flow {
        (self.found, self.last) = (self.found + 1, Some(hit.triangle));
        if self.quota.keeps(self.found) {
            (self.on_hit)(hit)?;
        }
        self.quota.allows_more(self.found)
    }
}

/// A checked ray, in the frame of its mesh.
struct Aim<'a> {
    collider: &'a RayCollider,
    ray: Ray,
    body: &'a Body<'a>,
    triangles: Triangles<'a>,
}

impl Aim<'_> {
    /// Returns whether the cached triangle was hit.
    fn run(&self, cached: Option<u32>, tally: &mut Tally, visits: &mut Visits) -> Result<bool> {
        if let Some(id) = cached {
            visits.triangles += 1;
            Stop::settle(dispatch!(simd => self.retest(simd, id, tally)))?;
            if tally.found > 0 {
                return Ok(true);
            }
        }
        Stop::settle(match self.collider.mode {
            RayMode::Closest => dispatch!(simd => self.search::<_, true>(simd, tally, visits)),
            _ => dispatch!(simd => self.search::<_, false>(simd, tally, visits)),
        })?;
        Ok(false)
    }

    #[inline(always)]
    fn retest<S: Simd>(&self, simd: S, id: u32, tally: &mut Tally) -> Flow {
        let batch = self.triangles.single(simd, id)?;
        TriangleTest::new(self).visit::<S, false>(simd, &batch, &[id; WIDTH], tally)
    }

    #[inline(always)]
    fn search<S: Simd, const CLOSEST: bool>(&self, simd: S, tally: &mut Tally, visits: &mut Visits) -> Flow {
        let slabs = Slabs::new(&self.ray, self.body.scale, Vec3::ZERO);
        let bound = slabs.bound(self.collider.max_distance);
        let test = TriangleTest::new(self);
        let mut search = Search::<CLOSEST> { slabs, bound, triangles: self.triangles, test, tally };
        walk(simd, self.body.bvh, &mut search, visits)?;
        search.test.closest.map_or(Ok(()), |hit| tally.add(hit))
    }
}

struct TriangleTest {
    origin: DVec3,
    direction: DVec3,
    /// Distances from here on do not count.
    limit: f64,
    /// The lanes that count of triangles that look counter-clockwise, and of those that look clockwise.
    sides: [LaneMask; 2],
    closest: Option<RayHit>,
}

impl TriangleTest {
    #[inline(always)]
    fn new(aim: &Aim) -> Self {
        // Whatever is below this limit is still below the maximum once it is rounded to a float.
        let max = aim.collider.max_distance.clamp(0.0, f32::MAX);
        let limit = (f64::from(max) + f64::from(max.next_down())) * 0.5;
        let counts = |outer: bool| if outer || !aim.collider.culling { LaneMask::MAX } else { 0 };
        let sides = [counts(!aim.body.is_mirrored()), counts(aim.body.is_mirrored())];
        Self { origin: aim.ray.origin.as_dvec3(), direction: aim.ray.direction.as_dvec3(), limit, sides, closest: None }
    }

    #[inline(always)]
    fn visit<S: Simd, const CLOSEST: bool>(
        &mut self,
        simd: S,
        batch: &Batch<S>,
        ids: &[u32; WIDTH],
        tally: &mut Tally,
    ) -> Flow {
        for first in each_part::<S>(batch.present) {
            let (origin, direction) = (V3::splat(simd, self.origin), V3::splat(simd, self.direction));
            let Crossing { hit, front, distance, u, v } = cross_triangle::<S>(origin, direction, &batch.part(first).0);
            let facing = (bits(front) & self.sides[0]) | (!bits(front) & self.sides[1]);
            let hits = bits(hit & distance.simd_lt(self.limit)) & facing & batch.present >> first;
            let hit_in = |lane: usize| RayHit {
                triangle: ids[(first + lane) % WIDTH],
                distance: distance[lane] as f32,
                u: u[lane] as f32,
                v: v[lane] as f32,
            };
            if !CLOSEST {
                each_lane(hits).try_for_each(|lane| tally.add(hit_in(lane)))?;
            } else if hits != 0 {
                let others = <Doubles<S>>::splat(simd, f64::INFINITY);
                let distances = S::mask64s::from_bitmask(simd, hits.into()).select(distance, others);
                self.limit = distances.reduce_min();
                self.closest = each_lane(bits(distances.simd_eq(self.limit))).next().map(hit_in);
            }
        }
        Ok(())
    }
}

struct Search<'a, 'b, const CLOSEST: bool> {
    slabs: Slabs,
    bound: f32,
    triangles: Triangles<'a>,
    test: TriangleTest,
    tally: &'a mut Tally<'b>,
}

impl<const CLOSEST: bool> Query for Search<'_, '_, CLOSEST> {
    const ORDERED: bool = CLOSEST;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if CLOSEST || self.tally.quota.is_first_contact() { 8 } else { usize::MAX }
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test(simd, node, self.bound)
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.triangles.batch(simd, ids, lanes)?;
        self.test.visit::<S, CLOSEST>(simd, &batch, ids, self.tally)?;
        if CLOSEST {
            self.bound = self.slabs.bound(self.test.limit as f32);
        }
        Ok(())
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
