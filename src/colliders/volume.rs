//! Spheres, boxes, capsules and planes against a mesh.

use glam::{Affine3A, Mat3, Vec3};

use super::cache::VolumeCache;
use super::report::{Quota, Report};
use super::solid::Solid;
use super::volume_search::{Search, Seeker};
use crate::bvh::{Intent, Outset, OutsetRows};
use crate::geometry::{DOUBLE_SLACK, Doubt, FLOAT_SLACK, PlanesProbe, Probe};
use crate::simd::*;
use crate::{Aabb, Body, Capsule, Error, List, MAX_COORDINATE, Obb, Plane, Result, Shape, Sphere};

/// Any shape that a [`VolumeCollider`] takes. Each converts into it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Volume<'a> {
    /// A ball.
    Sphere(Sphere),
    /// A box along the world's axes.
    Aabb(Aabb),
    /// A box in any attitude.
    Obb(Obb),
    /// A capsule.
    Capsule(Capsule),
    /// The space inside all of the planes, such as a frustum. A triangle is left out only if one plane alone excludes
    /// it, so some near the corners are returned without touching.
    Planes(&'a [Plane]),
}

macro_rules! volume_from {
    ($($variant:ident($shape:ty)),*) => {$(
        impl<'a> From<$shape> for Volume<'a> {
            #[inline]
            fn from(shape: $shape) -> Self {
                Self::$variant(shape)
            }
        }
    )*};
}
volume_from!(Sphere(Sphere), Aabb(Aabb), Obb(Obb), Capsule(Capsule), Planes(&'a [Plane]));

impl From<Shape> for Volume<'_> {
    #[inline]
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Sphere(sphere) => sphere.into(),
            Shape::Capsule(capsule) => capsule.into(),
            Shape::Obb(obb) => obb.into(),
        }
    }
}

/// Finds the triangles that a volume touches. It holds only settings, which start as OPCODE's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct VolumeCollider {
    pub(crate) first_contact: bool,
    temporal_coherence: bool,
    primitive_tests: bool,
    pub(crate) max_results: usize,
    /// How much of the list is left as it is, for the earlier queries of a batch.
    kept: usize,
}

impl Default for VolumeCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl VolumeCollider {
    /// A collider that finds exactly the triangles that touch.
    #[inline]
    pub const fn new() -> Self {
        Self {
            first_contact: false,
            temporal_coherence: false,
            primitive_tests: true,
            max_results: usize::MAX,
            kept: 0,
        }
    }

    /// Whether to stop at the first triangle found.
    #[inline]
    pub const fn first_contact(self, first_contact: bool) -> Self {
        Self { first_contact, ..self }
    }

    /// Whether to start from the cache's last answer.
    ///
    /// For the first contact, the last triangle is tried first. For all contacts, the answer is that of a slightly
    /// larger volume, and stands for as long as the volume stays inside that one.
    #[inline]
    pub const fn temporal_coherence(self, temporal_coherence: bool) -> Self {
        Self { temporal_coherence, ..self }
    }

    /// Turn this off if you test each triangle again yourself. The volume is then padded by a few float steps of the
    /// largest coordinate, so that a test in doubles loses nothing.
    #[inline]
    pub const fn primitive_tests(self, primitive_tests: bool) -> Self {
        Self { primitive_tests, ..self }
    }

