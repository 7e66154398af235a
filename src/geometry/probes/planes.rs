//! The space inside a set of planes, against boxes and triangles.

use glam::{Affine3A, Vec3};

use super::{MIN_SIZE, Probe};
use crate::geometry::sieve::{Doubt, Verdict};
use crate::geometry::{Boxes, FLOAT_SLACK, HasBoxes, Plane, Pose, Triangle};
use crate::memory::{Stack, places};
use crate::simd::*;

/// This many planes are moved to the mesh's frame once. Any more are moved at each use, which needs no memory.
const PREPARED: usize = 8;

/// More than a plane's value at a box can lose to underflow, even if the host flushes to zero.
const UNDERFLOW: f32 = 16.0 * f32::MIN_POSITIVE;

/// A plane in the mesh's frame. What the tests of every node need is in all lanes, so that it takes no load of its own.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Side {
    normal: Stored3,
    normal_abs: Stored3,
    /// Twice the offset, as boxes are known by twice their centres.
    twice_offset: [f32; WIDTH],
    precise_offset: f64,
    offset: f32,
    /// The most that the plane's value changes when a point moves by 1 along each axis.
    slope: f32,
    /// One over that, or less for a normal so short that its products could underflow.
    inverse_slope: f32,
}

/// A box or a triangle is rejected only if one plane alone excludes it, as in OPCODE.
#[derive(Clone, Copy)]
pub(crate) struct PlanesProbe<'a> {
    prepared: &'a [Side],
    rest: &'a [Plane],
    pose: Option<&'a Affine3A>,
    padded: bool,
    /// No plane's value changes more when a point moves by 1 along an axis of the mesh.
    steepest: f32,
}

impl PlanesProbe<'_> {
    /// Lends a probe to `search`. `pose` places the mesh. If `padded`, each plane moves out by the rounding of its own
    /// numbers and of the pose's.
    #[inline(always)]
    pub fn with<S: Simd, R>(
        simd: S,
        planes: &[Plane],
        pose: Option<&Affine3A>,
        padded: bool,
        search: impl FnOnce(PlanesProbe) -> R,
    ) -> R {
        let ((first, rest), mut side_places) = (planes.split_at(planes.len().min(PREPARED)), places::<_, PREPARED>());
        let mut sides = Stack::new(&mut side_places);
        // The compiler would fill them 512 bits at a time.
        aside!(
            simd,
            for plane in first {
                sides.push(Side::new(plane, pose, padded));
            }
        );
        let steepest = planes.iter().map(|plane| 1.1 * plane.normal.abs().element_sum()).fold(0.0, f32::max);
        search(PlanesProbe { prepared: &sides, rest, pose, padded, steepest })
    }

    /// The boxes that no plane excludes, and twice the highest value of any plane on each box, or `BY_FACE` on the face
    /// of it that is lowest for that plane.
    #[inline(always)]
    fn measure<S: Simd, const BY_FACE: bool>(&self, simd: S, boxes: &Boxes<S>) -> (LaneMask, f32x8<S>) {
        let (center, size) = (boxes.min + boxes.max, boxes.max - boxes.min);
        let [innermost, outermost] = self.fold(
            [f32x8::splat(simd, f32::MIN); 2],
            #[inline(always)]
            |[innermost, outermost], side| {
                let height = center.dot(side.normal.load(simd)) + f32x8::load_array_ref(simd, &side.twice_offset);
                let spans = size * side.normal_abs.load(simd);
                let top = height + spans.sum();
                let top = if BY_FACE { spans.max_element().mul_add(-2.0, top) } else { top };
                [innermost.max(height - spans.sum()), outermost.max(top)]
            },
        );
        (bits(innermost.simd_le(UNDERFLOW)), outermost)
    }

    /// Folds a test over all the planes.
    #[inline(always)]
    fn fold<T: Copy>(&self, mut value: T, test: impl Fn(T, &Side) -> T) -> T {
        for side in self.prepared {
            value = test(value, side);
        }
        for plane in self.rest {
            unlikely();
            value = test(value, &Side::new(plane, self.pose, self.padded));
        }
        value
    }
}

impl Side {
    #[inline(always)]
    fn new(&Plane { mut normal, offset }: &Plane, pose: Option<&Affine3A>, padded: bool) -> Self {
        let (mut offset, mut magnitude) = (f64::from(offset), f64::from(offset.abs().min(f32::MAX)));
        if let Some(pose) = pose {
            let shift = normal.as_dvec3() * pose.translation.as_dvec3();
            (normal, offset) = (pose.local_normal(normal), offset + shift.element_sum());
            magnitude = magnitude.max(shift.abs().element_sum());
        }
        if padded {
            offset -= magnitude * f64::from(FLOAT_SLACK);
        }
        let slope = normal.abs().element_sum();
        Self {
            normal: Stored3::splat(normal),
            normal_abs: Stored3::splat(normal.abs()),
            twice_offset: [2.0 * offset as f32; WIDTH],
            precise_offset: offset,
            offset: offset as f32,
            slope,
            inverse_slope: (slope + MIN_SIZE).recip(),
        }
    }
}

impl Probe for PlanesProbe<'_> {
    #[inline(always)]
    fn position(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let (near, outermost) = self.measure::<S, false>(simd, &node.boxes(simd));
        (near, bits(outermost.simd_lt(-UNDERFLOW)))
    }

    /// No plane excludes a triangle if it has a face of its box inside each, though not the same face.
    #[inline(always)]
    fn classify_triangles<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let (boxes, looseness) = node.loose_boxes(simd, None);
        let (near, outermost) = self.measure::<S, true>(simd, &boxes);
        (near, bits((outermost + looseness * (2.0 * self.steepest)).simd_lt(-UNDERFLOW)))
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        let highest = self.fold(
            f32x8::splat(simd, f32::NEG_INFINITY),
            #[inline(always)]
            |highest, side| {
                let (&Triangle { a, b, c }, normal) = (triangle, side.normal.load(simd));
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
                let lowest = triangle.along(V3::splat(simd, Vec3::from(side.normal.lane(0)).as_dvec3())).min_element();
                highest.max(lowest + side.precise_offset - margin * f64::from(side.slope))
            },
        );
        bits(highest.simd_le(0.0))
    }
}
