//! The sections of a world mesh's own copy of its mesh.

use glam::{Affine3A, Vec3};

use super::container::{Sections, Tag, Writer};
use crate::mesh::{OwnedMesh, Reader};
use crate::{Error, Mesh, Result};

/// What moved the copy, and will move the mesh of a refit.
const TRANSFORM: Tag<[f32; 12]> = Tag::new(b"XFRM");
const VERTICES: Tag<Vec3> = Tag::new(b"VERT");
const TRIANGLES: Tag<[u32; 3]> = Tag::new(b"TRIS");

impl Writer {
    pub fn own_mesh(&mut self, copy: &OwnedMesh) -> Result<()> {
        self.slice(TRANSFORM, &[copy.transform().to_cols_array()])?;
        self.slice(VERTICES, copy.vertices())?;
        self.slice(TRIANGLES, copy.triangles())
    }
}

impl Sections<'_> {
    /// The copy, if one was saved. If `original` is given, the copy must have been made from it.
    pub fn own_mesh(self, original: Option<&Mesh>) -> Result<Option<OwnedMesh>> {
        let Some(transform) = self.optional(TRANSFORM)? else { return Ok(None) };
        let transform = Affine3A::from_cols_array(&transform.single()?);
        Error::damaged_unless(OwnedMesh::can_move_by(&transform), "its transform is not finite, or flattens the mesh")?;
        if let Some(original) = original {
            self.check_count(original)?;
            let moved = (transform != Affine3A::IDENTITY).then(|| OwnedMesh::new(original, &transform)).transpose()?;
            self.check_mesh(moved.as_ref().map_or(original, OwnedMesh::mesh))?;
        }
        let triangles = self.required(TRIANGLES)?.of_length(self.triangle_count()?)?.to_list()?;
        let copy = OwnedMesh::from_parts(self.required(VERTICES)?.to_list()?, triangles, transform);
        Error::damaged_unless(Reader::new(copy.mesh())?.check_indices().is_ok(), "a triangle's vertex does not exist")?;
        Ok(Some(copy))
    }
}
