//! Moving a sphere, a capsule or a box until it meets a mesh.

use super::any_shape::{opc_shape, shape_of};
use super::collider::{OPC_FLAG_FIRST_CONTACT, Placed, opc_collider};
use super::lists::free_list;
use super::model::opc_model;
use super::pointers::{Mirror, mirror, required};
use super::shapes::{opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::{List, SweepCollider, SweepHit, SweepMode};

/// Where a moving shape meets a triangle, in world space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_sweep_hit {
    /// The share of the motion that is free, from 0 to 1.
    pub time: f32,
    /// Above zero if the shape starts in overlap. It then leaves the triangle by moving this far along the normal.
    pub depth: f32,
    /// On the triangle.
    pub point: opc_point,
    /// From the triangle to the shape, of length 1. Unless the shape starts in overlap, it opposes the motion.
    pub normal: opc_point,
    pub triangle: u32,
    pub material: u8,
}
mirror!(opc_sweep_hit, SweepHit);

/// A growable list of a sweep's hits. See `opc_id_list`.
#[repr(C)]
pub struct opc_sweep_hit_list {
    pub data: *mut opc_sweep_hit,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_sweep_hit_list, List<SweepHit>);

/// The settings of sweeps, and the results of the last one. It owns nothing.
#[repr(C)]
pub struct opc_sweep_collider {
    /// With first contact, a sweep stops at whichever hit it finds first.
    pub base: opc_collider,
    /// A setting: triangles are one-sided. A shape passes those that face the way it moves, and is not reported to
    /// overlap one from behind.
    pub culling: bool,
    /// A setting: hits after this time are left out.
    pub max_time: f32,
    pub reserved: [usize; 4],
}

impl opc_sweep_collider {
    #[inline(always)]
    fn settings(&self, mode: SweepMode) -> SweepCollider {
        SweepCollider::new(if self.base.has(OPC_FLAG_FIRST_CONTACT) { SweepMode::First } else { mode })
            .culling(self.culling)
            .max_time(self.max_time)
            .max_results(self.base.max_results as usize)
    }
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_sweep_hit_list_free(list: Option<&mut opc_sweep_hit_list>) {
    free_list(list);
}

/// Sets the defaults: both sides of each triangle, and the whole motion.
#[unsafe(no_mangle)]
pub extern "C" fn opc_sweep_collider_init(collider: Option<&mut opc_sweep_collider>) {
    if let Some(collider) = collider {
        *collider = opc_sweep_collider { base: opc_collider::NEW, culling: false, max_time: 1.0, reserved: [0; 4] };
    }
}

/// Moves a shape by `motion`, both in world space, and finds its deepest overlap at the start, or else its earliest hit.
///
/// The contact status tells whether there is one, and only then is `hit` written. `hit` may be null, and so may `world`,
/// which places the model. A shape that is within rounding of a surface may slide along it, or leave it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sweep(
    collider: Option<&mut opc_sweep_collider>,
    shape: Option<&opc_shape>,
    motion: Option<&opc_point>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    mut hit: Option<&mut opc_sweep_hit>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        let mut keep = |found| {
            if let Some(hit) = &mut hit {
                *hit.native_mut() = found;
            }
            Ok(())
        };
        // SAFETY: the caller vouches for the collider's mesh and filter.
        let outcome =
            unsafe { Placed::for_collider(&collider.base, model, collider.base.mesh, world) }.and_then(|placed| {
                let (shape, motion) = (shape_of(shape)?, required(motion, "the motion")?);
                collider.settings(SweepMode::Closest).collide_with(&shape, *motion.native(), &placed.body(), &mut keep)
            });
        collider.base.record(outcome)
    })
}

/// As `opc_sweep`, but replaces the contents of `hits` with one for each triangle that the shape meets: the overlaps
/// from the deepest, then the rest from the earliest. If `max_results` leaves some out, they need not be the latest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sweep_all(
    collider: Option<&mut opc_sweep_collider>,
    shape: Option<&opc_shape>,
    motion: Option<&opc_point>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    hits: Option<&mut opc_sweep_hit_list>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        let outcome = required(hits, "the list of hits").and_then(|hits| {
            hits.native_mut().clear();
            // SAFETY: the caller vouches for the collider's mesh and filter.
            let placed = unsafe { Placed::for_collider(&collider.base, model, collider.base.mesh, world) }?;
            let (shape, motion) = (shape_of(shape)?, required(motion, "the motion")?);
            collider.settings(SweepMode::All).collide(shape, *motion.native(), &placed.body(), hits.native_mut())
        });
        collider.base.record(outcome)
    })
}
