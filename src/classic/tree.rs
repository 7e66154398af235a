//! An optimized tree, in whichever of the four layouts.

use glam::Vec3;

use super::boxes::{QuantizedBox, Steps};
use super::builder::union_of;
use super::layouts::Nodes;
use super::{CenteredBox, ClassicChild, SourceNode, SourceTree};
use crate::{Aabb, List, Result};

/// The most triangles in a leaf of a hybrid tree.
pub const MAX_HYBRID_LEAF: u32 = 16;

#[derive(Debug)]
enum Layout {
    Plain(Nodes<CenteredBox, 1>),
    NoLeaf(Nodes<CenteredBox, 2>),
    Quantized(Nodes<QuantizedBox, 1>),
    QuantizedNoLeaf(Nodes<QuantizedBox, 2>),
}

macro_rules! in_any_layout {
    ($layout:expr, $nodes:ident => $body:expr) => {
        match $layout {
            Layout::Plain($nodes) => $body,
            Layout::NoLeaf($nodes) => $body,
            Layout::Quantized($nodes) => $body,
            Layout::QuantizedNoLeaf($nodes) => $body,
        }
    };
}

/// The tree that OPCODE's `GetTree()` returns. See [`Model::classic_tree`](crate::Model::classic_tree).
///
/// Over N leaves it has 2N - 1 nodes, or N - 1 in a no-leaf layout. The root is node 0, and children come after their
/// parents. Each box holds every finite triangle below it, and is as tight as its numbers allow.
#[derive(Debug)]
pub struct ClassicTree {
    layout: Layout,
    steps: Steps,
    hybrid: HybridLeaves,
}

/// The leaves of a hybrid tree. Both lists are empty in any other.
#[derive(Debug, Default)]
pub(crate) struct HybridLeaves {
    /// For each leaf, `first * 16 + count - 1` of its run of `indices`: OPCODE's `LeafTriangles`.
    pub runs: List<u32>,
    pub indices: List<u32>,
}

impl HybridLeaves {
    fn of(source: &SourceTree) -> Result<Self> {
        let mut runs = List::with_capacity(source.nodes().len().div_ceil(2))?;
        for leaf in source.nodes().iter().filter(|node| node.is_leaf()) {
            runs.push(leaf.first() as u32 * MAX_HYBRID_LEAF + source.primitives(leaf).len() as u32 - 1)?;
        }
        runs.sort_unstable();
        Ok(Self { runs, indices: List::from_slice(source.indices())? })
    }

    fn triangles(&self, leaf: u32) -> Option<&[u32]> {
        let run = *self.runs.get(leaf as usize)?;
        Some(&self.indices[(run / MAX_HYBRID_LEAF) as usize..][..=(run % MAX_HYBRID_LEAF) as usize])
    }
}

impl ClassicTree {
    /// Unless it is `hybrid`, the source tree must be complete. `boxes` are those of its primitives.
    pub(crate) fn new(
        source: &SourceTree,
        boxes: &[Aabb],
        no_leaf: bool,
        quantized: bool,
        hybrid: bool,
    ) -> Result<Self> {
        let leaves = if hybrid { HybridLeaves::of(source)? } else { HybridLeaves::default() };
        let number = |leaf: &SourceNode| match hybrid {
            true => leaves.runs.partition_point(|run| ((run / MAX_HYBRID_LEAF) as usize) < leaf.first()) as u32,
            false => source.primitives(leaf)[0],
        };
        let layout = match (no_leaf, quantized) {
            (false, false) => Layout::Plain(Nodes::shaped_as(source, number)?),
            (true, false) => Layout::NoLeaf(Nodes::shaped_as(source, number)?),
            (false, true) => Layout::Quantized(Nodes::shaped_as(source, number)?),
            (true, true) => Layout::QuantizedNoLeaf(Nodes::shaped_as(source, number)?),
        };
        let mut tree = Self { layout, steps: Steps::default(), hybrid: leaves };
        tree.refit(boxes)?;
        Ok(tree)
    }

    /// Fits the nodes, where they are, to the boxes of the triangles.
    pub(crate) fn refit(&mut self, boxes: &[Aabb]) -> Result<()> {
        let leaf_bounds = |leaf: u32| union_of(boxes, self.hybrid.triangles(leaf).unwrap_or(&[leaf]));
        self.steps = in_any_layout!(&mut self.layout, nodes => nodes.fit(&leaf_bounds))?;
        Ok(())
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        in_any_layout!(&self.layout, nodes => nodes.count())
    }

    /// The box of a node, which must exist.
    pub fn bounds(&self, node: usize) -> CenteredBox {
        in_any_layout!(&self.layout, nodes => nodes.bounds(node, &self.steps))
    }

    /// The positive and the negative child of a node, which must exist. A leaf's own node has only that leaf.
    pub fn children(&self, node: usize) -> impl Iterator<Item = ClassicChild> + use<> {
        in_any_layout!(&self.layout, nodes => nodes.children(node)).into_iter().flatten()
    }

    /// The triangles of a leaf, if the model's [`leaf_limit`](crate::BuildOptions::leaf_limit) is more than 1.
    pub fn leaf_triangles(&self, leaf: u32) -> Option<&[u32]> {
        self.hybrid.triangles(leaf)
    }

    /// The size of one step of a quantized centre, and of a quantized extent. Both are zero in the other layouts.
    pub fn quantization_steps(&self) -> (Vec3, Vec3) {
        (self.steps.center, self.steps.extents)
    }

    /// The heap memory that the tree holds.
    pub fn used_bytes(&self) -> usize {
        let leaves = self.hybrid.runs.used_bytes() + self.hybrid.indices.used_bytes();
        leaves + in_any_layout!(&self.layout, nodes => nodes.used_bytes())
    }

    /// The address of the root, and the leaves of a hybrid tree.
    #[cfg(feature = "capi")]
    pub(crate) fn raw_parts(&self) -> (usize, &HybridLeaves) {
        (in_any_layout!(&self.layout, nodes => nodes.address()), &self.hybrid)
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        let layout = match &self.layout {
            Layout::Plain(nodes) => Layout::Plain(nodes.try_clone()?),
            Layout::NoLeaf(nodes) => Layout::NoLeaf(nodes.try_clone()?),
            Layout::Quantized(nodes) => Layout::Quantized(nodes.try_clone()?),
            Layout::QuantizedNoLeaf(nodes) => Layout::QuantizedNoLeaf(nodes.try_clone()?),
        };
        let (runs, indices) = (List::from_slice(&self.hybrid.runs)?, List::from_slice(&self.hybrid.indices)?);
        Ok(Self { layout, steps: self.steps, hybrid: HybridLeaves { runs, indices } })
    }
}
