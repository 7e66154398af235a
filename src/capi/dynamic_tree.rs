//! The dynamic tree: making it, changing it and reading it.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;

use super::pointers::{Mirror, array, array_mut, create, destroy, mirror, output, required};
use super::shapes::{opc_bounds, opc_point};
use super::status::{guard, opc_status};
use crate::broadphase::{ALL_CATEGORIES, DynamicTree, Handle, NewObject, Object, Rebuild, TreeSettings};
use crate::{Error, List, Result};

/// Names an object in one dynamic tree, and is never 0. Once the object is removed the handle is stale for good.
///
/// The low 32 bits are a small number that no other object in the tree has now, for use as an index.
pub type opc_handle = u64;

/// Every category bit. As a mask it finds every object, even one that has no bits.
pub const OPC_ALL_CATEGORIES: u64 = 0xffff_ffff_ffff_ffff;
const _: () = assert!(OPC_ALL_CATEGORIES == ALL_CATEGORIES);

/// A tree of boxes that come, move and go. It answers queries, and tells which boxes overlap.
///
/// Each object has its true box, and a fat box around that which is kept while the true one stays inside. A box may be
/// infinite; an inverted one, or one with a NaN, is refused. A call that fails changes nothing. A query's callback may
/// read and query the tree. It is refused if it tries to change it, and must not destroy it.
pub struct opc_dynamic_tree {
    tree: DynamicTree,
    running_queries: AtomicUsize,
}

impl opc_dynamic_tree {
    pub(super) fn read(this: Option<&Self>) -> Result<&DynamicTree> {
        Ok(&required(this, "the tree")?.tree)
    }

    /// Runs a query that calls back, during which the tree refuses to change.
    pub(super) fn query(this: Option<&Self>, query: impl FnOnce(&DynamicTree) -> Result<()>) -> Result<()> {
        let Self { tree, running_queries } = required(this, "the tree")?;
        running_queries.fetch_add(1, Ordering::Relaxed);
        let result = query(tree);
        running_queries.fetch_sub(1, Ordering::Relaxed);
        result
    }

    /// Runs the body of an exported function that changes the tree.
    ///
    /// # Safety
    /// `this` must be null or a tree that no other thread is using.
    #[inline(always)]
    pub(super) unsafe fn change(this: *mut Self, change: impl FnOnce(&mut DynamicTree) -> Result<()>) -> opc_status {
        guard(|| {
            // SAFETY: at most a query further up this thread's stack is using it, and that only reads.
            let running_queries =
                required(unsafe { this.as_ref() }, "the tree")?.running_queries.load(Ordering::Relaxed);
            Error::unless(running_queries == 0, "the tree", "cannot be changed during a query of it")?;
            // SAFETY: it is not null, and nothing else is using it.
            change(unsafe { &mut (*this).tree })
        })
    }
}

/// How a dynamic tree pads its boxes, and which boxes its pairs are of.
#[repr(C)]
pub struct opc_dynamic_tree_settings {
    /// A length added to each side of a true box to make its fat box. The default is 0.
    pub margin: f32,
    /// The share of the true box's size along each axis that is added too. The default is 0.1.
    pub relative_margin: f32,
    /// Whether pairs are of the true boxes, and not of the fat ones. Every move then counts. The default is false.
    pub exact_pairs: bool,
    pub reserved: [u32; 5],
}

/// An object to insert. This layout will never change.
#[repr(C)]
pub struct opc_new_object {
    pub bounds: opc_bounds,
    /// Any number, which comes back with each result. A pointer fits.
    pub user_data: u64,
    /// A query finds the object if its mask has one of these bits.
    pub categories: u64,
}
mirror!(opc_new_object, NewObject);

/// An object that was found. This layout will never change.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_object {
    pub handle: opc_handle,
    pub user_data: u64,
}
mirror!(opc_object, Object);

/// All that a dynamic tree knows about an object.
#[repr(C)]
pub struct opc_object_info {
    pub bounds: opc_bounds,
    pub fat_bounds: opc_bounds,
    pub user_data: u64,
    pub categories: u64,
    pub reserved: [u64; 2],
}

/// The size and quality of a dynamic tree.
#[repr(C)]
pub struct opc_dynamic_tree_stats {
    /// The number of steps from the root to the farthest leaf.
    pub height: u32,
    /// The areas of all inner nodes over that of the root. For the same boxes, less is better.
    pub area_ratio: f32,
    /// The heap memory that the tree holds.
    pub used_bytes: usize,
    pub reserved: [usize; 4],
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_settings_init(settings: Option<&mut opc_dynamic_tree_settings>) {
    if let Some(settings) = settings {
        let TreeSettings { margin, relative_margin, exact_pairs } = TreeSettings::default();
        *settings = opc_dynamic_tree_settings { margin, relative_margin, exact_pairs, reserved: [0; 5] };
    }
}

/// Makes an empty tree. `settings` may be null, for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_create(
    settings: Option<&opc_dynamic_tree_settings>,
    tree: Option<&mut *mut opc_dynamic_tree>,
) -> opc_status {
    let settings = match settings {
        None => TreeSettings::default(),
        Some(&opc_dynamic_tree_settings { margin, relative_margin, exact_pairs, .. }) => {
            TreeSettings { margin, relative_margin, exact_pairs }
        }
    };
    let make = || Ok(opc_dynamic_tree { tree: DynamicTree::new(settings)?, running_queries: AtomicUsize::new(0) });
    guard(|| create(tree, make))
}

