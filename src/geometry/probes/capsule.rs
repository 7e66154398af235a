//! A capsule against boxes and triangles.

use glam::Vec3A;

use super::{MAX_SIZE, MIN_SIZE, Probe};
use crate::geometry::segment_triangle::segment_near_triangle;
use crate::geometry::sieve::{Doubt, Verdict, Wedge, sift_by_round};
use crate::geometry::{Capsule, DOUBLE_SLACK, FLOAT_SLACK, HasBoxes, Triangle};
use crate::simd::*;

#[derive(Clone, Copy)]
pub(crate) struct CapsuleProbe {
    start: Vec3A,
    end: Vec3A,
    bounds: [Vec3A; 2],
    middle: Vec3A,
    axis: Vec3A,
    /// A doubled point's dot product with this says how far along `axis` it is.
    projection: Vec3A,
    /// The size of `bounds`.
    size: Vec3A,
    /// The radius and the rounding of the triangle test.
    reach: f64,
    radius: f32,
    twice_outer: f32,
    twice_inner_squared: f32,
}

impl CapsuleProbe {
    #[inline(always)]
    pub fn new(capsule: &Capsule) -> Self {
        let (start, end) = (Vec3A::from(capsule.start), Vec3A::from(capsule.end));
        let (radius, magnitude) = (capsule.radius.min(MAX_SIZE), start.abs().max(end.abs()).max_element());
        let rounding = (magnitude + radius) * FLOAT_SLACK + MIN_SIZE;
        let (outer, twice_inner, axis) = (radius + rounding, 2.0 * (radius - rounding).max(0.0), end - start);
        Self {
            start,
            end,
            bounds: [start.min(end) - outer, start.max(end) + outer],
            middle: start + 0.5 * axis,
            axis,
            projection: axis * (axis.length_squared() + MIN_SIZE * MIN_SIZE).recip(),
            size: axis.abs() + 2.0 * outer,
            reach: f64::from(radius) + f64::from(magnitude) * DOUBLE_SLACK,
            radius,
            twice_outer: 2.0 * outer,
            twice_inner_squared: twice_inner * twice_inner,
        }
    }

    /// Tries the three axes of the boxes, and the line to each box's centre from the nearest point of the capsule's axis.
    #[inline(always)]
    fn measure<S: Simd, const LOOSE: bool>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        // Every length is doubled.
        let (boxes, axis) = (node.boxes_from(simd, self.middle), V3::splat(simd, self.axis));
        let (center, size) = (boxes.min + boxes.max, boxes.max - boxes.min);
        let share = center.along::<LOOSE>(V3::splat(simd, self.projection)).max(-1.0).min(1.0);
        let line = center - axis.scaled(share);
        let gap = line.along::<LOOSE>(center) - line.along::<LOOSE>(axis).abs() - line.abs().along::<LOOSE>(size);
        let length = (line.along::<LOOSE>(line) + MIN_SIZE * MIN_SIZE).sqrt();
        let near = center.abs().all_le(size + V3::splat(simd, self.size)) & !gap.simd_gt(length * self.twice_outer);
        (bits(near), bits((line.abs() + size).length_squared().simd_lt(self.twice_inner_squared)))
    }
}

impl Probe for CapsuleProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.start.abs().max_element()
    }

    #[inline(always)]
    fn bounds(&self) -> Option<[Vec3A; 2]> {
        Some(self.bounds)
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        self.measure::<S, false>(simd, node)
    }

    #[inline(always)]
    fn classify_few<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        (self.measure::<S, true>(simd, node).0, 0)
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        let wedge = Wedge::new(triangle, V3::splat(simd, self.start));
        sift_by_round(Some(V3::splat(simd, self.axis)), self.radius, &wedge, doubt)
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let (start, end) = (self.start.as_dvec3(), self.end.as_dvec3());
        let triangle = triangle.relative_to(V3::splat(simd, start));
        segment_near_triangle::<S>(V3::splat(simd, end - start), &triangle, margin + self.reach)
    }
}
