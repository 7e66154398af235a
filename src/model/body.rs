//! What a query is made against: a model, its triangles and its place in the world.

use glam::{Affine3A, DAffine3, Vec3};

use crate::bvh::Bvh;
use crate::error::Stop;
use crate::geometry::{Batch, Pose, Triangle};
use crate::mesh::Reader;
use crate::simd::*;
use crate::{Error, Mesh, Model, Result};

/// A model with its triangles, placed in the world. It only borrows them, and costs nothing to make.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub(crate) bvh: &'a Bvh,
    pub(crate) mesh: &'a Mesh<'a>,
    pub(crate) pose: Option<&'a Affine3A>,
    /// Stretches the mesh along its own axes, before the pose. Finite, and not zero.
    pub(crate) scale: Option<&'a Vec3>,
}

impl<'a> Body<'a> {
    /// The model, at the origin. The mesh must be the one that it was last built or refitted from, or a copy.
    #[inline]
    pub fn new(model: &'a Model, mesh: &'a Mesh<'a>) -> Self {
        Self::of_tree(model.bvh(), mesh)
    }

    #[inline(always)]
    pub(crate) fn of_tree(bvh: &'a Bvh, mesh: &'a Mesh<'a>) -> Self {
        Self { bvh, mesh, pose: None, scale: None }
    }

    /// The same, placed by a rotation and a translation. Queries refuse a pose that scales or shears.
    #[inline]
    #[must_use]
    pub fn at(self, pose: &'a Affine3A) -> Self {
        Self { pose: Some(pose), ..self }
    }

    #[inline(always)]
    pub(crate) fn check_pose(&self) -> Result<()> {
        self.pose.map_or(Ok(()), Pose::check)
    }

    /// Checks the mesh, and gives access to its triangles.
    #[inline(always)]
    pub(crate) fn triangles(&self) -> Result<Triangles<'a>> {
        let (expected, found) = (self.bvh.primitive_count(), self.mesh.triangle_count());
        if found < expected {
            return Err(Error::WrongCount { what: "triangles", expected, found });
        }
        Ok(Triangles { reader: Reader::new(self.mesh)?, scale: self.scale })
    }

    /// Whether the scale turns the mesh inside out, so that its outer faces are the clockwise ones.
    #[inline(always)]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.scale.is_some_and(|scale| scale.is_negative_bitmask().count_ones() % 2 == 1)
    }

    /// The transform from `other`'s frame to this body's.
    ///
    /// It is worked out in doubles with a true inverse, so that two bodies with the same pose meet exactly.
    #[inline(always)]
    pub(crate) fn frame_of(&self, other: &Body) -> DAffine3 {
        let placed = other.pose.map_or(DAffine3::IDENTITY, Affine3A::as_daffine3);
        let Some(own) = self.pose.map(Affine3A::as_daffine3) else { return placed };
        let inverse = own.matrix3.inverse();
        DAffine3::from_mat3_translation(inverse * placed.matrix3, inverse * (placed.translation - own.translation))
    }
}

/// A body's triangles, scaled but not posed.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<'a> {
    reader: Reader<'a>,
    pub scale: Option<&'a Vec3>,
}

impl Triangles<'_> {
    /// Reads the triangles in the given lanes of `ids`. The other lanes must name triangles too.
    #[inline(always)]
    pub fn batch<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Batch<S>, Stop> {
        Ok(self.scaled(simd, self.reader.gather(simd, ids, lanes)?, lanes))
    }

    /// A batch of one triangle, which must exist.
    #[inline(always)]
    pub fn single<S: Simd>(&self, simd: S, id: u32) -> Result<Batch<S>, Stop> {
        let [a, b, c] = self.reader.triangle(id)?;
        Ok(self.scaled(simd, Triangle { a: V3::splat(simd, a), b: V3::splat(simd, b), c: V3::splat(simd, c) }, 1))
    }

    #[inline(always)]
    fn scaled<S: Simd>(&self, simd: S, mut corners: Triangle<f32x8<S>>, lanes: LaneMask) -> Batch<S> {
        if let Some(&scale) = self.scale {
            let scale = V3::splat(simd, scale);
            corners = Triangle { a: corners.a * scale, b: corners.b * scale, c: corners.c * scale };
        }
        Batch::new(corners, lanes)
    }
}
