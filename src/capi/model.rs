//! Models, and how they are built.

use std::ffi::c_void;
use std::ptr;

use super::mesh::opc_mesh;
use super::model_users::Users;
use super::pointers::{Mirror, UserData, create, output, required};
use super::shapes::opc_bounds;
use super::status::{guard, opc_status};
use super::threads::opc_threads;
use super::world_mesh::World;
use crate::memory::Boxed;
use crate::mesh::Reader;
use crate::{BuildOptions, Error, Mesh, Model, Result, SplittingRules, Surface};

/// Splits the source tree along each box's longest axis.
pub const OPC_SPLIT_LARGEST_AXIS: u32 = 1;
/// Splits it along the axis on which the primitives' centres vary most.
pub const OPC_SPLIT_SPLATTER_POINTS: u32 = 2;
/// Splits it along the longest axis that separates anything.
pub const OPC_SPLIT_BEST_AXIS: u32 = 4;
/// Splits it along the axis that gives the most even halves.
pub const OPC_SPLIT_BALANCED: u32 = 8;
/// Splits it in the middle of each list, whatever the positions.
pub const OPC_SPLIT_FIFTY: u32 = 16;
/// Splits it at the mean of the primitives, and not at the centre of their box.
pub const OPC_SPLIT_GEOM_CENTER: u32 = 32;

const _: () = assert!(
    OPC_SPLIT_LARGEST_AXIS == SplittingRules::LARGEST_AXIS.0
        && OPC_SPLIT_SPLATTER_POINTS == SplittingRules::SPLATTER_POINTS.0
        && OPC_SPLIT_BEST_AXIS == SplittingRules::BEST_AXIS.0
        && OPC_SPLIT_BALANCED == SplittingRules::BALANCED.0
        && OPC_SPLIT_FIFTY == SplittingRules::FIFTY.0
        && OPC_SPLIT_GEOM_CENTER == SplittingRules::GEOM_CENTER.0
);

/// Is told the share of a build that is done, from 0 to 1, and returns false to cancel it. It must not throw.
///
/// With threads it may be called from any of them, but never from two at once.
pub type opc_progress_callback = Option<unsafe extern "C" fn(done: f32, user_data: *mut c_void) -> bool>;

/// How to build a model: OPCODE's OPCODECREATE. None of the options changes what touches what.
#[repr(C)]
pub struct opc_create {
    pub mesh: opc_mesh,
    /// `OPC_SPLIT_` flags, for the source tree. The tree that queries use is always built by surface area.
    pub rules: u32,
    /// The classic tree has no nodes for its leaves.
    pub no_leaf: bool,
    /// Puts memory before speed, and gives the classic tree 16-bit boxes.
    pub quantized: bool,
    /// The model keeps OPCODE's source tree.
    pub keep_original: bool,
    /// Queries read a copy of the triangles, of about 42 bytes each. Rays are faster, and other queries a little slower.
    /// A ray may read the copy even if its collider names a mesh. Only a refit still reads the caller's: before
    /// freeing that, see `opc_model_forget_mesh`.
    pub packed: bool,
    /// The threads to build on, or null for the caller's own.
    pub threads: *const opc_threads,
    /// May be null.
    pub progress: opc_progress_callback,
    pub progress_user_data: *mut c_void,
    /// The most triangles in a leaf of the classic and source trees: 1, or up to 16 as in OPCODE's HybridModel.
    pub leaf_limit: u32,
    /// The source tree's lists are of `uint16_t`, which limits it to 65536 triangles.
    pub short_lists: bool,
    pub reserved: [usize; 6],
}

impl opc_create {
    /// # Safety
    /// The pool must be null or alive, and the progress callback safe to call with its user data.
    pub(super) unsafe fn build(&self) -> Result<opc_model> {
        let (callback, user_data) = (self.progress, UserData(self.progress_user_data));
        // SAFETY: the caller vouches for the callback.
        let progress = |done: f32| callback.is_none_or(|callback| unsafe { callback(done, user_data.get()) });
        let mut options = BuildOptions::default()
            .rules(SplittingRules(self.rules))
            .leaf_limit(self.leaf_limit)
            .short_lists(self.short_lists)
            .no_leaf(self.no_leaf)
            .quantized(self.quantized)
            .keep_original(self.keep_original)
            .packed(self.packed)
            .progress(&progress);
        // SAFETY: and for the pool.
        if let Some(threads) = unsafe { self.threads.as_ref() } {
            options = options.threads(&threads.0);
        }
        Ok(opc_model::new(Model::build(self.mesh.native(), &options)?, &self.mesh))
    }
}

/// A tree over a mesh's triangles, and a copy of the mesh's description.
pub struct opc_model {
    pub(super) model: Model,
    /// The caller's mesh, which a refit reads.
    source: opc_mesh,
    /// The mesh that queries read: the caller's, or a packed model's copy, which never moves.
    pub(super) queried: opc_mesh,
    pub(super) world: Option<Boxed<World>>,
    pub(super) users: Users,
}

impl opc_model {
    pub(super) fn new(model: Model, source: &opc_mesh) -> Self {
        let queried = model.packed_mesh().map_or(*source, |packed| opc_mesh::from_native(&packed));
        Self { model, source: *source, queried, world: None, users: Users::default() }
    }

    #[inline(always)]
    pub(super) fn surface(&self) -> Option<&Surface> {
        self.world.as_ref().map(|world| &world.surface)
    }

    /// A description that every read refuses.
    pub(super) fn absent_mesh(model: &Model) -> opc_mesh {
        opc_mesh { triangle_count: model.triangle_count() as u32, ..opc_mesh::from_native(&Mesh::EMPTY) }
    }

