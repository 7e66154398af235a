//! OPCODE's `SweepAndPrune`, and the set of pairs behind it.
//!
//! Both do their work when they are read, which OPCODE does through const pointers. Hence the locks.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::box_pruning::{Boxes, opc_box_array};
use super::lists::opc_pair_list;
use super::pointers::{Mirror, create, destroy, required};
use super::shapes::opc_bounds;
use super::status::{guard, opc_status};
use crate::broadphase::{PairSet, SweepAndPrune};

/// The overlapping pairs among a fixed number of moving boxes.
pub struct opc_sweep_and_prune(Mutex<SweepAndPrune>);

/// A set of unordered pairs of the numbers below some count.
pub struct opc_pair_set(Mutex<PairSet>);

fn shared<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

fn exclusive<T>(lock: &mut Mutex<T>) -> &mut T {
    lock.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// Copies the boxes, which are known by their indices from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sweep_and_prune_create(
    boxes: Option<&opc_box_array>,
    sweep: Option<&mut *mut opc_sweep_and_prune>,
) -> opc_status {
    // SAFETY: the caller vouches for the boxes.
    let make = || SweepAndPrune::new(&unsafe { Boxes::read(boxes) }?);
    guard(|| create(sweep, || make().map(|made| opc_sweep_and_prune(Mutex::new(made)))))
}

/// Frees the boxes and their pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_sweep_and_prune_destroy(sweep: *mut opc_sweep_and_prune) {
    // SAFETY: it is null or came from the matching `_create`, and the caller gives it up.
    unsafe { destroy(sweep) };
}

/// Replaces a box with another, at any distance.
#[unsafe(no_mangle)]
pub extern "C" fn opc_sweep_and_prune_update(
    sweep: Option<&mut opc_sweep_and_prune>,
    index: u32,
    bounds: Option<&opc_bounds>,
) -> opc_status {
    guard(|| {
        let sweep = exclusive(&mut required(sweep, "the sweep and prune")?.0);
        sweep.update(index, required(bounds, "the box")?.native())
    })
}

/// Appends the pairs that overlap or touch now, in sorted order, with `id0 < id1`. On failure the list is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn opc_sweep_and_prune_pairs(
    sweep: Option<&opc_sweep_and_prune>,
    pairs: Option<&mut opc_pair_list>,
) -> opc_status {
    guard(|| {
        let mut sweep = shared(&required(sweep, "the sweep and prune")?.0);
        required(pairs, "the list of pairs")?.native_mut().extend_from_slice(sweep.pairs()?)
    })
}

/// Makes an empty set, for numbers below `id_count`.
#[unsafe(no_mangle)]
pub extern "C" fn opc_pair_set_create(id_count: u32, set: Option<&mut *mut opc_pair_set>) -> opc_status {
    guard(|| create(set, || Ok(opc_pair_set(Mutex::new(PairSet::new(id_count))))))
}

/// Frees the set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_pair_set_destroy(set: *mut opc_pair_set) {
    // SAFETY: it is null or came from the matching `_create`, and the caller gives it up.
    unsafe { destroy(set) };
}

/// Adds a pair, unless it is there already.
#[unsafe(no_mangle)]
pub extern "C" fn opc_pair_set_insert(set: Option<&mut opc_pair_set>, id0: u32, id1: u32) -> opc_status {
    guard(|| exclusive(&mut required(set, "the pair set")?.0).insert(id0, id1))
}

/// Removes a pair, if it is there.
#[unsafe(no_mangle)]
pub extern "C" fn opc_pair_set_remove(set: Option<&mut opc_pair_set>, id0: u32, id1: u32) -> opc_status {
    guard(|| exclusive(&mut required(set, "the pair set")?.0).remove(id0, id1))
}

/// Appends the pairs in sorted order, each with its lower number first. On failure the list is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn opc_pair_set_pairs(set: Option<&opc_pair_set>, pairs: Option<&mut opc_pair_list>) -> opc_status {
    guard(|| {
        let mut set = shared(&required(set, "the pair set")?.0);
        required(pairs, "the list of pairs")?.native_mut().extend_from_slice(set.pairs()?)
    })
}
