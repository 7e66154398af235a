//! Overlaps, sweeps, contacts and distances across a scene.

use std::mem::swap;
use std::ops::ControlFlow;

use glam::Vec3;

use super::bounds::{around_obb, around_shape};
use super::search::{Best, Visit, catch_one};
use super::{Filter, Findings, Found, Scene};
use crate::broadphase::{DynamicTree, Search};
use crate::{AsBody, Body, Contact, ContactCollider, DistanceCollider, List, Nearest, Report, Result, Shape};
use crate::{SweepCollider, SweepHit, SweepMode, Volume, VolumeCache, VolumeCollider};

fn walk_volume(tree: &DynamicTree, volume: Volume, mask: u64, visit: Visit) -> Result<()> {
    let visit =
        |instance| if visit(instance) == Search::Stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    match volume {
        Volume::Sphere(sphere) => tree.overlap_sphere(&sphere, mask, visit),
        Volume::Capsule(capsule) => tree.overlap_capsule(&capsule, mask, visit),
        Volume::Aabb(bounds) => tree.overlap_box(&bounds, mask, visit),
        Volume::Obb(obb) => obb.check().and_then(|()| tree.overlap_box(&around_obb(&obb), mask, visit)),
        Volume::Planes(planes) => tree.overlap_planes(planes, mask, visit),
    }
}

fn walk_sweep(
    collider: &SweepCollider,
    shape: &Shape,
    motion: Vec3,
    mask: u64,
) -> impl FnOnce(&DynamicTree, Visit) -> Result<()> {
    move |tree, visit| {
        shape.check()?;
        collider.check_motion(motion)?;
        tree.sweep_box(&around_shape(shape), motion, collider.max_time.min(1.0), mask, |instance, _| visit(instance))
    }
}

