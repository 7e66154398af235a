//! Queries of one shape. Each is a distance to a box, given to the one walk.

use std::ops::ControlFlow;

use glam::{Vec3, Vec3A};

use super::shapes::{Sweep, capsule_touches, distance_squared, is_outside};
use super::{DynamicTree, Object};
use crate::broadphase::Bounds;
use crate::broadphase::tree::Search;
use crate::geometry::{check_position, check_size};
use crate::{Aabb, Capsule, Error, Plane, Ray, Result, Sphere};

/// Each query calls `visit` for the objects that have a bit of `mask`, and whose true boxes the shape touches.
impl DynamicTree {
    /// Finds the objects that overlap a box.
    pub fn overlap_box(&self, bounds: &Aabb, mask: u64, visit: impl FnMut(Object) -> ControlFlow<()>) -> Result<()> {
        let bounds = Bounds::checked(bounds)?;
        self.overlap(mask, |other| bounds.overlaps(other), visit);
        Ok(())
    }

    /// Finds the objects that overlap a sphere.
    pub fn overlap_sphere(
        &self,
        sphere: &Sphere,
        mask: u64,
        visit: impl FnMut(Object) -> ControlFlow<()>,
    ) -> Result<()> {
        sphere.check()?;
        let (center, radius) = (point(sphere.center), f64::from(sphere.radius));
        self.overlap(mask, |other| distance_squared(center, other) <= radius * radius, visit);
        Ok(())
    }

    /// Finds the objects that overlap a capsule.
    pub fn overlap_capsule(
        &self,
        capsule: &Capsule,
        mask: u64,
        visit: impl FnMut(Object) -> ControlFlow<()>,
    ) -> Result<()> {
        capsule.check()?;
        let around = point(capsule.start).union(point(capsule.end)).grown(Vec3A::splat(capsule.radius));
        self.overlap(mask, |other| around.overlaps(other) && capsule_touches(capsule, other), visit);
        Ok(())
    }

    /// Finds the objects in a frustum: all but those that are wholly outside one of the planes.
    pub fn overlap_planes(
        &self,
        planes: &[Plane],
        mask: u64,
        visit: impl FnMut(Object) -> ControlFlow<()>,
    ) -> Result<()> {
        if let Some(index) = planes.iter().position(|plane| !plane.normal.is_finite() || plane.offset.is_nan()) {
            return Err(Error::InvalidElement { what: "plane", index, why: "has a NaN or an infinite normal" });
        }
        self.overlap(mask, |other| !planes.iter().any(|plane| is_outside(other, plane)), visit);
        Ok(())
    }

    /// Finds the objects that a ray meets within `max_distance`, roughly from near to far.
    ///
    /// `visit` also gets the distance at which the ray enters the box, rounded down by a few float steps.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        max_distance: f32,
        mask: u64,
        visit: impl FnMut(Object, f32) -> Search,
    ) -> Result<()> {
        ray.check()?;
        let sweep = Sweep::new(point(ray.origin), ray.direction);
        self.search(mask, max_distance, |other| sweep.entry(other), visit)
    }

    /// As [`cast_ray`](Self::cast_ray), for a finite box that moves by up to `max_distance` times `direction`.
    pub fn sweep_box(
        &self,
        bounds: &Aabb,
        direction: Vec3,
        max_distance: f32,
        mask: u64,
        visit: impl FnMut(Object, f32) -> Search,
    ) -> Result<()> {
        Error::unless(direction.is_finite(), "the direction", "is not finite")?;
        let sweep = Sweep::new(finite(bounds)?, direction);
        self.search(mask, max_distance, |other| sweep.entry(other), visit)
    }

    /// Finds the objects within `max_distance` of a finite box, which may be a point, roughly from near to far.
    ///
    /// `visit` also gets the distance between the boxes. To find the nearest object, clip to the best distance so far.
    pub fn nearest(
        &self,
        bounds: &Aabb,
        max_distance: f32,
        mask: u64,
        visit: impl FnMut(Object, f32) -> Search,
    ) -> Result<()> {
        let bounds = finite(bounds)?;
        self.search(mask, max_distance, |other| Some(distance_squared(bounds, other).sqrt() as f32), visit)
    }

    /// Any query that goes by distance.
    ///
    /// `distance` gives nothing for a box that the query misses, and never less for a box than for one around it.
    #[inline(always)]
    fn search(
        &self,
        mask: u64,
        max_distance: f32,
        distance: impl Fn(Bounds) -> Option<f32>,
        mut visit: impl FnMut(Object, f32) -> Search,
    ) -> Result<()> {
        check_size(max_distance, "the maximum distance")?;
        self.tree.walk(mask, max_distance, &distance, |id, limit| match distance(self.true_box(id)) {
            Some(distance) if distance <= limit => visit(self.object(id), distance),
            _ => Search::Continue,
        });
        Ok(())
    }

    /// Any query that does not. If `touches` holds for a box, it must hold for every box around that.
    #[inline(always)]
    fn overlap(&self, mask: u64, touches: impl Fn(Bounds) -> bool, mut visit: impl FnMut(Object) -> ControlFlow<()>) {
        let distance = |bounds| touches(bounds).then_some(0.0);
        self.tree.walk(mask, 0.0, distance, |id, _| {
            let stops = touches(self.true_box(id)) && visit(self.object(id)).is_break();
            if stops { Search::Stop } else { Search::Continue }
        });
    }
}

#[inline(always)]
fn point(position: Vec3) -> Bounds {
    Bounds { min: position.into(), max: position.into() }
}

#[inline(always)]
fn finite(aabb: &Aabb) -> Result<Bounds> {
    check_position(aabb.min, "the box's corner")?;
    check_position(aabb.max, "the box's corner")?;
    Bounds::checked(aabb)
}
