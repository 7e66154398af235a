//! Finding the triangles that a shape presses on.

use glam::DVec3;

use super::Gatherer;
use super::boxes::Block;
use super::round::Round;
use crate::Shape;
use crate::bvh::{BoxTest, Bvh, Node, Query, Visits, walk};
use crate::error::Flow;
use crate::geometry::{CapsuleProbe, DOUBLE_SLACK, ObbProbe, Probe, SphereProbe, Triangle, each_part};
use crate::simd::*;

/// Triangles side by side, of which those in `lanes` count.
pub(super) struct Part<'a, S: Simd> {
    pub triangles: Triangle<Doubles<S>>,
    /// Bounds the rounding of a calculation with each one's corners.
    pub rounding: Doubles<S>,
    pub ids: &'a [u32],
    pub lanes: LaneMask,
}

impl<S: Simd> Part<'_, S> {
    #[inline(always)]
    pub fn corners(&self, lane: usize) -> [DVec3; 3] {
        let Triangle { a, b, c } = &self.triangles;
        [a.lane(lane).into(), b.lane(lane).into(), c.lane(lane).into()]
    }
}

/// A shape in a mesh's frame.
pub(super) trait Presser {
    fn probe(&self) -> &impl Probe;

    /// Adds the contacts with those of the triangles that it touches.
    fn press<S: Simd>(&self, simd: S, part: &Part<S>, gatherer: &mut Gatherer) -> Flow;
}

pub(super) fn search(shape: &Shape, bvh: &Bvh, gatherer: &mut Gatherer, visits: &mut Visits) -> Flow {
    match shape {
        Shape::Sphere(sphere) => {
            let ball = Round::<_, false>::new(SphereProbe::new(sphere), sphere.center, sphere.center, sphere.radius);
            Search { presser: ball, gatherer }.run(bvh, visits)
        }
        Shape::Capsule(capsule) => {
            let presser = Round::<_, true>::new(CapsuleProbe::new(capsule), capsule.start, capsule.end, capsule.radius);
            Search { presser, gatherer }.run(bvh, visits)
        }
        Shape::Obb(obb) => Search { presser: Block::new(ObbProbe::new(obb), obb), gatherer }.run(bvh, visits),
    }
}

struct Search<'a, 'b, P> {
    presser: P,
    gatherer: &'a mut Gatherer<'b>,
}

impl<P: Presser> Search<'_, '_, P> {
    fn run(mut self, bvh: &Bvh, visits: &mut Visits) -> Flow {
        walk(bvh, &mut self, visits)
    }
}

impl<P: Presser> Query for Search<'_, '_, P> {
    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        &*self
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.gatherer.skin.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.gatherer.skin.triangles.batch(simd, ids, lanes)?;
        for first in each_part::<S>(batch.present) {
            let (triangles, magnitude) = batch.part(first);
            let lanes = batch.present >> first & first_lanes(<Doubles<S>>::LEN);
            let part = Part { triangles, rounding: magnitude * DOUBLE_SLACK, ids: &ids[first..], lanes };
            self.presser.press(simd, &part, self.gatherer)?;
        }
        Ok(())
    }
}

impl<P: Presser> BoxTest for &Search<'_, '_, P> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let node = node.scaled(self.gatherer.skin.triangles.scale);
        (self.presser.probe().may_touch(simd, &node), f32x8::splat(simd, 0.0))
    }
}
