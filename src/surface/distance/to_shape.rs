//! The distance from a point, a sphere or a capsule to a mesh.

use glam::{DVec3, Vec3};

use super::{Best, DistanceCollider, Found, Measured, Nearest, measured};
use crate::bvh::{Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, FLOAT_SLACK, MAX_COORDINATE, each_part, nearest_to_origin, nearest_to_segment};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, Error, Result, Shape};

/// A length whose square does not underflow.
const MIN_SIZE: f32 = 1.0 / MAX_COORDINATE;

impl DistanceCollider {
    pub(crate) fn measure_shape(&self, shape: &Shape, body: &Body, takes_any: bool) -> Result<Measured> {
        shape.check()?;
        body.check_pose()?;
        let (start, end, radius) = match *shape {
            Shape::Sphere(sphere) => (sphere.center, sphere.center, sphere.radius),
            Shape::Capsule(capsule) => (capsule.start, capsule.end, capsule.radius),
            Shape::Box(_) => return Err(Error::invalid("the shape", "is a box: measure from a mesh of it instead")),
        };
        let (axis, start) = (body.vector_from_world(end.as_dvec3() - start.as_dvec3()), body.point_from_world(start));
        let (mut best, mut visits) = (Best::new(self.max_distance, radius, takes_any)?, Visits::default());
        let triangles = body.triangles()?;
        Stop::settle(match axis == DVec3::ZERO {
            true => {
                dispatch!(simd => walk(simd, body.bvh, &mut Search::<false>::new(triangles, start, axis, &mut best), &mut visits))
            }
            false => {
                dispatch!(simd => walk(simd, body.bvh, &mut Search::<true>::new(triangles, start, axis, &mut best), &mut visits))
            }
        })?;

        let nearest = best.found.map(|Found { points: [on_core, on_mesh], triangles, distance }| {
            let on_shape = on_mesh + (on_core - on_mesh).normalize_or_zero() * distance;
            let points = [body.point_to_world(start + on_shape), body.point_to_world(start + on_mesh)];
            Nearest { distance: distance as f32, points, triangles, materials: [0, body.material(triangles[1])] }
        });
        Ok(measured(nearest, visits))
    }
}

/// A search from the segment from `start` to `start + axis`, or from just `start`. Distances to boxes are squared.
struct Search<'a, const SEGMENT: bool> {
    triangles: Triangles<'a>,
    start: DVec3,
    axis: DVec3,
    middle: Vec3,
    half_axis: Vec3,
    /// A point's dot product with this says how far along `half_axis` it is.
    projection: Vec3,
    rounding: f32,
    bound_squared: f32,
    best: &'a mut Best,
}

impl<'a, const SEGMENT: bool> Search<'a, SEGMENT> {
    #[inline(always)]
    fn new(triangles: Triangles<'a>, start: DVec3, axis: DVec3, best: &'a mut Best) -> Self {
        let (middle, half_axis) = ((start + axis * 0.5).as_vec3(), (axis * 0.5).as_vec3());
        let projection = half_axis * (half_axis.length_squared() + MIN_SIZE * MIN_SIZE).recip();
        let rounding = (middle.abs() + half_axis.abs()).max_element() * FLOAT_SLACK + MIN_SIZE;
        let mut search = Self {
            triangles,
            start,
            axis,
            middle,
            half_axis,
            projection,
            rounding,
            bound_squared: f32::INFINITY,
            best,
        };
        search.tighten(search.best.bound);
        search
    }

    #[inline(always)]
    fn tighten(&mut self, distance: f32) {
        self.bound_squared = self.bound_squared.min((distance + self.rounding) * (distance + self.rounding));
    }

    #[inline(always)]
    fn test_batch<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.triangles.batch(simd, ids, lanes)?;
        for first in each_part::<S>(batch.present) {
            let (triangle, magnitude) = batch.part(first);
            let triangle = triangle.relative_to(V3::splat(simd, self.start));
            let pairs = match SEGMENT {
                true => nearest_to_segment::<S>(V3::splat(simd, self.axis), &triangle),
                false => nearest_to_origin::<S>(&triangle),
            };
            let rounding = (magnitude + self.axis.abs().max_element()) * DOUBLE_SLACK;
            self.best
                .offer(&pairs, rounding, batch.present >> first, |lane| [u32::MAX, ids[(first + lane) % WIDTH]])?;
        }
        self.tighten(self.best.bound);
        Ok(())
    }
}

impl<const SEGMENT: bool> Query for Search<'_, SEGMENT> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        1
    }

    /// For a segment, takes the better of two bounds: the distance from its own box, and the gap along the line from it
    /// to each box's centre.
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let boxes = node.scaled_boxes(simd, self.triangles.scale);
        let (middle, zero) = (V3::splat(simd, self.middle), V3::splat(simd, [0.0; 3]));
        let outside = (boxes.min - middle).max(middle - boxes.max);
        let squared = if SEGMENT {
            let (half_axis, offset) = (V3::splat(simd, self.half_axis), boxes.center() - middle);
            let line = offset - half_axis.scaled(offset.dot(V3::splat(simd, self.projection)).max(-1.0).min(1.0));
            let gap = (line.dot(offset) - line.dot(half_axis).abs() - line.abs().dot(boxes.extents())).max(0.0);
            let along_line = gap / (line.length_squared() + MIN_SIZE * MIN_SIZE) * gap;
            let between_boxes = (outside - half_axis.abs()).max(zero).length_squared();
            along_line.simd_gt(between_boxes).select(along_line, between_boxes)
        } else {
            outside.max(zero).length_squared()
        };
        (bits(squared.simd_le(self.bound_squared)), squared)
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        outlined!(simd, self.test_batch(simd, ids, lanes))
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound_squared
    }
}
