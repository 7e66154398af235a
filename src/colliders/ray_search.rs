//! Searching a mesh for the hits of one ray.

use glam::{DVec3, Vec3};

use super::leg::Leg;
use super::ray_goals::{EveryHit, Goal, OneHit};
use super::ray_hits::{ExactHit, HitRules};
use super::ray_way as way;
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
    /// The C interface has its own copies, in which the arguments and the report stay in registers.
    #[inline(always)]
    pub(crate) fn search<S: Simd, const WAY: u8>(
        &self,
        simd: S,
        ray: Line,
        body: &Body,
        mut on_hit: impl FnMut(RayHit) -> Flow,
    ) -> Outcome {
        let (hit, visits) = if const { WAY == way::ALL } {
            let goal = EveryHit { on_hit, max_results: self.max_results, offered: 0 };
            let Progress { goal, visits, .. } = self.pursue::<S, _, false>(simd, ray, body, goal)?;
            return Ok((Report::of_search(goal.offered, self.max_results, visits), None));
        } else if const { WAY == way::FIRST } {
            self.pursue::<S, _, false>(simd, ray, body, OneHit::<false>(ExactHit::MISS))?.hit()
        } else if const { WAY == way::CLOSEST } {
            self.pursue::<S, _, false>(simd, ray, body, OneHit::<true>(ExactHit::MISS))?.hit()
        } else {
            debug_assert_eq!(WAY, way::CLOSEST_IN_HALVES);
            self.pursue::<S, _, true>(simd, ray, body, OneHit::<true>(ExactHit::MISS))?.hit()
        };
        if let Some(hit) = hit.filter(|_| self.max_results > 0) {
            Stop::settle(on_hit(hit))?;
        }
        Ok((Report::of_search(hit.is_some().into(), self.max_results, visits), hit.map(|hit| hit.triangle)))
    }

    #[inline(always)]
    fn pursue<S: Simd, G: Goal, const HALVES: bool>(
        &self,
        simd: S,
        given: Line,
        body: &Body,
        goal: G,
    ) -> Result<Progress<G>> {
        let (ray, mut rows) = (given.local_to(body.pose), OutsetRows::new());
        let slabs = Slabs::new(ray.origin, ray.direction, None, Vec3::ZERO);
        let (is_plain, bound) = (body.scale.is_none(), slabs.bound(self.max_distance));
        let intent = |leg: Leg| Intent {
            test: is_plain.then_some(Segment { slabs, leg: leg.within(bound) }),
            breadth: G::MODE.breadth(),
            room: 0,
            mesh: Some(body.mesh),
        };
        let leg = if HALVES && is_plain { Leg::first(&slabs, body.bvh, bound) } else { Leg::WHOLE };
        let mut progress = Progress { goal, leg, visits: Visits::default() };

        // Each arm prepares for itself, so that the short one can keep everything in registers. Nor is the second leg
        // a turn of a loop, or the compiler would prepare for it before the first.
        let mut walk = match Outset::new(simd, body.bvh, intent(leg), &mut rows) {
            Outset::Short(walk) => {
                let mut search = Search::new(ray, self.check(given, body)?, progress);
                let walked = walk.finish(simd, &mut search);
                search.end_leg(walked, &slabs)?;
                if const { !HALVES } || !search.progress.leg.has_length() {
                    return Ok(search.progress);
                }
                match Outset::new(simd, body.bvh, intent(search.progress.leg), &mut rows) {
                    Outset::Short(walk) => {
                        let walked = walk.finish(simd, &mut search);
                        return search.end_leg(walked, &slabs).map(|()| search.progress);
                    }
                    Outset::Long(walk) => {
                        progress = search.progress;
                        walk
                    }
                }
            }
            Outset::Long(walk) => walk,
        };
        let mut search = Search::new(ray, self.check(given, body)?, progress);
        loop {
            let walked = walk.run(&mut search);
            search.end_leg(walked, &slabs)?;
            if !HALVES || !search.progress.leg.has_length() {
                return Ok(search.progress);
            }
        }
    }
}

/// How far a search has come.
struct Progress<G> {
    goal: G,
    leg: Leg,
    visits: Visits,
}

impl<G: Goal> Progress<G> {
    #[inline(always)]
    fn hit(self) -> (Option<RayHit>, Visits) {
        let hit = self.goal.nearest();
        (hit.is_hit().then(|| hit.into()), self.visits)
    }
}

/// A checked ray in the frame of its mesh.
struct Search<'a, G> {
    origin: DVec3,
    direction: DVec3,
    triangles: Triangles<'a>,
    rules: HitRules,
    progress: Progress<G>,
}

impl<'a, G: Goal> Search<'a, G> {
    #[inline(always)]
    fn new(ray: Line, (rules, triangles): (HitRules, Triangles<'a>), progress: Progress<G>) -> Self {
        Self { origin: ray.origin.as_dvec3(), direction: ray.direction.as_dvec3(), triangles, rules, progress }
    }

    #[inline(always)]
    fn bound(&self, slabs: &Slabs) -> f32 {
        slabs.bound(self.rules.reach(&self.progress.goal.nearest()))
    }

    #[inline(always)]
    fn end_leg(&mut self, (flow, visits): (Flow, Visits), slabs: &Slabs) -> Result<()> {
        self.progress.visits += visits;
        self.progress.leg = self.progress.leg.rest(self.bound(slabs));
        Stop::settle(flow)
    }

    #[inline(always)]
    fn cross<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        // A triangle that is not finite fails the test by itself.
        let (triangle, lanes) = self.triangles.part(simd, ids, lanes)?;
        let crossing = cross_triangle::<S>(V3::splat(simd, self.origin), V3::splat(simd, self.direction), &triangle);
        let hits = bits(self.rules.hits(&crossing)) & lanes;
        if hits != 0 {
            let places = crossing.places();
            for lane in each_lane(hits) {
                self.progress.goal.take(ExactHit::new::<S>(&places, lane, ids[lane]))?;
            }
        }
        Ok(())
    }
}

impl<G: Goal> Query for Search<'_, G> {
    const DIVES: bool = matches!(G::MODE, RayMode::First);
    const ORDERED: bool = !matches!(G::MODE, RayMode::All);
    const HAS_SHORT_TEST: bool = true;

    /// A ray seldom comes near enough triangles to fill eight lanes.
    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        <Doubles<S>>::LEN.min(4)
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        G::MODE.breadth()
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        let slabs = Slabs::new(self.origin.as_vec3a(), self.direction.as_vec3a(), self.triangles.scale, Vec3::ZERO);
        Segment { slabs, leg: self.progress.leg.within(self.bound(&slabs)) }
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
    leg: Leg,
}

impl BoxTest for Segment {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test_leg(simd, node, &self.leg)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.leg.end
    }
}
