//! Whether a point is inside a closed mesh, by counting the triangles that a ray from it crosses.
//!
//! A ray through an edge or a vertex must cross exactly one of the triangles there, or none if it only grazes. So its
//! signs are exact, and ties are broken as if it had been moved aside by a vanishing amount: Edelsbrunner and Mücke,
//! "Simulation of simplicity" (1990).

use std::cmp::Ordering;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::bvh::{BoxTest, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, Pose, Probe, SphereProbe, check_position, each_part};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Aabb, Body, Result, Sphere};

impl Body<'_> {
    /// Whether a point in world space is inside the mesh, or on it. The mesh must be closed, but may be wound any way.
    ///
    /// A point is inside if an odd number of shells surround it, so a shell within another is a cavity.
    pub fn contains(&self, point: Vec3) -> Result<bool> {
        check_position(point, "the point")?;
        self.check_pose()?;
        let point = self.pose.map_or(point, |pose| pose.local_point(point));
        let mut count = Count { triangles: self.triangles()?, point, is_inside: false };
        Stop::settle(walk(self.bvh, &mut count, &mut Visits::default()))?;
        Ok(count.is_inside)
    }
}

/// The ray runs along x.
struct Count<'a> {
    triangles: Triangles<'a>,
    point: Vec3,
    is_inside: bool,
}

impl Query for Count<'_> {
    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        &*self
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let (batch, probe) = (self.triangles.batch(simd, ids, lanes)?, SphereProbe::new(&Sphere::new(self.point, 0.0)));
        for first in each_part::<S>(batch.present) {
            let (triangles, magnitude) = batch.part(first);
            let present = batch.present >> first & first_lanes(<Doubles<S>>::LEN);
            if probe.touches(simd, &triangles, magnitude * DOUBLE_SLACK) & present != 0 {
                self.is_inside = true;
                return Err(Stop::Satisfied);
            }
        }
        for lane in each_lane(batch.present) {
            let corners = self.triangles.corners(ids[lane])?;
            self.is_inside ^= crosses(corners.map(|corner| corner - self.point.as_dvec3()));
        }
        Ok(())
    }
}

impl BoxTest for &Count<'_> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let ray = Aabb::new(self.point, self.point.with_x(f32::INFINITY));
        (node.scaled_boxes(simd, self.triangles.scale).overlapping(&ray), f32x8::splat(simd, 0.0))
    }
}

/// Whether the ray from the origin crosses a triangle that the origin is not on.
fn crosses([a, b, c]: [DVec3; 3]) -> bool {
    let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(start, end)| side(start.yz(), end.yz()));
    let height = a.dot((b - a).cross(c - a));
    ab.is_ne() && ab == bc && bc == ca && (height > 0.0) == ab.is_gt()
}

/// Greater if the origin is to the left of an edge. It is equal only if the edge is a point.
fn side(start: DVec2, end: DVec2) -> Ordering {
    let compare = |first: f64, second: f64| first.partial_cmp(&second).unwrap_or(Ordering::Equal);
    let (left, right) = (start.x * end.y, start.y * end.x);
    // A fused multiply-add gives a product's rounding error exactly, on every platform.
    compare(left, right)
        .then_with(|| compare(start.x.mul_add(end.y, -left), start.y.mul_add(end.x, -right)))
        .then_with(|| compare(start.y, end.y))
        .then_with(|| compare(end.x, start.x))
}
