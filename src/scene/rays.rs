//! Rays across a scene.

use glam::Vec3;

use super::search::{Best, Visit, catch_one};
use super::{Filter, Findings, Found, Scene};
use crate::broadphase::{DynamicTree, Search};
use crate::{AsBody, Body, List, Ray, RayCollider, RayHit, RayMode, Report, Result};

/// Where a ray meets a triangle of an instance, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct RayImpact {
    /// The triangle's number.
    pub triangle: u32,
    /// How far along the ray, in units of its direction.
    pub distance: f32,
    /// The weight of the second corner.
    pub u: f32,
    /// The weight of the third corner.
    pub v: f32,
    /// On the triangle.
    pub point: Vec3,
    /// Out of the triangle's front, whichever side was hit, and of length 1.
    pub normal: Vec3,
    /// The triangle's material.
    pub material: u8,
}

impl RayImpact {
    fn new(RayHit { triangle, distance, u, v }: RayHit, body: &Body) -> Result<Self> {
        let [a, b, c] = body.triangles()?.corners(triangle)?;
        let pose = body.pose.copied().unwrap_or_default().as_daffine3();
        let point = pose.transform_point3(a + (b - a) * f64::from(u) + (c - a) * f64::from(v)).as_vec3();
        let front = (b - a).cross(c - a) * if body.is_mirrored() { -1.0 } else { 1.0 };
        // Adding zero leaves no negative zero.
        let normal = pose.transform_vector3(front).normalize_or_zero().as_vec3() + 0.0;
        Ok(Self { triangle, distance, u, v, point, normal, material: body.material(triangle) })
    }
}

fn walk(collider: &RayCollider, ray: &Ray, mask: u64) -> impl FnOnce(&DynamicTree, Visit) -> Result<()> {
    move |tree, visit| tree.cast_ray(ray, collider.max_distance, mask, |instance, _| visit(instance))
}

impl<M: AsBody> Scene<M> {
    /// One hit: the first found in [`RayMode::First`], and otherwise the nearest.
    pub fn cast_ray(&self, collider: &RayCollider, ray: &Ray, filter: Filter) -> Result<Option<Found<RayImpact>>> {
        Ok(self.best_of_ray(collider, ray, filter)?.0)
    }

    /// Replaces the findings with the hits that the collider's mode asks for, from near to far. If its cap leaves some
    /// out, they need not be the farthest.
    pub fn collide_ray(
        &self,
        collider: &RayCollider,
        ray: &Ray,
        filter: Filter,
        hits: &mut Findings<RayImpact>,
    ) -> Result<Report> {
        if collider.mode != RayMode::All {
            return hits.keep(self.best_of_ray(collider, ray, filter), collider.max_results);
        }
        let collide = |body: &Body, found: usize, hits: &mut List<RayImpact>| {
            let collider = collider.max_results(collider.max_results - found);
            collider.collide_with(ray, body, None, &mut |hit| hits.push(RayImpact::new(hit, body)?))
        };
        let report =
            self.find_all(filter, walk(collider, ray, filter.mask), collide, |report| report.truncated, hits)?;
        let name = |found: &Found<RayImpact>| (found.instance.handle, found.hit.triangle);
        hits.all.sort_unstable_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance).then(name(a).cmp(&name(b))));
        Ok(report)
    }

    fn best_of_ray(&self, collider: &RayCollider, ray: &Ray, filter: Filter) -> Result<Best<RayImpact>> {
        let takes_any = collider.mode == RayMode::First;
        let single =
            RayCollider::new(if takes_any { RayMode::First } else { RayMode::Closest }).culling(collider.culling);
        let improve = |body: &Body, best: Option<&RayHit>| {
            let nearer = single.max_distance(best.map_or(collider.max_distance, |hit| hit.distance));
            catch_one(|on_hit| nearer.collide_with(ray, body, None, on_hit))
        };
        let next = |hit: &RayHit| if takes_any { Search::Stop } else { Search::Clip(hit.distance) };
        let (best, report) = self.find_best(filter, walk(collider, ray, filter.mask), improve, next)?;
        let Some(Found { instance, hit }) = best else { return Ok((None, report)) };
        Ok((Some(Found { instance, hit: RayImpact::new(hit, &self.body(instance.handle)?)? }), report))
    }
}
