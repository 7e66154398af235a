//! Searching a mesh for the hits of one ray.

use glam::DVec3;

use super::report::Quota;
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Bvh, EARLY_BREADTH, Node, Query, Reached, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Crossing, Triangle, cross_triangle, each_part};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, Error, Ray, RayCollider, RayHit, RayMode, Result};

pub(super) type OnHit<'a> = &'a mut dyn FnMut(RayHit) -> Flow;

/// Counts hits, and passes on as many as the quota allows.
pub(super) struct Tally<'a> {
    pub quota: Quota,
    pub found: usize,
    pub last: u32,
    pub on_hit: OnHit<'a>,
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

/// Tests one triangle, which must exist. That is too little work to repay a dispatch.
#[inline(always)]
pub(super) fn retest(ray: &Ray, triangles: &Triangles, rules: &HitRules, id: u32) -> Result<Option<RayHit>, Stop> {
    let splat = |point: DVec3| V3::splat(BASELINE, point);
    let [a, b, c] = triangles.corners(id)?;
    let triangle = Triangle { a: splat(a), b: splat(b), c: splat(c) };
    let crossing = cross_triangle::<Baseline>(splat(ray.origin.as_dvec3()), splat(ray.direction.as_dvec3()), &triangle);
    Ok((rules.hits(&crossing) & triangles.admitted(&[id; WIDTH], 1) != 0).then(|| RayHit::new(&crossing, 0, id)))
}

/// A checked ray in the frame of its mesh, and what it has hit so far.
pub(super) struct Search<'a> {
    /// The origin and the direction.
    pub ray: [DVec3; 2],
    pub slabs: Slabs,
    pub mode: RayMode,
    pub triangles: Triangles<'a>,
    pub rules: HitRules,
    pub closest: RayHit,
    pub tally: Tally<'a>,
}

impl Search<'_> {
    #[inline(always)]
    pub fn run(&mut self, bvh: &Bvh, visits: &mut Visits) -> Flow {
        match self.triangles.is_plain() {
            true => walk(bvh, &mut Plain::<true>(self), visits)?,
            false => walk(bvh, &mut Plain::<false>(self), visits)?,
        }
        if self.closest.triangle == RayHit::MISS.triangle { Ok(()) } else { self.tally.add(self.closest) }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, triangles: Triangles, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let lanes = triangles.admitted(ids, lanes);
        let mut parts = triangles.parts(simd, ids, lanes);
        // A triangle that is not finite fails the test by itself.
        for first in each_part::<S>(lanes) {
            let triangle = parts.get(first)?;
            let crossing = cross_triangle::<S>(V3::splat(simd, self.ray[0]), V3::splat(simd, self.ray[1]), &triangle);
            let hits = self.rules.hits(&crossing) & lanes >> first;
            let hit_in = |lane: usize| RayHit::new(&crossing, lane, ids[(first + lane) % WIDTH]);
            if self.mode != RayMode::Closest {
                each_lane(hits).try_for_each(|lane| self.tally.add(hit_in(lane)))?;
            } else if hits != 0 {
                let others = <Doubles<S>>::splat(simd, f64::INFINITY);
                let distances = S::mask64s::from_bitmask(simd, hits.into()).select(crossing.distance, others);
                self.rules.limit = distances.reduce_min();
                let nearest = bits(distances.simd_eq(self.rules.limit)).trailing_zeros();
                self.closest = hit_in(nearest as usize % <Doubles<S>>::LEN);
            }
        }
        Ok(())
    }
}

/// A search, and whether its triangles are plain. Most are, and the walk is quicker for knowing.
struct Plain<'a, 'b, const PLAIN: bool>(&'a mut Search<'b>);

impl<const PLAIN: bool> Query for Plain<'_, '_, PLAIN> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if self.0.mode == RayMode::All { usize::MAX } else { EARLY_BREADTH }
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        let slabs = self.0.slabs;
        Segment::<PLAIN> { bound: slabs.bound(self.0.rules.limit as f32), slabs }
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.0.triangles.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, Reached { ids, lanes, .. }: Reached) -> Flow {
        self.0.visit(simd, if PLAIN { self.0.triangles.as_plain() } else { self.0.triangles }, ids, lanes)
    }
}

/// As much of the ray as could still hold a hit.
struct Segment<const PLAIN: bool> {
    slabs: Slabs,
    bound: f32,
}

impl<const PLAIN: bool> BoxTest for Segment<PLAIN> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        if PLAIN { self.slabs.test_thin(simd, node, self.bound) } else { self.slabs.test(simd, node, self.bound) }
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