impl<M: AsBody> Scene<M> {
    /// Replaces the findings with the triangles that a volume touches. Each instance's come together. The collider's
    /// temporal coherence is ignored.
    pub fn overlap<'a>(
        &self,
        collider: &VolumeCollider,
        volume: impl Into<Volume<'a>>,
        filter: Filter,
        triangles: &mut Findings<u32>,
    ) -> Result<Report> {
        let (volume, collider) = (volume.into(), collider.temporal_coherence(false));
        let collide = |body: &Body, found: usize, touched: &mut List<u32>| {
            let mut cache = VolumeCache::new();
            swap(cache.touched_mut(), touched);
            let report = collider.max_results(collider.max_results - found).collide(&mut cache, volume, body);
            swap(cache.touched_mut(), touched);
            report
        };
        let is_last = |report: &Report| report.truncated || collider.first_contact && report.contact();
        self.find_all(filter, |tree, visit| walk_volume(tree, volume, filter.mask, visit), collide, is_last, triangles)
    }

    /// One hit of a shape that moves by `motion`: any in [`SweepMode::First`], and otherwise the closest.
    pub fn sweep(
        &self,
        collider: &SweepCollider,
        shape: impl Into<Shape>,
        motion: Vec3,
        filter: Filter,
    ) -> Result<Option<Found<SweepHit>>> {
        Ok(self.best_of_sweep(collider, &shape.into(), motion, filter)?.0)
    }

    /// Replaces the findings with the hits that the collider's mode asks for, in the order that it gives.
    pub fn collide_sweep(
        &self,
        collider: &SweepCollider,
        shape: impl Into<Shape>,
        motion: Vec3,
        filter: Filter,
        hits: &mut Findings<SweepHit>,
    ) -> Result<Report> {
        let shape = &shape.into();
        if collider.mode != SweepMode::All {
            return hits.keep(self.best_of_sweep(collider, shape, motion, filter), collider.max_results);
        }
        let collide = |body: &Body, found: usize, hits: &mut List<SweepHit>| {
            collider
                .max_results(collider.max_results - found)
                .collide_with(shape, motion, body, &mut |hit| hits.push(hit))
        };
        let walk = walk_sweep(collider, shape, motion, filter.mask);
        let report = self.find_all(filter, walk, collide, |report| report.truncated, hits)?;
        let name = |found: &Found<SweepHit>| (found.instance.handle, found.hit.triangle);
        hits.all.sort_unstable_by(|a, b| a.hit.order(&b.hit).then(name(a).cmp(&name(b))));
        Ok(report)
    }

    fn best_of_sweep(
        &self,
        collider: &SweepCollider,
        shape: &Shape,
        motion: Vec3,
        filter: Filter,
    ) -> Result<Best<SweepHit>> {
        let takes_any = collider.mode == SweepMode::First;
        let single =
            SweepCollider::new(if takes_any { SweepMode::First } else { SweepMode::Closest }).culling(collider.culling);
        let improve = |body: &Body, best: Option<&SweepHit>| {
            let earlier = single.max_time(best.map_or(collider.max_time, |hit| hit.time));
            let (hit, report) = catch_one(|on_hit| earlier.collide_with(shape, motion, body, on_hit))?;
            Ok((hit.filter(|hit| best.is_none_or(|best| hit.order(best).is_lt())), report))
        };
        let next = |hit: &SweepHit| if takes_any { Search::Stop } else { Search::Clip(hit.time) };
        self.find_best(filter, walk_sweep(collider, shape, motion, filter.mask), improve, next)
    }

    /// Replaces the findings with the contacts of a shape. The collider reduces each instance's by themselves, and its
    /// cap keeps the deepest of all.
    pub fn contacts(
        &self,
        collider: &ContactCollider,
        shape: impl Into<Shape>,
        filter: Filter,
        contacts: &mut Findings<Contact>,
    ) -> Result<Report> {
        let shape = shape.into();
        let walk = |tree: &DynamicTree, visit: Visit| {
            shape.check().and_then(|()| walk_volume(tree, around_shape(&shape).into(), filter.mask, visit))
        };
        let collide = |body: &Body, _, contacts: &mut List<Contact>| collider.collide(shape, body, contacts);
        let report = self.find_all(filter, walk, collide, |_| false, contacts)?;
        if report.results <= collider.max_results {
            return Ok(report);
        }
        contacts.all.sort_unstable_by_key(|found| (found.hit.rank(), found.instance.handle));
        contacts.all.truncate(collider.max_results);
        Ok(Report { results: collider.max_results, truncated: true, ..report })
    }

    /// The instance that is nearest to a point or a shape, unless none is within the collider's cut-off.
    pub fn nearest(
        &self,
        collider: &DistanceCollider,
        shape: impl Into<Shape>,
        filter: Filter,
    ) -> Result<Option<Found<Nearest>>> {
        Ok(self.measure(collider, &shape.into(), filter, false)?.0)
    }

    /// Whether any instance is within the collider's cut-off of a point or a shape. It stops at the first that is.
    pub fn is_within(&self, collider: &DistanceCollider, shape: impl Into<Shape>, filter: Filter) -> Result<bool> {
        Ok(self.measure(collider, &shape.into(), filter, true)?.0.is_some())
    }

    pub(crate) fn measure(
        &self,
        collider: &DistanceCollider,
        shape: &Shape,
        filter: Filter,
        takes_any: bool,
    ) -> Result<Best<Nearest>> {
        shape.check()?;
        let walk = |tree: &DynamicTree, visit: Visit| {
            tree.nearest(&around_shape(shape), collider.max_distance, filter.mask, |instance, _| visit(instance))
        };
        let improve = |body: &Body, best: Option<&Nearest>| {
            let nearer = best.map_or(*collider, |best| collider.max_distance(best.distance));
            let (nearest, report) = nearer.measure_shape(shape, body, takes_any)?;
            Ok((nearest.filter(|nearest| best.is_none_or(|best| nearest.distance < best.distance)), report))
        };
        let next =
            |best: &Nearest| if takes_any || best.distance == 0.0 { Search::Stop } else { Search::Clip(best.distance) };
        self.find_best(filter, walk, improve, next)
    }
}
