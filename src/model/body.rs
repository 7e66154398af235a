//! What a query is made against: a model, its triangles and its place in the world.

use std::ops::Deref;

use glam::{Affine3A, DAffine3, DVec3, Vec3};

use crate::bvh::Bvh;
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Corners, Pose, Triangle};
use crate::memory::Stack;
use crate::mesh::Reader;
use crate::simd::*;
use crate::{Error, MaterialFilter, Mesh, Model, Result, Surface};

/// A model with its triangles, placed in the world. It only borrows them, and costs nothing to make.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    pub(crate) bvh: &'a Bvh,
    pub(crate) mesh: &'a Mesh<'a>,
    pub(crate) pose: Option<&'a Affine3A>,
    /// Stretches the mesh along its own axes, before the pose. Finite, and not zero.
    pub(crate) scale: Option<&'a Vec3>,
    /// It has as many triangles as the tree, if [`Self::triangles`] succeeds.
    pub(crate) surface: Option<&'a Surface>,
    pub(crate) filter: Option<&'a MaterialFilter>,
}

/// Whatever can lend a [`Body`]: a body, a [`WorldMesh`](crate::WorldMesh), or any pointer to one.
pub trait AsBody {
    /// The body.
    fn as_body(&self) -> Body<'_>;
}

impl AsBody for Body<'_> {
    #[inline]
    fn as_body(&self) -> Body<'_> {
        *self
    }
}

impl<P: Deref<Target: AsBody>> AsBody for P {
    #[inline]
    fn as_body(&self) -> Body<'_> {
        (**self).as_body()
    }
}

impl<'a> Body<'a> {
    /// The model, at the origin. The mesh must be the one that it was last built or refitted from, or a copy.
    #[inline]
    pub fn new(model: &'a Model, mesh: &'a Mesh<'a>) -> Self {
        Self::of_tree(model.bvh(), mesh)
    }

    #[inline(always)]
    pub(crate) fn of_tree(bvh: &'a Bvh, mesh: &'a Mesh<'a>) -> Self {
        Self { bvh, mesh, pose: None, scale: None, surface: None, filter: None }
    }

    /// The same, placed by a rotation and a translation. Queries refuse a pose that scales or shears.
    #[inline]
    #[must_use]
    pub fn at(self, pose: &'a Affine3A) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// The same, with the surface that was made from its mesh. Hits and contacts then ignore inactive edges, and carry
    /// materials.
    #[inline]
    #[must_use]
    pub fn with_surface(self, surface: &'a Surface) -> Self {
        Self { surface: Some(surface), ..self }
    }

    /// The same, less the triangles whose material is not in the set. Every query honours it.
    #[inline]
    #[must_use]
    pub fn filtered(self, materials: &'a MaterialFilter) -> Self {
        Self { filter: Some(materials), ..self }
    }

    /// A triangle's material, which is 0 without a surface.
    #[inline]
    pub fn material(&self, triangle: u32) -> u8 {
        self.surface.map_or(0, |surface| surface.material(triangle))
    }

    #[inline(always)]
    pub(crate) fn check_pose(&self) -> Result<()> {
        self.pose.map_or(Ok(()), Pose::check)
    }

    /// Checks the mesh, and gives access to its triangles.
    #[inline(always)]
    pub(crate) fn triangles(&self) -> Result<Triangles<'a>> {
        self.check_counts()?;
        Ok(Triangles { reader: Reader::new(self.mesh)?, scale: self.scale, surface: self.surface, filter: self.filter })
    }

    /// Refuses a mesh or a surface that cannot be the tree's.
    #[inline(always)]
    pub(crate) fn check_counts(&self) -> Result<()> {
        let (expected, found) = (self.bvh.primitive_count(), self.mesh.triangle_count());
        if found < expected {
            return Err(Error::WrongCount { what: "triangles", expected, found });
        }
        if let Some(found) = self.surface.map(Surface::triangle_count).filter(|&found| found != expected) {
            return Err(Error::WrongCount { what: "triangles in the surface", expected, found });
        }
        Ok(())
    }

    /// For a cache: a triangle's corners, if they are finite and nothing stands in the way of a few loads.
    #[inline(always)]
    pub(crate) fn corners_at_hand(&self, id: u32) -> Option<Corners> {
        let count = self.bvh.primitive_count();
        let is_whole =
            count <= self.mesh.triangle_count() && self.surface.is_none_or(|it| it.triangle_count() == count);
        let is_plain = is_whole && self.scale.is_none() && self.filter.is_none() && (id as usize) < count;
        if is_plain { self.mesh.corners_at_hand(id) } else { None }
    }

