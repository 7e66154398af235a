//! Result lists of triangle numbers and of pairs.

use super::pointers::{Mirror, mirror, required};
use super::status::{guard, opc_status};
use crate::List;

/// No triangle.
pub const OPC_INVALID_ID: u32 = 0xffff_ffff;

const _: () = assert!(OPC_INVALID_ID == crate::RayHit::MISS.triangle);

/// A growable list of 32-bit numbers.
///
/// Every list in this header is all zero when empty, may be moved with `memcpy`, and is grown and freed only by
/// `opc_` functions. The caller may change its elements, and set `count` to anything up to `capacity`.
#[repr(C)]
pub struct opc_id_list {
    pub data: *mut u32,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_id_list, List<u32>);

/// Two triangles or objects that touch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_pair {
    pub id0: u32,
    pub id1: u32,
}
mirror!(opc_pair, [u32; 2]);

/// A growable list of pairs. See `opc_id_list`.
#[repr(C)]
pub struct opc_pair_list {
    pub data: *mut opc_pair,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_pair_list, List<[u32; 2]>);

/// Frees the memory of any kind of list, and leaves it empty.
pub(super) fn free_list<T>(list: Option<&mut impl Mirror<Native = List<T>>>) {
    if let Some(list) = list {
        *list.native_mut() = List::new();
    }
}

/// Gives the list room for exactly `capacity` elements, or for its `count` if that is more. On failure it is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn opc_id_list_set_capacity(list: Option<&mut opc_id_list>, capacity: usize) -> opc_status {
    guard(|| required(list, "the list")?.native_mut().set_capacity(capacity))
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_id_list_free(list: Option<&mut opc_id_list>) {
    free_list(list);
}

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_pair_list_free(list: Option<&mut opc_pair_list>) {
    free_list(list);
}
