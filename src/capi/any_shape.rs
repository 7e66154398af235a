//! Any of the solids that can be swept, or asked for contacts.

use super::pointers::{Mirror, required};
use super::shapes::{opc_capsule, opc_obb, opc_sphere};
use crate::{Error, Result, Shape};

/// An `opc_shape` that holds `solid.sphere`.
pub const OPC_SHAPE_SPHERE: u32 = 1;
/// An `opc_shape` that holds `solid.capsule`.
pub const OPC_SHAPE_CAPSULE: u32 = 2;
/// An `opc_shape` that holds `solid.obb`.
pub const OPC_SHAPE_OBB: u32 = 3;

/// What an `opc_shape` holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub union opc_solid {
    pub sphere: opc_sphere,
    pub capsule: opc_capsule,
    pub obb: opc_obb,
}

/// A sphere, a capsule or a box. Set `kind`, and the member of `solid` that it names.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_shape {
    /// One of the `OPC_SHAPE_` values.
    pub kind: u32,
    pub solid: opc_solid,
}

/// Refuses a shape that is null, or of no known kind.
#[inline(always)]
pub(super) fn shape_of(shape: Option<&opc_shape>) -> Result<Shape> {
    let opc_shape { kind, solid } = required(shape, "the shape")?;
    // SAFETY: the caller has set the member that `kind` names.
    unsafe {
        match *kind {
            OPC_SHAPE_SPHERE => Ok(Shape::Sphere(*solid.sphere.native())),
            OPC_SHAPE_CAPSULE => Ok(Shape::Capsule(*solid.capsule.native())),
            OPC_SHAPE_OBB => Ok(Shape::Obb(*solid.obb.native())),
            _ => Err(Error::invalid("the shape's kind", "is not one of the OPC_SHAPE_ values")),
        }
    }
}