    fn point_at(&mut self, mesh: &opc_mesh) {
        self.source = *mesh;
        if self.model.packed_mesh().is_none() {
            self.queried = *mesh;
        }
    }

    /// The triangles for a query whose collider may name its own.
    #[inline(always)]
    pub(super) fn mesh_or<'a>(&'a self, preferred: Option<&'a opc_mesh>) -> &'a Mesh<'a> {
        preferred.unwrap_or(&self.queried).native()
    }
}

/// Refuses a model that was never built.
#[inline(always)]
pub(super) fn built<T>(model: Option<T>) -> Result<T> {
    required(model, "the model was not built: it")
}

/// Sets OPCODE's defaults, which are no-leaf and quantized, and copies the mesh's description unless that is null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_create_init(create: Option<&mut opc_create>, mesh: Option<&opc_mesh>) {
    if let Some(create) = create {
        *create = opc_create {
            mesh: mesh.copied().unwrap_or(opc_mesh::from_native(&Mesh::EMPTY)),
            rules: OPC_SPLIT_SPLATTER_POINTS | OPC_SPLIT_GEOM_CENTER,
            no_leaf: true,
            quantized: true,
            keep_original: false,
            packed: false,
            threads: ptr::null(),
            progress: None,
            progress_user_data: ptr::null_mut(),
            leaf_limit: 1,
            short_lists: false,
            reserved: [0; 6],
        };
    }
}

/// Builds a model. The mesh's arrays must outlive its queries, unless it is packed.
///
/// On failure `*model` is null, which every query refuses safely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_build(
    settings: Option<&opc_create>,
    model: Option<&mut *mut opc_model>,
) -> opc_status {
    // SAFETY: the caller vouches for the settings.
    guard(|| create(model, || unsafe { required(settings, "the creation structure")?.build() }))
}

/// Makes an independent copy of a model, on the same mesh, for the caller to destroy.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_clone(model: Option<&opc_model>, copy: Option<&mut *mut opc_model>) -> opc_status {
    guard(|| {
        create(copy, || {
            let model = built(model)?;
            let world = model.world.as_deref().map(World::try_clone).transpose()?;
            let source = world.as_ref().map_or(model.source, |world| world.mesh_or(&model.source));
            Ok(opc_model { world, ..opc_model::new(model.model.try_clone()?, &source) })
        })
    })
}

/// Frees a model, as soon as no scene has an instance of it. It does not touch the mesh, which may already be gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opc_model_destroy(model: *mut opc_model) {
    // SAFETY: the caller passes null, or a model that it owns.
    unsafe { Users::disown(model) };
}

/// Points a model at another copy of its mesh, which must have as many triangles. Refit it if any vertex differs.
///
/// The description is copied. Its arrays stay the caller's, and must last as those of a build do.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_set_mesh(model: Option<&mut opc_model>, mesh: Option<&opc_mesh>) -> opc_status {
    guard(|| {
        let (model, mesh) = (built(model)?, required(mesh, "the mesh")?);
        Reader::new(mesh.native())?;
        Error::unless_count("triangles", model.model.triangle_count(), mesh.native().triangle_count())?;
        let mesh = model.world.as_mut().map_or(Ok(*mesh), |world| world.set_mesh(mesh))?;
        model.point_at(&mesh);
        Ok(())
    })
}

/// Makes a model forget where its mesh is, before the arrays or the callback go. Queries that name no mesh of their own
/// are then refused, unless the model is packed. So is a refit, until `opc_model_set_mesh`. Null does nothing, and so
/// does a world mesh that owns a copy.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_forget_mesh(model: Option<&mut opc_model>) {
    if let Some(model) = model {
        let absent = opc_model::absent_mesh(&model.model);
        model.point_at(&model.world.as_ref().map_or(absent, |world| world.mesh_or(&absent)));
    }
}

/// Fits the tree to the mesh's present vertices. Its instances follow. No query may be running on the model, and no call
/// but another model's refit may be using a scene that has it.
///
/// If a callback cancels it, the model stays safe to use, and a later refit makes it right.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_refit(model: Option<&mut opc_model>) -> opc_status {
    guard(|| {
        let model = built(model)?;
        let refitted = model.model.refit(model.source.native());
        model.users.follow(model.model.bounds()).and(refitted)?;
        model.world.as_mut().map_or(Ok(()), |world| world.surface.refit(model.source.native()))
    })
}

/// Checks that every triangle is inside its boxes, and names one that is not. This finds a missed refit.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_validate(model: Option<&opc_model>) -> opc_status {
    guard(|| built(model).and_then(|model| model.model.validate(model.queried.native())))
}

/// The tight box around the mesh, as it was when last built or refitted. It is inverted if no triangle is finite.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_bounds(model: Option<&opc_model>, bounds: Option<&mut opc_bounds>) -> opc_status {
    guard(|| {
        *output(bounds)? = opc_bounds::from_native(built(model)?.model.bounds());
        Ok(())
    })
}

/// The number of triangles, or 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_triangle_count(model: Option<&opc_model>) -> u32 {
    model.map_or(0, |model| model.model.triangle_count() as u32)
}

/// The memory that the model holds, less its classic and source trees, or 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn opc_model_get_used_bytes(model: Option<&opc_model>) -> usize {
    let world = model.and_then(|model| model.world.as_deref()).map_or(0, World::used_bytes);
    model.map_or(0, |model| model.model.used_bytes() + size_of::<opc_model>() - size_of::<Model>() + world)
}
