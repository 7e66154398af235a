//! What all colliders share: their flags, their counters and the way that they find a body.

use std::ptr;

use glam::Affine3A;

use super::materials::opc_material_filter;
use super::mesh::opc_mesh;
use super::model::{built, opc_model};
use super::pointers::Mirror;
use super::shapes::opc_matrix;
use crate::simd::unlikely;
use crate::{Body, MaterialFilter, Report, Result};

/// A setting: stop at the first contact.
pub const OPC_FLAG_FIRST_CONTACT: u32 = 1;
/// A setting: start from the cache's last answer.
pub const OPC_FLAG_TEMPORAL_COHERENCE: u32 = 2;
/// A result: something touches.
pub const OPC_FLAG_CONTACT: u32 = 4;
/// A result: the answer came from the cache.
pub const OPC_FLAG_TEMPORAL_HIT: u32 = 8;
/// A setting: pad a volume, for a caller that tests each triangle again itself.
pub const OPC_FLAG_NO_PRIMITIVE_TESTS: u32 = 16;
/// A result: there were more than `max_results`, and the rest were left out.
pub const OPC_FLAG_TRUNCATED: u32 = 32;

/// The settings that every collider has, and the results of its last query. A query that fails finds nothing.
///
/// It is all that the volume queries need, and is the `base` of the other colliders. Each thread needs its own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct opc_collider {
    /// `OPC_FLAG_` values.
    pub flags: u32,
    /// A setting: the most hits, triangles or pairs to return.
    pub max_results: u32,
    /// A setting: the triangles to read instead of the model's own, or null.
    pub mesh: *const opc_mesh,
    /// A result: the number of hits, triangles or pairs.
    pub results: u32,
    /// A result: the number of boxes, or pairs of boxes, tested.
    pub box_tests: u32,
    /// A result: the number of triangles, or pairs of triangles, tested.
    pub triangle_tests: u32,
    /// A setting: the materials that count, or null for all.
    pub material_filter: *const opc_material_filter,
    pub reserved: [u32; 6],
}

impl opc_collider {
    pub(super) const NEW: Self = Self {
        flags: 0,
        max_results: u32::MAX,
        mesh: ptr::null(),
        results: 0,
        box_tests: 0,
        triangle_tests: 0,
        material_filter: ptr::null(),
        reserved: [0; 6],
    };

    #[inline(always)]
    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn set(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    /// Whether it has none of the settings that OPCODE lacks. Rays and volumes have a copy of their search for such a
    /// collider, which is a tenth quicker for knowing.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.material_filter.is_null() && self.max_results == u32::MAX
    }

    /// A model as such a collider sees it.
    ///
    /// # Safety
    /// The collider's mesh must be null, or valid during `'a`.
    #[inline(always)]
    pub(super) unsafe fn plain_body<'a>(&self, model: &'a opc_model, pose: Option<&'a Affine3A>) -> Body<'a> {
        // SAFETY: the caller vouches for the mesh.
        Body { pose, ..Body::new(&model.model, model.mesh_or(unsafe { self.mesh.as_ref() })) }
    }

    /// Stores a query's outcome. A query that fails finds nothing.
    #[inline(always)]
    pub(super) fn record(&mut self, outcome: Result<Report>) -> Result<()> {
        outcome.map(|report| self.store(report)).inspect_err(|_| self.store(Report::default()))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, report: Report) {
        let flag = |on: bool, flag: u32| u32::from(on) * flag;
        self.flags = self.flags & !(OPC_FLAG_CONTACT | OPC_FLAG_TEMPORAL_HIT | OPC_FLAG_TRUNCATED)
            | flag(report.results > 0, OPC_FLAG_CONTACT)
            | flag(report.temporal_hit, OPC_FLAG_TEMPORAL_HIT)
            | flag(report.truncated, OPC_FLAG_TRUNCATED | OPC_FLAG_CONTACT);
        let mut tests = [report.box_tests, report.triangle_tests];
        if u32::try_from(tests[0] | tests[1]).is_err() {
            unlikely();
            tests = tests.map(|count| count.min(u32::MAX as usize));
        }
        (self.results, self.box_tests, self.triangle_tests) = (report.results as u32, tests[0] as u32, tests[1] as u32);
    }
}

/// A model, the triangles to read for it and its pose: all that a [`Body`] borrows.
pub(super) struct Placed<'a> {
    model: &'a opc_model,
    mesh: Option<&'a opc_mesh>,
    pose: Option<Affine3A>,
    filter: Option<&'a MaterialFilter>,
}

impl<'a> Placed<'a> {
    /// # Safety
    /// `mesh` must be null, or valid during `'a`.
    #[inline(always)]
    pub unsafe fn new(model: Option<&'a opc_model>, mesh: *const opc_mesh, world: Option<&opc_matrix>) -> Result<Self> {
        // SAFETY: the caller vouches for the mesh.
        let mesh = unsafe { mesh.as_ref() };
        Ok(Self { model: built(model)?, mesh, pose: world.map(|world| world.to_pose()), filter: None })
    }

    /// The same, with the filter of a collider.
    ///
    /// # Safety
    /// `mesh` and the collider's filter must be null, or valid during `'a`.
    #[inline(always)]
    pub unsafe fn for_collider(
        collider: &opc_collider,
        model: Option<&'a opc_model>,
        mesh: *const opc_mesh,
        world: Option<&opc_matrix>,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for both.
        unsafe {
            Ok(Self { filter: collider.material_filter.as_ref().map(Mirror::native), ..Self::new(model, mesh, world)? })
        }
    }

    #[inline(always)]
    pub fn body(&self) -> Body<'_> {
        let body = Body::new(&self.model.model, self.model.mesh_or(self.mesh));
        Body { pose: self.pose.as_ref(), surface: self.model.surface(), filter: self.filter, ..body }
    }
}

/// Sets OPCODE's defaults: all contacts, no temporal coherence, and primitive tests.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_init(collider: Option<&mut opc_collider>) {
    if let Some(collider) = collider {
        *collider = opc_collider::NEW;
    }
}

/// Whether to stop at the first contact.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_set_first_contact(collider: Option<&mut opc_collider>, on: bool) {
    if let Some(collider) = collider {
        collider.set(OPC_FLAG_FIRST_CONTACT, on);
    }
}

/// Whether to start from the cache's last answer.
///
/// For the first contact, the last triangle or pair is tried first. For all of a volume's contacts, the answer is that
/// of a slightly larger volume, and stands for as long as the volume stays inside that one.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_set_temporal_coherence(collider: Option<&mut opc_collider>, on: bool) {
    if let Some(collider) = collider {
        collider.set(OPC_FLAG_TEMPORAL_COHERENCE, on);
    }
}

/// Turn this off if you test each triangle again yourself. A volume is then padded by a few float steps of the largest
/// coordinate, so that a test in doubles loses nothing. Rays and mesh pairs ignore it.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_set_primitive_tests(collider: Option<&mut opc_collider>, on: bool) {
    if let Some(collider) = collider {
        collider.set(OPC_FLAG_NO_PRIMITIVE_TESTS, !on);
    }
}

/// The most hits, triangles or pairs to return. `OPC_FLAG_TRUNCATED` then tells whether there were more.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_set_max_results(collider: Option<&mut opc_collider>, max_results: u32) {
    if let Some(collider) = collider {
        collider.max_results = max_results;
    }
}

/// Whether the last query found anything. False for null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_collider_get_contact_status(collider: Option<&opc_collider>) -> bool {
    collider.is_some_and(|collider| collider.has(OPC_FLAG_CONTACT))
}
