//! A sweep in the frame of its shape, and the rules for which contacts stop it.

use glam::{DVec3, Vec3};

use super::SweepHit;
use crate::colliders::Slabs;
use crate::error::Stop;
use crate::surface::features::face_normal;
use crate::surface::shape_frame::ShapeFrame;
use crate::{NO_NEIGHBOUR, Ray};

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
    pub point: DVec3,
}

pub(super) struct Path<'a> {
    pub frame: &'a ShapeFrame<'a>,
    pub culling: bool,
    mesh_motion: DVec3,
    pub motion: DVec3,
    pub speed: f64,
    /// The rounding of the shape's position.
    pub rounding: f64,
    /// A normal opposes the motion if the motion goes against it by more than this.
    pub least_approach: f64,
}

impl<'a> Path<'a> {
    #[inline(always)]
    pub fn new(frame: &'a ShapeFrame<'a>, motion: Vec3, culling: bool) -> Self {
        let mesh_motion = frame.body.vector_from_world(motion.as_dvec3());
        let (speed, size) = (mesh_motion.length(), 2.0 * (frame.core_half_size().max_element() + frame.radius));
        Self {
            frame,
            culling,
            mesh_motion,
            motion: frame.vector_from_mesh(mesh_motion),
            speed,
            rounding: (frame.magnitude + size) * ROUNDING,
            least_approach: (speed * ROUNDING).min((frame.radius + frame.extents.min_element()) * MAX_SKIN),
        }
    }

    /// The path of the shape's bounds. Its direction is of length 1, so that no motion is too short or too long.
    #[inline(always)]
    pub fn slabs(&self) -> Slabs {
        let direction = if self.speed > 0.0 { self.mesh_motion / self.speed } else { DVec3::X };
        let ray = Ray::new(self.frame.middle().as_vec3(), direction.as_vec3());
        Slabs::new(
            ray.origin.into(),
            ray.direction.into(),
            self.frame.body.scale,
            (self.frame.core_half_size() + self.frame.radius).as_vec3(),
        )
    }

    /// The outward normal of a triangle, or zero if it has none.
    pub fn front(&self, corners: &[DVec3; 3]) -> DVec3 {
        face_normal(corners).unwrap_or_default() * if self.frame.is_mirrored() { -1.0 } else { 1.0 }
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
        if !self.culling && self.frame.body.surface.is_none() {
            return Ok(Some(impact));
        }

        let corners = self.frame.corners(impact.triangle)?;
        let center = self.frame.axis * 0.5 + self.motion * impact.time;
        let normal = self.frame.body.corrected_normal(impact.triangle, &corners, impact.normal, center);
        if self.culling {
            let front = self.front(&corners);
            let is_from_behind = if overlaps { front.dot(normal) < BEHIND } else { self.opposes(-front) };
            if is_from_behind {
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
        let (Some(surface), Some(filter)) = (self.frame.body.surface, self.frame.body.filter) else { return false };
        let neighbours = &surface.neighbours()[3 * triangle as usize..][..3];
        neighbours.iter().any(|&other| other != NO_NEIGHBOUR && !filter.contains(surface.material(other)))
    }

    /// The impact in world space. Its time is rounded down, so that the shape stops short.
    pub fn report(&self, impact: &Impact) -> SweepHit {
        let time = impact.time as f32;
        SweepHit {
            time: if f64::from(time) > impact.time { time.next_down() } else { time + 0.0 },
            depth: impact.depth as f32,
            point: self.frame.point_to_world(impact.point),
            normal: self.frame.normal_to_world(impact.normal),
            triangle: impact.triangle,
            material: self.frame.body.material(impact.triangle),
        }
    }
}
