//! The queries of a source tree, whose answers are the primitives of the leaves whose boxes are touched.

use glam::Vec3;

use super::report::{Quota, Report};
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Node, Query, Visits, walk};
use crate::classic::SourceTree;
use crate::error::{Flow, Stop};
use crate::geometry::{AabbProbe, Probe, box_near_segment, ray_meets_box};
use crate::simd::*;
use crate::{Aabb, Capsule, Error, List, MAX_COORDINATE, Ray, Result, Sphere};

/// Searches a [`SourceTree`]. It holds only settings.
///
/// Each query appends every primitive of each leaf whose box it touches. If it fails, the list is as it was.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct LeafCollider {
    first_contact: bool,
    max_results: usize,
}

impl Default for LeafCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl LeafCollider {
    /// A collider that finds every leaf.
    pub const fn new() -> Self {
        Self { first_contact: false, max_results: usize::MAX }
    }

    /// Whether to stop after the first leaf found.
    pub const fn first_contact(self, first_contact: bool) -> Self {
        Self { first_contact, ..self }
    }

    /// Stops after this many primitives. See [`Report::truncated`].
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Finds the leaves that a sphere touches.
    pub fn collide_sphere(&self, sphere: &Sphere, tree: &SourceTree, found: &mut List<u32>) -> Result<Report> {
        sphere.check()?;
        self.collide_capsule(&Capsule::new(sphere.center, sphere.center, sphere.radius), tree, found)
    }

    /// Finds the leaves that a capsule touches.
    pub fn collide_capsule(&self, capsule: &Capsule, tree: &SourceTree, found: &mut List<u32>) -> Result<Report> {
        capsule.check()?;
        let along = capsule.end - capsule.start;
        let reach = Vec3::splat(capsule.radius + capsule.start.abs().max_element() * f32::EPSILON);
        let filter = match along == Vec3::ZERO || !capsule.radius.is_finite() {
            true => Filter::Bounds(AabbProbe::new(&Aabb::from_center_extents(capsule.start, reach))),
            false => Filter::swept(&Ray::new(capsule.start, along), 1.0, capsule.radius),
        };
        self.search(filter, &|bounds| box_near_segment(bounds, capsule), tree, found)
    }

    /// Finds the leaves that a box touches.
    pub fn collide_aabb(&self, aabb: &Aabb, tree: &SourceTree, found: &mut List<u32>) -> Result<Report> {
        aabb.check()?;
        self.search(Filter::Bounds(AabbProbe::new(aabb)), &|bounds| bounds.overlaps(aabb), tree, found)
    }

    /// Finds the leaves that a ray meets within `max_distance`, unsorted.
    pub fn collide_ray(
        &self,
        ray: &Ray,
        max_distance: f32,
        tree: &SourceTree,
        found: &mut List<u32>,
    ) -> Result<Report> {
        ray.check()?;
        Error::unless(!max_distance.is_nan(), "the ray's maximum distance", "is NaN")?;
        let filter = Filter::swept(ray, max_distance, 0.0);
        self.search(filter, &|bounds| ray_meets_box(ray, max_distance, bounds), tree, found)
    }

    fn search(
        &self,
        filter: Filter,
        touches: &dyn Fn(&Aabb) -> bool,
        tree: &SourceTree,
        found: &mut List<u32>,
    ) -> Result<Report> {
        let (wide, before, mut visits) = (tree.wide()?, found.len(), Visits::default());
        let quota = Quota::new(self.first_contact, self.max_results);
        let mut search = Search { filter, touches, tree, leaves: &wide.nodes, quota, before, found };
        let flow = walk(&wide.bvh, &mut search, &mut visits);
        // The first contact is a whole leaf, so only the cap cuts the list.
        let report =
            Stop::settle(flow).map(|()| Quota::new(false, self.max_results).report(found.len() - before, visits));
        found.truncate(before + report.map_or(0, |report| report.results));
        report
    }
}

/// The test of the wide tree's boxes, which may let too many through.
enum Filter {
    Bounds(AabbProbe),
    Swept(Slabs, f32),
}

impl Filter {
    fn swept(ray: &Ray, distance: f32, radius: f32) -> Self {
        let slabs =
            Slabs::new(ray.origin.into(), ray.direction.into(), None, Vec3::splat(radius.min(16.0 * MAX_COORDINATE)));
        let bound = slabs.bound(distance);
        Self::Swept(slabs, bound)
    }
}

struct Search<'a> {
    filter: Filter,
    touches: &'a dyn Fn(&Aabb) -> bool,
    tree: &'a SourceTree,
    /// The node of each primitive of the wide tree.
    leaves: &'a [u32],
    quota: Quota,
    /// The length that the list had before this query.
    before: usize,
    found: &'a mut List<u32>,
}

impl Search<'_> {
    fn visit(&mut self, leaf: u32) -> Flow {
        let node = &self.tree.nodes()[self.leaves[leaf as usize] as usize];
        if (self.touches)(&node.bounds.to_aabb()) {
            self.found.extend_from_slice(self.tree.primitives(node))?;
        }
        self.quota.allows_more(self.found.len() - self.before)
    }
}

impl Query for Search<'_> {
    #[inline(always)]
    fn breadth(&self) -> usize {
        if self.quota.is_first_contact() { 4 } else { usize::MAX }
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        &*self
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, _: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        each_lane(lanes).try_for_each(|lane| self.visit(ids[lane]))
    }
}

impl BoxTest for &Search<'_> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        match &self.filter {
            Filter::Bounds(probe) => (probe.may_touch(simd, &node.scaled(None)), f32x8::splat(simd, 0.0)),
            Filter::Swept(slabs, bound) => slabs.test(simd, node, *bound),
        }
    }
}
