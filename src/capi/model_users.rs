//! How scenes keep a model alive, and hear of its refits.
//!
//! A model lists the scenes that use it. That list is its reference count, and lets a refit move the instances there and
//! then, so that queries have nothing to catch up on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::model::opc_model;
use super::pointers::destroy;
use super::scene::opc_scene;
use crate::scene::ModelId;
use crate::{Aabb, AsBody, Body, List, Result};

/// Those who keep a model alive. It is locked, since scenes on different threads may share a model.
#[derive(Default)]
pub(super) struct Users(Mutex<Register>);

#[derive(Default)]
struct Register {
    /// Each scene once, with its name for the model.
    scenes: List<(*mut opc_scene, ModelId)>,
    /// The caller has destroyed it.
    is_disowned: bool,
}

impl Users {
    fn lock(&self) -> MutexGuard<'_, Register> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A scene's name for the model, if it has it.
    pub fn id_in(&self, scene: *mut opc_scene) -> Option<ModelId> {
        self.lock().scenes.iter().find(|user| user.0 == scene).map(|user| user.1)
    }

    /// Notes a scene that has just been given a [`Lease`] of the model.
    pub fn add(&self, scene: *mut opc_scene, id: ModelId) -> Result<()> {
        self.lock().scenes.push((scene, id))
    }

    /// Fits the model's instances, in every scene, to its new box.
    pub fn follow(&self, bounds: Aabb) -> Result<()> {
        // SAFETY: a scene leaves the list before it is freed, and the caller of a refit vouches that none is in use.
        self.lock().scenes.iter().try_for_each(|&(scene, id)| unsafe { opc_scene::follow_model(scene, id, bounds) })
    }

    /// Ends the caller's ownership of a model.
    ///
    /// # Safety
    /// The model must be null, or the caller's.
    pub unsafe fn disown(model: *mut opc_model) {
        // SAFETY: the caller's share keeps it alive until now.
        unsafe { Self::leave(model, |register| register.is_disowned = true) };
    }

    /// Strikes a user off, and frees the model if that was the last.
    ///
    /// # Safety
    /// The model must be null or alive.
    unsafe fn leave(model: *mut opc_model, strike_off: impl FnOnce(&mut Register)) {
        // SAFETY: the caller vouches for it.
        let Some(mut register) = unsafe { model.as_ref() }.map(|model| model.users.lock()) else { return };
        strike_off(&mut register);
        if register.is_disowned && register.scenes.is_empty() {
            drop(register);
            // SAFETY: nobody is left to use it.
            unsafe { destroy(model) };
        }
    }
}

/// A scene's share of a model.
pub(super) struct Lease {
    pub model: *const opc_model,
    scene: *mut opc_scene,
}

impl Lease {
    /// # Safety
    /// The model must stay alive until the scene has been [added](Users::add) to its users, or the lease is dropped.
    pub unsafe fn new(model: *const opc_model, scene: *mut opc_scene) -> Self {
        Self { model, scene }
    }
}

impl AsBody for Lease {
    #[inline]
    fn as_body(&self) -> Body<'_> {
        // SAFETY: the lease keeps it alive, and the caller changes no model of a scene that is in use.
        let model = unsafe { &*self.model };
        Body { surface: model.surface(), ..Body::new(&model.model, model.mesh_or(None)) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let strike_off = |Register { scenes, .. }: &mut Register| {
            if let Some(place) = scenes.iter().position(|user| user.0 == self.scene) {
                scenes[place..].rotate_left(1);
                scenes.pop();
            }
        };
        // SAFETY: the lease keeps it alive until now.
        unsafe { Users::leave(self.model.cast_mut(), strike_off) };
    }
}