    /// Whether its model is packed, and its triangles are just as they are there.
    #[inline(always)]
    pub(crate) fn shows_packed_leaves(&self) -> bool {
        !self.bvh.packed_leaves().is_empty() && self.scale.is_none() && self.filter.is_none()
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

/// The corners of some triangles, and the lanes that the filter lets through.
pub(crate) type Read<S> = (Triangle<f32x8<S>>, LaneMask);

/// A body's triangles, scaled but not posed. Those that its filter refuses are absent from every batch.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<'a> {
    pub reader: Reader<'a>,
    pub scale: Option<&'a Vec3>,
    surface: Option<&'a Surface>,
    filter: Option<&'a MaterialFilter>,
}

impl Triangles<'_> {
    #[inline(always)]
    pub fn is_filtered(&self) -> bool {
        self.filter.is_some()
    }

    /// Whether the filter lets a triangle through.
    #[inline(always)]
    pub fn admits(&self, id: u32) -> bool {
        self.admitted(&[id; WIDTH], 1) != 0
    }

    /// Those of `lanes` whose triangles the filter lets through.
    #[inline(always)]
    pub fn admitted(&self, ids: &[u32; WIDTH], lanes: LaneMask) -> LaneMask {
        match self.filter {
            None => lanes,
            Some(filter) => filter.admitted(self.surface, *ids, lanes),
        }
    }

    /// The corners that a batch would hold of one triangle, which must exist, whatever the filter says.
    #[inline(always)]
    pub fn float_corners(&self, id: u32) -> Result<[Vec3; 3], Stop> {
        let ([a, b, c], scale) = (self.reader.triangle(id)?, self.scale.copied().unwrap_or(Vec3::ONE));
        Ok([a * scale, b * scale, c * scale])
    }

    /// The same in doubles.
    #[inline(always)]
    pub fn corners(&self, id: u32) -> Result<[DVec3; 3], Stop> {
        let [a, b, c] = self.float_corners(id)?;
        Ok([a.as_dvec3(), b.as_dvec3(), c.as_dvec3()])
    }

    /// One of those corners.
    #[inline(always)]
    pub fn corner(&self, id: u32, corner: usize) -> Result<DVec3, Stop> {
        Ok((self.reader.corner(id, corner)? * self.scale.copied().unwrap_or(Vec3::ONE)).as_dvec3())
    }

    /// Reads the triangles in the given lanes of `ids`. The other lanes must name triangles too.
    #[inline(always)]
    pub fn batch<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Batch<S>, Stop> {
        let (corners, lanes) = self.read(simd, ids, lanes)?;
        Ok(Batch::new(corners, lanes))
    }

    /// The same, for a test that itself rules out those that are not finite.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Read<S>, Stop> {
        let lanes = self.admitted(ids, lanes);
        Ok((self.scaled(simd, self.reader.gather(simd, ids, lanes)?), lanes))
    }

    /// The same for up to `N` batches.
    #[inline(always)]
    pub fn read_each<S: Simd, const N: usize>(&self, simd: S, batches: Batches, all: &mut Stack<Read<S>, N>) -> Flow {
        let lanes = |index: usize| self.admitted(&batches.ids[index], batches.lanes(index));
        self.reader.gather_each::<S, N>(
            simd,
            batches.ids,
            lanes,
            #[inline(always)]
            |index, corners| _ = all.push((self.scaled(simd, corners), lanes(index))),
        )
    }

    /// The same for no more triangles than [`Doubles`] hold. That suits a query that seldom has a full batch.
    #[inline(always)]
    pub fn part<S: Simd>(
        &self,
        simd: S,
        ids: &[u32; WIDTH],
        lanes: LaneMask,
    ) -> Result<(Triangle<Doubles<S>>, LaneMask), Stop> {
        let lanes = self.admitted(ids, lanes);
        Ok((self.scaled(simd, self.reader.gather_few(simd, ids, lanes)?).part(0), lanes))
    }

    /// Starts to load triangles that will soon be read.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[u32]) {
        self.reader.prefetch(ids);
    }

    /// A batch of one triangle, which must exist.
    #[inline(always)]
    pub fn single<S: Simd>(&self, simd: S, id: u32) -> Result<Batch<S>, Stop> {
        let ([a, b, c], lanes) = (self.reader.triangle(id)?, self.admitted(&[id; WIDTH], 1));
        Ok(Batch::new(
            self.scaled(simd, Triangle { a: V3::splat(simd, a), b: V3::splat(simd, b), c: V3::splat(simd, c) }),
            lanes,
        ))
    }

    #[inline(always)]
    fn scaled<S: Simd>(&self, simd: S, mut corners: Triangle<f32x8<S>>) -> Triangle<f32x8<S>> {
        if let Some(&scale) = self.scale {
            let scale = V3::splat(simd, scale);
            corners = Triangle { a: corners.a * scale, b: corners.b * scale, c: corners.c * scale };
        }
        corners
    }
}
