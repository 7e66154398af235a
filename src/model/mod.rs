//! A built mesh.

mod body;
mod classic_trees;
mod materials;
mod options;
mod owned;
mod surface;

pub use body::{AsBody, Body};
pub(crate) use body::{Read, Triangles};
pub use materials::MaterialFilter;
pub use options::BuildOptions;
pub use owned::OwnedModel;
pub(crate) use surface::Welded;
pub use surface::{Flaws, NO_NEIGHBOUR, Surface};

use crate::bvh::{Bvh, MAX_TRIANGLES, Packing, Plan};
use crate::mesh::Reader;
use crate::{Aabb, Error, Mesh, Result};

/// A tree over a mesh's triangles, which queries search.
///
/// It holds no vertices, unless it was built [`packed`](BuildOptions::packed). Queries only read it, so any number of
/// threads can share one.
#[derive(Debug)]
pub struct Model {
    bvh: Bvh,
    kind: options::Kind,
    classic: classic_trees::ClassicTrees,
}

impl Model {
    /// Builds a model with the default options.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        Self::build(mesh, &BuildOptions::default())
    }

    /// Builds a model. Fails if the mesh is empty or too large, or if a triangle names a vertex that it does not have.
    pub fn build(mesh: &Mesh, options: &BuildOptions) -> Result<Self> {
        let &BuildOptions { threads, progress, .. } = options;
        Self::around_tree(mesh, options, |reader, packing| Bvh::build(reader, &Plan { packing, threads, progress }))
    }

    /// A model whose tree is built, or loaded, by `make_tree`.
    pub(crate) fn around_tree(
        mesh: &Mesh,
        options: &BuildOptions,
        make_tree: impl FnOnce(Reader, Packing) -> Result<Bvh>,
    ) -> Result<Self> {
        Error::unless_within("triangles", mesh.triangle_count(), MAX_TRIANGLES)?;
        let reader = Reader::new(mesh)?;
        let packing = if options.kind.quantized { Packing::Memory } else { Packing::Speed };
        let mut bvh = make_tree(reader, packing)?;
        if options.packed {
            bvh.pack(reader, options.threads)?;
        } else {
            bvh.add_hints(reader, options.threads)?;
        }
        Ok(Self { bvh, kind: options.kind, classic: classic_trees::ClassicTrees::new(mesh, &options.kind)? })
    }

    /// Fits the tree to the mesh's present vertices, which is many times faster than building it again.
    ///
    /// Answers stay right however far the vertices move, but queries slow down if neighbours part. The mesh must have
    /// as many triangles as before. The classic and source trees, if they exist, are refitted where they are.
    pub fn refit(&mut self, mesh: &Mesh) -> Result<()> {
        let reader = self.same_size(mesh)?;
        self.bvh.refit(reader, None)?;
        self.bvh.repack(reader)?;
        self.classic.refit(mesh)
    }

    /// Checks that every triangle of the mesh is inside its boxes, and names one that is not. This finds a missed refit.
    pub fn validate(&self, mesh: &Mesh) -> Result<()> {
        self.bvh.validate(self.same_size(mesh)?)
    }

    pub(crate) fn same_size<'a>(&self, mesh: &'a Mesh) -> Result<Reader<'a>> {
        Error::unless_count("triangles", self.triangle_count(), mesh.triangle_count())?;
        Reader::new(mesh)
    }

    /// A packed model's own copy of its triangles. Queries may be given this, so that the original can be freed.
    ///
    /// Rays read the copy whichever mesh they are given, unless they are filtered or the model is scaled.
    #[inline]
    pub fn packed_mesh(&self) -> Option<Mesh<'_>> {
        self.bvh.packed_mesh()
    }

    /// The number of triangles.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.bvh.primitive_count()
    }

    /// The tight box around the mesh, as it was when last built or refitted. Empty if no triangle is finite.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        *self.bvh.bounds()
    }

    /// The memory that the model holds, less its classic and source trees, which count their own.
    pub fn used_bytes(&self) -> usize {
        size_of::<Self>() + self.bvh.used_bytes()
    }

    /// Whether it was built with [`BuildOptions::no_leaf`].
    pub fn is_no_leaf(&self) -> bool {
        self.kind.no_leaf
    }

    /// Whether it was built with [`BuildOptions::quantized`].
    pub fn is_quantized(&self) -> bool {
        self.kind.quantized
    }

    /// An independent copy.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { bvh: self.bvh.try_clone()?, kind: self.kind, classic: self.classic.try_clone()? })
    }

    pub(crate) fn kind(&self) -> &options::Kind {
        &self.kind
    }

    #[inline(always)]
    pub(crate) fn bvh(&self) -> &Bvh {
        &self.bvh
    }
}
