//! A sweep in the frame of its shape, and the rules for which contacts stop it.

use glam::{DMat3, DVec3, Vec3};

use super::SweepHit;
use crate::colliders::Slabs;
use crate::error::Stop;
use crate::geometry::Triangle;
use crate::model::Triangles;
use crate::simd::*;
use crate::surface::features::face_normal;
use crate::{Body, NO_NEIGHBOUR, Ray, Result, Shape};

/// How far a caller's floats can stray, as a share of their size, when it moves a shape to a hit or slides a motion
/// along a normal. A shape that is sunk by less merely touches, and one that nears a surface more slowly slides.
pub(super) const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// No allowance for rounding is more than this share of a shape's radius or extent, so none lets it through a surface.
pub(super) const MAX_SKIN: f64 = 1.0 / 8.0;

/// A normal is behind a face if its cosine with the face's is below this.
const BEHIND: f64 = -1e-3;

/// A contact of the moving shape with one triangle, in the shape's frame.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub triangle: u32,
    pub time: f64,
    pub depth: f64,
    pub normal: DVec3,
    /// Unless the shape leaves it to be worked out for the impacts that are reported.
    pub point: Option<DVec3>,
}

/// The shape's frame has its origin at the centre of a sphere or a box, or at the start of a capsule. It has a box's
/// axes, and otherwise the mesh's.
pub(super) struct Path<'a> {
    pub body: &'a Body<'a>,
    pub triangles: Triangles<'a>,
    culling: bool,
    /// The shape's frame, as the mesh sees it.
    origin: DVec3,
    axes: Option<DMat3>,
    /// Half of the shape's size along each of the mesh's axes.
    half_size: DVec3,
    mesh_motion: DVec3,
    /// A capsule's axis, or zero.
    pub axis: DVec3,
    pub motion: DVec3,
    pub speed: f64,
    /// The rounding of the shape's position.
    pub rounding: f64,
    /// A normal opposes the motion if the motion goes against it by more than this.
    pub least_approach: f64,
}

impl<'a> Path<'a> {
    #[inline(always)]
    pub fn new(shape: &Shape, motion: Vec3, body: &'a Body<'a>, culling: bool) -> Result<Self> {
        let (start, axis, axes, half_size, thinnest) = match *shape {
            Shape::Sphere(sphere) => {
                (sphere.center, DVec3::ZERO, None, DVec3::splat(sphere.radius.into()), sphere.radius)
            }
            Shape::Capsule(capsule) => {
                let axis = body.vector_from_world(capsule.end.as_dvec3() - capsule.start.as_dvec3());
                (capsule.start, axis, None, axis.abs() * 0.5 + f64::from(capsule.radius), capsule.radius)
            }
            Shape::Box(obb) => {
                let [x, y, z] = [0, 1, 2].map(|axis| body.vector_from_world(obb.rotation.col(axis).as_dvec3()));
                let axes = DMat3::from_cols(x, y, z);
                let half_size = axes.transpose().inverse().abs() * obb.extents.as_dvec3();
                (obb.center, DVec3::ZERO, Some(axes), half_size, obb.extents.min_element())
            }
        };
        let (origin, mesh_motion) = (body.point_from_world(start), body.vector_from_world(motion.as_dvec3()));
        let magnitude = origin.abs().max(start.abs().as_dvec3()).max_element() + 2.0 * half_size.max_element();
        let speed = mesh_motion.length();
        Ok(Self {
            body,
            triangles: body.triangles()?,
            culling,
            origin,
            axes,
            half_size,
            mesh_motion,
            axis,
            motion: axes.map_or(mesh_motion, |axes| axes.transpose() * mesh_motion),
            speed,
            rounding: magnitude * ROUNDING,
            least_approach: (speed * ROUNDING).min(f64::from(thinnest) * MAX_SKIN),
        })
    }

    /// The path of the shape's bounds. Its direction is of length 1, so that no motion is too short or too long.
    #[inline(always)]
    pub fn slabs(&self) -> Slabs {
        let direction = if self.speed > 0.0 { self.mesh_motion / self.speed } else { DVec3::X };
        let ray = Ray::new((self.origin + self.axis * 0.5).as_vec3(), direction.as_vec3());
        Slabs::new(&ray, self.body.scale, self.half_size.as_vec3())
    }

    /// The mesh's triangles in the shape's frame.
    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>) -> Triangle<Doubles<S>> {
        let triangle = triangle.relative_to(V3::splat(simd, self.origin));
        match self.axes {
            Some(axes) => triangle.transformed(&axes.transpose().to_cols_array_2d()),
            None => triangle,
        }
    }

    /// The same for one triangle.
    pub fn corners(&self, triangle: u32) -> Result<[DVec3; 3], Stop> {
        let corners = self.triangles.corners(triangle)?.map(|corner| corner - self.origin);
        Ok(self.axes.map_or(corners, |axes| corners.map(|corner| axes.transpose() * corner)))
    }

    /// The outward normal of a triangle in the shape's frame, or zero if it has none.
    pub fn front(&self, corners: &[DVec3; 3]) -> DVec3 {
        let is_mirrored = self.body.is_mirrored() != self.axes.is_some_and(|axes| axes.determinant() < 0.0);
        face_normal(corners).unwrap_or_default() * if is_mirrored { -1.0 } else { 1.0 }
    }

    pub fn is_culling(&self) -> bool {
        self.culling
    }

    #[inline(always)]
    pub fn opposes(&self, normal: DVec3) -> bool {
        -self.motion.dot(normal) > self.least_approach
    }

    /// The impact with the normal that the surface gives it, unless the shape passes it by.
    pub fn judge(&self, impact: Impact) -> Result<Option<Impact>, Stop> {
        let overlaps = impact.depth > 0.0;
        if !overlaps && !self.opposes(impact.normal) {
            return Ok(None);
        }
        if !self.culling && self.body.surface.is_none() {
            return Ok(Some(impact));
        }

        let corners = self.corners(impact.triangle)?;
        let center = self.axis * 0.5 + self.motion * impact.time;
        let normal = self.body.corrected_normal(impact.triangle, &corners, impact.normal, center);
        if self.culling {
            let front = self.front(&corners);
            if if overlaps { front.dot(normal) < BEHIND } else { self.opposes(-front) } {
                return Ok(None);
            }
        }
        // An inactive edge that the shape slides over is left to the triangle beyond it, if the shape can meet that.
        Ok(match overlaps || self.opposes(normal) {
            true => Some(Impact { normal, ..impact }),
            false => self.has_filtered_neighbour(impact.triangle).then_some(impact),
        })
    }

    fn has_filtered_neighbour(&self, triangle: u32) -> bool {
        let (Some(surface), Some(filter)) = (self.body.surface, self.body.filter) else { return false };
        let neighbours = &surface.neighbours()[3 * triangle as usize..][..3];
        neighbours.iter().any(|&other| other != NO_NEIGHBOUR && !filter.contains(surface.material(other)))
    }

    /// The impact in world space. Its time is rounded down, so that the shape stops short.
    pub fn report(&self, impact: &Impact, point: DVec3) -> SweepHit {
        let time = impact.time as f32;
        let (point, normal) = match self.axes {
            Some(axes) => (axes.transpose().inverse() * point, (axes * impact.normal).normalize()),
            None => (point, impact.normal),
        };
        SweepHit {
            time: if f64::from(time) > impact.time { time.next_down() } else { time + 0.0 },
            depth: impact.depth as f32,
            point: self.body.point_to_world(self.origin + point),
            normal: self.body.normal_to_world(normal),
            triangle: impact.triangle,
            material: self.body.material(impact.triangle),
        }
    }
}
