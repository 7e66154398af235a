//! One mesh against another.

use std::ptr;

use super::collider::{OPC_FLAG_FIRST_CONTACT, OPC_FLAG_TEMPORAL_COHERENCE, Placed, opc_collider};
use super::lists::{opc_pair, opc_pair_list};
use super::mesh::opc_mesh;
use super::model::opc_model;
use super::pointers::{Mirror, required};
use super::shapes::opc_matrix;
use super::status::{attempt, guard, opc_status};
use crate::TreeCollider;

/// The settings of queries between two meshes, and the results of the last one: OPCODE's AABBTreeCollider. It owns
/// nothing.
#[repr(C)]
pub struct opc_tree_collider {
    /// Its `mesh` is for the first model.
    pub base: opc_collider,
    /// A setting: the triangles to read instead of the second model's own, or null.
    pub mesh1: *const opc_mesh,
    pub reserved: [usize; 4],
}

/// Sets OPCODE's defaults: all contacts, and no temporal coherence.
#[unsafe(no_mangle)]
pub extern "C" fn opc_tree_collider_init(collider: Option<&mut opc_tree_collider>) {
    if let Some(collider) = collider {
        *collider = opc_tree_collider { base: opc_collider::NEW, mesh1: ptr::null(), reserved: [0; 4] };
    }
}

/// Replaces the contents of `pairs` with the triangles that touch: `id0` of `model0`, and `id1` of `model1`.
///
/// The models may be of any kinds, or the same one. The matrices place them, and may be null. So may `cache`: with first
/// contact and temporal coherence, the pair in it is tried first, and the one that is found is stored there. Any pair
/// will do to begin with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_tree_collide(
    collider: Option<&mut opc_tree_collider>,
    model0: Option<&opc_model>,
    model1: Option<&opc_model>,
    world0: Option<&opc_matrix>,
    world1: Option<&opc_matrix>,
    cache: Option<&mut opc_pair>,
    pairs: Option<&mut opc_pair_list>,
) -> opc_status {
    guard(
        #[inline(always)]
        || {
            let opc_tree_collider { base, mesh1, .. } = required(collider, "the collider")?;
            let outcome = attempt(
                #[inline(always)]
                || {
                    let pairs = required(pairs, "the list of pairs")?.native_mut();
                    pairs.clear();
                    // SAFETY: the caller vouches for the collider's meshes.
                    let first = unsafe { Placed::for_collider(base, model0, base.mesh, world0) }?;
                    // SAFETY: as above.
                    let second = unsafe { Placed::for_collider(base, model1, *mesh1, world1) }?;
                    let cache = cache.filter(|_| base.has(OPC_FLAG_TEMPORAL_COHERENCE)).map(Mirror::native_mut);
                    let settings = TreeCollider::new()
                        .first_contact(base.has(OPC_FLAG_FIRST_CONTACT))
                        .max_results(base.max_results as usize);
                    settings.collide_inline(&first.body(), &second.body(), cache, pairs)
                },
            );
            base.record(outcome)
        },
    )
}
