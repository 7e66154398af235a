//! Inside or outside, and walking the surface.

use std::ptr;

use super::collider::{Placed, opc_collider};
use super::model::opc_model;
use super::pointers::{Mirror, mirror, output, required};
use super::shapes::{opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::{Foothold, Result, Walk, WalkEnd};

/// A walk went the whole distance.
pub const OPC_WALK_ARRIVED: u32 = 0;
/// It reached an edge with no neighbour, or with one that the material filter refuses.
pub const OPC_WALK_BOUNDARY: u32 = 1;
/// It reached an edge where the surface turns too sharply.
pub const OPC_WALK_SHARP_TURN: u32 = 2;
/// It crossed far more edges than the mesh has triangles. Another walk can go on from there.
pub const OPC_WALK_TOO_LONG: u32 = 3;

const _: () = assert!(
    OPC_WALK_ARRIVED == WalkEnd::Arrived as u32
        && OPC_WALK_BOUNDARY == WalkEnd::Boundary as u32
        && OPC_WALK_SHARP_TURN == WalkEnd::SharpTurn as u32
        && OPC_WALK_TOO_LONG == WalkEnd::TooLong as u32
);

/// A place on a mesh and a heading, in world space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_foothold {
    pub triangle: u32,
    /// A point beside the triangle is first moved onto it.
    pub point: opc_point,
    /// It need not be of length 1, and is first laid flat on the triangle.
    pub direction: opc_point,
}
mirror!(opc_foothold, Foothold);

/// Where a walk ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_walk {
    /// The last place and heading, from which another walk can start.
    pub foothold: opc_foothold,
    /// The unit normal there, on the side that was the first triangle's front.
    pub normal: opc_point,
    /// How far it went.
    pub distance: f32,
    /// Why it ended: an `OPC_WALK_` value.
    pub end: u32,
    pub material: u8,
}
mirror!(opc_walk, Walk);

/// # Safety
/// The collider's mesh and filter must be null, or valid during `'a`.
unsafe fn place<'a>(
    collider: Option<&opc_collider>,
    model: Option<&'a opc_model>,
    world: Option<&opc_matrix>,
) -> Result<Placed<'a>> {
    let mesh = collider.map_or(ptr::null(), |collider| collider.mesh);
    // SAFETY: the caller vouches for them.
    unsafe { Placed::for_collider(collider.unwrap_or(&opc_collider::NEW), model, mesh, world) }
}

/// Whether a point in world space is inside a closed mesh, or on it. A shell within another is a cavity.
///
/// Only the `mesh` and the `material_filter` of `collider` are used. It may be null, and so may `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_point_inside(
    collider: Option<&opc_collider>,
    point: Option<&opc_point>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    inside: Option<&mut bool>,
) -> opc_status {
    guard(|| {
        let (point, inside) = (required(point, "the point")?, output(inside)?);
        // SAFETY: the caller vouches for the collider.
        *inside = unsafe { place(collider, model, world) }?.body().contains(*point.native())?;
        Ok(())
    })
}

/// Goes a distance over a world mesh, crossing to neighbours at edges. It stops at a boundary, and where the normal
/// would turn by more than `max_turn`, in radians from 0 to pi.
///
/// Only the `mesh` and the `material_filter` of `collider` are used. It may be null, and so may `world`. `start` may be
/// the foothold in `walk`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_surface_walk(
    collider: Option<&opc_collider>,
    start: *const opc_foothold,
    distance: f32,
    max_turn: f32,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    walk: *mut opc_walk,
) -> opc_status {
    guard(|| {
        // SAFETY: the caller vouches for every pointer. The start is copied before the result is borrowed.
        unsafe {
            let start = *required(start.as_ref(), "the walk's start")?.native();
            let ended = place(collider, model, world)?.body().walk(&start, distance, max_turn)?;
            *output(walk.as_mut())? = opc_walk::from_native(ended);
        }
        Ok(())
    })
}
