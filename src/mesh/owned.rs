//! A copy of a caller's mesh.

use std::mem::take;

use glam::{Affine3A, Vec3};

use super::{Mesh, Reader};
use crate::{Error, List, MAX_TRIANGLES, Result};

/// Vertices and indices that the library owns, moved by a transform as they were copied.
#[derive(Debug)]
pub(crate) struct OwnedMesh {
    vertices: List<Vec3>,
    triangles: List<[u32; 3]>,
    transform: Affine3A,
    /// Points into the lists, which never grow.
    view: Mesh<'static>,
}

impl OwnedMesh {
    /// Copies a mesh. A mirroring transform swaps each triangle's last two corners, so that its outside stays outside.
    pub fn new(mesh: &Mesh, transform: &Affine3A) -> Result<Self> {
        let is_usable = Self::can_move_by(transform);
        Error::unless(is_usable, "the mesh's scale or transform", "is not finite, or flattens the mesh")?;
        Error::unless_within("triangles", mesh.triangle_count(), MAX_TRIANGLES)?;
        let reader = Reader::new(mesh)?;
        reader.check_indices()?;
        let (mut vertices, mut triangles) = reader.copy()?;
        if *transform != Affine3A::IDENTITY {
            let precise = transform.as_daffine3();
            vertices.iter_mut().for_each(|vertex| *vertex = precise.transform_point3(vertex.as_dvec3()).as_vec3());
        }
        if transform.as_daffine3().matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(Self::from_parts(vertices, triangles, *transform))
    }

    pub fn can_move_by(transform: &Affine3A) -> bool {
        transform.is_finite() && transform.as_daffine3().matrix3.determinant() != 0.0
    }

    /// Takes arrays that have already been moved by `transform`.
    pub fn from_parts(vertices: List<Vec3>, triangles: List<[u32; 3]>, transform: Affine3A) -> Self {
        // SAFETY: the lists' blocks stay where they are until `self` is dropped, and `mesh` lends the view no longer.
        let view = unsafe { std::mem::transmute::<Mesh<'_>, Mesh<'static>>(Mesh::new(&vertices, &triangles)) };
        Self { vertices, triangles, transform, view }
    }

    /// A copy of another state of the original mesh, moved as this one was.
    pub fn recopied(&self, mesh: &Mesh) -> Result<Self> {
        Error::unless_count("triangles", self.triangles.len(), mesh.triangle_count())?;
        Self::new(mesh, &self.transform)
    }

    /// Lends the vertices to be changed. The view is made afresh, and is empty if `edit` panics.
    pub fn edit_vertices(&mut self, edit: impl FnOnce(&mut [Vec3])) {
        self.view = Mesh::EMPTY;
        edit(&mut self.vertices);
        *self = Self::from_parts(take(&mut self.vertices), take(&mut self.triangles), self.transform);
    }

    #[inline(always)]
    pub fn mesh(&self) -> &Mesh<'_> {
        &self.view
    }

    pub fn transform(&self) -> &Affine3A {
        &self.transform
    }

    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The heap memory that it holds.
    pub fn used_bytes(&self) -> usize {
        self.vertices.used_bytes() + self.triangles.used_bytes()
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self::from_parts(List::from_slice(&self.vertices)?, List::from_slice(&self.triangles)?, self.transform))
    }
}
