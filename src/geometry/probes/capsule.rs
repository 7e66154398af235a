//! A capsule against boxes and triangles.

use glam::Vec3;

use super::{MAX_SIZE, MIN_SIZE, Probe};
use crate::geometry::segment_triangle::segment_near_triangle;
use crate::geometry::{Aabb, Boxes, Capsule, DOUBLE_SLACK, FLOAT_SLACK, Triangle};
use crate::simd::*;

pub(crate) struct CapsuleProbe {
    capsule: Capsule,
    /// The radius and the rounding of the triangle test.
    reach: f64,
    bounds: Aabb,
    middle: Vec3,
    half_axis: Vec3,
    /// A point's dot product with this says how far along `half_axis` it is.
    projection: Vec3,
    outer: f32,
    inner_squared: f32,
}

impl CapsuleProbe {
    #[inline(always)]
    pub fn new(&Capsule { start, end, radius }: &Capsule) -> Self {
        let (radius, magnitude) = (radius.min(MAX_SIZE), start.abs().max(end.abs()).max_element());
        let rounding = (magnitude + radius) * FLOAT_SLACK + MIN_SIZE;
        let (outer, inner) = (radius + rounding, (radius - rounding).max(0.0));
        let half_axis = (end - start) * 0.5;
        Self {
            capsule: Capsule::new(start, end, radius),
            reach: f64::from(radius) + f64::from(magnitude) * DOUBLE_SLACK,
            bounds: Aabb::new(start.min(end) - outer, start.max(end) + outer),
            middle: start + half_axis,
            half_axis,
            projection: half_axis * (half_axis.length_squared() + MIN_SIZE * MIN_SIZE).recip(),
            outer,
            inner_squared: inner * inner,
        }
    }

    /// The vectors to the centre of each box from the capsule's middle, and from the nearest point of its axis.
    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (V3<f32x8<S>>, V3<f32x8<S>>) {
        let from_middle = boxes.center() - V3::splat(simd, self.middle);
        let along = from_middle.dot(V3::splat(simd, self.projection)).max(-1.0).min(1.0);
        (from_middle, from_middle - V3::splat(simd, self.half_axis).scaled(along))
    }
}

impl Probe for CapsuleProbe {
    /// Tries the three axes of the boxes, and the line from the capsule's axis to each box's centre.
    #[inline(always)]
    fn may_touch<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> LaneMask {
        let (from_middle, line) = self.offsets(simd, boxes);
        let gap =
            line.dot(from_middle) - line.dot(V3::splat(simd, self.half_axis)).abs() - line.abs().dot(boxes.extents());
        let length = (line.length_squared() + MIN_SIZE * MIN_SIZE).sqrt();
        boxes.overlapping(&self.bounds) & !bits(gap.simd_gt(length * self.outer))
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (LaneMask, LaneMask) {
        let to_farthest = self.offsets(simd, boxes).1.abs() + boxes.extents();
        (self.may_touch(simd, boxes), bits(to_farthest.length_squared().simd_lt(self.inner_squared)))
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let (start, end) = (self.capsule.start.as_dvec3(), self.capsule.end.as_dvec3());
        let triangle = triangle.relative_to(V3::splat(simd, start));
        segment_near_triangle::<S>(V3::splat(simd, end - start), &triangle, margin + self.reach)
    }
}