/// Frees the tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_destroy(tree: *mut opc_dynamic_tree) {
    // SAFETY: it is null or came from the matching `_create`, and the caller gives it up.
    unsafe { destroy(tree) };
}

/// Adds all of the objects or none, and writes `count` handles in the same order.
///
/// For many objects, one call is faster than one for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_insert(
    tree: *mut opc_dynamic_tree,
    objects: *const opc_new_object,
    count: usize,
    handles: *mut opc_handle,
) -> opc_status {
    let insert = |tree: &mut DynamicTree| {
        // SAFETY: the caller vouches for both arrays.
        let arrays = unsafe {
            (array(objects, count, "the array of objects")?, array_mut(handles, count, "the array of handles")?)
        };
        match (Mirror::native_slice(arrays.0), arrays.1) {
            ([object], [handle]) => *handle = tree.insert(object)?.to_bits(),
            (objects, handles) => {
                let mut made = List::new();
                tree.insert_many(objects, &mut made)?;
                handles.iter_mut().zip(&made).for_each(|(handle, made)| *handle = made.to_bits());
            }
        }
        Ok(())
    };
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, insert) }
}

/// Removes an object. The next update reports its pairs as ended. This never allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_remove(tree: *mut opc_dynamic_tree, handle: opc_handle) -> opc_status {
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, |tree| tree.remove(Handle::from_bits(handle))) }
}

/// Gives an object a new true box, at any distance. This never allocates.
///
/// If it needs a new fat box, that is stretched by `displacement`: how far the object is expected to go in the next few
/// steps. `refattened` is set to whether it did. Both may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_move(
    tree: *mut opc_dynamic_tree,
    handle: opc_handle,
    bounds: Option<&opc_bounds>,
    displacement: Option<&opc_point>,
    refattened: Option<&mut bool>,
) -> opc_status {
    let move_object = |tree: &mut DynamicTree| {
        let displacement = displacement.map_or(Vec3::ZERO, |displacement| *displacement.native());
        let is_new =
            tree.move_object(Handle::from_bits(handle), required(bounds, "the box")?.native(), displacement)?;
        if let Some(refattened) = refattened {
            *refattened = is_new;
        }
        Ok(())
    };
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, move_object) }
}

/// Changes the number that comes back with an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_set_user_data(
    tree: *mut opc_dynamic_tree,
    handle: opc_handle,
    user_data: u64,
) -> opc_status {
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, |tree| tree.set_user_data(Handle::from_bits(handle), user_data)) }
}

/// Changes an object's category bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_set_categories(
    tree: *mut opc_dynamic_tree,
    handle: opc_handle,
    categories: u64,
) -> opc_status {
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, |tree| tree.set_categories(Handle::from_bits(handle), categories)) }
}

/// Arranges the tree afresh, which may speed up queries. Handles, boxes and pairs stay as they are.
///
/// Unless `full`, only the nodes above the objects that were inserted, or got a new fat box, since the last rebuild.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_dynamic_tree_rebuild(tree: *mut opc_dynamic_tree, full: bool) -> opc_status {
    let how_much = if full { Rebuild::Full } else { Rebuild::Partial };
    // SAFETY: the caller vouches for the tree.
    unsafe { opc_dynamic_tree::change(tree, |tree| tree.rebuild(how_much)) }
}

/// The number of objects, or 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_count(tree: Option<&opc_dynamic_tree>) -> usize {
    opc_dynamic_tree::read(tree).map_or(0, DynamicTree::len)
}

/// Reads an object.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_get_object(
    tree: Option<&opc_dynamic_tree>,
    handle: opc_handle,
    info: Option<&mut opc_object_info>,
) -> opc_status {
    guard(|| {
        let (tree, handle) = (opc_dynamic_tree::read(tree)?, Handle::from_bits(handle));
        *output(info)? = opc_object_info {
            bounds: Mirror::from_native(tree.bounds(handle)?),
            fat_bounds: Mirror::from_native(tree.fat_bounds(handle)?),
            user_data: tree.user_data(handle)?,
            categories: tree.categories(handle)?,
            reserved: [0; 2],
        };
        Ok(())
    })
}

/// Measures the tree, which reads all of it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_get_stats(
    tree: Option<&opc_dynamic_tree>,
    stats: Option<&mut opc_dynamic_tree_stats>,
) -> opc_status {
    guard(|| {
        let measured = opc_dynamic_tree::read(tree)?.stats();
        *output(stats)? = opc_dynamic_tree_stats {
            height: measured.height,
            area_ratio: measured.area_ratio,
            used_bytes: measured.used_bytes,
            reserved: [0; 4],
        };
        Ok(())
    })
}

/// Checks every invariant. OPC_ERROR_INVALID means a fault in the library, and the message names it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_dynamic_tree_validate(tree: Option<&opc_dynamic_tree>) -> opc_status {
    guard(|| opc_dynamic_tree::read(tree)?.validate())
}
