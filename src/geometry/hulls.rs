//! Triangles, prepared for testing many boxes.

use super::{Boxes, Triangle};
use crate::simd::*;

/// Eight triangles, each as its box and the slab around its plane. Rounding differs from level to level, but only ever
/// errs towards an overlap.
#[derive(Clone, Copy)]
pub(crate) struct Hulls {
    min: Stored3,
    max: Stored3,
    normal: Stored3,
    normal_abs: Stored3,
    /// Twice the slab's middle along the normal, and its thickness.
    middle: [f32; WIDTH],
    thickness: [f32; WIDTH],
    /// The numbers of the triangles.
    pub ids: [u32; WIDTH],
    lanes: LaneMask,
}

impl Hulls {
    /// Each corner may be out of place by `rounding`, which is also some float steps of its coordinates.
    #[inline(always)]
    pub fn new<S: Simd>(triangle: &Triangle<f32x8<S>>, rounding: f32x8<S>, ids: [u32; WIDTH], lanes: LaneMask) -> Self {
        let &Triangle { a, b, c } = triangle;
        // All three corners are projected, so that the normal of a sliver, however wrong, is still a valid axis.
        let normal = (b - a).loose_cross(c - a);
        let normal = normal.scaled((normal.abs().sum() + f32::MIN_POSITIVE).recip());
        let heights = V3 { x: a.loose_dot(normal), y: b.loose_dot(normal), z: c.loose_dot(normal) };
        let (lowest, highest) = (heights.min_element() - rounding, heights.max_element() + rounding);
        Self {
            min: Stored3::new(triangle.min() - V3::diagonal(rounding)),
            max: Stored3::new(triangle.max() + V3::diagonal(rounding)),
            normal: Stored3::new(normal),
            normal_abs: Stored3::new(normal.abs()),
            middle: (lowest + highest).into(),
            thickness: (highest - lowest).into(),
            ids,
            lanes,
        }
    }

    /// The triangles that may touch a box, which is in every lane.
    #[inline(always)]
    pub fn near_any<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> LaneMask {
        let own = Boxes { min: self.min.load(simd), max: self.max.load(simd) };
        let (normals, slab) = (
            [self.normal.load(simd), self.normal_abs.load(simd)],
            [self.middle.simd_into(simd), self.thickness.simd_into(simd)],
        );
        self.lanes & overlap(&own, normals, slab, boxes)
    }

    /// The boxes that one triangle may touch.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, lane: usize, boxes: &Boxes<S>) -> LaneMask {
        let own = Boxes { min: V3::splat(simd, self.min.lane(lane)), max: V3::splat(simd, self.max.lane(lane)) };
        let normals = [V3::splat(simd, self.normal.lane(lane)), V3::splat(simd, self.normal_abs.lane(lane))];
        overlap(&own, normals, [f32x8::splat(simd, self.middle[lane]), f32x8::splat(simd, self.thickness[lane])], boxes)
    }
}

#[inline(always)]
fn overlap<S: Simd>(
    own: &Boxes<S>,
    [normal, normal_abs]: [V3<f32x8<S>>; 2],
    [middle, thickness]: [f32x8<S>; 2],
    boxes: &Boxes<S>,
) -> LaneMask {
    let height = (boxes.min + boxes.max).loose_dot(normal) - middle;
    let reach = (boxes.max - boxes.min).loose_dot(normal_abs) + thickness;
    // A normal that overflowed is NaN, and rules nothing out.
    bits(own.overlap(boxes) & !height.abs().simd_gt(reach))
}
