//! The distance from a shape to a mesh.

use glam::DVec3;

use super::cores::{Core, Cuboid, Point, Segment};
use super::{Best, DistanceCollider, Found, Measured, Nearest, measured};
use crate::bvh::{BoxTest, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, FLOAT_SLACK, MAX_COORDINATE, each_part};
use crate::simd::*;
use crate::surface::clip::middle_in_box;
use crate::surface::shape_frame::ShapeFrame;
use crate::{Body, Result, Shape};

impl DistanceCollider {
    pub(crate) fn measure_shape(&self, shape: &Shape, body: &Body, takes_any: bool) -> Result<Measured> {
        let frame = ShapeFrame::new(shape, body)?;
        let (mut best, mut visits) = (Best::new(self.max_distance, frame.radius, takes_any)?, Visits::default());
        Stop::settle(match shape {
            Shape::Obb(_) => search::<Cuboid>(&frame, &mut best, &mut visits),
            _ if frame.axis == DVec3::ZERO => search::<Point>(&frame, &mut best, &mut visits),
            _ => search::<Segment>(&frame, &mut best, &mut visits),
        })?;

        let Some(Found { points: [on_core, mut on_mesh], triangles, distance }) = best.found else {
            return Ok(measured(None, visits));
        };
        if distance == 0.0 && matches!(shape, Shape::Obb(_)) {
            on_mesh = middle_in_box(&frame.corners(triangles[1])?, DVec3::ZERO, frame.extents);
        }
        let on_shape = on_mesh + (on_core - on_mesh).normalize_or_zero() * distance;
        let (points, materials) =
            ([on_shape, on_mesh].map(|point| frame.point_to_world(point)), [0, body.material(triangles[1])]);
        Ok(measured(Some(Nearest { distance: distance as f32, points, triangles, materials }), visits))
    }
}

fn search<C: Core>(frame: &ShapeFrame, best: &mut Best, visits: &mut Visits) -> Flow {
    // The last term is a length whose square does not underflow.
    let size = frame.core_half_size().element_sum();
    let rounding = (frame.middle().abs().max_element() + size) as f32 * FLOAT_SLACK + 1.0 / MAX_COORDINATE;
    let mut search = Search { frame, core: C::new(frame), size, rounding, best };
    walk(frame.body.bvh, &mut search, visits)
}

/// Its distances to boxes are squared.
struct Search<'a, C> {
    frame: &'a ShapeFrame<'a>,
    core: C,
    size: f64,
    /// The share of the box tests' rounding that the boxes' own padding does not cover.
    rounding: f32,
    best: &'a mut Best,
}

impl<C: Core> Search<'_, C> {
    #[inline(always)]
    fn test_batch<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.frame.triangles.batch(simd, ids, lanes)?;
        if let Some(lane) = each_lane(C::overlapping(simd, self.frame, &batch)).next() {
            self.best.found = Some(Found { points: [DVec3::ZERO; 2], triangles: [u32::MAX, ids[lane]], distance: 0.0 });
            return Err(Stop::Satisfied);
        }
        for first in each_part::<S>(batch.present) {
            let (triangle, magnitude) = batch.part(first);
            let pairs = C::nearest(simd, self.frame, &self.frame.place(simd, &triangle));
            let rounding = (magnitude + self.size) * DOUBLE_SLACK;
            self.best
                .offer(&pairs, rounding, batch.present >> first, |lane| [u32::MAX, ids[(first + lane) % WIDTH]])?;
        }
        Ok(())
    }
}

impl<C: Core> Query for Search<'_, C> {
    const ORDERED: bool = true;
    const LEAF_BY_LEAF: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        1
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        &*self
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.test_batch(simd, ids, lanes)
    }
}

impl<C: Core> BoxTest for &Search<'_, C> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let squared = self.core.least_squared(simd, &node.scaled_boxes(simd, self.frame.triangles.scale));
        (bits(squared.simd_le(self.bound())), squared)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        (self.best.bound + self.rounding) * (self.best.bound + self.rounding)
    }
}
