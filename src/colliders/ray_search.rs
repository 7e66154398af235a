//! What the walk asks of one ray.

use std::marker::PhantomData;

use glam::Vec3;

use super::leg::Leg;
use super::ray_goals::{Goal, Progress};
use super::ray_hits::{ExactHits, HitRules};
use super::ray_mesh::RayMesh;
use super::slabs::Slabs;
use crate::bvh::{BoxTest, LongWalk, Node, Query, ShortWalk, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Line, ShearedRay, cross_one_triangle};
use crate::mesh::PackedLeaf;
use crate::model::Triangles;
use crate::simd::*;
use crate::{RayHit, RayMode, Result};

/// Tests one triangle, which must exist. That is too little work to repay a dispatch.
#[inline(always)]
pub(super) fn retest(ray: Line, triangles: &Triangles, rules: &HitRules, id: u32) -> Result<Option<RayHit>, Stop> {
    let crossing = cross_one_triangle(BASELINE, ray, triangles.float_corners(id)?);
    Ok((bits(rules.hits(&crossing)) & triangles.admitted(&[id; WIDTH], 1) != 0)
        .then(|| ExactHits::new(BASELINE, &crossing).get(0, id).into()))
}

/// A checked ray in the frame of its mesh.
pub(super) struct Search<G, R> {
    pub ray: Line,
    pub mesh: R,
    pub rules: HitRules,
    pub progress: Progress<G>,
}

impl<G: Goal, R: RayMesh> Search<G, R> {
    /// How far along the ray a hit still matters.
    #[inline(always)]
    pub fn bound(&self, slabs: &Slabs) -> f32 {
        slabs.bound(self.rules.reach(&self.progress.goal.nearest()))
    }

    #[inline(always)]
    pub fn finish_leg<S: Simd>(&mut self, simd: S, walk: ShortWalk<Self, Segment<R>>) -> Result<()> {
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
}

impl<G: Goal, R: RayMesh> Query for Search<G, R> {
    const DIVES: bool = matches!(G::MODE, RayMode::First);
    const ORDERED: bool = !matches!(G::MODE, RayMode::All);
    const HAS_SHORT_TEST: bool = true;

    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        R::batch_size::<S>()
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        G::MODE.breadth()
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        let slabs = Slabs::new(self.ray.origin, self.ray.direction, self.mesh.scale(), Vec3::ZERO);
        Segment::<R>::new(self.ray, slabs, self.progress.leg.within(self.bound(&slabs)))
    }

    #[inline(always)]
    fn prefetch(&self, keys: &[u32]) {
        self.mesh.prefetch(keys);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, keys: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.mesh.cross(simd, (self.ray, &self.rules), (keys, lanes), &mut self.progress)
    }
}

/// As much of the ray as could still hold a hit.
pub(super) struct Segment<R> {
    slabs: Slabs,
    leg: Leg,
    sheared: ShearedRay,
    mesh: PhantomData<R>,
}

impl<R: RayMesh> Segment<R> {
    #[inline(always)]
    pub fn new(ray: Line, slabs: Slabs, leg: Leg) -> Self {
        Self { slabs, leg, sheared: R::sheared(ray), mesh: PhantomData }
    }
}

impl<R: RayMesh> BoxTest for Segment<R> {
    const IS_PACKED: bool = R::IS_PACKED;

    #[inline(always)]
    fn sift_leaf<S: Simd>(&self, simd: S, leaf: &PackedLeaf) -> (LaneMask, LaneMask) {
        self.sheared.sift(simd, &leaf.0)
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test_leg(simd, node, &self.leg)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.leg.end
    }
}
