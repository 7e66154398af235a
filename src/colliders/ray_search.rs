//! What the walk asks of one ray.

use glam::{DVec3, Vec3};

use super::leg::Leg;
use super::ray_goals::Goal;
use super::ray_hits::{ExactHit, HitRules};
use super::slabs::Slabs;
use crate::bvh::{BoxTest, LongWalk, Node, Query, ShortWalk, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Line, Triangle, cross_triangle};
use crate::model::Triangles;
use crate::simd::*;
use crate::{RayHit, RayMode, Result};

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

/// How far a search has come.
pub(super) struct Progress<G> {
    pub goal: G,
    pub leg: Leg,
    /// This is known long before the hit's distance is.
    pub has_hit: bool,
    pub visits: Visits,
}

impl<G> Progress<G> {
    #[inline(always)]
    pub fn new(goal: G, leg: Leg) -> Self {
        Self { goal, leg, has_hit: false, visits: Visits::default() }
    }
}

/// A checked ray in the frame of its mesh.
pub(super) struct Search<'a, G> {
    pub ray: Line,
    pub triangles: Triangles<'a>,
    pub rules: HitRules,
    pub progress: Progress<G>,
}

impl<G: Goal> Search<'_, G> {
    /// How far along the ray a hit still matters.
    #[inline(always)]
    pub fn bound(&self, slabs: &Slabs) -> f32 {
        slabs.bound(self.rules.reach(&self.progress.goal.nearest()))
    }

    #[inline(always)]
    pub fn finish_leg<S: Simd>(&mut self, simd: S, walk: ShortWalk<Self, Segment>) -> Result<()> {
        let walked = walk.finish(simd, self);
        self.end_leg(walked)
    }

    #[inline(always)]
    pub fn run_leg(&mut self, walk: &mut LongWalk) -> Result<()> {
        let walked = walk.run(self);
        self.end_leg(walked)
    }

    #[inline(always)]
    fn end_leg(&mut self, (flow, visits): (Flow, Visits)) -> Result<()> {
        self.progress.visits += visits;
        Stop::settle(flow)
    }

    #[inline(always)]
    fn cross<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        // A triangle that is not finite fails the test by itself.
        let (triangle, lanes) = self.triangles.part(simd, ids, lanes)?;
        let (origin, direction) =
            (V3::splat(simd, self.ray.origin.as_dvec3()), V3::splat(simd, self.ray.direction.as_dvec3()));
        let crossing = cross_triangle::<S>(origin, direction, &triangle);
        let hits = bits(self.rules.hits(&crossing)) & lanes;
        if hits != 0 {
            self.progress.has_hit = true;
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
        let slabs = Slabs::new(self.ray.origin, self.ray.direction, self.triangles.scale, Vec3::ZERO);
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
pub(super) struct Segment {
    pub slabs: Slabs,
    pub leg: Leg,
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
