//! The description of a caller's triangles.

use std::ffi::c_void;

use super::pointers::{Mirror, array_mut, required};
use super::shapes::opc_point;
use super::status::{guard, opc_status};
use crate::Mesh;
use crate::mesh::{Reader, UNKNOWN_COUNT, format};

/// Three `uint32_t` indices to a triangle.
pub const OPC_INDEX_U32: u32 = 0;
/// Three `uint16_t` indices to a triangle.
pub const OPC_INDEX_U16: u32 = 1;
/// No indices: triangle t has vertices 3t, 3t + 1 and 3t + 2.
pub const OPC_INDEX_NONE: u32 = 2;
/// A packed model's own copy, as `opc_model_get_mesh` describes it. Any function takes it, but only the library can
/// read its arrays, and its `vertex_count` counts no vertices: see `opc_mesh_get_triangle`.
pub const OPC_INDEX_PACKED: u32 = 3;
/// Three floats to a vertex.
pub const OPC_VERTEX_FLOAT: u32 = 0;
/// Three doubles to a vertex, which are rounded to floats as they are read.
pub const OPC_VERTEX_DOUBLE: u32 = 1;
/// A `vertex_count` for an array of unknown length. Indices are then trusted, and reading is slower.
pub const OPC_UNKNOWN_COUNT: u32 = 0xffff_ffff;

const _: () = assert!(
    OPC_INDEX_U32 == format::INDEX_U32
        && OPC_INDEX_U16 == format::INDEX_U16
        && OPC_INDEX_NONE == format::INDEX_NONE
        && OPC_INDEX_PACKED == format::INDEX_PACKED
        && OPC_VERTEX_FLOAT == format::VERTEX_F32
        && OPC_VERTEX_DOUBLE == format::VERTEX_F64
        && OPC_UNKNOWN_COUNT == UNKNOWN_COUNT
);

/// Writes the corners of each `triangles[i]` from `corners[3 * i]` on, and returns true, or false to cancel the call
/// that asked. `count` is at least 1, and may be large. Every corner must be written: NaN hides a triangle.
///
/// It is only called on the thread that made that call, and must not throw.
pub type opc_mesh_callback = Option<
    unsafe extern "C" fn(triangles: *const u32, count: usize, corners: *mut opc_point, user_data: *mut c_void) -> bool,
>;

/// Where a mesh's triangles are: OPCODE's MeshInterface. The arrays stay the caller's, and queries read them.
///
/// A triangle with a NaN or infinite corner touches nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_mesh {
    pub triangle_count: u32,
    pub vertex_count: u32,
    pub triangles: *const c_void,
    pub vertices: *const c_void,
    /// Bytes from one triangle to the next.
    pub triangle_stride: u32,
    /// Bytes from one vertex to the next.
    pub vertex_stride: u32,
    /// An `OPC_INDEX_` value.
    pub index_format: u32,
    /// An `OPC_VERTEX_` value.
    pub vertex_format: u32,
    /// If it is not null, this is used instead of the arrays.
    pub callback: opc_mesh_callback,
    pub user_data: *mut c_void,
    pub reserved: [usize; 2],
}

const _: () = assert!(std::mem::offset_of!(opc_mesh, reserved) == size_of::<Mesh>());

impl opc_mesh {
    pub(super) fn from_native(mesh: &Mesh) -> Self {
        // SAFETY: every field may be zero, and the structure starts with the fields of a `Mesh`.
        unsafe {
            let mut described: Self = std::mem::zeroed();
            (&raw mut described).cast::<Mesh>().write(*mesh);
            described
        }
    }

    /// The C caller vouches for the arrays, as for every pointer that it passes.
    #[inline(always)]
    pub(super) fn native(&self) -> &Mesh<'_> {
        // SAFETY: the structure starts with the fields of a `Mesh`, which is checked before it is read from.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

/// Describes plain arrays: three `uint32_t` to a triangle, and three floats to a vertex. For any other layout, or a
/// callback, change the fields afterwards. The arrays may be null until the mesh is used.
#[unsafe(no_mangle)]
pub extern "C" fn opc_mesh_init(
    mesh: Option<&mut opc_mesh>,
    triangles: *const c_void,
    triangle_count: u32,
    vertices: *const c_void,
    vertex_count: u32,
) {
    if let Some(mesh) = mesh {
        *mesh = opc_mesh { triangles, triangle_count, vertices, vertex_count, ..opc_mesh::from_native(&Mesh::EMPTY) };
    }
}

/// Checks the description and every index, as building a model does.
#[unsafe(no_mangle)]
pub extern "C" fn opc_mesh_validate(mesh: Option<&opc_mesh>) -> opc_status {
    guard(|| Reader::new(required(mesh, "the mesh")?.native())?.check_indices())
}

/// Writes a triangle's corners, as queries read them, to an array of three. A vertex that does not exist is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_mesh_get_triangle(
    mesh: Option<&opc_mesh>,
    triangle: u32,
    corners: *mut opc_point,
) -> opc_status {
    guard(|| {
        let read = required(mesh, "the mesh")?.native().triangle(triangle)?;
        // SAFETY: the caller vouches for the room.
        let places = unsafe { array_mut(corners, read.len(), "the array for the corners") }?;
        places.iter_mut().zip(read).for_each(|(place, corner)| *place = opc_point::from_native(corner));
        Ok(())
    })
}
