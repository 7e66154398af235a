//! Points, matrices and shapes. Their layouts are those of OPCODE's classes, and will never change.

use glam::{Affine3A, Mat3, Vec3, Vec3A, Vec4};

use super::pointers::mirror;
use crate::geometry::Line;
use crate::simd::load_alone;
use crate::{Aabb, Capsule, Obb, Plane, Ray, Sphere};

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}
mirror!(opc_point, Vec3);

/// A rotation, which may mirror, and a translation. It is for row vectors: rows 0 to 2 are the axes, and row 3 is the
/// position.
///
/// In memory that is also an OpenGL matrix. The last column is ignored. A null pointer to one is the identity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_matrix {
    pub m: [[f32; 4]; 4],
}

/// The points `origin + t * direction` for t of 0 or more. Distances are values of t. With a zero direction it hits no
/// triangle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_ray {
    pub origin: opc_point,
    pub direction: opc_point,
}
mirror!(opc_ray, Ray);

/// A solid ball.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_sphere {
    pub center: opc_point,
    pub radius: f32,
}
mirror!(opc_sphere, Sphere);

/// The points within `radius` of a segment: OPCODE's LSS.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_capsule {
    pub start: opc_point,
    pub end: opc_point,
    pub radius: f32,
}
mirror!(opc_capsule, Capsule);

/// A box along the axes, by its middle and its half sizes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_aabb {
    pub center: opc_point,
    pub extents: opc_point,
}

/// A box along the axes, by its corners.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_bounds {
    pub min: opc_point,
    pub max: opc_point,
}
mirror!(opc_bounds, Aabb);

/// A box in any attitude, by its middle, its half sizes and its unit axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_obb {
    pub center: opc_point,
    pub extents: opc_point,
    pub axes: [opc_point; 3],
}
mirror!(opc_obb, Obb);

/// The half of space where `dot(normal, point) + offset <= 0`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_plane {
    pub normal: opc_point,
    pub offset: f32,
}
mirror!(opc_plane, Plane);

// Shapes are read a float at a time. A caller has often just stored them that way, and a wider load would then wait until
// those stores, and everything before them, had finished.
impl opc_point {
    #[inline(always)]
    fn load(&self) -> Vec3 {
        Vec3::new(load_alone(&self.x), load_alone(&self.y), load_alone(&self.z))
    }
}

impl opc_ray {
    #[inline(always)]
    pub(super) fn load(&self) -> Line {
        Line { origin: self.origin.load().into(), direction: self.direction.load().into() }
    }
}

impl opc_sphere {
    #[inline(always)]
    pub(super) fn load(&self) -> Sphere {
        Sphere::new(self.center.load(), load_alone(&self.radius))
    }
}

impl opc_capsule {
    #[inline(always)]
    pub(super) fn load(&self) -> Capsule {
        Capsule::new(self.start.load(), self.end.load(), load_alone(&self.radius))
    }
}

impl opc_obb {
    #[inline(always)]
    pub(super) fn load(&self) -> Obb {
        let [x, y, z] = &self.axes;
        Obb::new(self.center.load(), self.extents.load(), Mat3::from_cols(x.load(), y.load(), z.load()))
    }
}

impl opc_aabb {
    #[inline(always)]
    pub(super) fn load(&self) -> Aabb {
        Aabb::from_center_extents(self.center.load(), self.extents.load())
    }
}

impl opc_matrix {
    #[inline(always)]
    #[allow(clippy::wrong_self_convention, reason = "by value, the rows would be copied through the stack")]
    pub(super) fn to_pose(&self) -> Affine3A {
        let row = |index: usize| Vec3A::from_vec4(Vec4::from_slice(&self.m[index]));
        Affine3A::from_cols(row(0), row(1), row(2), row(3))
    }
}
