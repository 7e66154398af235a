//! Rays and segments against a mesh.

use glam::{DVec3, Vec3, Vec3A};

use super::report::{Quota, Report};
use super::slabs::Slabs;
use crate::bvh::{Bvh, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Crossing, Triangle, cross_triangle, each_part};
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

impl RayHit {
    /// Stands for no hit, in the results of a batch. Its triangle is `u32::MAX`, and its distance infinite.
    pub const MISS: Self = Self { triangle: u32::MAX, distance: f32::INFINITY, u: 0.0, v: 0.0 };

    #[inline(always)]
    pub(super) fn new<S: Simd>(crossing: &Crossing<S>, lane: usize, triangle: u32) -> Self {
        Self {
            triangle,
            distance: crossing.distance[lane] as f32,
            u: crossing.u[lane] as f32,
            v: crossing.v[lane] as f32,
        }
    }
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
        Self { mode, max_results: 1, ..*self }.collide_inline(ray, body, None, &mut |hit| {
            *place = hit;
            Ok(())
        })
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
    pub fn collide_with(
        &self,
        ray: &Ray,
        body: &Body,
        cache: Option<&mut u32>,
        on_hit: &mut dyn FnMut(RayHit) -> Result<()>,
    ) -> Result<Report> {
        self.collide_inline(ray, body, cache, &mut |hit| Ok(on_hit(hit)?))
    }

    /// For the C interface. Inlined, the arguments and the report stay in registers, which halves the cost of a call.
    #[inline(always)]
    pub(crate) fn collide_inline(
        &self,
        ray: &Ray,
        body: &Body,
        cache: Option<&mut u32>,
        on_hit: OnHit,
    ) -> Result<Report> {
        ray.check()?;
        body.check_pose()?;
        let rules = HitRules::new(self, body)?;
        let ray = body.pose.map_or(*ray, |pose| ray.local_to(pose));
        let (triangles, quota) = (body.triangles()?, Quota::new(self.mode == RayMode::First, self.max_results));
        let cache = cache.filter(|_| self.mode == RayMode::First);
        let cached = cache.as_deref().copied().filter(|&id| (id as usize) < body.bvh.primitive_count());

        let mut visits = Visits::default();
        if let Some(id) = cached.filter(|_| quota.keeps(1)) {
            visits.triangles += 1;
            if let Some(hit) = retest(&ray, &triangles, &rules, id)? {
                Stop::settle(on_hit(hit))?;
                return Ok(Report::from_cache(1, 1));
            }
        }

        let tally = Tally { quota, found: 0, last: 0, on_hit };
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        let mut aim = Aim { origin, direction, mode: self.mode, bvh: body.bvh, triangles, rules, closest: None, tally };
        Stop::settle(aim.search(&mut visits))?;
        if let Some(cache) = cache.filter(|_| aim.tally.found > 0) {
            *cache = aim.tally.last;
        }
        Ok(quota.report(aim.tally.found, visits))
    }
}

/// Tests one triangle, which must exist. That is too little work to repay a dispatch.
#[inline(always)]
fn retest(ray: &Ray, triangles: &Triangles, rules: &HitRules, id: u32) -> Result<Option<RayHit>, Stop> {
    let splat = |point: DVec3| V3::splat(BASELINE, point);
    let [a, b, c] = triangles.corners(id)?;
    let triangle = Triangle { a: splat(a), b: splat(b), c: splat(c) };
    let crossing = cross_triangle::<Baseline>(splat(ray.origin.as_dvec3()), splat(ray.direction.as_dvec3()), &triangle);
    Ok((rules.hits(&crossing) & triangles.admitted(&[id; WIDTH], 1) != 0).then(|| RayHit::new(&crossing, 0, id)))
}

type OnHit<'a> = &'a mut dyn FnMut(RayHit) -> Flow;

/// Counts hits, and passes on as many as the quota allows.
struct Tally<'a> {
    quota: Quota,
    found: usize,
    last: u32,
    on_hit: OnHit<'a>,
}

impl Tally<'_> {
    #[inline(always)]
    fn add(&mut self, hit: RayHit) -> Flow {
        (self.found, self.last) = (self.found + 1, hit.triangle);
        if self.quota.keeps(self.found) {
            (self.on_hit)(hit)?;
        }
        self.quota.allows_more(self.found)
    }
}

/// Which crossings count as hits.
#[derive(Clone, Copy)]
pub(super) struct HitRules {
    /// Distances from here on do not.
    pub limit: f64,
    /// The lanes that count of triangles that look counter-clockwise, and of those that look clockwise.
    sides: [LaneMask; 2],
}

