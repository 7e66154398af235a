//! OPCODE's four optimized trees, for callers who walk them.

use std::ffi::c_void;
use std::ptr;

use super::mesh::opc_mesh;
use super::model::{built, opc_model};
use super::pointers::{Mirror, create, output};
use super::shapes::{opc_aabb, opc_point};
use super::source_tree::{opc_source_tree, source};
use super::status::{guard, opc_status};
use crate::Model;

/// A box in 16 bits. Multiply by the tree's `center_coeff` and `extents_coeff`.
#[repr(C)]
pub struct opc_quantized_aabb {
    pub center: [i16; 3],
    pub extents: [u16; 3],
}

/// A node of the plain layout: OPCODE's AABBCollisionNode.
#[repr(C)]
pub struct opc_plain_node {
    pub aabb: opc_aabb,
    /// `triangle << 1 | 1` in a leaf, or else the address of the positive child, which the negative one follows.
    pub data: usize,
}

/// A node of the no-leaf layout: OPCODE's AABBNoLeafNode.
#[repr(C)]
pub struct opc_no_leaf_node {
    pub aabb: opc_aabb,
    /// For the positive and the negative side: `triangle << 1 | 1`, or else the child's address.
    pub data: [usize; 2],
}

/// As `opc_plain_node`: OPCODE's AABBQuantizedNode.
#[repr(C)]
pub struct opc_quantized_node {
    pub aabb: opc_quantized_aabb,
    pub data: usize,
}

/// As `opc_no_leaf_node`: OPCODE's AABBQuantizedNoLeafNode.
#[repr(C)]
pub struct opc_quantized_no_leaf_node {
    pub aabb: opc_quantized_aabb,
    pub data: [usize; 2],
}

/// The nodes of a classic tree, in whichever layout it has. The root is first, and children come after their parents.
#[repr(C)]
pub union opc_classic_nodes {
    pub any: *const c_void,
    pub plain: *const opc_plain_node,
    pub no_leaf: *const opc_no_leaf_node,
    pub quantized: *const opc_quantized_node,
    pub quantized_no_leaf: *const opc_quantized_no_leaf_node,
}

/// Describes the tree that OPCODE's GetTree() returns. Its arrays are the model's, and last as long.
///
/// Each box holds every finite triangle below it. With none, its extents are negative, or zero if it is quantized.
#[repr(C)]
pub struct opc_classic_tree {
    pub nodes: opc_classic_nodes,
    /// 2N - 1 over N leaves, or N - 1 without leaf nodes. If it is 0, `nodes` is null.
    pub node_count: u32,
    pub no_leaf: bool,
    pub quantized: bool,
    /// A refit changes these two, so describe the tree again after one.
    pub center_coeff: opc_point,
    pub extents_coeff: opc_point,
    /// Null, unless the model's `leaf_limit` is more than 1. The nodes then name entries of this array instead of
    /// triangles, and an entry is `first << 4 | (count - 1)` of a run of `indices`.
    pub leaf_triangles: *const u32,
    pub indices: *const u32,
    pub reserved: [usize; 2],
}

/// Describes a model's classic tree.
///
/// The first call makes the tree, from `mesh` or, if that is null, from the model's own. It may come from any thread.
/// A refit then updates the nodes where they are.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_classic_tree(
    model: Option<&opc_model>,
    mesh: Option<&opc_mesh>,
    tree: Option<&mut opc_classic_tree>,
) -> opc_status {
    guard(|| {
        let (model, described) = (built(model)?, output(tree)?);
        let tree = model.model.classic_tree(model.mesh_or(mesh))?;
        let ((root, leaves), (center, extents)) = (tree.raw_parts(), tree.quantization_steps());
        let start = |list: &[u32]| list.first().map_or(ptr::null(), |_| list.as_ptr());
        *described = opc_classic_tree {
            nodes: opc_classic_nodes {
                any: ptr::with_exposed_provenance(if tree.node_count() > 0 { root } else { 0 }),
            },
            node_count: tree.node_count() as u32,
            no_leaf: model.model.is_no_leaf(),
            quantized: model.model.is_quantized(),
            center_coeff: opc_point::from_native(center),
            extents_coeff: opc_point::from_native(extents),
            leaf_triangles: start(&leaves.runs),
            indices: start(&leaves.indices),
            reserved: [0; 2],
        };
        Ok(())
    })
}

/// Builds a model whose classic tree has the shape of a source tree, which must have one triangle in each leaf.
///
/// The model has no mesh: name one in each query, or call `opc_model_set_mesh`. On failure `*model` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_build_from_source_tree(
    tree: *const opc_source_tree,
    no_leaf: bool,
    quantized: bool,
    model: Option<&mut *mut opc_model>,
) -> opc_status {
    guard(|| {
        create(model, || {
            // SAFETY: the caller passes null, or a tree that is alive.
            let model = Model::from_source_tree(unsafe { source(tree) }?, no_leaf, quantized)?;
            let mesh = opc_model::absent_mesh(&model);
            Ok(opc_model::new(model, &mesh))
        })
    })
}

/// The source tree of a model that was built with `keep_original`, or else null. It is the model's, and is refitted
/// with it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_source_tree(model: Option<&opc_model>) -> *const opc_source_tree {
    model.and_then(|model| model.model.source_tree()).map_or(ptr::null(), |tree| ptr::from_ref(tree).cast())
}
