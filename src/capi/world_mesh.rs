//! Models with surface data.

use std::ptr;

use glam::{Affine3A, Vec3};

use super::mesh::opc_mesh;
use super::model::{built, opc_create, opc_model};
use super::pointers::{Mirror, array, create, mirror, output, required};
use super::shapes::{opc_bounds, opc_matrix, opc_point};
use super::status::{guard, opc_status};
use crate::memory::Boxed;
use crate::mesh::OwnedMesh;
use crate::{Error, Flaws, Mesh, Result, Surface, SurfaceOptions};

/// What makes a model a world mesh.
#[repr(C)]
pub struct opc_world_options {
    /// The model owns a copy of the vertices and indices, so that the mesh may be freed. True at first.
    pub copy_mesh: bool,
    /// The material of a mesh that has none.
    pub default_material: u8,
    /// Stretches the copy along the mesh's axes. If that mirrors it, each triangle's last two corners change places,
    /// so that its outside stays outside.
    pub scale: opc_point,
    /// Places the copy after that, or is null.
    pub world: *const opc_matrix,
    /// A vertex counts as the first earlier one within this distance. With 0, as at first, positions must be equal.
    pub weld_tolerance: f32,
    /// A convex edge is active if its faces' normals differ by more than this, in radians. Five degrees at first.
    pub active_angle: f32,
    /// A byte for each triangle, or none. They are copied.
    pub materials: *const u8,
    pub material_count: usize,
    /// A boundary edge with both ends in one of these boxes is inactive: another tile carries on from there. They are
    /// copied.
    pub welded_borders: *const opc_bounds,
    pub welded_border_count: usize,
    pub reserved: [usize; 4],
}

/// Counts of what keeps a mesh from being a clean, closed surface. None of them is an error.
#[repr(C)]
pub struct opc_flaws {
    /// Triangles on an edge where more than two meet. Such an edge is active, and has no neighbour.
    pub non_manifold: u32,
    /// Triangles that have no area, two corners welded together, or a corner that is not finite.
    pub zero_area: u32,
    /// Triangles with the same corners as an earlier one, in any order.
    pub repeated: u32,
    /// Triangles wound against most of those that they are joined to.
    pub wrongly_wound: u32,
    /// Edges with only one triangle, welded borders included.
    pub boundary_edges: u32,
}
mirror!(opc_flaws, Flaws);

/// A view of a world mesh's arrays, which last until it is next changed. Edge e runs from corner e to the next.
#[repr(C)]
pub struct opc_surface {
    pub triangle_count: u32,
    pub default_material: u8,
    /// Each triangle's counter-clockwise unit normal, or zero if it has no area.
    pub normals: *const opc_point,
    /// For each triangle, bit e is set if edge e is on a boundary, or is convex by more than the active angle.
    pub active_edges: *const u8,
    /// For each triangle, bit c is set if an active edge of any triangle ends at corner c.
    pub active_vertices: *const u8,
    /// Entry `3 * t + e` is the triangle across edge e of triangle t, or `OPC_INVALID_ID` at a boundary and where more
    /// than two triangles meet.
    pub neighbours: *const u32,
    /// A byte for each triangle, or null if all have the default.
    pub materials: *const u8,
    pub flaws: opc_flaws,
    pub reserved: [usize; 4],
}

/// What an `opc_model` holds if it is a world mesh.
pub(super) struct World {
    pub surface: Surface,
    pub copy: Option<OwnedMesh>,
}

impl World {
    /// # Safety
    /// The pointers in `options` must be valid.
    unsafe fn new(mesh: &Mesh, options: &opc_world_options) -> Result<Self> {
        // SAFETY: the caller vouches for them.
        let (world, materials, borders) = unsafe {
            (
                options.world.as_ref(),
                array(options.materials, options.material_count, "the array of materials")?,
                array(options.welded_borders, options.welded_border_count, "the array of welded borders")?,
            )
        };
        let pose = world.map_or(Affine3A::IDENTITY, |world| world.to_pose());
        let transform = pose * Affine3A::from_scale(*options.scale.native());
        let can_move = options.copy_mesh || transform == Affine3A::IDENTITY;
        Error::unless(can_move, "the mesh's scale or transform", "needs a copy of the mesh")?;
        let copy = options.copy_mesh.then(|| OwnedMesh::new(mesh, &transform)).transpose()?;
        let options = SurfaceOptions::default()
            .weld_tolerance(options.weld_tolerance)
            .active_angle(options.active_angle)
            .welded_borders(opc_bounds::native_slice(borders))
            .materials(materials)
            .default_material(options.default_material);
        Ok(Self { surface: Surface::new(copy.as_ref().map_or(mesh, OwnedMesh::mesh), &options)?, copy })
    }

    /// The mesh that the model reads: its copy, or else `given`.
    pub fn mesh_or(&self, given: &opc_mesh) -> opc_mesh {
        self.copy.as_ref().map_or(*given, |copy| opc_mesh::from_native(copy.mesh()))
    }

    /// Takes another state of the mesh, and returns what the model must read from now on.
    pub fn set_mesh(&mut self, mesh: &opc_mesh) -> Result<opc_mesh> {
        if let Some(copy) = &mut self.copy
            && (mesh.callback.is_some() || mesh.vertices != copy.vertices().as_ptr().cast())
        {
            *copy = copy.recopied(mesh.native())?;
        }
        Ok(self.mesh_or(mesh))
    }

