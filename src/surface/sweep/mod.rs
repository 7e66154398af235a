//! Moving a sphere, a capsule or a box in a straight line until it meets a mesh.

mod boxes;
mod path;
mod round;
mod search;

use glam::Vec3;

use super::shape_frame::ShapeFrame;
use crate::bvh::Visits;
use crate::colliders::Quota;
use crate::error::Stop;
use crate::geometry::{check_position, check_size};
use crate::{Body, List, Report, Result, Shape};

/// Where a moving shape meets a triangle, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct SweepHit {
    /// The share of the motion that is free, from 0 to 1.
    pub time: f32,
    /// Above zero if the shape starts in overlap. It then leaves the triangle by moving this far along the normal.
    pub depth: f32,
    /// On the triangle.
    pub point: Vec3,
    /// From the triangle to the shape, of length 1. Unless the shape starts in overlap, it opposes the motion.
    pub normal: Vec3,
    /// The triangle's number.
    pub triangle: u32,
    /// The triangle's material.
    pub material: u8,
}

/// Which hits a sweep reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SweepMode {
    /// The deepest overlap at the start, or else the earliest hit.
    #[default]
    Closest,
    /// Whichever is found first, which need not be the earliest.
    First,
    /// One for each triangle: the overlaps from the deepest, then the rest from the earliest.
    All,
}

/// Sweeps shapes. It holds only settings.
///
/// A shape that is within rounding of a surface touches it, and may slide along it or leave. So the place where one
/// sweep stopped is a good start for the next, with no margin.
///
/// ```
/// use opcode::glam::{Vec3, vec3};
/// use opcode::{Body, Mesh, Model, Sphere, SweepCollider};
///
/// let vertices = [vec3(-9.0, -9.0, 0.0), vec3(9.0, -9.0, 0.0), vec3(0.0, 9.0, 0.0)];
/// let mesh = Mesh::new(&vertices, &[[0_u32, 1, 2]]);
/// let model = Model::new(&mesh)?;
/// let (floor, sweeper) = (Body::new(&model, &mesh), SweepCollider::default());
///
/// let hit = sweeper.cast(Sphere::new(vec3(0.0, 0.0, 3.0), 1.0), vec3(0.0, 0.0, -4.0), &floor)?.unwrap();
/// assert_eq!((hit.time, hit.normal), (0.5, Vec3::Z));
/// assert_eq!(sweeper.cast(Sphere::new(Vec3::Z, 1.0), Vec3::X, &floor)?, None);
/// # Ok::<(), opcode::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SweepCollider {
    pub(crate) mode: SweepMode,
    pub(crate) culling: bool,
    pub(crate) max_time: f32,
    pub(crate) max_results: usize,
}

impl Default for SweepCollider {
    fn default() -> Self {
        Self::new(SweepMode::Closest)
    }
}

impl SweepCollider {
    /// A collider that sees both sides of each triangle, and has no limits.
    #[inline]
    pub const fn new(mode: SweepMode) -> Self {
        Self { mode, culling: false, max_time: 1.0, max_results: usize::MAX }
    }

    /// Whether triangles are one-sided. A shape then passes those that face the way it moves, and is not reported to
    /// overlap one from behind.
    #[inline]
    pub const fn culling(self, culling: bool) -> Self {
        Self { culling, ..self }
    }

    /// Leaves out the hits after this time, and changes no other. Nothing is hit after 1.
    #[inline]
    pub const fn max_time(self, max_time: f32) -> Self {
        Self { max_time, ..self }
    }

    /// Stops after this many hits, which need not be the earliest. See [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// One hit of a shape that moves by `motion`: any in [`SweepMode::First`], and otherwise the closest.
    #[inline]
    pub fn cast(&self, shape: impl Into<Shape>, motion: Vec3, body: &Body) -> Result<Option<SweepHit>> {
        let (mode, mut found) = (if self.mode == SweepMode::All { SweepMode::Closest } else { self.mode }, None);
        Self { mode, ..*self }.collide_with(&shape.into(), motion, body, &mut |hit| {
            found = Some(hit);
            Ok(())
        })?;
        Ok(found)
    }

    /// Replaces the contents of `hits` with those of a shape that moves by `motion`.
    #[inline]
    pub fn collide(
        &self,
        shape: impl Into<Shape>,
        motion: Vec3,
        body: &Body,
        hits: &mut List<SweepHit>,
    ) -> Result<Report> {
        hits.clear();
        let report = self.collide_with(&shape.into(), motion, body, &mut |hit| hits.push(hit));
        hits.sort_unstable_by(|a, b| a.order(b).then(a.triangle.cmp(&b.triangle)));
        report.inspect_err(|_| hits.clear())
    }

    #[inline(always)]
    pub(crate) fn check_motion(&self, motion: Vec3) -> Result<()> {
        check_position(motion, "the motion")?;
        check_size(self.max_time, "the sweep's maximum time")
    }

    /// Gives each hit to a function, unsorted.
    pub(crate) fn collide_with(
        &self,
        shape: &Shape,
        motion: Vec3,
        body: &Body,
        on_hit: &mut dyn FnMut(SweepHit) -> Result<()>,
    ) -> Result<Report> {
        let frame = ShapeFrame::new(shape, body)?;
        self.check_motion(motion)?;

        let (quota, mut found) = (Quota::new(self.mode == SweepMode::First, self.max_results), 0);
        let mut keep = |hit| {
            found += 1;
            if quota.keeps(found) {
                on_hit(hit)?;
            }
            quota.allows_more(found)
        };
        let (path, mut visits) = (path::Path::new(&frame, motion, self.culling), Visits::default());
        Stop::settle(match shape {
            Shape::Obb(_) => search::run(self, &path, &boxes::Cuboid::new(&path), &mut keep, &mut visits),
            _ => search::run(self, &path, &round::Round::new(&path), &mut keep, &mut visits),
        })?;
        Ok(quota.report(found, visits))
    }
}

impl SweepHit {
    /// Which of two hits of one sweep comes first: the earlier, or the deeper.
    #[inline]
    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.time.total_cmp(&other.time).then(other.depth.total_cmp(&self.depth))
    }
}
