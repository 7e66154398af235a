//! Points, matrices and shapes. Their layouts are those of OPCODE's classes, and will never change.

use std::mem::MaybeUninit;

use glam::{Affine3A, Vec3, Vec3A};

use super::pointers::{Mirror, mirror};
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

/// A rotation and a translation, for row vectors: rows 0 to 2 are the axes, and row 3 is the position.
///
/// In memory that is also an OpenGL matrix. The last column is ignored. A null pointer to one is the identity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_matrix {
    pub m: [[f32; 4]; 4],
}

/// The points `origin + t * direction` for t of 0 or more. Distances are values of t.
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

/// A structure that is nothing but floats.
///
/// # Safety
/// It must have no other fields, and no padding.
pub(super) unsafe trait Floats: Copy {
    /// Copies it a float at a time. The caller has often just stored it that way, and a wider load would then wait
    /// until those stores, and everything before them, had finished.
    #[inline(always)]
    fn load(&self) -> Self {
        let mut copy = MaybeUninit::<Self>::uninit();
        let (from, to) = (std::ptr::from_ref(self).cast::<f32>(), copy.as_mut_ptr().cast::<f32>());
        // SAFETY: both hold that many floats, and nothing else.
        unsafe {
            (0..size_of::<Self>() / size_of::<f32>())
                .for_each(|index| to.add(index).write(from.add(index).read_volatile()));
            copy.assume_init()
        }
    }
}

macro_rules! floats {
    ($($shape:ty),*) => {$(
        // SAFETY: see its fields above.
        unsafe impl Floats for $shape {}
    )*};
}
floats!(opc_ray, opc_sphere, opc_capsule, opc_aabb, opc_obb);

impl opc_matrix {
    #[inline(always)]
    pub(super) fn to_pose(self) -> Affine3A {
        let [x, y, z, position] = self.m.map(|row| Vec3A::from_vec4(row.into()));
        Affine3A::from_cols(x, y, z, position)
    }
}

impl opc_aabb {
    #[inline(always)]
    pub(super) fn to_bounds(self) -> Aabb {
        Aabb::from_center_extents(*self.center.native(), *self.extents.native())
    }
}
