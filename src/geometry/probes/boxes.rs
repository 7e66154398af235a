//! Aligned and oriented boxes against boxes and triangles.

use glam::{Mat3A, Vec3A};

use super::{MAX_SIZE, Probe};
use crate::geometry::box_triangle::box_touches_triangle;
use crate::geometry::sieve::{Doubt, Verdict, Wedge, sift_by_box};
use crate::geometry::{Aabb, Boxes, DOUBLE_SLACK, FLOAT_SLACK, HasBoxes, Obb, Triangle};
use crate::simd::*;

#[derive(Clone, Copy)]
pub(crate) struct AabbProbe(Aabb);

impl AabbProbe {
    #[inline(always)]
    pub fn new(bounds: &Aabb) -> Self {
        Self(*bounds)
    }
}

impl Probe for AabbProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.0.min.abs().max_element()
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let boxes = node.boxes(simd);
        (boxes.overlapping(&self.0), boxes.inside(&self.0))
    }

    /// A triangle that is within the box on two axes touches it, if they overlap on the third.
    #[inline(always)]
    fn classify_triangles<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let ((boxes, looseness), own) = (node.loose_boxes(simd, None), Boxes::splat(simd, &self.0));
        // A negative zero may hide a gap, which only leaves that triangle in doubt.
        let depth = (own.max - boxes.min).least(boxes.max - own.min).least_element();
        let room = (boxes.min - own.min).least(own.max - boxes.max);
        let middle_room = least(most(room.x, room.y), most(least(room.x, room.y), room.z));
        (bits(depth.simd_ge(0.0)), bits(depth.simd_gt(looseness) & middle_room.simd_gt(0.0)))
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        // The corners are measured from one of the box's own, since its centre would be rounded.
        let extents = self.0.extents();
        let mut wedge = Wedge::new(triangle, V3::splat(simd, self.0.min));
        wedge.a = wedge.a - V3::splat(simd, extents);
        sift_by_box(extents, &wedge, doubt)
    }

    /// The box is first cut down to each triangle's bounds: the centre of a vast box would swamp the triangle.
    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let half = <Doubles<S>>::splat(simd, 0.5);
        let min = triangle.min().max(V3::splat(simd, self.0.min.as_dvec3()));
        let max = triangle.max().min(V3::splat(simd, self.0.max.as_dvec3()));
        let extents = (max - min).scaled(half) + V3::diagonal(margin);
        let overlapping = bits(extents.min_element().simd_ge(0.0));
        overlapping & box_touches_triangle::<S>(extents, &triangle.relative_to((min + max).scaled(half)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ObbProbe {
    bounds: [Vec3A; 2],
    center: Vec3A,
    /// Turns a vector into the box's frame.
    to_box: Mat3A,
    to_box_abs: Mat3A,
    twice_reach: Vec3A,
    twice_outer: Vec3A,
    twice_inner: Vec3A,
    extents: Vec3A,
}

impl ObbProbe {
    #[inline(always)]
    pub fn new(obb: &Obb) -> Self {
        let (center, extents) = (Vec3A::from(obb.center), Vec3A::from(obb.extents).min(Vec3A::splat(MAX_SIZE)));
        let (rotation, rounding) = (Mat3A::from(obb.rotation), (extents + center.abs().max_element()) * FLOAT_SLACK);
        let reach = rotation.abs() * (extents + rounding) + Obb { extents: extents.into(), ..*obb }.straying();
        let to_box = rotation.transpose();
        Self {
            bounds: [center - reach, center + reach],
            center,
            to_box,
            to_box_abs: to_box.abs(),
            twice_reach: 2.0 * reach,
            twice_outer: 2.0 * (extents + rounding),
            twice_inner: 2.0 * (extents - rounding),
            extents,
        }
    }

    /// Tries the six axes of the faces. The nine of the edges seldom reject enough to pay.
    #[inline(always)]
    fn measure<S: Simd, const FUSED: bool>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        // Every length is doubled.
        let boxes = node.boxes_from(simd, self.center);
        let (center, size) = (boxes.min + boxes.max, boxes.max - boxes.min);
        let offset = center.turned::<FUSED>(&self.to_box.to_cols_array_2d()).abs();
        let reach = size.turned::<FUSED>(&self.to_box_abs.to_cols_array_2d());
        let in_bounds = center.abs().all_le(size + V3::splat(simd, self.twice_reach));
        let near = in_bounds & offset.all_le(reach + V3::splat(simd, self.twice_outer));
        (bits(near), bits((offset + reach).all_le(V3::splat(simd, self.twice_inner))))
    }
}

impl Probe for ObbProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.center.abs().max_element()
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
        let wedge = Wedge::new(triangle, V3::splat(simd, self.center)).rotated(&self.to_box.to_cols_array_2d());
        sift_by_box(self.extents.into(), &wedge, doubt)
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let to_box = self.to_box.as_dmat3().to_cols_array_2d();
        let local = triangle.relative_to(V3::splat(simd, self.center.as_dvec3())).transformed(&to_box);
        let extents = self.extents.as_dvec3() + f64::from(self.center.abs().max_element()) * DOUBLE_SLACK;
        box_touches_triangle::<S>(V3::splat(simd, extents) + V3::diagonal(margin), &local)
    }
}
