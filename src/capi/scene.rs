//! Scenes: making them, and changing and reading their instances.

use std::sync::Mutex;

use glam::{Affine3A, Mat4};

use super::dynamic_tree::opc_handle;
use super::model::{built, opc_model};
use super::model_users::Lease;
use super::pointers::{Mirror, create, destroy, output, required};
use super::shapes::{opc_bounds, opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::broadphase::{ALL_CATEGORIES, Handle};
use crate::scene::{ModelId, NewInstance, Scene};
use crate::{Aabb, Result};

/// Instances of shared models, each with a pose, a scale, user data and category bits. A call that fails changes
/// nothing.
///
/// A model that is destroyed lives on until its last instance has gone, and so must its mesh's arrays or callback,
/// unless it has a copy of its own. Instances follow `opc_model_refit` by themselves. So changing a model is changing
/// every scene that has it, and no other call may be using those, though different models can be refitted at once. A
/// mesh's callback must not change a scene or a model that is being read.
pub struct opc_scene {
    pub(super) scene: Scene<Lease>,
    /// Held by a refit while it moves instances.
    following: Mutex<()>,
}

/// An instance of a model.
#[repr(C)]
pub struct opc_instance {
    pub model: *const opc_model,
    pub world: opc_matrix,
    /// Stretches the model along its own axes, before `world` places it. A negative factor mirrors it, and its outside
    /// stays outside. Without its sign, each is from 1e-18 to 1e18.
    pub scale: opc_point,
    /// Any number, which comes back with each result. A pointer fits.
    pub user_data: u64,
    /// A query finds the instance if its mask has one of these bits.
    pub categories: u64,
    pub reserved: [u64; 4],
}

impl opc_scene {
    /// # Safety
    /// The scene must be alive, and in use by nothing but other calls of this function.
    pub(super) unsafe fn follow_model(this: *mut Self, id: ModelId, bounds: Aabb) -> Result<()> {
        // SAFETY: the lock is borrowed apart from the rest, which it makes ours alone.
        unsafe {
            let _turn = (*this).following.lock();
            (*this).scene.follow_model(id, bounds)
        }
    }
}

/// Runs the body of an exported function that changes one instance.
fn change(
    scene: Option<&mut opc_scene>,
    handle: opc_handle,
    change: impl FnOnce(&mut Scene<Lease>, Handle) -> Result<()>,
) -> opc_status {
    guard(|| change(&mut required(scene, "the scene")?.scene, Handle::from_bits(handle)))
}

fn drop_if_unused(scene: &mut Scene<Lease>, model: ModelId) -> Result<()> {
    if scene.instances_of(model)?.is_empty() { scene.remove_model(model).map(drop) } else { Ok(()) }
}

fn matrix_of(pose: Affine3A) -> opc_matrix {
    opc_matrix { m: Mat4::from(pose).to_cols_array_2d() }
}

/// Describes a model as it is, at the origin, in every category. The model may be null until the instance is inserted.
#[unsafe(no_mangle)]
pub extern "C" fn opc_instance_init(instance: Option<&mut opc_instance>, model: *const opc_model) {
    if let Some(instance) = instance {
        let (world, scale) = (matrix_of(Affine3A::IDENTITY), opc_point { x: 1.0, y: 1.0, z: 1.0 });
        *instance = opc_instance { model, world, scale, user_data: 0, categories: ALL_CATEGORIES, reserved: [0; 4] };
    }
}

/// Makes an empty scene. On failure `*scene` is null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_create(scene: Option<&mut *mut opc_scene>) -> opc_status {
    guard(|| create(scene, || Ok(opc_scene { scene: Scene::new(), following: Mutex::new(()) })))
}

/// Frees a scene, and the models that only it was keeping alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_scene_destroy(scene: *mut opc_scene) {
    // SAFETY: the caller passes null, or a scene that it owns.
    unsafe { destroy(scene) };
}

