//! Points, normals and depths where things press into a mesh.

use std::ptr;

use super::any_shape::{opc_shape, shape_of};
use super::collider::{Placed, opc_collider};
use super::lists::{free_list, opc_pair, opc_pair_list};
use super::mesh::opc_mesh;
use super::model::opc_model;
use super::pointers::{Mirror, array, mirror, required};
use super::shapes::{opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::{Contact, ContactCollider, List, Report, Result};

/// A place where a shape, or another mesh, presses into a mesh. It is in world space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_contact {
    /// On the mesh. The matching point of the other is `point - normal * depth`.
    pub point: opc_point,
    /// Of length 1. It is the way that the other must move to get out.
    pub normal: opc_point,
    /// How far it must move. Zero if they only touch.
    pub depth: f32,
    pub triangle: u32,
    /// The other mesh's triangle, or `OPC_INVALID_ID` for a shape.
    pub other_triangle: u32,
    pub material: u8,
    pub other_material: u8,
}
mirror!(opc_contact, Contact);

/// A growable list of contacts. See `opc_id_list`.
#[repr(C)]
pub struct opc_contact_list {
    pub data: *mut opc_contact,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_contact_list, List<Contact>);

/// The settings of contact queries, and the results of the last one. It owns nothing.
///
/// A world mesh gives no contact that belongs to an inner edge or vertex. In any other model all edges push.
#[repr(C)]
pub struct opc_contact_collider {
    /// Its `max_results` keeps the deepest contacts. Its settings in `flags` are ignored.
    pub base: opc_collider,
    /// A setting: the triangles to read instead of the other model's own, or null.
    pub other_mesh: *const opc_mesh,
    /// A setting: ignore a triangle when the shape's centre is behind it. Meshes always push along their fronts.
    pub culling: bool,
    /// A setting: of contacts whose normals are within 15 degrees, keep only the deepest and up to three more that
    /// span the widest patch.
    pub reduce: bool,
    pub reserved: [usize; 4],
}

/// Runs a query on an emptied list, and records its outcome.
fn collide(
    collider: Option<&mut opc_contact_collider>,
    contacts: Option<&mut opc_contact_list>,
    query: impl FnOnce(&opc_contact_collider, ContactCollider, &mut List<Contact>) -> Result<Report>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        let settings = ContactCollider::new()
            .culling(collider.culling)
            .reduce(collider.reduce)
            .max_results(collider.base.max_results as usize);
        let outcome = required(contacts, "the list of contacts").map(Mirror::native_mut).and_then(|contacts| {
            contacts.clear();
            query(collider, settings, contacts)
        });
        collider.base.record(outcome)
    })
}

impl opc_contact_collider {
    /// # Safety
    /// The collider's meshes and filter must be null, or valid during `'a`.
    unsafe fn place<'a>(
        &self,
        [other, model]: [Option<&'a opc_model>; 2],
        [other_world, world]: [Option<&opc_matrix>; 2],
    ) -> Result<[Placed<'a>; 2]> {
        // SAFETY: the caller vouches for them.
        unsafe {
            let other = Placed::for_collider(&self.base, other, self.other_mesh, other_world)?;
            Ok([other, Placed::for_collider(&self.base, model, self.base.mesh, world)?])
        }
    }
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_contact_list_free(list: Option<&mut opc_contact_list>) {
    free_list(list);
}

/// Sets the defaults: every contact, from either side of a triangle.
#[unsafe(no_mangle)]
pub extern "C" fn opc_contact_collider_init(collider: Option<&mut opc_contact_collider>) {
    if let Some(collider) = collider {
        let (base, other_mesh) = (opc_collider::NEW, ptr::null());
        *collider = opc_contact_collider { base, other_mesh, culling: false, reduce: false, reserved: [0; 4] };
    }
}

/// Replaces the contents of `contacts` with those of a shape in world space. `world` places the model, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_shape_contacts(
    collider: Option<&mut opc_contact_collider>,
    shape: Option<&opc_shape>,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    contacts: Option<&mut opc_contact_list>,
) -> opc_status {
    collide(collider, contacts, |collider, settings, contacts| {
        let shape = shape_of(shape)?;
        // SAFETY: the caller vouches for the collider.
        let placed = unsafe { Placed::for_collider(&collider.base, model, collider.base.mesh, world) }?;
        settings.collide(shape, &placed.body(), contacts)
    })
}

/// Replaces the contents of `contacts` with those where `other` presses into `model`, and of `pairs` with the triangles
/// that touch. The matrices place the two, and may be null.
///
/// With `max_results` set, the search stops at 65,536 pairs, or at that many if it is more, and the result is truncated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_mesh_contacts(
    collider: Option<&mut opc_contact_collider>,
    other: Option<&opc_model>,
    model: Option<&opc_model>,
    other_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
    pairs: Option<&mut opc_pair_list>,
    contacts: Option<&mut opc_contact_list>,
) -> opc_status {
    collide(collider, contacts, |collider, settings, contacts| {
        let pairs = required(pairs, "the list of pairs")?.native_mut();
        pairs.clear();
        // SAFETY: the caller vouches for the collider.
        let [other, model] = unsafe { collider.place([other, model], [other_world, model_world]) }?;
        settings.collide_meshes(&other.body(), &model.body(), pairs, contacts)
    })
}

/// The same, from the pairs that `opc_tree_collide` returned with `other` as its first model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_pair_contacts(
    collider: Option<&mut opc_contact_collider>,
    other: Option<&opc_model>,
    model: Option<&opc_model>,
    other_world: Option<&opc_matrix>,
    model_world: Option<&opc_matrix>,
    pairs: *const opc_pair,
    pair_count: usize,
    contacts: Option<&mut opc_contact_list>,
) -> opc_status {
    collide(collider, contacts, |collider, settings, contacts| {
        // SAFETY: the caller vouches for the array.
        let pairs = opc_pair::native_slice(unsafe { array(pairs, pair_count, "the array of pairs") }?);
        // SAFETY: and for the collider.
        let [other, model] = unsafe { collider.place([other, model], [other_world, model_world]) }?;
        settings.collide_pairs(&other.body(), &model.body(), pairs, contacts)
    })
}