    /// Stops after this many triangles. See [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Finds the triangles that a volume in world space touches, and leaves them in [`VolumeCache::touched`].
    ///
    /// If the query is refused, the cache is left empty.
    #[inline]
    pub fn collide<'a>(&self, cache: &mut VolumeCache, volume: impl Into<Volume<'a>>, body: &Body) -> Result<Report> {
        self.collide_any(cache, &volume.into(), body)
    }

    /// It is not generic, so the kernels are compiled once, in this crate.
    #[inline(never)]
    fn collide_any(&self, cache: &mut VolumeCache, volume: &Volume, body: &Body) -> Result<Report> {
        self.recall(cache, *volume, body).map_or_else(|| self.search_any(cache, volume, body), Ok)
    }

    #[inline(never)]
    pub(crate) fn search_any(&self, cache: &mut VolumeCache, volume: &Volume, body: &Body) -> Result<Report> {
        let report = match volume {
            Volume::Sphere(sphere) => dispatch!(simd => self.search_solid(simd, cache, sphere, body)),
            Volume::Aabb(bounds) => match body.pose {
                Some(pose) => self.collide_turned(cache, bounds, body, pose),
                None => dispatch!(simd => self.search_solid(simd, cache, bounds, body)),
            },
            Volume::Obb(obb) => dispatch!(simd => self.search_solid(simd, cache, obb, body)),
            Volume::Capsule(capsule) => dispatch!(simd => self.search_solid(simd, cache, capsule, body)),
            Volume::Planes(planes) => dispatch!(simd => self.search_planes(simd, cache, planes, body)),
        };
        report.inspect_err(|_| cache.clear())
    }

    /// Appends the triangles that a volume touches to those already in a list.
    pub(super) fn append(&self, volume: &Volume, body: &Body, touched: &mut List<u32>) -> Result<Report> {
        let (mut cache, kept) = (VolumeCache::new(), touched.len());
        std::mem::swap(cache.touched_mut(), touched);
        let report = Self { temporal_coherence: false, kept, ..*self }.collide_any(&mut cache, volume, body);
        std::mem::swap(cache.touched_mut(), touched);
        report
    }

    /// Whether what a cache holds means the same at the next query.
    #[inline(always)]
    fn uses_cache(&self, body: &Body) -> bool {
        self.temporal_coherence && body.scale.is_none() && body.filter.is_none()
    }

    /// The cache's answer, if it plainly stands for this volume. A NaN anywhere is inside nothing, and so gets no answer.
    #[inline(always)]
    pub(crate) fn recall(&self, cache: &VolumeCache, volume: Volume, body: &Body) -> Option<Report> {
        match (volume, body.pose) {
            (Volume::Sphere(sphere), _) => self.recall_local(cache, &sphere.in_frame_of(body), body),
            (Volume::Capsule(capsule), _) => self.recall_local(cache, &capsule.in_frame_of(body), body),
            (Volume::Obb(obb), _) => self.recall_local(cache, &obb.in_frame_of(body), body),
            (Volume::Aabb(bounds), None) => self.recall_local(cache, &bounds, body),
            // The first is tried again once it has been turned into the mesh's frame.
            (Volume::Aabb(_) | Volume::Planes(_), _) => None,
        }
    }

    #[inline(always)]
    fn recall_local(&self, cache: &VolumeCache, solid: &impl Solid, body: &Body) -> Option<Report> {
        let count = cache.touched().len();
        if !self.uses_cache(body) || count > self.max_results {
            return None;
        }
        if !self.first_contact {
            return cache
                .covers(solid, body.bvh.revision(), self.primitive_tests)
                .then(|| Report::from_cache(count, 0));
        }
        // Most triangles that touch have a corner inside. The rest get the whole test, before the search.
        let &[id] = cache.touched() else { return None };
        solid.holds(body.corners_at_hand(id)?).any_true().then(|| Report::from_cache(1, 1))
    }

    /// The C interface has its own copy, in which the shape and the report stay in registers. For an aligned box, the
    /// body must have no pose.
    #[inline(always)]
    pub(crate) fn search_solid<S: Simd, V: Solid>(
        &self,
        simd: S,
        cache: &mut VolumeCache,
        given: &V,
        body: &Body,
    ) -> Result<Report> {
        let fatten = self.uses_cache(body) && !self.first_contact;
        let mut solid = given.in_frame_of(body);
        if fatten {
            solid = solid.fattened(cache.fat_coefficient());
            cache.note(&solid);
        }
        if !self.primitive_tests {
            solid = solid.padded(body.pose.map_or(0.0, |pose| pose.translation.abs().max_element()));
        }
        let report = self.search(
            simd,
            solid.probe(),
            #[inline(always)]
            || given.check(),
            cache,
            body,
        )?;
        if fatten && !report.truncated {
            cache.remember::<V>(body.bvh.revision(), self.primitive_tests);
        }
        Ok(report)
    }

    /// It is called outside any kernel, since two of their frames would nearly fill a small stack.
    fn collide_turned(&self, cache: &mut VolumeCache, bounds: &Aabb, body: &Body, pose: &Affine3A) -> Result<Report> {
        bounds.check()?;
        body.check_pose()?;
        self.collide_any(cache, &turned_box(bounds, body, pose).into(), body)
    }

    #[inline(always)]
    fn search_planes<S: Simd>(
        &self,
        simd: S,
        cache: &mut VolumeCache,
        planes: &[Plane],
        body: &Body,
    ) -> Result<Report> {
        let check = || match planes.iter().position(|plane| !plane.is_usable()) {
            Some(index) => {
                Err(Error::InvalidElement { what: "plane", index, why: "has a NaN, or a normal beyond 1e18" })
            }
            None => Ok(()),
        };
        PlanesProbe::with(
            simd,
            planes,
            body.pose,
            !self.primitive_tests,
            #[inline(always)]
            |probe| self.search(simd, probe, check, cache, body),
        )
    }

    /// Replaces the cache's triangles, of which the first is the last answer. `check` is that of the probe's volume.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        probe: impl Probe,
        check: impl FnOnce() -> Result<()>,
        cache: &mut VolumeCache,
        body: &Body,
    ) -> Result<Report> {
        // From memory each number is one load away. The compiler would sooner shuffle it about in registers.
        let probe = &probe;
        std::hint::black_box(probe);
        let quota = Quota::new(self.first_contact, self.max_results).after(self.kept);
        let retried = cache.touched().first().copied().filter(|&id| {
            self.temporal_coherence
                && self.first_contact
                && quota.keeps(1)
                && (id as usize) < body.bvh.primitive_count()
        });
        let (test, mut rows) = (Seeker::<_, true> { probe, scale: None }, OutsetRows::new());
        let intent = Intent {
            test: (body.scale.is_none() && retried.is_none()).then_some(test),
            breadth: quota.breadth(),
            room: if body.filter.is_some() { usize::MAX } else { quota.room(self.kept) },
            mesh: (!self.first_contact).then_some(body.mesh),
        };
        // Each arm prepares for itself, so that the short one can keep everything in registers.
        match Outset::new(simd, body.bvh, intent, &mut rows) {
            Outset::Short(walk) => {
                check()?;
                let mut search = self.prepare(probe, quota, cache, body)?;
                search.touched.truncate(self.kept);
                let (flow, visits) = walk.finish(simd, &mut search);
                quota.settle(flow, cache.touched_mut(), visits)
            }
            Outset::Long(mut walk) => {
                check()?;
                let mut search = self.prepare(probe, quota, cache, body)?;
                if let Some(id) = retried
                    && search.touches(id)?
                {
                    search.touched.truncate(1);
                    return Ok(Report::from_cache(1, 1));
                }
                search.touched.truncate(self.kept);
                let (flow, visits) = walk.run(&mut search);
                quota.settle(flow, cache.touched_mut(), visits)
            }
        }
    }

    #[inline(always)]
    fn prepare<'a, P: Probe>(
        &self,
        probe: &'a P,
        quota: Quota,
        cache: &'a mut VolumeCache,
        body: &Body<'a>,
    ) -> Result<Search<'a, P>> {
        body.check_pose()?;
        cache.forget_volume();
        let margin = if self.primitive_tests { DOUBLE_SLACK } else { f64::from(FLOAT_SLACK) / 4.0 };
        let doubt = Doubt::new(probe.position(), margin as f32);
        Ok(Search { probe, doubt, triangles: body.triangles()?, margin, quota, touched: cache.touched_mut() })
    }
}

/// In the frame of a posed mesh a box is oriented. It is first cut down to the mesh's surroundings, since the centre of a
/// vast box would swamp its near faces.
fn turned_box(bounds: &Aabb, body: &Body, pose: &Affine3A) -> Obb {
    let (mesh, scale) = (body.bvh.bounds(), body.scale.map_or(Vec3::ONE, |scale| scale.abs()));
    let (center, reach) =
        (Vec3::from(pose.translation), 2.0 * (mesh.min.abs().max(mesh.max.abs()) * scale).element_sum());
    // Far from the origin, a small mesh would otherwise be lost in the rounding of the corners.
    let reach = (reach + center.abs().max_element() * FLOAT_SLACK).min(MAX_COORDINATE);
    let near = |corner: Vec3| corner.clamp(center - reach, center + reach).clamp(bounds.min, bounds.max);
    let cut = Aabb::new(near(bounds.min), near(bounds.max));
    Obb::new(cut.center(), cut.extents(), Mat3::IDENTITY)
}
