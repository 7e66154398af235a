//! Sweeping a box.

use glam::DVec3;

use super::path::{Impact, MAX_SKIN, Path, ROUNDING};
use super::search::{Candidate, Candidates, Mover};
use crate::error::Stop;
use crate::geometry::{DOUBLE_SLACK, Passage, Triangle, box_penetration};
use crate::simd::*;
use crate::surface::clip::middle_in_box;

pub(super) struct Cuboid<'a> {
    path: &'a Path<'a>,
    extents: DVec3,
}

impl<'a> Cuboid<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path<'a>) -> Self {
        Self { path, extents: path.frame.extents }
    }
}

/// The least overlap on the four axes of the faces, rounded well up. It spares most triangles the full search.
#[inline(always)]
fn max_depth<S: Simd>(extents: V3<Doubles<S>>, triangle: &Triangle<Doubles<S>>) -> Doubles<S> {
    let on_box_axes = (extents + triangle.max().min(-triangle.min())).min_element();
    let normal = (triangle.b - triangle.a).cross(triangle.c - triangle.a);
    let (heights, length) = (triangle.along(normal), normal.length_squared().sqrt());
    let on_normal = (normal.abs().dot(extents) + heights.max_element().min(-heights.min_element())) / length;
    on_normal.simd_lt(on_box_axes).select(on_normal, on_box_axes).max(0.0) * 1.01
}

impl Mover for Cuboid<'_> {
    /// The inner box decides whether there is a hit, and its normal, and the box itself the time. The normal is zero
    /// where it only touches at the start. The detail counts how many of the two boxes touch then.
    #[inline(always)]
    fn candidates<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle<Doubles<S>>,
        lanes: LaneMask,
        limit: f64,
    ) -> Candidates<S> {
        let (path, extents, zero) = (self.path, V3::splat(simd, self.extents), V3::splat(simd, [0.0; 3]));
        let farthest = triangle.a.abs().max(triangle.b.abs()).max(triangle.c.abs()).max_element();
        let skin = V3::diagonal(farthest.min(path.speed) * ROUNDING + 2.0 * path.rounding);
        let thickest_skin = V3::splat(simd, self.extents * (2.0 * MAX_SKIN));
        // The last term keeps a box without size from slipping between two triangles.
        let inner = extents - skin.min(thickest_skin) + V3::diagonal(farthest * DOUBLE_SLACK);
        let Passage { entry, exit, normal } =
            Passage::<S>::new([extents, inner], V3::splat(simd, path.motion), triangle);

        let time = entry[0].min(entry[1]).max(0.0);
        let touches = entry[0].simd_le(0.0) & exit[0].simd_ge(0.0);
        let hits = entry[1].simd_le(exit[1]) & exit[1].simd_ge(0.0) & time.simd_le(limit);
        Candidates {
            lanes: lanes & bits(touches | hits),
            time,
            normal: V3::select(hits, normal, zero),
            point: zero,
            max_depth: max_depth::<S>(extents, triangle),
            detail: touches.select(entry[1].simd_le(0.0).select(zero.x + 2.0, zero.x + 1.0), zero.x),
        }
    }

    #[inline(always)]
    fn impact(&self, candidate: &Candidate) -> Result<Option<Impact>, Stop> {
        let &Candidate { triangle, time, normal, point, detail: touching } = candidate;
        let (mut normal, mut depth) = (normal.try_normalize(), 0.0);
        if touching > 0.0 {
            let corners = self.path.frame.corners(triangle)?;
            let way_out = box_penetration(self.extents, &corners);
            let reach = way_out.normal.abs().dot(self.extents);
            let is_flat = corners.iter().all(|corner| corner.dot(way_out.normal).abs() + reach <= self.path.rounding);
            if way_out.depth > self.path.rounding.min(reach * MAX_SKIN).max(self.path.rounding * ROUNDING) {
                (normal, depth) = (Some(way_out.normal), way_out.depth);
            } else if touching > 1.0 {
                // The box is too thin to shrink. If nothing tells the sides apart, it is on the one that it comes from.
                let is_behind = is_flat && self.path.opposes(-way_out.normal);
                normal = normal.and(Some(if is_behind { -way_out.normal } else { way_out.normal }));
            }
        }
        Ok(normal.map(|normal| Impact { triangle, time, depth, normal, point }))
    }

    /// The middle of the part of the triangle that is in the box.
    fn point(&self, impact: &Impact) -> Result<DVec3, Stop> {
        Ok(middle_in_box(&self.path.frame.corners(impact.triangle)?, self.path.motion * impact.time, self.extents))
    }
}
