//! Many queries in one call.

use super::collider::{Placed, opc_collider};
use super::lists::opc_id_list;
use super::model::opc_model;
use super::pointers::{Mirror, array, array_mut, required};
use super::ray_collider::{opc_hit, opc_hit_list, opc_ray_collider};
use super::shapes::{opc_aabb, opc_capsule, opc_matrix, opc_obb, opc_ray, opc_sphere};
use super::status::{guard, opc_status};
use super::threads::opc_threads;
use super::volume_collider::Described;
use crate::{Body, Report, Result, Threads};

/// Runs a batch, and stores its totals in the collider.
///
/// # Safety
/// The collider's pointers must be null or valid.
unsafe fn run(
    collider: &mut opc_collider,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    batch: impl FnOnce(&Body, Option<&Threads>) -> Result<Report>,
) -> Result<()> {
    // SAFETY: the caller vouches for the collider.
    let placed = unsafe { Placed::for_collider(collider, model, collider.mesh, world) };
    collider.record(placed.and_then(|placed| batch(&placed.body(), threads.map(|threads| &threads.0))))
}

/// Casts `count` rays, faster than one at a time, and writes one hit for each: any with first contact, and otherwise
/// the nearest. A ray that hits nothing gets the triangle `OPC_INVALID_ID`.
///
/// In every batch, `world` and `threads` may be null, and threads change no result. A mesh with a callback is read on
/// the caller's thread alone. The collider gets the totals, and its destination, callback and temporal coherence are not
/// used. If one query is refused, so is the batch, and the message gives its number. After any failure, the
/// caller's output arrays hold no answers and must not be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_ray_cast_batch(
    collider: Option<&mut opc_ray_collider>,
    rays: *const opc_ray,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    hits: *mut opc_hit,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    guard(|| unsafe {
        let collider = required(collider, "the collider")?;
        let settings = collider.settings();
        run(&mut collider.base, model, world, threads, |body, threads| {
            let (rays, hits) = (array(rays, count, "the array of rays")?, array_mut(hits, count, "the array of hits")?);
            settings.cast_batch(opc_ray::native_slice(rays), body, threads, opc_hit::native_slice_mut(hits))
        })
    })
}

/// Casts `count` rays, and replaces the contents of `hits` with all that the collider's settings ask for.
///
/// `ends` has `count` entries. The hits of ray i are those from `ends[i - 1]`, or 0 for the first, up to `ends[i]`. The
/// cap on results is for each ray. See also `opc_ray_cast_batch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_ray_collide_batch(
    collider: Option<&mut opc_ray_collider>,
    rays: *const opc_ray,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    hits: Option<&mut opc_hit_list>,
    ends: *mut usize,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    guard(|| unsafe {
        let (collider, hits) = (required(collider, "the collider")?, required(hits, "the list of hits")?.native_mut());
        let settings = collider.settings();
        hits.clear();
        run(&mut collider.base, model, world, threads, |body, threads| {
            let (rays, ends) = (array(rays, count, "the array of rays")?, array_mut(ends, count, "the array of ends")?);
            settings.collide_batch(opc_ray::native_slice(rays), body, threads, hits, ends)
        })
    })
}

/// # Safety
/// The collider's pointers must be null or valid, and both arrays must have `count` elements.
unsafe fn collide_volumes<T: Described + Sync>(
    collider: Option<&mut opc_collider>,
    (shapes, count): (*const T, usize),
    (model, world): (Option<&opc_model>, Option<&opc_matrix>),
    threads: Option<&opc_threads>,
    (touched, ends): (Option<&mut opc_id_list>, *mut usize),
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    guard(|| unsafe {
        let (collider, touched) = (required(collider, "the collider")?, required(touched, "the list")?.native_mut());
        let settings = collider.volume_settings();
        touched.clear();
        run(collider, model, world, threads, |body, threads| {
            let (shapes, ends) =
                (array(shapes, count, "the array of volumes")?, array_mut(ends, count, "the array of ends")?);
            settings.collide_each(count, &|index| shapes[index].shape(None).into(), body, threads, touched, ends)
        })
    })
}

/// Replaces the contents of `touched` with the triangles that each of `count` spheres in world space touches.
///
/// `ends` has `count` entries. The triangles of sphere i are those from `ends[i - 1]`, or 0 for the first, up to
/// `ends[i]`. The cap on results is for each sphere. See also `opc_ray_cast_batch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sphere_collide_batch(
    collider: Option<&mut opc_collider>,
    spheres: *const opc_sphere,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    touched: Option<&mut opc_id_list>,
    ends: *mut usize,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    unsafe { collide_volumes(collider, (spheres, count), (model, world), threads, (touched, ends)) }
}

/// As `opc_sphere_collide_batch`, for boxes along the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_aabb_collide_batch(
    collider: Option<&mut opc_collider>,
    boxes: *const opc_aabb,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    touched: Option<&mut opc_id_list>,
    ends: *mut usize,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    unsafe { collide_volumes(collider, (boxes, count), (model, world), threads, (touched, ends)) }
}

/// As `opc_sphere_collide_batch`, for oriented boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_obb_collide_batch(
    collider: Option<&mut opc_collider>,
    boxes: *const opc_obb,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    touched: Option<&mut opc_id_list>,
    ends: *mut usize,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    unsafe { collide_volumes(collider, (boxes, count), (model, world), threads, (touched, ends)) }
}

/// As `opc_sphere_collide_batch`, for capsules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_capsule_collide_batch(
    collider: Option<&mut opc_collider>,
    capsules: *const opc_capsule,
    count: usize,
    model: Option<&opc_model>,
    world: Option<&opc_matrix>,
    threads: Option<&opc_threads>,
    touched: Option<&mut opc_id_list>,
    ends: *mut usize,
) -> opc_status {
    // SAFETY: the caller vouches for the collider and for both arrays.
    unsafe { collide_volumes(collider, (capsules, count), (model, world), threads, (touched, ends)) }
}
