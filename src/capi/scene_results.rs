//! What the queries of a scene return.

use super::contacts::opc_contact;
use super::distance::opc_nearest;
use super::dynamic_tree::opc_object;
use super::lists::{free_list, opc_pair};
use super::pointers::{Mirror, mirror};
use super::shapes::opc_point;
use super::sweep::opc_sweep_hit;
use crate::scene::{Findings, Found, RayImpact, Touch};
use crate::{Contact, List, Nearest, SweepHit};

/// Where a ray meets a triangle of an instance, in world space. It starts as an `opc_hit` does.
#[repr(C)]
pub struct opc_ray_impact {
    pub triangle: u32,
    pub distance: f32,
    pub u: f32,
    pub v: f32,
    pub point: opc_point,
    /// Out of the triangle's front, whichever side was hit, and of length 1.
    pub normal: opc_point,
    pub material: u8,
}
mirror!(opc_ray_impact, RayImpact);

/// A ray's hit on an instance.
#[repr(C)]
pub struct opc_scene_ray_hit {
    pub instance: opc_object,
    pub hit: opc_ray_impact,
}
mirror!(opc_scene_ray_hit, Found<RayImpact>);

/// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
#[repr(C)]
pub struct opc_scene_ray_hit_list {
    pub data: *mut opc_scene_ray_hit,
    pub count: usize,
    pub capacity: usize,
    pub reserved: [usize; 3],
}
mirror!(opc_scene_ray_hit_list, Findings<RayImpact>);

/// A triangle of an instance.
#[repr(C)]
pub struct opc_scene_triangle {
    pub instance: opc_object,
    pub triangle: u32,
}
mirror!(opc_scene_triangle, Found<u32>);

/// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
#[repr(C)]
pub struct opc_scene_triangle_list {
    pub data: *mut opc_scene_triangle,
    pub count: usize,
    pub capacity: usize,
    pub reserved: [usize; 3],
}
mirror!(opc_scene_triangle_list, Findings<u32>);

/// A sweep's hit on an instance.
#[repr(C)]
pub struct opc_scene_sweep_hit {
    pub instance: opc_object,
    pub hit: opc_sweep_hit,
}
mirror!(opc_scene_sweep_hit, Found<SweepHit>);

/// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
#[repr(C)]
pub struct opc_scene_sweep_hit_list {
    pub data: *mut opc_scene_sweep_hit,
    pub count: usize,
    pub capacity: usize,
    pub reserved: [usize; 3],
}
mirror!(opc_scene_sweep_hit_list, Findings<SweepHit>);

/// A contact with an instance.
#[repr(C)]
pub struct opc_scene_contact {
    pub instance: opc_object,
    pub contact: opc_contact,
}
mirror!(opc_scene_contact, Found<Contact>);

/// A growable list of them. See `opc_id_list`. The reserved part is memory that queries work in.
#[repr(C)]
pub struct opc_scene_contact_list {
    pub data: *mut opc_scene_contact,
    pub count: usize,
    pub capacity: usize,
    pub reserved: [usize; 3],
}
mirror!(opc_scene_contact_list, Findings<Contact>);

/// The nearest points of a shape and of an instance.
#[repr(C)]
pub struct opc_scene_nearest {
    pub instance: opc_object,
    pub nearest: opc_nearest,
}
mirror!(opc_scene_nearest, Found<Nearest>);

/// Two instances that touch. The first has the lower index: the low 32 bits of its handle.
#[repr(C)]
pub struct opc_touch {
    pub first: opc_object,
    pub second: opc_object,
    /// A triangle of each. The two touch.
    pub triangles: opc_pair,
}
mirror!(opc_touch, Touch);

/// A growable list of them. See `opc_id_list`.
#[repr(C)]
pub struct opc_touch_list {
    pub data: *mut opc_touch,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_touch_list, List<Touch>);

fn free_findings<T>(list: Option<&mut impl Mirror<Native = Findings<T>>>) {
    if let Some(list) = list {
        *list.native_mut() = Findings::default();
    }
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_ray_hit_list_free(list: Option<&mut opc_scene_ray_hit_list>) {
    free_findings(list);
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_triangle_list_free(list: Option<&mut opc_scene_triangle_list>) {
    free_findings(list);
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_sweep_hit_list_free(list: Option<&mut opc_scene_sweep_hit_list>) {
    free_findings(list);
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_contact_list_free(list: Option<&mut opc_scene_contact_list>) {
    free_findings(list);
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_touch_list_free(list: Option<&mut opc_touch_list>) {
    free_list(list);
}
