//! A model that owns its mesh and its surface.

use glam::{Affine3A, Vec3};

use super::SurfaceOptions;
use crate::mesh::OwnedMesh;
use crate::{Aabb, AsBody, Body, BuildOptions, Mesh, Model, Result, Surface};

/// A [`Model`], its [`Surface`] and its own copy of the mesh, so that the original may be freed.
///
/// To leave the vertices where they are instead, keep a model and a surface, and use [`Body::with_surface`].
#[derive(Debug)]
pub struct WorldMesh {
    pub(crate) model: Model,
    pub(crate) surface: Surface,
    pub(crate) copy: OwnedMesh,
}

impl WorldMesh {
    /// Copies, builds and welds a mesh, with the default options.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        Self::build(mesh, &Affine3A::IDENTITY, &BuildOptions::default(), &SurfaceOptions::default())
    }

    /// The same, moving the copy by `transform`, which may scale and shear. If it mirrors, each triangle's last two
    /// corners change places, so that its outside stays outside. The surface's options apply to the moved copy.
    pub fn build(mesh: &Mesh, transform: &Affine3A, tree: &BuildOptions, surface: &SurfaceOptions) -> Result<Self> {
        let copy = OwnedMesh::new(mesh, transform)?;
        Ok(Self { surface: Surface::new(copy.mesh(), surface)?, model: Model::build(copy.mesh(), tree)?, copy })
    }

    /// Copies the mesh again, moved as at first, and refits the tree and the surface. It must have as many triangles.
    pub fn refit(&mut self, mesh: &Mesh) -> Result<()> {
        let copy = self.copy.recopied(mesh)?;
        let welded = self.surface.rewelded(copy.mesh(), &self.surface.welded_borders)?;
        self.model.refit(copy.mesh())?;
        (self.copy, self.surface.welded) = (copy, welded);
        Ok(())
    }

    /// What every query takes.
    #[inline]
    pub fn body(&self) -> Body<'_> {
        Body::new(&self.model, self.copy.mesh()).with_surface(&self.surface)
    }

    /// Its tree.
    #[inline]
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its normals, active edges, neighbours and materials.
    #[inline]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// Its copy of the vertices.
    pub fn vertices(&self) -> &[Vec3] {
        self.copy.vertices()
    }

    /// Its copy of the indices. Triangles keep their numbers.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.copy.triangles()
    }

    /// The tight box around the copy.
    pub fn bounds(&self) -> Aabb {
        self.model.bounds()
    }

    /// See [`Surface::set_materials`].
    pub fn set_materials(&mut self, materials: &[u8]) -> Result<()> {
        self.surface.set_materials(materials)
    }

    /// Replaces the [`welded_borders`](SurfaceOptions::welded_borders), as when a tile beside this one is loaded.
    pub fn set_welded_borders(&mut self, borders: &[Aabb]) -> Result<()> {
        self.surface.set_welded_borders(self.copy.mesh(), borders)
    }

    /// The memory that it holds.
    pub fn used_bytes(&self) -> usize {
        self.model.used_bytes() + self.surface.used_bytes() + size_of::<OwnedMesh>() + self.copy.used_bytes()
    }

    /// An independent copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { model: self.model.try_clone()?, surface: self.surface.try_clone()?, copy: self.copy.try_clone()? })
    }
}

impl AsBody for WorldMesh {
    #[inline]
    fn as_body(&self) -> Body<'_> {
        self.body()
    }
}
