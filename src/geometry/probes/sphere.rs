//! A sphere against boxes and triangles.

use super::{MAX_SIZE, MIN_SIZE, Probe};
use crate::geometry::point_triangle::origin_near_triangle;
use crate::geometry::sieve::{Doubt, Verdict, Wedge, sift_by_round};
use crate::geometry::{Boxes, FLOAT_SLACK, Sphere, Triangle};
use crate::simd::*;

pub(crate) struct SphereProbe {
    sphere: Sphere,
    outer_squared: f32,
    inner_squared: f32,
}

impl SphereProbe {
    #[inline(always)]
    pub fn new(sphere: &Sphere) -> Self {
        let radius = sphere.radius.min(MAX_SIZE);
        let rounding = radius * FLOAT_SLACK + MIN_SIZE;
        let (outer, inner) = (radius + rounding, (radius - rounding).max(0.0));
        Self { sphere: Sphere::new(sphere.center, radius), outer_squared: outer * outer, inner_squared: inner * inner }
    }
}

impl Probe for SphereProbe {
    #[inline(always)]
    fn position(&self) -> f32 {
        self.sphere.center.abs().max_element()
    }

    #[inline(always)]
    fn classify<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (LaneMask, LaneMask) {
        let center = V3::splat(simd, self.sphere.center);
        let (below, above) = (boxes.min - center, center - boxes.max);
        let (to_nearest, to_farthest) = (below.max(above).max(V3::splat(simd, [0.0; 3])), below.min(above));
        (
            bits(to_nearest.length_squared().simd_le(self.outer_squared)),
            bits(to_farthest.length_squared().simd_lt(self.inner_squared)),
        )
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
