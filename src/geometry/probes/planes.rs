//! The space inside a set of planes, against boxes and triangles.

use glam::{Affine3A, Vec3};

use super::{MIN_SIZE, Probe};
use crate::geometry::sieve::{Doubt, Verdict};
use crate::geometry::{Boxes, FLOAT_SLACK, Plane, Pose, Triangle};
use crate::simd::*;

/// This many planes are moved to the mesh's frame once. Any more are moved at each use, which needs no memory.
const PREPARED: usize = 8;

/// More than a plane's value at a box can lose to underflow, even if the host flushes to zero.
const UNDERFLOW: f32 = 16.0 * f32::MIN_POSITIVE;

/// A plane in the mesh's frame, in the forms that the tests load.
#[derive(Clone, Copy, Default)]
struct Side {
    normal: Vec3,
    normal_abs: Vec3,
    offset: f32,
    precise_offset: f64,
    /// The most that the plane's value changes when a point moves by 1 along each axis.
    slope: f32,
    /// One over that, or less for a normal so short that its products could underflow.
    inverse_slope: f32,
}

/// A box or a triangle is rejected only if one plane alone excludes it, as in OPCODE.
pub(crate) struct PlanesProbe<'a> {
    prepared: [Side; PREPARED],
    prepared_count: usize,
    rest: &'a [Plane],
    pose: Option<&'a Affine3A>,
    padded: bool,
}

impl<'a> PlanesProbe<'a> {
    /// `pose` places the mesh. If `padded`, each plane moves out by the rounding of its own numbers and of the pose's.
    #[inline(always)]
    pub fn new(planes: &'a [Plane], pose: Option<&'a Affine3A>, padded: bool) -> Self {
        let (first, rest) = planes.split_at(planes.len().min(PREPARED));
        let mut probe = Self { prepared: Default::default(), prepared_count: first.len(), rest, pose, padded };
        for (index, plane) in first.iter().enumerate() {
            probe.prepared[index] = probe.prepare(plane);
        }
        probe
    }

    fn prepare(&self, &Plane { mut normal, offset }: &Plane) -> Side {
        let (mut offset, mut magnitude) = (f64::from(offset), f64::from(offset.abs().min(f32::MAX)));
        if let Some(pose) = self.pose {
            let shift = normal.as_dvec3() * pose.translation.as_dvec3();
            (normal, offset) = (pose.local_normal(normal), offset + shift.element_sum());
            magnitude = magnitude.max(shift.abs().element_sum());
        }
        if self.padded {
            offset -= magnitude * f64::from(FLOAT_SLACK);
        }
        let (normal_abs, slope) = (normal.abs(), normal.abs().element_sum());
        let inverse_slope = (slope + MIN_SIZE).recip();
        Side { normal, normal_abs, offset: offset as f32, precise_offset: offset, slope, inverse_slope }
    }

    /// Folds a test over all the planes.
    #[inline(always)]
    fn fold<T: Copy>(&self, mut value: T, test: impl Fn(T, &Side) -> T) -> T {
        for side in self.prepared.iter().take(self.prepared_count) {
            value = test(value, side);
        }
        for plane in self.rest {
            value = test(value, &self.prepare(plane));
        }
        value
    }
}

impl Probe for PlanesProbe<'_> {
    #[inline(always)]
    fn position(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (LaneMask, LaneMask) {
        // The highest value of any plane at each box's innermost corner, and at its outermost.
        let (center, extents) = (boxes.center(), boxes.extents());
        let [innermost, outermost] = self.fold(
            [f32x8::splat(simd, -1.0); 2],
            #[inline(always)]
            |[innermost, outermost], side| {
                let height = center.dot(V3::splat(simd, side.normal)) + side.offset;
                let reach = extents.dot(V3::splat(simd, side.normal_abs));
                [innermost.max(height - reach), outermost.max(height + reach)]
            },
        );
        (bits(innermost.simd_le(UNDERFLOW)), bits(outermost.simd_lt(-UNDERFLOW)))
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        let highest = self.fold(
            f32x8::splat(simd, f32::NEG_INFINITY),
            #[inline(always)]
            |highest, side| {
                let (&Triangle { a, b, c }, normal) = (triangle, V3::splat(simd, side.normal));
                let lowest = a.loose_dot(normal).min(b.loose_dot(normal)).min(c.loose_dot(normal));
                highest.max((lowest + side.offset) * side.inverse_slope)
            },
        );
        let size = (triangle.a.abs() + triangle.b.abs() + triangle.c.abs()).sum();
        let doubt = doubt.of(size);
        Verdict { touching: bits(highest.simd_lt(-doubt)), apart: bits(highest.simd_gt(doubt)) }.if_in_range(size)
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let highest = self.fold(
            <Doubles<S>>::splat(simd, -1.0),
            #[inline(always)]
            |highest, side| {
                let lowest = triangle.along(V3::splat(simd, side.normal.as_dvec3())).min_element();
                highest.max(lowest + side.precise_offset - margin * f64::from(side.slope))
            },
        );
        bits(highest.simd_le(0.0))
    }
}
