//! Which part of a triangle a normal belongs to, and whether that part may push.
//!
//! Corners here are scaled but not posed, and faces are worked out from them, so every scale and mirror is right.

use glam::DVec3;

use crate::{Body, Surface};

/// An edge is square to a normal if the sine between them is less than this. It is far above the rounding of a normal.
pub(super) const LEVEL: f64 = 1e-5;

/// A normal is a face's own if the sine between them is less than this. Only slivers come near it.
const FACING: f64 = 1e-3;

/// The part of a triangle that reaches farthest in some direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Face,
    Edge(usize),
    Corner(usize),
}

/// Whether a step goes clearly up along a unit normal.
#[inline(always)]
pub(super) fn rises(step: DVec3, normal: DVec3) -> bool {
    let rise = step.dot(normal);
    rise * rise.abs() > LEVEL * LEVEL * step.length_squared()
}

impl Feature {
    /// The part that a shape rests on when the triangle pushes it along the unit vector `normal`.
    #[inline]
    pub fn towards(corners: &[DVec3; 3], normal: DVec3) -> Self {
        let heights = corners.map(|corner| (corner - corners[0]).dot(normal));
        let top = usize::from(heights[1] > heights[0]);
        let top = if heights[2] > heights[top] { 2 } else { top };
        let (next, previous) = ((top + 1) % 3, (top + 2) % 3);
        match (rises(corners[top] - corners[next], normal), rises(corners[top] - corners[previous], normal)) {
            (false, false) => Self::level_part(corners, normal),
            (false, true) => Self::Edge(top),
            (true, false) => Self::Edge(previous),
            (true, true) => Self::Corner(top),
        }
    }

    /// The same where every edge is square to the normal. A sliver's edges are all in line, so that holds all the way
    /// round it, and then its longest edge is what pushes.
    #[inline]
    fn level_part(&[a, b, c]: &[DVec3; 3], normal: DVec3) -> Self {
        let face = (b - a).cross(c - a);
        if face.cross(normal).length_squared() < FACING * FACING * face.length_squared() {
            return Self::Face;
        }
        let lengths = [b - a, c - b, a - c].map(DVec3::length_squared);
        let longer = usize::from(lengths[1] > lengths[0]);
        Self::Edge(if lengths[2] > lengths[longer] { 2 } else { longer })
    }

    /// Whether it may push along a normal of its own.
    #[inline]
    pub fn is_active(self, surface: &Surface, triangle: u32) -> bool {
        match self {
            Self::Face => true,
            Self::Edge(edge) => surface.active_edges()[triangle as usize] >> edge & 1 != 0,
            Self::Corner(corner) => surface.active_vertices()[triangle as usize] >> corner & 1 != 0,
        }
    }
}

/// The counter-clockwise unit normal, unless the triangle has no area.
#[inline]
pub(crate) fn face_normal(&[a, b, c]: &[DVec3; 3]) -> Option<DVec3> {
    (b - a).cross(c - a).try_normalize()
}

impl Body<'_> {
    /// The unit `normal`, which points from a triangle to a shape, unless it comes from an inactive edge or vertex.
    /// Then it is the face's normal, on the side where the shape's `center` is.
    #[inline]
    pub(crate) fn corrected_normal(&self, triangle: u32, corners: &[DVec3; 3], normal: DVec3, center: DVec3) -> DVec3 {
        if self.surface.is_none_or(|surface| Feature::towards(corners, normal).is_active(surface, triangle)) {
            return normal;
        }
        face_normal(corners).map_or(normal, |face| if face.dot(center - corners[0]) < 0.0 { -face } else { face })
    }
}
