//! Searching a mesh for the hits of one ray.

use glam::{DVec3, Vec3};

use super::ray_hits::{ExactHit, HitRules};
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Intent, Node, Outset, OutsetRows, Query, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Line, Triangle, cross_triangle};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, RayCollider, RayHit, RayMode, Report, Result};

/// Tests one triangle, which must exist. That is too little work to repay a dispatch.
#[inline(always)]
pub(super) fn retest(ray: Line, triangles: &Triangles, rules: &HitRules, id: u32) -> Result<Option<RayHit>, Stop> {
    let splat = |point: DVec3| V3::splat(BASELINE, point);
    let [a, b, c] = triangles.corners(id)?;
    let triangle = Triangle { a: splat(a), b: splat(b), c: splat(c) };
    let crossing = cross_triangle::<Baseline>(splat(ray.origin.as_dvec3()), splat(ray.direction.as_dvec3()), &triangle);
    Ok((bits(rules.hits(&crossing)) & triangles.admitted(&[id; WIDTH], 1) != 0)
        .then(|| ExactHit::new::<Baseline>(&crossing.places(), 0, id).into()))
}

/// What a search found, and the triangle of its closest hit, or of its first.
type Outcome = Result<(Report, Option<u32>)>;

impl RayCollider {
    /// The C interface has its own copy, in which the arguments and the report stay in registers.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(
        &self,
        simd: S,
        ray: Line,
        body: &Body,
        on_hit: impl FnMut(RayHit) -> Flow,
    ) -> Outcome {
        // Each mode's walk is shorter for being alone.
        match self.mode {
            mode @ RayMode::All => Self { mode, ..*self }.search_by::<S, false>(simd, ray, body, on_hit),
            mode @ RayMode::Closest => Self { mode, ..*self }.search_by::<S, false>(simd, ray, body, on_hit),
            mode @ RayMode::First => Self { mode, ..*self }.search_by::<S, true>(simd, ray, body, on_hit),
        }
    }

    #[inline(always)]
    fn search_by<S: Simd, const DIVES: bool>(
        &self,
        simd: S,
        given: Line,
        body: &Body,
        mut on_hit: impl FnMut(RayHit) -> Flow,
    ) -> Outcome {
        let (ray, mut rows) = (given.local_to(body.pose), OutsetRows::new());
        let test = body.scale.is_none().then(|| Segment::new(ray, None, self.max_distance));
        let intent = Intent { test, breadth: self.mode.breadth(), room: 0, mesh: Some(body.mesh) };
        // Each arm prepares for itself, so that the short one can keep everything in registers.
        let (mut tally, visits) = match Outset::new(simd, body.bvh, intent, &mut rows) {
            Outset::Short(walk) => {
                let mut search = Search::<_, DIVES>::new(self, ray, self.check(given, body)?, &mut on_hit);
                let (flow, visits) = walk.finish(simd, &mut search);
                Stop::settle(flow).map(|()| (search.tally, visits))?
            }
            Outset::Long(walk) => {
                // All callers share one long walk.
                let on_hit: &mut dyn FnMut(RayHit) -> Flow = &mut on_hit;
                let mut search = Search::<_, false>::new(self, ray, self.check(given, body)?, on_hit);
                let (flow, visits) = walk.finish(&mut search);
                Stop::settle(flow).map(|()| (search.tally, visits))?
            }
        };
        let hit = (self.mode != RayMode::All && tally.hit.is_hit()).then(|| RayHit::from(tally.hit));
        if let Some(hit) = hit {
            Stop::settle(tally.deliver(hit, self.max_results, on_hit))?;
        }
        Ok((Report::of_search(tally.found, self.max_results, visits), hit.map(|hit| hit.triangle)))
    }
}

/// What a ray has hit so far.
#[derive(Clone, Copy)]
struct Tally {
    /// The number of hits that were offered to the caller.
    found: usize,
    /// The closest hit, or the first. It is yet to be offered.
    hit: ExactHit,
}

impl Tally {
    /// Passes a hit on, if it is within the cap. One beyond that ends the search.
    #[inline(always)]
    fn deliver(&mut self, hit: RayHit, max_results: usize, mut on_hit: impl FnMut(RayHit) -> Flow) -> Flow {
        self.found += 1;
        if self.found <= max_results { on_hit(hit) } else { Err(Stop::Satisfied) }
    }
}

/// A checked ray in the frame of its mesh.
struct Search<'a, F, const DIVES: bool> {
    origin: DVec3,
    direction: DVec3,
    triangles: Triangles<'a>,
    rules: HitRules,
    mode: RayMode,
    max_results: usize,
    on_hit: F,
    tally: Tally,
}

impl<'a, F: FnMut(RayHit) -> Flow, const DIVES: bool> Search<'a, F, DIVES> {
    #[inline(always)]
    fn new(collider: &RayCollider, ray: Line, (rules, triangles): (HitRules, Triangles<'a>), on_hit: F) -> Self {
        let &RayCollider { mode, max_results, .. } = collider;
        let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
        Self {
            origin,
            direction,
            triangles,
            rules,
            mode,
            max_results,
            on_hit,
            tally: Tally { found: 0, hit: ExactHit::MISS },
        }
    }

    #[inline(always)]
    fn cross<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        // A triangle that is not finite fails the test by itself.
        let (triangle, lanes) = self.triangles.part(simd, ids, lanes)?;
        let crossing = cross_triangle::<S>(V3::splat(simd, self.origin), V3::splat(simd, self.direction), &triangle);
        let hits = bits(self.rules.hits(&crossing)) & lanes;
        if hits == 0 {
            return Ok(());
        }
        let places = crossing.places();
        let hit_in = |lane: usize| ExactHit::new::<S>(&places, lane, ids[lane % WIDTH]);
        match self.mode {
            RayMode::All => each_lane(hits).try_for_each(
                #[inline(always)]
                |lane| self.tally.deliver(hit_in(lane).into(), self.max_results, &mut self.on_hit),
            ),
            RayMode::First => {
                self.tally.hit = hit_in(hits.trailing_zeros() as usize);
                Err(Stop::Satisfied)
            }
            RayMode::Closest => {
                each_lane(hits).for_each(|lane| self.tally.hit.keep_nearer(hit_in(lane)));
                Ok(())
            }
        }
    }
}

impl<F: FnMut(RayHit) -> Flow, const DIVES: bool> Query for Search<'_, F, DIVES> {
    const DIVES: bool = DIVES;
    const ORDERED: bool = true;
    const HAS_SHORT_TEST: bool = true;

    /// A ray seldom comes near enough triangles to fill eight lanes.
    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        <Doubles<S>>::LEN.min(4)
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        self.mode.breadth()
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        let ray = Line { origin: self.origin.as_vec3a(), direction: self.direction.as_vec3a() };
        Segment::new(ray, self.triangles.scale, self.rules.reach(&self.tally.hit))
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.triangles.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        narrowly!(simd => self.cross(simd, ids, lanes))
    }
}

/// As much of the ray as could still hold a hit.
struct Segment {
    slabs: Slabs,
    bound: f32,
}

impl Segment {
    #[inline(always)]
    fn new(ray: Line, scale: Option<&Vec3>, reach: f32) -> Self {
        let slabs = Slabs::new(ray.origin, ray.direction, scale, Vec3::ZERO);
        Self { bound: slabs.bound(reach), slabs }
    }
}

impl BoxTest for Segment {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test(simd, node, self.bound)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