/// Adds an instance, which keeps its model alive. On failure `*handle` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_scene_insert(
    scene: *mut opc_scene,
    instance: Option<&opc_instance>,
    handle: Option<&mut opc_handle>,
) -> opc_status {
    guard(|| {
        let handle = output(handle)?;
        *handle = 0;
        let &opc_instance { model, world, scale, user_data, categories, .. } = required(instance, "the instance")?;
        // SAFETY: the caller passes null, or a scene that nothing else is using and a model that is alive.
        let (edited, shared) = unsafe { (&mut required(scene.as_mut(), "the scene")?.scene, built(model.as_ref())?) };
        let (id, joined) = match shared.users.id_in(scene) {
            Some(id) => (id, Ok(())),
            None => {
                // SAFETY: the model is alive for the length of this call.
                let id = edited.add_model(unsafe { Lease::new(model, scene) })?;
                (id, shared.users.add(scene, id))
            }
        };
        let new = NewInstance { model: id, pose: world.to_pose(), scale: *scale.native(), user_data, categories };
        let inserted = joined.and_then(|()| edited.insert(&new));
        drop_if_unused(edited, id)?;
        inserted.map(|inserted| *handle = inserted.to_bits())
    })
}

/// Removes an instance, and frees its model if nothing else was keeping that alive. This never allocates.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_remove(scene: Option<&mut opc_scene>, handle: opc_handle) -> opc_status {
    change(scene, handle, |scene, handle| scene.remove(handle).and_then(|model| drop_if_unused(scene, model)))
}

/// Moves an instance, by any distance. Null is the identity. This never allocates.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_set_pose(
    scene: Option<&mut opc_scene>,
    handle: opc_handle,
    world: Option<&opc_matrix>,
) -> opc_status {
    let pose = world.map_or(Affine3A::IDENTITY, |world| world.to_pose());
    change(scene, handle, |scene, handle| scene.set_pose(handle, &pose))
}

/// Changes an instance's scale. This never allocates.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_set_scale(
    scene: Option<&mut opc_scene>,
    handle: opc_handle,
    scale: Option<&opc_point>,
) -> opc_status {
    change(scene, handle, |scene, handle| scene.set_scale(handle, *required(scale, "the scale")?.native()))
}

/// Changes the number that comes back with an instance.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_set_user_data(
    scene: Option<&mut opc_scene>,
    handle: opc_handle,
    user_data: u64,
) -> opc_status {
    change(scene, handle, |scene, handle| scene.set_user_data(handle, user_data))
}

/// Changes an instance's category bits.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_set_categories(
    scene: Option<&mut opc_scene>,
    handle: opc_handle,
    categories: u64,
) -> opc_status {
    change(scene, handle, |scene, handle| scene.set_categories(handle, categories))
}

/// Arranges the tree of instances afresh, which may speed up queries.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_rebuild(scene: Option<&mut opc_scene>) -> opc_status {
    guard(|| required(scene, "the scene")?.scene.rebuild())
}

/// The number of instances, or 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_count(scene: Option<&opc_scene>) -> usize {
    scene.map_or(0, |scene| scene.scene.len())
}

/// Reads an instance, and a box around it in world space. Either output may be null. The model is lent for as long as
/// the instance is there.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_get_instance(
    scene: Option<&opc_scene>,
    handle: opc_handle,
    instance: Option<&mut opc_instance>,
    bounds: Option<&mut opc_bounds>,
) -> opc_status {
    guard(|| {
        let (scene, handle) = (&required(scene, "the scene")?.scene, Handle::from_bits(handle));
        let NewInstance { model, pose, scale, user_data, categories } = scene.get(handle)?;
        if let Some(instance) = instance {
            let (model, world, scale) = (scene.model(model)?.model, matrix_of(pose), opc_point::from_native(scale));
            *instance = opc_instance { model, world, scale, user_data, categories, reserved: [0; 4] };
        }
        if let Some(bounds) = bounds {
            *bounds.native_mut() = scene.tree().bounds(handle)?;
        }
        Ok(())
    })
}

/// Checks every invariant. A failure names the one that is broken, and means a fault in the library.
#[unsafe(no_mangle)]
pub extern "C" fn opc_scene_validate(scene: Option<&opc_scene>) -> opc_status {
    guard(|| required(scene, "the scene")?.scene.validate())
}
