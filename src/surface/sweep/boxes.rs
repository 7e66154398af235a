//! Sweeping a box.

use glam::{DVec3, Vec3};

use super::path::{Impact, MAX_SKIN, Path, ROUNDING};
use super::search::{Candidate, Candidates, Mover};
use crate::error::Stop;
use crate::geometry::{DOUBLE_SLACK, Passage, Triangle, box_penetration};
use crate::simd::*;

pub(super) struct Cuboid<'a> {
    path: &'a Path<'a>,
    extents: DVec3,
}

impl<'a> Cuboid<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path<'a>, extents: Vec3) -> Self {
        Self { path, extents: extents.as_dvec3() }
    }
}

impl Mover for Cuboid<'_> {
    /// The inner box decides whether there is a hit, and its normal, and the box itself the time. The detail is 1 where
    /// the box touches at the start, and the normal is zero where that is all that it does.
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
            detail: touches.select(zero.x + 1.0, zero.x),
        }
    }

    #[inline(always)]
    fn impact(&self, &Candidate { triangle, time, normal, detail, .. }: &Candidate) -> Result<Option<Impact>, Stop> {
        if detail != 0.0 {
            let way_out = box_penetration(self.extents, &self.path.corners(triangle)?, |_| true);
            let shallowest = self.path.rounding.min(way_out.normal.abs().dot(self.extents) * MAX_SKIN);
            if way_out.depth > shallowest {
                return Ok(Some(Impact { triangle, time, depth: way_out.depth, normal: way_out.normal, point: None }));
            }
        }
        Ok(normal.try_normalize().map(|normal| Impact { triangle, time, depth: 0.0, normal, point: None }))
    }

    /// The middle of the part of the triangle that is in the box.
    fn point(&self, impact: &Impact) -> Result<DVec3, Stop> {
        let center = self.path.motion * impact.time;
        let corners = self.path.corners(impact.triangle)?.map(|corner| corner - center);
        Ok(center + middle_inside(&corners, self.extents, center.abs().max_element()))
    }
}

fn middle_inside(corners: &[DVec3; 3], extents: DVec3, travel: f64) -> DVec3 {
    let magnitude = corners.iter().fold(travel, |largest, corner| largest.max(corner.abs().max_element()));
    let reach = extents + magnitude * (16.0 * DOUBLE_SLACK);
    let (mut points, mut count) = ([DVec3::ZERO; 12], 3);
    points[..3].copy_from_slice(corners);
    for face in 0..6 {
        let beyond = |point: DVec3| point[face / 2] * [1.0, -1.0][face % 2] - reach[face / 2];
        let (old, old_count) = (points, count);
        count = 0;
        for (index, &point) in old[..old_count].iter().enumerate() {
            let next = old[(index + 1) % old_count];
            let (here, there) = (beyond(point), beyond(next));
            if here <= 0.0 && count < 12 {
                points[count] = point;
                count += 1;
            }
            if (here <= 0.0) != (there <= 0.0) && count < 12 {
                points[count] = point + (next - point) * (here / (here - there));
                count += 1;
            }
        }
        if count == 0 {
            (points, count) = (old, old_count);
        }
    }
    points[..count].iter().sum::<DVec3>() / count as f64
}
