//! Working out how a mesh's triangles join, in time proportional to their number.

mod edges;
mod vertices;

use std::f32::consts::PI;

use glam::Vec3;

use super::features::face_normal;
use crate::mesh::Reader;
use crate::model::Welded;
use crate::{Aabb, Error, List, MAX_TRIANGLES, Mesh, Result, Surface};

/// How to make a [`Surface`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SurfaceOptions<'a> {
    weld_tolerance: f32,
    active_angle: f32,
    welded_borders: &'a [Aabb],
    materials: &'a [u8],
    default_material: u8,
}

impl Default for SurfaceOptions<'_> {
    fn default() -> Self {
        let active_angle = Self::DEFAULT_ACTIVE_ANGLE;
        Self { weld_tolerance: 0.0, active_angle, welded_borders: &[], materials: &[], default_material: 0 }
    }
}

impl<'a> SurfaceOptions<'a> {
    /// Five degrees.
    pub const DEFAULT_ACTIVE_ANGLE: f32 = PI / 36.0;

    /// A vertex counts as the first earlier one within this distance. With 0, the default, positions must be equal.
    /// No vertex is moved.
    pub fn weld_tolerance(self, weld_tolerance: f32) -> Self {
        Self { weld_tolerance, ..self }
    }

    /// A convex edge is active if its faces' normals differ by more than this, in radians from 0 to pi.
    pub fn active_angle(self, active_angle: f32) -> Self {
        Self { active_angle, ..self }
    }

    /// A boundary edge with both ends in one of these boxes is inactive: another tile carries on from there.
    pub fn welded_borders(self, welded_borders: &'a [Aabb]) -> Self {
        Self { welded_borders, ..self }
    }

    /// A material for each triangle.
    pub fn materials(self, materials: &'a [u8]) -> Self {
        Self { materials, ..self }
    }

    /// The material of a mesh that has none. It is 0 by default.
    pub fn default_material(self, default_material: u8) -> Self {
        Self { default_material, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let tolerance = self.weld_tolerance;
        Error::unless((0.0..=f32::MAX).contains(&tolerance), "the weld tolerance", "is negative or not finite")?;
        Error::unless((0.0..=PI).contains(&self.active_angle), "the active angle", "is not from 0 to pi")?;
        match self.welded_borders.iter().position(Aabb::is_empty) {
            Some(index) => Err(Error::InvalidElement { what: "welded border", index, why: "is inverted or has a NaN" }),
            None => Ok(()),
        }
    }
}

impl Surface {
    /// Welds a mesh. It keeps no reference to the mesh or the options.
    pub fn new(mesh: &Mesh, options: &SurfaceOptions) -> Result<Self> {
        let &SurfaceOptions { weld_tolerance, active_angle, default_material, .. } = options;
        let (welded, welded_borders) = (weld(mesh, options)?, List::from_slice(options.welded_borders)?);
        let mut surface =
            Self { welded, materials: List::new(), default_material, weld_tolerance, active_angle, welded_borders };
        surface.set_materials(options.materials)?;
        Ok(surface)
    }

    /// Welds the mesh again, from its present vertices. It must have as many triangles as before.
    pub fn refit(&mut self, mesh: &Mesh) -> Result<()> {
        self.welded = self.rewelded(mesh, &self.welded_borders)?;
        Ok(())
    }

    /// Replaces the [`welded_borders`](SurfaceOptions::welded_borders), and refits.
    pub fn set_welded_borders(&mut self, mesh: &Mesh, borders: &[Aabb]) -> Result<()> {
        (self.welded, self.welded_borders) = (self.rewelded(mesh, borders)?, List::from_slice(borders)?);
        Ok(())
    }

    pub(super) fn rewelded(&self, mesh: &Mesh, borders: &[Aabb]) -> Result<Welded> {
        Error::unless_count("triangles", self.triangle_count(), mesh.triangle_count())?;
        let options = SurfaceOptions::default().weld_tolerance(self.weld_tolerance).active_angle(self.active_angle);
        weld(mesh, &options.welded_borders(borders))
    }
}

/// What a surface stores as a triangle's normal.
#[inline(always)]
pub(crate) fn unit_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    face_normal(&[a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]).map_or(Vec3::ZERO, |normal| normal.as_vec3())
}

fn weld(mesh: &Mesh, options: &SurfaceOptions) -> Result<Welded> {
    options.check()?;
    Error::unless_within("triangles", mesh.triangle_count(), MAX_TRIANGLES)?;
    let reader = Reader::new(mesh)?;
    reader.check_indices()?;
    let (mut points, mut triangles) = reader.copy()?;
    let normals = List::from_fn(triangles.len(), |id| unit_normal(triangles[id].map(|index| points[index as usize])))?;
    vertices::merge(&mut points, &mut triangles, options.weld_tolerance)?;
    edges::join(&points, &triangles, normals, options)
}
