//! The pairs of a dynamic tree.

use super::box_pruning::tell_truncation;
use super::dynamic_tree::{opc_dynamic_tree, opc_object};
use super::lists::free_list;
use super::pointers::{Mirror, mirror, output, required};
use super::status::{guard, opc_status};
use crate::List;
use crate::broadphase::{DynamicTree, Object, PairChanges, PairFilter};

/// Two objects whose boxes overlap or touch. The first has the lower index: the low 32 bits of its handle.
#[repr(C)]
pub struct opc_object_pair {
    pub first: opc_object,
    pub second: opc_object,
}

/// A growable list of pairs of objects. See `opc_id_list`.
#[repr(C)]
pub struct opc_object_pair_list {
    pub data: *mut opc_object_pair,
    pub count: usize,
    pub capacity: usize,
}
mirror!(opc_object_pair_list, List<[Object; 2]>);

/// How the pairs changed between two updates. It starts all zero; free each of its lists.
#[repr(C)]
pub struct opc_pair_changes {
    /// The pairs that overlap now, and did not then.
    pub began: opc_object_pair_list,
    /// The pairs that overlapped then, and do not now. A removed object has the handle and user data that it last had.
    pub ended: opc_object_pair_list,
}
mirror!(opc_pair_changes, PairChanges);

/// Frees the list's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_object_pair_list_free(list: Option<&mut opc_object_pair_list>) {
    free_list(list);
}

/// Replaces the contents of `pairs` with the pairs that overlap now, of which one object matches each mask.
///
/// At most `max_pairs` are listed; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were
/// more. If memory runs out the list is left empty.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_pairs(
    tree: Option<&opc_dynamic_tree>,
    mask0: u64,
    mask1: u64,
    max_pairs: usize,
    pairs: Option<&mut opc_object_pair_list>,
    truncated: Option<&mut bool>,
) -> opc_status {
    guard(|| {
        let (tree, filter) = (opc_dynamic_tree::read(tree)?, PairFilter { masks: [mask0, mask1], max_pairs });
        let listing = tree.pairs(&filter, required(pairs, "the list of pairs")?.native_mut())?;
        tell_truncation(listing, truncated);
        Ok(())
    })
}

/// Replaces the contents of `changes` with the pairs that began and ended since the last update, in any category.
///
/// The cost follows the number of objects that were inserted, removed or given a new fat box. At most `max_pairs` are
/// listed in all; SIZE_MAX sets no limit. `truncated`, which may be null, is set to whether there were more. An update
/// that fails or is truncated does not count: the next one reports its changes again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_update_pairs(
    tree: *mut opc_dynamic_tree,
    max_pairs: usize,
    changes: Option<&mut opc_pair_changes>,
    truncated: Option<&mut bool>,
) -> opc_status {
    let update = |tree: &mut DynamicTree| {
        let listing = tree.update_pairs(max_pairs, output(changes)?.native_mut())?;
        tell_truncation(listing, truncated);
        Ok(())
    };
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, update) }
}
