//! What a source tree is built over: triangles, boxes, points or the caller's own primitives.

use std::ffi::c_void;
use std::ptr;

use glam::Vec3;

use super::mesh::opc_mesh;
use super::pointers::{Mirror, array, mirror, output, required};
use super::shapes::{opc_aabb, opc_bounds, opc_point};
use super::status::{guard, opc_status};
use crate::classic::{CenteredBox, PrimitiveBoxes, SourceBuilder, SourceOptions};
use crate::{Error, List, Result, SplittingRules};

mirror!(opc_aabb, CenteredBox);

/// Some of a builder's primitives, lent to a callback.
#[repr(C)]
pub struct opc_primitives {
    /// `uint32_t` numbers, or `uint16_t` with `short_lists`.
    pub list: *const c_void,
    pub count: u32,
    /// The box around them.
    pub aabb: opc_aabb,
}

/// How to build a source tree: OPCODE's AABBTreeBuilder.
///
/// The primitives come from the first of `mesh`, `boxes`, `points` and the callbacks that is not null. Each callback
/// runs on the caller's thread, must not throw, and returns true, or false to cancel.
#[repr(C)]
pub struct opc_source_builder {
    /// A mesh has its own count.
    pub primitive_count: u32,
    /// `OPC_SPLIT_` flags.
    pub rules: u32,
    /// The most primitives in a leaf.
    pub leaf_limit: u32,
    /// Lists of primitives are of `uint16_t`, which limits the tree to 65536.
    pub short_lists: bool,
    pub mesh: *const opc_mesh,
    pub boxes: *const opc_bounds,
    pub points: *const opc_point,
    /// Writes `node->aabb`.
    pub compute_box: Option<unsafe extern "C" fn(node: *mut opc_primitives, user_data: *mut c_void) -> bool>,
    /// Writes the point that decides on which side of a split a primitive goes.
    pub get_center:
        Option<unsafe extern "C" fn(primitive: u32, center: *mut opc_point, user_data: *mut c_void) -> bool>,
    /// May be null. Writes one coordinate of that point.
    pub get_coordinate:
        Option<unsafe extern "C" fn(primitive: u32, axis: u32, value: *mut f32, user_data: *mut c_void) -> bool>,
    /// May be null. Writes where along an axis to split a node.
    pub get_split_value: Option<
        unsafe extern "C" fn(node: *const opc_primitives, axis: u32, value: *mut f32, user_data: *mut c_void) -> bool,
    >,
    /// May be null. Writes whether to split a node that is over the leaf limit.
    pub should_split:
        Option<unsafe extern "C" fn(node: *const opc_primitives, split: *mut bool, user_data: *mut c_void) -> bool>,
    pub user_data: *mut c_void,
    pub reserved: [usize; 4],
}

/// Sets the rules of a model's source tree, one primitive to a leaf, and no primitives.
#[unsafe(no_mangle)]
pub extern "C" fn opc_source_builder_init(builder: Option<&mut opc_source_builder>) {
    if let Some(builder) = builder {
        // SAFETY: every field may be zero.
        let blank = unsafe { std::mem::zeroed() };
        *builder = opc_source_builder { rules: SplittingRules::default().0, leaf_limit: 1, ..blank };
    }
}

/// Writes the least box by centre and extents that holds all of `bounds`, however its faces are rounded. If `bounds`
/// is inverted or has a NaN, the extents are negative.
#[unsafe(no_mangle)]
pub extern "C" fn opc_aabb_from_bounds(bounds: Option<&opc_bounds>, aabb: Option<&mut opc_aabb>) -> opc_status {
    guard(|| {
        let around = CenteredBox::around(required(bounds, "the box")?.native());
        *output(aabb)? = opc_aabb::from_native(around);
        Ok(())
    })
}

impl opc_source_builder {
    pub(super) fn options(&self) -> SourceOptions {
        SourceOptions { rules: SplittingRules(self.rules), leaf_limit: self.leaf_limit, short_lists: self.short_lists }
    }

