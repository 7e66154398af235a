//! How far a mesh is from a shape, or from another mesh.

use std::ptr;

use super::any_shape::{opc_shape, shape_of};
use super::collider::{OPC_FLAG_FIRST_CONTACT, Placed, opc_collider};
use super::mesh::opc_mesh;
use super::model::opc_model;
use super::pointers::{Mirror, mirror, required};
use super::shapes::{opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::{DistanceCollider, Nearest, Report, Result};

/// The nearest points of two things, in world space. Each array is in the order of the query's arguments.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_nearest {
    /// Zero if they touch. Both points are then the same: any one that they share.
    pub distance: f32,
    pub points: [opc_point; 2],
    /// The triangle that each point is on, or `OPC_INVALID_ID` for a shape.
    pub triangles: [u32; 2],
    /// Their materials, or 0 for a shape.
    pub materials: [u8; 2],
}
mirror!(opc_nearest, Nearest);

/// The settings of distance queries, and the results of the last one. It owns nothing.
#[repr(C)]
pub struct opc_distance_collider {
    /// Its contact status tells whether anything is within `max_distance`. With first contact, a query stops at the
    /// first points that are, which need not be the nearest. Its `mesh` is for the first model.
    pub base: opc_collider,
    /// A setting: the triangles to read instead of the second model's own, or null.
    pub mesh1: *const opc_mesh,
    /// A setting: whatever is farther away than this is ignored.
    pub max_distance: f32,
    pub reserved: [usize; 4],
}

impl opc_distance_collider {
    /// Runs `measure` with the settings and with whether any points will do, and stores its outcome.
    #[inline(always)]
    fn run(
        &mut self,
        nearest: Option<&mut opc_nearest>,
        measure: impl FnOnce(&Self, DistanceCollider, bool) -> Result<(Option<Nearest>, Report)>,
    ) -> Result<()> {
        let settings = DistanceCollider::new().max_distance(self.max_distance);
        let outcome = measure(self, settings, self.base.has(OPC_FLAG_FIRST_CONTACT));
        self.base.record(outcome.map(|measured| store(measured, nearest)))
    }
}

/// Writes what was found, if anything was and the caller wants it.
#[inline(always)]
pub(super) fn store<T>((found, report): (Option<T>, Report), place: Option<&mut impl Mirror<Native = T>>) -> Report {
    if let (Some(found), Some(place)) = (found, place) {
        *place.native_mut() = found;
    }
    report
}

/// Sets the defaults: the nearest points, however far apart.
#[unsafe(no_mangle)]
pub extern "C" fn opc_distance_collider_init(collider: Option<&mut opc_distance_collider>) {
    if let Some(collider) = collider {
        let (base, max_distance) = (opc_collider::NEW, f32::INFINITY);
        *collider = opc_distance_collider { base, mesh1: ptr::null(), max_distance, reserved: [0; 4] };
    }
}

/// Finds the nearest points of a shape in world space, and of a model's triangles. A point is a sphere of radius 0.
///
/// `nearest` is written only if the contact status is true. It may be null, and so may `world`, which places the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_shape_distance(
    collider: Option<&mut opc_distance_collider>,
    shape: Option<&opc_shape>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    nearest: Option<&mut opc_nearest>,
) -> opc_status {
    guard(|| {
        required(collider, "the collider")?.run(nearest, |collider, settings, takes_any| {
            // SAFETY: the caller vouches for the collider's mesh and filter.
            let placed = unsafe { Placed::for_collider(&collider.base, model, collider.base.mesh, world) }?;
            settings.measure_shape(&shape_of(shape)?, &placed.body(), takes_any)
        })
    })
}

/// Finds the nearest points of two models' triangles.
///
/// `nearest` is written only if the contact status is true. It may be null, and so may the matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_mesh_distance(
    collider: Option<&mut opc_distance_collider>,
    model0: Option<&opc_model>,
    model1: Option<&opc_model>,
    world0: Option<&opc_matrix>,
    world1: Option<&opc_matrix>,
    nearest: Option<&mut opc_nearest>,
) -> opc_status {
    guard(|| {
        required(collider, "the collider")?.run(
            nearest,
            |opc_distance_collider { base, mesh1, .. }, settings, takes_any| {
                // SAFETY: the caller vouches for the collider's meshes and filter.
                let (first, second) = unsafe {
                    (
                        Placed::for_collider(base, model0, base.mesh, world0)?,
                        Placed::for_collider(base, model1, *mesh1, world1)?,
                    )
                };
                settings.measure_meshes(&first.body(), &second.body(), takes_any)
            },
        )
    })
}
