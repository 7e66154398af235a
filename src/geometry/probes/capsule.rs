//! A capsule against boxes and triangles.

use glam::Vec3;

use super::{MAX_SIZE, MIN_SIZE, Probe};
use crate::geometry::segment_triangle::segment_near_triangle;
use crate::geometry::sieve::{Doubt, Verdict, Wedge, sift_by_round};
use crate::geometry::{Aabb, Capsule, DOUBLE_SLACK, FLOAT_SLACK, HasBoxes, Triangle};
use crate::simd::*;

#[derive(Clone, Copy)]
pub(crate) struct CapsuleProbe {
    capsule: Capsule,
    /// The radius and the rounding of the triangle test.
    reach: f64,
    bounds: Aabb,
    around_middle: Aabb,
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
            around_middle: Aabb::from_center_extents(Vec3::ZERO, half_axis.abs() + outer),
            middle: start + half_axis,
            half_axis,
            projection: half_axis * (half_axis.length_squared() + MIN_SIZE * MIN_SIZE).recip(),
            outer,
            inner_squared: inner * inner,
        }
    }
}

impl Probe for CapsuleProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.capsule.start.abs().max_element()
    }

    #[inline(always)]
    fn glance<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> LaneMask {
        node.boxes(simd).overlapping(&self.bounds)
    }

    /// Tries the three axes of the boxes, and the line to each box's centre from the nearest point of the capsule's axis.
    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let boxes = node.boxes_from(simd, self.middle);
        let (from_middle, extents) = (boxes.center(), boxes.extents());
        let half_axis = V3::splat(simd, self.half_axis);
        let line = from_middle - half_axis.scaled(from_middle.dot(V3::splat(simd, self.projection)).max(-1.0).min(1.0));
        let gap = line.dot(from_middle) - line.dot(half_axis).abs() - line.abs().dot(extents);
        let length = (line.length_squared() + MIN_SIZE * MIN_SIZE).sqrt();
        let near = boxes.overlapping(&self.around_middle) & !bits(gap.simd_gt(length * self.outer));
        (near, bits((line.abs() + extents).length_squared().simd_lt(self.inner_squared)))
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        let Capsule { start, end, radius } = self.capsule;
        sift_by_round(Some(V3::splat(simd, end - start)), radius, &Wedge::new(triangle, V3::splat(simd, start)), doubt)
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let (start, end) = (self.capsule.start.as_dvec3(), self.capsule.end.as_dvec3());
        let triangle = triangle.relative_to(V3::splat(simd, start));
        segment_near_triangle::<S>(V3::splat(simd, end - start), &triangle, margin + self.reach)
    }
}
