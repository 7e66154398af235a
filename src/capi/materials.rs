//! Sets of materials.

use super::collider::opc_collider;
use super::pointers::{Mirror, mirror};
use crate::MaterialFilter;

/// A set of the 256 materials: material m is bit `m % 32` of word `m / 32`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_material_filter {
    pub words: [u32; 8],
}
mirror!(opc_material_filter, MaterialFilter);

/// Fills a set with every material, or with none.
#[unsafe(no_mangle)]
pub extern "C" fn opc_material_filter_init(filter: Option<&mut opc_material_filter>, all: bool) {
    if let Some(filter) = filter {
        *filter.native_mut() = if all { MaterialFilter::ALL } else { MaterialFilter::NONE };
    }
}

/// Adds a material to a set, or takes it out.
#[unsafe(no_mangle)]
pub extern "C" fn opc_material_filter_set(filter: Option<&mut opc_material_filter>, material: u8, included: bool) {
    if let Some(filter) = filter.map(Mirror::native_mut) {
        *filter = if included { filter.with(material) } else { filter.without(material) };
    }
}

/// Makes queries ignore the triangles, of either model, whose material is not in the set. Null, the default, ignores
/// none. The collider keeps the pointer. A model that is not a world mesh is all of material 0.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_set_material_filter(
    collider: Option<&mut opc_collider>,
    filter: *const opc_material_filter,
) {
    if let Some(collider) = collider {
        collider.material_filter = filter;
    }
}
