//! A model's classic and source trees, which exist only for callers who ask.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::options::Kind;
use crate::bvh::{Bvh, Plan};
use crate::classic::{ClassicTree, MAX_HYBRID_LEAF, PrimitiveBoxes, SourceOptions, SourceTree};
use crate::memory::Boxed;
use crate::{BuildOptions, Error, Mesh, Model, Result};

#[derive(Default)]
pub(super) struct ClassicTrees {
    source: Option<Boxed<SourceTree>>,
    classic: OnceLock<Boxed<ClassicTree>>,
    /// Held while the classic tree is made, so that threads wait for one build, which may still fail.
    making: Mutex<()>,
}

impl std::fmt::Debug for ClassicTrees {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (source, classic) = (self.source.as_deref(), self.classic.get().map(|tree| &**tree));
        f.debug_struct("ClassicTrees").field("source", &source).field("classic", &classic).finish()
    }
}

impl ClassicTrees {
    /// Builds the source tree, if it is to be kept.
    pub fn new(mesh: &Mesh, kind: &Kind) -> Result<Self> {
        let limit = kind.source.leaf_limit;
        Error::unless((1..=MAX_HYBRID_LEAF).contains(&limit), "the leaf limit", "is not from 1 to 16")?;
        let build = || Boxed::new(SourceTree::build(&mut PrimitiveBoxes::of_triangles(mesh)?, &kind.source)?);
        Ok(Self { source: kind.keep_original.then(build).transpose()?, ..Self::default() })
    }

    pub fn refit(&mut self, mesh: &Mesh) -> Result<()> {
        if self.source.is_none() && self.classic.get().is_none() {
            return Ok(());
        }
        let mut triangles = PrimitiveBoxes::of_triangles(mesh)?;
        self.source.as_mut().map_or(Ok(()), |source| source.refit_from_leaves(&mut triangles))?;
        self.classic.get_mut().map_or(Ok(()), |classic| classic.refit(triangles.boxes()))
    }

    pub fn try_clone(&self) -> Result<Self> {
        let source = self.source.as_ref().map(|source| Boxed::new(source.try_clone()?)).transpose()?;
        let classic = self.classic.get().map(|classic| Boxed::new(classic.try_clone()?)).transpose()?;
        Ok(Self { source, classic: classic.map_or_else(OnceLock::new, OnceLock::from), making: Mutex::new(()) })
    }
}

impl Model {
    /// A model whose classic tree has the shape of a complete source tree, over triangles that lie in its leaves' boxes.
    pub fn from_source_tree(source: &SourceTree, no_leaf: bool, quantized: bool) -> Result<Self> {
        Error::unless(source.is_complete(), "the source tree", "has a leaf with more than one primitive")?;
        let boxes = source.primitive_boxes()?;
        let tree = Boxed::new(ClassicTree::new(source, &boxes, no_leaf, quantized, false)?)?;
        Ok(Self {
            bvh: Bvh::build(&boxes[..], &Plan::default())?,
            kind: BuildOptions::default().no_leaf(no_leaf).quantized(quantized).kind,
            classic: ClassicTrees { classic: tree.into(), ..ClassicTrees::default() },
        })
    }

    /// OPCODE's source tree, if the model was built to [`keep_original`](BuildOptions::keep_original).
    pub fn source_tree(&self) -> Option<&SourceTree> {
        self.classic.source.as_deref()
    }

    /// OPCODE's optimized tree, in the layout that the options chose.
    ///
    /// The first call makes it from the mesh as it is then, and may come from any thread. Later calls ignore the mesh.
    pub fn classic_tree(&self, mesh: &Mesh) -> Result<&ClassicTree> {
        let ClassicTrees { classic, making, .. } = &self.classic;
        if let Some(tree) = classic.get() {
            return Ok(tree);
        }
        let _only_maker = making.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = classic.get() {
            return Ok(tree);
        }
        let tree = Boxed::new(self.make_classic_tree(mesh)?)?;
        Ok(classic.get_or_init(|| tree))
    }

    fn make_classic_tree(&self, mesh: &Mesh) -> Result<ClassicTree> {
        let mut triangles = PrimitiveBoxes::of_triangles(self.same_size(mesh)?.mesh())?;
        let Kind { no_leaf, quantized, source: options, .. } = self.kind;
        let source = match self.source_tree() {
            Some(kept) => kept,
            None => &SourceTree::build(&mut triangles, &SourceOptions { short_lists: false, ..options })?,
        };
        ClassicTree::new(source, triangles.boxes(), no_leaf, quantized, options.leaf_limit > 1)
    }
}
