//! The space inside a set of planes, against boxes and triangles.

use glam::{Affine3A, Vec3};

use super::Probe;
use crate::geometry::{Boxes, FLOAT_SLACK, Plane, Pose, Triangle};
use crate::simd::*;

/// This many planes are moved to the mesh's frame once. Any more are moved at each use, which needs no memory.
const PREPARED: usize = 16;

/// A box or a triangle is rejected only if one plane alone excludes it, as in OPCODE.
pub(crate) struct PlanesProbe<'a> {
    planes: &'a [Plane],
    pose: Option<&'a Affine3A>,
    padded: bool,
    prepared: [Plane; PREPARED],
}

impl<'a> PlanesProbe<'a> {
    /// `pose` places the mesh. If `padded`, each plane moves out by the rounding of its own numbers and of the pose's.
    #[inline(always)]
    pub fn new(planes: &'a [Plane], pose: Option<&'a Affine3A>, padded: bool) -> Self {
        let mut probe = Self { planes, pose, padded, prepared: [Plane::new(Vec3::ZERO, 0.0); PREPARED] };
        for (index, plane) in planes.iter().enumerate().take(PREPARED) {
            probe.prepared[index] = probe.prepare(plane);
        }
        probe
    }

    #[inline(always)]
    fn prepare(&self, plane: &Plane) -> Plane {
        let (mut local, mut magnitude) = (*plane, plane.offset.abs().min(f32::MAX));
        if let Some(pose) = self.pose {
            let shift = plane.normal.as_dvec3() * pose.translation.as_dvec3();
            local = Plane::new(pose.local_vector(plane.normal), (f64::from(plane.offset) + shift.element_sum()) as f32);
            magnitude = magnitude.max(shift.abs().element_sum() as f32);
        }
        if self.padded {
            local.offset -= magnitude * FLOAT_SLACK;
        }
        local
    }

    #[inline(always)]
    fn plane(&self, index: usize) -> Plane {
        if index < PREPARED { self.prepared[index] } else { self.prepare(&self.planes[index]) }
    }

    /// Over all the planes, the highest value at each box's innermost corner, and at its outermost.
    #[inline(always)]
    fn heights<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (f32x8<S>, f32x8<S>) {
        let (center, extents) = (boxes.center(), boxes.extents());
        let (mut innermost, mut outermost) = (f32x8::splat(simd, -1.0), f32x8::splat(simd, -1.0));
        for index in 0..self.planes.len() {
            let plane = self.plane(index);
            let normal = V3::splat(simd, plane.normal);
            let (height, reach) = (center.dot(normal) + plane.offset, extents.dot(normal.abs()));
            (innermost, outermost) = (innermost.max(height - reach), outermost.max(height + reach));
        }
        (innermost, outermost)
    }
}

impl Probe for PlanesProbe<'_> {
    #[inline(always)]
    fn may_touch<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> LaneMask {
        bits(self.heights(simd, boxes).0.simd_le(0.0))
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (LaneMask, LaneMask) {
        let (innermost, outermost) = self.heights(simd, boxes);
        (bits(innermost.simd_le(0.0)), bits(outermost.simd_lt(0.0)))
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let mut inside = LaneMask::MAX;
        for index in 0..self.planes.len() {
            let plane = self.plane(index);
            let lowest = triangle.along(V3::splat(simd, plane.normal.as_dvec3())).min_element();
            let allowance = margin * f64::from(plane.normal.abs().element_sum());
            inside &= bits((lowest + f64::from(plane.offset)).simd_le(allowance));
        }
        inside
    }
}
