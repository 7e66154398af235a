//! Source trees, and their queries.

use std::ffi::c_void;

use super::collider::{OPC_FLAG_FIRST_CONTACT, opc_collider};
use super::lists::opc_id_list;
use super::pointers::{Mirror, create, destroy, mirror, output, required};
use super::shapes::{opc_aabb, opc_capsule, opc_ray, opc_sphere};
use super::source_builder::{Callbacks, opc_source_builder};
use super::status::{guard, opc_status};
use crate::classic::{SourceBuilder, SourceNode, SourceTree};
use crate::{LeafCollider, List, Report, Result};

/// A binary tree of boxes over any primitives, at most 75 levels deep: OPCODE's AABBTree.
// A pointer to one is a pointer to a `SourceTree`, so that a model can lend its own.
pub struct opc_source_tree(());

/// A node of a source tree: OPCODE's AABBTreeNode.
#[repr(C)]
pub struct opc_source_node {
    /// Its extents are negative if no primitive below it is finite.
    pub aabb: opc_aabb,
    /// The positive and the negative child, or null in a leaf.
    pub children: *const opc_source_node,
    /// The primitives below it: `uint32_t` numbers, or `uint16_t` with `short_lists`. They are a run of the root's.
    pub primitives: *const c_void,
    pub primitive_count: u32,
    /// The place of that run in the root's list.
    pub first: u32,
}
mirror!(opc_source_node, SourceNode);

/// Describes a source tree.
#[repr(C)]
pub struct opc_source_info {
    /// The root is first, and children come after their parents. They are the tree's, and are refitted in place.
    pub nodes: *const opc_source_node,
    pub node_count: u32,
    /// The nodes that were split in halves, because the rules separated nothing or went too deep.
    pub forced_splits: u32,
    pub used_bytes: usize,
    pub reserved: [usize; 2],
}

/// # Safety
/// The pointer must be null, or to a tree that is alive during `'a`.
pub(super) unsafe fn source<'a>(tree: *const opc_source_tree) -> Result<&'a SourceTree> {
    // SAFETY: the caller vouches for it.
    required(unsafe { tree.cast::<SourceTree>().as_ref() }, "the source tree")
}

fn create_tree(out: Option<&mut *mut opc_source_tree>, make: impl FnOnce() -> Result<SourceTree>) -> Result<()> {
    let (out, mut tree) = (output(out)?, std::ptr::null_mut());
    let outcome = create(Some(&mut tree), make);
    *out = tree.cast();
    outcome
}

/// Builds a source tree. It keeps nothing of the builder's. On failure `*tree` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_build(
    builder: Option<&opc_source_builder>,
    tree: Option<&mut *mut opc_source_tree>,
) -> opc_status {
    guard(|| {
        create_tree(tree, || {
            let builder = required(builder, "the builder")?;
            // SAFETY: the caller vouches for the builder.
            match unsafe { builder.stored() }? {
                Some(mut stored) => SourceTree::build(&mut stored, &builder.options()),
                None => SourceTree::build(&mut Callbacks::new(builder), &builder.options()),
            }
        })
    })
}

/// Makes an independent copy of a source tree, for the caller to destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_clone(
    tree: *const opc_source_tree,
    copy: Option<&mut *mut opc_source_tree>,
) -> opc_status {
    // SAFETY: the caller passes null, or a tree that is alive.
    guard(|| create_tree(copy, || unsafe { source(tree) }?.try_clone()))
}

/// Frees a source tree that is not a model's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_destroy(tree: *mut opc_source_tree) {
    // SAFETY: the caller passes null, or a tree that it owns.
    unsafe { destroy(tree.cast::<SourceTree>()) };
}