impl HitRules {
    #[inline(always)]
    pub fn new(collider: &RayCollider, body: &Body) -> Result<Self> {
        Error::unless(!collider.max_distance.is_nan(), "the ray's maximum distance", "is NaN")?;
        // Half a float step below the maximum, so that a distance is still below it once rounded to a float.
        const HALF_FLOAT_STEP: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1);
        let max = f64::from(collider.max_distance.clamp(f32::MIN_POSITIVE, f32::MAX));
        let limit = if collider.max_distance > 0.0 { f64::from_bits(max.to_bits() - HALF_FLOAT_STEP) } else { 0.0 };
        let counts = |outer: bool| if outer || !collider.culling { LaneMask::MAX } else { 0 };
        Ok(Self { limit, sides: [counts(!body.is_mirrored()), counts(body.is_mirrored())] })
    }

    #[inline(always)]
    pub fn hits<S: Simd>(&self, crossing: &Crossing<S>) -> LaneMask {
        let facing = (bits(crossing.front) & self.sides[0]) | (!bits(crossing.front) & self.sides[1]);
        bits(crossing.hit & crossing.distance.simd_lt(self.limit)) & facing
    }
}

/// A checked ray in the frame of its mesh, and what it has hit so far.
struct Aim<'a> {
    // A register each, so that they are stored and loaded whole.
    origin: Vec3A,
    direction: Vec3A,
    mode: RayMode,
    bvh: &'a Bvh,
    triangles: Triangles<'a>,
    rules: HitRules,
    closest: Option<RayHit>,
    tally: Tally<'a>,
}

impl Aim<'_> {
    #[inline(always)]
    fn search(&mut self, visits: &mut Visits) -> Flow {
        match self.mode {
            RayMode::All => dispatch!(simd => Search::<false>::new(self).run(simd, visits)),
            _ => dispatch!(simd => Search::<true>::new(self).run(simd, visits)),
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, batch: &Batch<S>, ids: &[u32; WIDTH]) -> Flow {
        // A triangle that is not finite fails the test by itself.
        for first in each_part::<S>(batch.lanes) {
            let origin = V3::splat(simd, self.origin.as_dvec3());
            let direction = V3::splat(simd, self.direction.as_dvec3());
            let crossing = cross_triangle::<S>(origin, direction, &batch.part(first).0);
            let hits = self.rules.hits(&crossing) & batch.lanes >> first;
            let hit_in = |lane: usize| RayHit::new(&crossing, lane, ids[(first + lane) % WIDTH]);
            if self.mode != RayMode::Closest {
                each_lane(hits).try_for_each(|lane| self.tally.add(hit_in(lane)))?;
            } else if hits != 0 {
                let others = <Doubles<S>>::splat(simd, f64::INFINITY);
                let distances = S::mask64s::from_bitmask(simd, hits.into()).select(crossing.distance, others);
                self.rules.limit = distances.reduce_min();
                self.closest = each_lane(bits(distances.simd_eq(self.rules.limit))).next().map(hit_in);
            }
        }
        Ok(())
    }
}

struct Search<'a, 'b, const NEAREST_FIRST: bool> {
    slabs: Slabs,
    bound: f32,
    aim: &'a mut Aim<'b>,
}

impl<'a, 'b, const NEAREST_FIRST: bool> Search<'a, 'b, NEAREST_FIRST> {
    #[inline(always)]
    fn new(aim: &'a mut Aim<'b>) -> Self {
        let slabs = Slabs::new(&Ray::new(aim.origin.into(), aim.direction.into()), aim.triangles.scale, Vec3::ZERO);
        Self { bound: slabs.bound(aim.rules.limit as f32), slabs, aim }
    }

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, visits: &mut Visits) -> Flow {
        walk(simd, self.aim.bvh, &mut self, visits)?;
        self.aim.closest.map_or(Ok(()), |hit| self.aim.tally.add(hit))
    }
}

impl<const NEAREST_FIRST: bool> Query for Search<'_, '_, NEAREST_FIRST> {
    const ORDERED: bool = NEAREST_FIRST;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if NEAREST_FIRST { 8 } else { usize::MAX }
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test(simd, node, self.bound)
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let aim = &mut *self.aim;
        outlined!(simd, aim.visit(simd, &aim.triangles.batch(simd, ids, lanes)?, ids))?;
        if NEAREST_FIRST {
            self.bound = self.slabs.bound(self.aim.rules.limit as f32);
        }
        Ok(())
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