    /// A copy of the primitives, unless they come from callbacks.
    ///
    /// # Safety
    /// The pointers must be null or valid.
    pub(super) unsafe fn stored(&self) -> Result<Option<PrimitiveBoxes>> {
        let count = self.primitive_count as usize;
        // SAFETY: the caller vouches for the pointers.
        unsafe {
            if let Some(mesh) = self.mesh.as_ref() {
                PrimitiveBoxes::of_triangles(mesh.native()).map(Some)
            } else if !self.boxes.is_null() {
                PrimitiveBoxes::of_boxes(Mirror::native_slice(array(self.boxes, count, "the boxes")?)).map(Some)
            } else if !self.points.is_null() {
                PrimitiveBoxes::of_points(Mirror::native_slice(array(self.points, count, "the points")?)).map(Some)
            } else {
                Ok(None)
            }
        }
    }
}

/// A builder's callbacks, which the C caller vouches for.
pub(super) struct Callbacks<'a> {
    builder: &'a opc_source_builder,
    short_list: List<u16>,
}

impl<'a> Callbacks<'a> {
    pub fn new(builder: &'a opc_source_builder) -> Self {
        Self { builder, short_list: List::new() }
    }

    fn lend(&mut self, primitives: &[u32], bounds: &CenteredBox) -> Result<opc_primitives> {
        let mut list = primitives.as_ptr().cast();
        if self.builder.short_lists {
            self.short_list.clear();
            primitives.iter().try_for_each(|&id| self.short_list.push(id as u16))?;
            list = self.short_list.as_ptr().cast();
        }
        Ok(opc_primitives { list, count: primitives.len() as u32, aabb: opc_aabb::from_native(*bounds) })
    }
}

/// What a callback writes over `value`, unless it cancels.
fn ask<T>(mut value: T, callback: impl FnOnce(*mut T) -> bool) -> Result<T> {
    if callback(ptr::from_mut(&mut value)) { Ok(value) } else { Err(Error::Cancelled) }
}

impl SourceBuilder for Callbacks<'_> {
    fn primitive_count(&self) -> usize {
        self.builder.primitive_count as usize
    }

    fn bounds(&mut self, primitives: &[u32]) -> Result<CenteredBox> {
        let callback = required(self.builder.compute_box, "the builder's compute_box")?;
        let node = self.lend(primitives, &CenteredBox::EMPTY)?;
        // SAFETY: the caller vouches for its callback.
        Ok(*ask(node, |node| unsafe { callback(node, self.builder.user_data) })?.aabb.native())
    }

    fn center(&mut self, primitive: u32) -> Result<Vec3> {
        let callback = required(self.builder.get_center, "the builder's get_center")?;
        // SAFETY: the caller vouches for its callback.
        ask(Vec3::NAN, |center| unsafe { callback(primitive, center.cast(), self.builder.user_data) })
    }

    fn coordinate(&mut self, primitive: u32, axis: usize) -> Result<f32> {
        let Some(callback) = self.builder.get_coordinate else { return Ok(self.center(primitive)?[axis]) };
        // SAFETY: the caller vouches for its callback.
        ask(f32::NAN, |value| unsafe { callback(primitive, axis as u32, value, self.builder.user_data) })
    }

    fn split_value(&mut self, primitives: &[u32], bounds: &CenteredBox, axis: usize) -> Result<Option<f32>> {
        let Some(callback) = self.builder.get_split_value else { return Ok(None) };
        let node = self.lend(primitives, bounds)?;
        // SAFETY: the caller vouches for its callback.
        ask(f32::NAN, |value| unsafe { callback(&node, axis as u32, value, self.builder.user_data) }).map(Some)
    }

    fn should_split(&mut self, primitives: &[u32], bounds: &CenteredBox) -> Result<bool> {
        let Some(callback) = self.builder.should_split else { return Ok(true) };
        let node = self.lend(primitives, bounds)?;
        // SAFETY: the caller vouches for its callback.
        ask(true, |split| unsafe { callback(&node, split, self.builder.user_data) })
    }
}
