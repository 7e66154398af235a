//! A sphere against boxes and triangles.

use glam::Vec3A;

use super::{MAX_SIZE, MIN_SIZE, Probe};
use crate::geometry::point_triangle::origin_near_triangle;
use crate::geometry::sieve::{Doubt, Verdict, Wedge, sift_by_round};
use crate::geometry::{Boxes, FLOAT_SLACK, HasBoxes, Sphere, Triangle};
use crate::simd::*;

#[derive(Clone, Copy)]
pub(crate) struct SphereProbe {
    sphere: Sphere,
    bounds: [Vec3A; 2],
    outer_squared: f32,
    inner: f32,
}

impl SphereProbe {
    #[inline(always)]
    pub fn new(sphere: &Sphere) -> Self {
        let radius = sphere.radius.min(MAX_SIZE);
        let rounding = radius * FLOAT_SLACK + MIN_SIZE;
        let (outer, inner) = (radius + rounding, (radius - rounding).max(0.0));
        let bounds = [Vec3A::from(sphere.center) - outer, Vec3A::from(sphere.center) + outer];
        Self { sphere: Sphere::new(sphere.center, radius), bounds, outer_squared: outer * outer, inner }
    }

    /// Of boxes that are seen from the centre, those that it may touch.
    #[inline(always)]
    fn near<S: Simd>(&self, Boxes { min, max }: &Boxes<S>) -> LaneMask {
        let to_nearest = min.max(V3::splat(min.x.simd, [0.0; 3])).min(*max);
        bits(to_nearest.length_squared().simd_le(self.outer_squared))
    }
}

impl Probe for SphereProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.sphere.center.abs().max_element()
    }

    #[inline(always)]
    fn bounds(&self) -> Option<[Vec3A; 2]> {
        Some(self.bounds)
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let boxes @ Boxes { min, max } = node.boxes_from(simd, self.sphere.center);
        (self.near(&boxes), bits((min * min).max(max * max).sum().simd_lt(self.inner * self.inner)))
    }

    #[inline(always)]
    fn classify_triangles<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        let (boxes @ Boxes { min, max }, looseness) = node.loose_boxes(simd, Some(self.sphere.center.into()));
        let (near, far) = ((min * min).min(max * max), (min * min).max(max * max));
        let best_face = (near.x + (far.y + far.z)).min(far.x + (near.y + far.z).min(far.y + near.z));
        let inner = (f32x8::splat(simd, self.inner) - looseness).max(0.0);
        (self.near(&boxes), bits(best_face.simd_lt(inner * inner)))
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict {
        let Sphere { center, radius } = self.sphere;
        sift_by_round(None, radius, &Wedge::new(triangle, V3::splat(simd, center)), doubt)
    }

    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask {
        let center = V3::splat(simd, self.sphere.center.as_dvec3());
        origin_near_triangle::<S>(&triangle.relative_to(center), margin + f64::from(self.sphere.radius))
    }
}
