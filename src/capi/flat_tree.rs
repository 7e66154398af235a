//! A model's tree as plain binary nodes.

use super::lists::opc_id_list;
use super::mesh::opc_mesh;
use super::model::{built, opc_model};
use super::pointers::{Mirror, mirror, required};
use super::shapes::opc_bounds;
use super::status::{guard, opc_status};
use crate::{FlatNode, FlatTree};

/// A node of an `opc_flat_tree`, in 32 bytes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_flat_node {
    /// The tight box around its finite triangles. It is inverted if it has none.
    pub bounds: opc_bounds,
    /// For a branch, the first of its two children, which are side by side and after it. For a leaf, where its
    /// triangles start in the tree's `triangles`.
    pub first: u32,
    /// The number of a leaf's triangles, from 1 to 4, or 0 for a branch.
    pub count: u32,
}
mirror!(opc_flat_node, FlatNode);

/// A growable list of nodes. See `opc_id_list`.
#[repr(C)]
pub struct opc_flat_node_list {
    pub data: *mut opc_flat_node,
    pub count: usize,
    pub capacity: usize,
}

/// A binary tree with the shape of a model's own, for engines that walk it or upload it. It is all zero when empty.
#[repr(C)]
pub struct opc_flat_tree {
    /// The root is the first.
    pub nodes: opc_flat_node_list,
    /// Each triangle's number once, in the order of the leaves.
    pub triangles: opc_id_list,
}
mirror!(opc_flat_tree, FlatTree);

/// Replaces `tree` with a copy of any model's tree, for the caller to free. Make another after a refit.
///
/// `mesh` is read instead of the model's own triangles, unless it is null. On failure `tree` is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_flatten(
    model: Option<&opc_model>,
    mesh: Option<&opc_mesh>,
    tree: Option<&mut opc_flat_tree>,
) -> opc_status {
    guard(|| {
        let (model, tree) = (built(model)?, required(tree, "the flat tree")?);
        *tree.native_mut() = FlatTree::new(&model.model, model.mesh_or(mesh))?;
        Ok(())
    })
}

/// Frees the tree's memory, and leaves it empty and usable.
#[unsafe(no_mangle)]
pub extern "C" fn opc_flat_tree_free(tree: Option<&mut opc_flat_tree>) {
    if let Some(tree) = tree {
        *tree.native_mut() = FlatTree::default();
    }
}