    pub fn try_clone(&self) -> Result<Boxed<Self>> {
        let copy = self.copy.as_ref().map(OwnedMesh::try_clone).transpose()?;
        Boxed::new(Self { surface: self.surface.try_clone()?, copy })
    }

    pub fn used_bytes(&self) -> usize {
        self.surface.used_bytes() + size_of_val(&self.copy) + self.copy.as_ref().map_or(0, OwnedMesh::used_bytes)
    }
}

fn with_surface<T>(world: Option<T>) -> Result<T> {
    world.ok_or_else(Error::no_surface)
}

/// Sets the defaults: an unmoved copy, exact welding, an active angle of five degrees, and no materials.
#[unsafe(no_mangle)]
pub extern "C" fn opc_world_options_init(options: Option<&mut opc_world_options>) {
    if let Some(options) = options {
        *options = opc_world_options::NEW;
    }
}

impl opc_world_options {
    const NEW: Self = Self {
        copy_mesh: true,
        default_material: 0,
        scale: opc_point { x: 1.0, y: 1.0, z: 1.0 },
        world: ptr::null(),
        weld_tolerance: 0.0,
        active_angle: SurfaceOptions::DEFAULT_ACTIVE_ANGLE,
        materials: ptr::null(),
        material_count: 0,
        welded_borders: ptr::null(),
        welded_border_count: 0,
        reserved: [0; 4],
    };
}

/// Builds a model with surface data, which every function that takes a model accepts. `options` may be null.
///
/// `opc_model_refit` welds it again. If it owns a copy of its mesh, first give the changed mesh to
/// `opc_model_set_mesh`, which copies it, scaled and placed as here. On failure `*model` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_world_mesh_build(
    settings: Option<&opc_create>,
    options: Option<&opc_world_options>,
    model: Option<&mut *mut opc_model>,
) -> opc_status {
    let build = || {
        let settings = required(settings, "the creation structure")?;
        // SAFETY: the caller vouches for the options.
        let world = unsafe { World::new(settings.mesh.native(), options.unwrap_or(&opc_world_options::NEW)) }?;
        // SAFETY: and for the settings.
        let mut model = unsafe { opc_create { mesh: world.mesh_or(&settings.mesh), ..*settings }.build() }?;
        model.world = Some(Boxed::new(world)?);
        Ok(model)
    };
    guard(|| create(model, build))
}

/// Describes the triangles that a model reads. A world mesh's own copy is laid out as by `opc_mesh_init`, and lasts
/// until `opc_model_set_mesh`. A packed model's is `OPC_INDEX_PACKED`, and lasts as long as the model.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_mesh(model: Option<&opc_model>, mesh: Option<&mut opc_mesh>) -> opc_status {
    guard(|| {
        let model = built(model)?;
        *output(mesh)? = model.world.as_ref().map_or(model.queried, |world| world.mesh_or(&model.queried));
        Ok(())
    })
}

/// A triangle's material. It is the default for a triangle that does not exist, and 0 without surface data.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_material(model: Option<&opc_model>, triangle: u32) -> u8 {
    model.and_then(opc_model::surface).map_or(0, |surface| surface.material(triangle))
}

/// Shows a world mesh's surface data, which stays the model's. Fails for any other model.
#[unsafe(no_mangle)]
pub extern "C" fn opc_world_mesh_get_surface(model: Option<&opc_model>, view: Option<&mut opc_surface>) -> opc_status {
    guard(|| {
        let surface = with_surface(built(model)?.surface())?;
        *output(view)? = opc_surface {
            triangle_count: surface.triangle_count() as u32,
            default_material: surface.default_material,
            normals: <*const Vec3>::cast(surface.normals().as_ptr()),
            active_edges: surface.active_edges().as_ptr(),
            active_vertices: surface.active_vertices().as_ptr(),
            neighbours: surface.neighbours().as_ptr(),
            materials: if surface.materials.is_empty() { ptr::null() } else { surface.materials.as_ptr() },
            flaws: opc_flaws::from_native(surface.flaws()),
            reserved: [0; 4],
        };
        Ok(())
    })
}

/// Copies a material for each triangle, or with a count of 0 gives them all the default. No query may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_world_mesh_set_materials(
    model: Option<&mut opc_model>,
    materials: *const u8,
    count: usize,
) -> opc_status {
    guard(|| {
        // SAFETY: the caller vouches for the array.
        let materials = unsafe { array(materials, count, "the array of materials") }?;
        with_surface(built(model)?.world.as_mut())?.surface.set_materials(materials)
    })
}

/// Replaces the welded borders, as when a tile beside this one is loaded, and welds again. No query may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_world_mesh_set_welded_borders(
    model: Option<&mut opc_model>,
    borders: *const opc_bounds,
    count: usize,
) -> opc_status {
    guard(|| {
        // SAFETY: the caller vouches for the array.
        let borders = opc_bounds::native_slice(unsafe { array(borders, count, "the array of welded borders") }?);
        let model = built(model)?;
        with_surface(model.world.as_mut())?.surface.set_welded_borders(model.queried.native(), borders)
    })
}
