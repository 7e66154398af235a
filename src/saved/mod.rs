//! Saving models and world meshes, and loading them in a fraction of the time of a build.
//!
//! The bytes are the same on every platform, and every later release can load them. They need not be trusted: a loaded
//! tree is checked in full, and its boxes are made from the mesh. `docs/saved-format.md` describes them.
//!
//! ```
//! use opcode::{Mesh, Model};
//!
//! let mesh = Mesh::unindexed(&[[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
//! let bytes = Model::new(&mesh)?.save(&mesh)?;
//! assert_eq!(Model::load(&bytes, &mesh)?.triangle_count(), 1);
//! # Ok::<(), opcode::Error>(())
//! ```

mod container;
mod file;
mod fingerprint;
mod own_mesh;
mod tree;
mod welding;
mod words;

pub use file::{read_file, write_file};

pub(crate) use container::Sections;
use container::Writer;

use crate::mesh::OwnedMesh;
use crate::{Error, List, Mesh, Model, Result, Surface, WorldMesh};

/// The version of the format that is written, and the newest that can be read.
pub const VERSION: u32 = 1;

/// Saves a model of `mesh`, with whatever else makes it a world mesh.
pub(crate) fn save(
    model: &Model,
    mesh: &Mesh,
    surface: Option<&Surface>,
    copy: Option<&OwnedMesh>,
) -> Result<List<u8>> {
    let mut writer = Writer::new()?;
    writer.model(model, mesh)?;
    surface.map_or(Ok(()), |surface| writer.surface(surface))?;
    copy.map_or(Ok(()), |copy| writer.own_mesh(copy))?;
    Ok(writer.finish())
}

impl Model {
    /// The bytes of its tree and options, with a fingerprint of the mesh, which is not itself saved.
    pub fn save(&self, mesh: &Mesh) -> Result<List<u8>> {
        save(self, mesh, None, None)
    }

    /// The same, with the surface that was made from the mesh.
    pub fn save_with_surface(&self, mesh: &Mesh, surface: &Surface) -> Result<List<u8>> {
        Error::unless_count("triangles in the surface", self.triangle_count(), surface.triangle_count())?;
        save(self, mesh, Some(surface), None)
    }

    /// The model that was saved. The mesh must have the same corners in the same order, however they are stored.
    pub fn load(bytes: &[u8], mesh: &Mesh) -> Result<Self> {
        let sections = Sections::open(bytes)?;
        sections.check_mesh(mesh)?;
        sections.model(mesh, false)
    }

    /// The same, with the surface. Fails if none was saved.
    pub fn load_with_surface(bytes: &[u8], mesh: &Mesh) -> Result<(Self, Surface)> {
        let sections = Sections::open(bytes)?;
        sections.check_mesh(mesh)?;
        let surface = sections.surface(mesh)?.ok_or(Error::invalid("the saved model", "has no surface data"))?;
        Ok((sections.model(mesh, false)?, surface))
    }
}

impl WorldMesh {
    /// The bytes of all of it: tree, options, welding, materials, borders and its copy of the mesh.
    pub fn save(&self) -> Result<List<u8>> {
        save(&self.model, self.copy.mesh(), Some(&self.surface), Some(&self.copy))
    }

    /// The world mesh that was saved. Fails for a model that was saved without its mesh.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::restore(bytes, None)
    }

    /// The same, but fails unless it was built from this mesh. That finds a file that is out of date.
    pub fn load_checked(bytes: &[u8], original: &Mesh) -> Result<Self> {
        Self::restore(bytes, Some(original))
    }

    fn restore(bytes: &[u8], original: Option<&Mesh>) -> Result<Self> {
        let sections = Sections::open(bytes)?;
        let not_a_world = Error::invalid("the saved model", "is not a world mesh with its own copy of the mesh");
        let copy = sections.own_mesh(original)?.ok_or(not_a_world)?;
        let surface = sections.surface(copy.mesh())?.ok_or(not_a_world)?;
        Ok(Self { model: sections.model(copy.mesh(), false)?, surface, copy })
    }
}
