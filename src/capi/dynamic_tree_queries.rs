//! The queries of a dynamic tree.

use std::ffi::c_void;
use std::ops::ControlFlow;

use super::dynamic_tree::{opc_dynamic_tree, opc_object};
use super::pointers::{Mirror, array, required};
use super::shapes::{opc_bounds, opc_capsule, opc_plane, opc_point, opc_ray, opc_sphere};
use super::status::{guard, opc_status};
use crate::Result;
use crate::broadphase::{DynamicTree, Object, Search};

/// Is given each object that has a bit of the query's mask, and whose true box the query's shape touches.
///
/// Returns whether to go on. Stopping is no error.
pub type opc_object_callback = Option<unsafe extern "C" fn(object: opc_object, context: *mut c_void) -> bool>;

/// As `opc_object_callback`, with the distance to the object's box. Objects come roughly from near to far.
///
/// Returns the farthest distance that is still of interest, or a negative number to stop. The range never grows, so
/// INFINITY goes on as before.
pub type opc_object_distance_callback =
    Option<unsafe extern "C" fn(object: opc_object, distance: f32, context: *mut c_void) -> f32>;

/// Runs the body of an exported overlap query.
///
/// # Safety
/// The callback must be safe to call with the context.
unsafe fn overlap(
    tree: Option<&opc_dynamic_tree>,
    (callback, context): (opc_object_callback, *mut c_void),
    query: impl FnOnce(&DynamicTree, &dyn Fn(Object) -> ControlFlow<()>) -> Result<()>,
) -> opc_status {
    guard(|| {
        let callback = required(callback, "the callback")?;
        let visit = |object| {
            // SAFETY: the caller vouches for the callback.
            let goes_on = unsafe { callback(Mirror::from_native(object), context) };
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        opc_dynamic_tree::query(tree, |tree| query(tree, &visit))
    })
}

/// Runs the body of an exported query that goes by distance.
///
/// # Safety
/// The callback must be safe to call with the context.
unsafe fn search(
    tree: Option<&opc_dynamic_tree>,
    (callback, context): (opc_object_distance_callback, *mut c_void),
    query: impl FnOnce(&DynamicTree, &dyn Fn(Object, f32) -> Search) -> Result<()>,
) -> opc_status {
    guard(|| {
        let callback = required(callback, "the callback")?;
        let visit = |object, distance| {
            // SAFETY: the caller vouches for the callback.
            let range = unsafe { callback(Mirror::from_native(object), distance, context) };
            if range < 0.0 { Search::Stop } else { Search::Clip(range) }
        };
        opc_dynamic_tree::query(tree, |tree| query(tree, &visit))
    })
}

/// Finds the objects that overlap a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_overlap_box(
    tree: Option<&opc_dynamic_tree>,
    bounds: Option<&opc_bounds>,
    mask: u64,
    callback: opc_object_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        overlap(tree, (callback, context), |tree, visit| {
            tree.overlap_box(required(bounds, "the box")?.native(), mask, visit)
        })
    }
}

/// Finds the objects that overlap a sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_overlap_sphere(
    tree: Option<&opc_dynamic_tree>,
    sphere: Option<&opc_sphere>,
    mask: u64,
    callback: opc_object_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        overlap(tree, (callback, context), |tree, visit| {
            tree.overlap_sphere(required(sphere, "the sphere")?.native(), mask, visit)
        })
    }
}

/// Finds the objects that overlap a capsule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_overlap_capsule(
    tree: Option<&opc_dynamic_tree>,
    capsule: Option<&opc_capsule>,
    mask: u64,
    callback: opc_object_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        overlap(tree, (callback, context), |tree, visit| {
            tree.overlap_capsule(required(capsule, "the capsule")?.native(), mask, visit)
        })
    }
}

/// Finds the objects in a frustum: all but those that are wholly outside one of the planes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_overlap_planes(
    tree: Option<&opc_dynamic_tree>,
    planes: *const opc_plane,
    plane_count: usize,
    mask: u64,
    callback: opc_object_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the planes and the callback.
    unsafe {
        overlap(tree, (callback, context), |tree, visit| {
            tree.overlap_planes(Mirror::native_slice(array(planes, plane_count, "the array of planes")?), mask, visit)
        })
    }
}

/// Finds the objects that a ray meets within `max_distance`. Distances are rounded down by a few float steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_cast_ray(
    tree: Option<&opc_dynamic_tree>,
    ray: Option<&opc_ray>,
    max_distance: f32,
    mask: u64,
    callback: opc_object_distance_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        search(tree, (callback, context), |tree, visit| {
            tree.cast_ray(required(ray, "the ray")?.native(), max_distance, mask, visit)
        })
    }
}

/// As `opc_dynamic_tree_cast_ray`, for a finite box that moves by up to `max_distance` times `direction`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_sweep_box(
    tree: Option<&opc_dynamic_tree>,
    bounds: Option<&opc_bounds>,
    direction: Option<&opc_point>,
    max_distance: f32,
    mask: u64,
    callback: opc_object_distance_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        search(tree, (callback, context), |tree, visit| {
            let direction = *required(direction, "the direction")?.native();
            tree.sweep_box(required(bounds, "the box")?.native(), direction, max_distance, mask, visit)
        })
    }
}

/// Finds the objects within `max_distance` of a finite box, which may be a point.
///
/// To find the nearest object, have the callback return the best distance so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_find_nearest(
    tree: Option<&opc_dynamic_tree>,
    bounds: Option<&opc_bounds>,
    max_distance: f32,
    mask: u64,
    callback: opc_object_distance_callback,
    context: *mut c_void,
) -> opc_status {
    // SAFETY: the caller vouches for the callback.
    unsafe {
        search(tree, (callback, context), |tree, visit| {
            tree.nearest(required(bounds, "the box")?.native(), max_distance, mask, visit)
        })
    }
}