/// Fits the boxes to as many primitives as before. With `from_leaves` the builder is asked only about leaves, which is
/// faster: OPCODE's Refit2. If it fails, some boxes are still the old ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_refit(
    tree: *mut opc_source_tree,
    builder: Option<&opc_source_builder>,
    from_leaves: bool,
) -> opc_status {
    fn refit(tree: &mut SourceTree, builder: &mut impl SourceBuilder, from_leaves: bool) -> Result<()> {
        if from_leaves { tree.refit_from_leaves(builder) } else { tree.refit(builder) }
    }
    guard(|| {
        // SAFETY: the caller passes null, or a tree that it owns.
        let tree = required(unsafe { tree.cast::<SourceTree>().as_mut() }, "the source tree")?;
        let builder = required(builder, "the builder")?;
        // SAFETY: the caller vouches for the builder.
        match unsafe { builder.stored() }? {
            Some(mut stored) => refit(tree, &mut stored, from_leaves),
            None => refit(tree, &mut Callbacks::new(builder), from_leaves),
        }
    })
}

/// Describes a source tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_get_info(
    tree: *const opc_source_tree,
    info: Option<&mut opc_source_info>,
) -> opc_status {
    guard(|| {
        // SAFETY: the caller passes null, or a tree that is alive.
        let tree = unsafe { source(tree) }?;
        *output(info)? = opc_source_info {
            nodes: tree.nodes().as_ptr().cast(),
            node_count: tree.nodes().len() as u32,
            forced_splits: tree.forced_splits() as u32,
            used_bytes: tree.used_bytes(),
            reserved: [0; 2],
        };
        Ok(())
    })
}

/// # Safety
/// The tree must be null or alive.
unsafe fn collide(
    collider: Option<&mut opc_collider>,
    tree: *const opc_source_tree,
    found: Option<&mut opc_id_list>,
    query: impl FnOnce(LeafCollider, &SourceTree, &mut List<u32>) -> Result<Report>,
) -> opc_status {
    guard(|| {
        let collider = required(collider, "the collider")?;
        let settings = LeafCollider::new()
            .first_contact(collider.has(OPC_FLAG_FIRST_CONTACT))
            .max_results(collider.max_results as usize);
        // SAFETY: the caller vouches for the tree.
        let tree = unsafe { source(tree) };
        collider.record(tree.and_then(|tree| query(settings, tree, required(found, "the list")?.native_mut())))
    })
}

/// Appends to `found` every primitive of each leaf whose box a sphere touches. The first contact is one whole leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_collide_sphere(
    collider: Option<&mut opc_collider>,
    sphere: Option<&opc_sphere>,
    tree: *const opc_source_tree,
    found: Option<&mut opc_id_list>,
) -> opc_status {
    let sphere = required(sphere, "the sphere").map(Mirror::native);
    // SAFETY: the caller vouches for the tree.
    unsafe { collide(collider, tree, found, |settings, tree, found| settings.collide_sphere(sphere?, tree, found)) }
}

/// As `opc_source_tree_collide_sphere`, for a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_collide_aabb(
    collider: Option<&mut opc_collider>,
    aabb: Option<&opc_aabb>,
    tree: *const opc_source_tree,
    found: Option<&mut opc_id_list>,
) -> opc_status {
    let bounds = required(aabb, "the box").map(|aabb| aabb.load());
    // SAFETY: the caller vouches for the tree.
    unsafe { collide(collider, tree, found, |settings, tree, found| settings.collide_aabb(&bounds?, tree, found)) }
}

/// As `opc_source_tree_collide_sphere`, for a capsule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_collide_capsule(
    collider: Option<&mut opc_collider>,
    capsule: Option<&opc_capsule>,
    tree: *const opc_source_tree,
    found: Option<&mut opc_id_list>,
) -> opc_status {
    let capsule = required(capsule, "the capsule").map(Mirror::native);
    // SAFETY: the caller vouches for the tree.
    unsafe { collide(collider, tree, found, |settings, tree, found| settings.collide_capsule(capsule?, tree, found)) }
}

/// As `opc_source_tree_collide_sphere`, for a ray as far as `max_dist`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_source_tree_collide_ray(
    collider: Option<&mut opc_collider>,
    ray: Option<&opc_ray>,
    max_dist: f32,
    tree: *const opc_source_tree,
    found: Option<&mut opc_id_list>,
) -> opc_status {
    let ray = required(ray, "the ray").map(Mirror::native);
    // SAFETY: the caller vouches for the tree.
    unsafe { collide(collider, tree, found, |settings, tree, found| settings.collide_ray(ray?, max_dist, tree, found)) }
}
