//! A model that owns its mesh.

use glam::{Affine3A, Vec3};

use crate::mesh::OwnedMesh;
use crate::{AsBody, Body, BuildOptions, Mesh, Model, Result};

/// A [`Model`] with its own copy of the mesh, which can be deformed. It borrows nothing, so it is easy to keep.
///
/// A [`WorldMesh`](crate::WorldMesh) has surface data as well, and takes longer to refit.
#[derive(Debug)]
pub struct OwnedModel {
    model: Model,
    copy: OwnedMesh,
}

impl OwnedModel {
    /// Copies a mesh, and builds its model with the default options.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        Self::build(mesh, &BuildOptions::default())
    }

    /// Copies a mesh, and builds its model.
    pub fn build(mesh: &Mesh, options: &BuildOptions) -> Result<Self> {
        let copy = OwnedMesh::new(mesh, &Affine3A::IDENTITY)?;
        Ok(Self { model: Model::build(copy.mesh(), options)?, copy })
    }

    /// Lets `edit` move the vertices, and refits the tree. If that fails they stay moved, and a later call refits it.
    pub fn deform(&mut self, edit: impl FnOnce(&mut [Vec3])) -> Result<()> {
        self.copy.edit_vertices(edit);
        self.model.refit(self.copy.mesh())
    }

    /// What every query takes.
    #[inline]
    pub fn body(&self) -> Body<'_> {
        Body::new(&self.model, self.copy.mesh())
    }

    /// Its tree.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its copy of the vertices.
    pub fn vertices(&self) -> &[Vec3] {
        self.copy.vertices()
    }

    /// Its copy of the indices. Triangles keep their numbers.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.copy.triangles()
    }
}

impl AsBody for OwnedModel {
    #[inline]
    fn as_body(&self) -> Body<'_> {
        self.body()
    }
}
