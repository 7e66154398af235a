//! The source tree: OPCODE's `AABBTree`.

use std::sync::OnceLock;

use super::split::Split;
use super::{CenteredBox, SourceBuilder, SplittingRules};
use crate::bvh::{Bvh, MAX_TRIANGLES, Plan};
use crate::{Aabb, Error, List, Result};

/// From this depth on, nodes are split in equal halves. So no input makes a tree deeper than 75 levels, or its build
/// quadratic, and callers may walk it by recursion.
const RULED_DEPTH: usize = 48;

/// How to build a [`SourceTree`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SourceOptions {
    pub(crate) rules: SplittingRules,
    pub(crate) leaf_limit: u32,
    /// Whether nodes point into a 16-bit copy of the list of primitives, for C.
    pub(crate) short_lists: bool,
}

impl Default for SourceOptions {
    fn default() -> Self {
        Self::new(SplittingRules::default())
    }
}

impl SourceOptions {
    /// Splits by these rules, down to one primitive in each leaf.
    pub fn new(rules: SplittingRules) -> Self {
        Self { rules, leaf_limit: 1, short_lists: false }
    }

    /// The most primitives in a leaf. 0 counts as 1.
    pub fn leaf_limit(self, leaf_limit: u32) -> Self {
        Self { leaf_limit, ..self }
    }
}

/// A node of a [`SourceTree`], which gives its children and its primitives.
// The layout is that of `opc_source_node`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SourceNode {
    /// The box around its primitives.
    pub bounds: CenteredBox,
    /// The address of the first child, or 0. While the tree is being built it is that child's index.
    children: usize,
    /// The address of `first` in the list that C sees.
    primitives: usize,
    count: u32,
    first: u32,
}

impl SourceNode {
    /// Whether it has no children.
    pub fn is_leaf(&self) -> bool {
        self.children == 0
    }

    /// The place of its first primitive in [`SourceTree::indices`].
    pub fn first(&self) -> usize {
        self.first as usize
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.first()..self.first() + self.count as usize
    }

    fn over(first: usize, count: usize) -> Self {
        Self { bounds: CenteredBox::EMPTY, children: 0, primitives: 0, count: count as u32, first: first as u32 }
    }
}

/// A binary tree of boxes over any primitives, in which each node owns a run of one list: OPCODE's `AABBTree`.
#[derive(Debug)]
pub struct SourceTree {
    nodes: List<SourceNode>,
    indices: List<u32>,
    short_indices: List<u16>,
    forced_splits: usize,
    wide: OnceLock<WideLeaves>,
}

/// What queries search: a wide tree whose primitives are the leaves.
#[derive(Debug)]
pub(crate) struct WideLeaves {
    pub bvh: Bvh,
    /// The index of each leaf's node.
    pub nodes: List<u32>,
}

impl SourceTree {
    /// Builds a tree. Fails if there are no primitives.
    pub fn build(builder: &mut impl SourceBuilder, options: &SourceOptions) -> Result<Self> {
        let count = builder.primitive_count();
        Error::unless(count > 0, "the builder", "has no primitives")?;
        Error::unless_within("primitives", count, MAX_TRIANGLES)?;
        Error::unless_within("primitives in 16-bit lists", if options.short_lists { count } else { 0 }, 1 << 16)?;
        let mut tree = Self {
            nodes: List::with_capacity(2 * count.div_ceil(options.leaf_limit.max(1) as usize) - 1)?,
            indices: List::from_fn(count, |id| id as u32)?,
            short_indices: List::new(),
            forced_splits: 0,
            wide: OnceLock::new(),
        };
        tree.nodes.push(SourceNode::over(0, count))?;
        tree.subdivide(0, 1, builder, options)?;
        tree.nodes.set_capacity(0)?;
        if options.short_lists {
            tree.short_indices = List::from_fn(count, |place| tree.indices[place] as u16)?;
        }
        tree.link(|node| node.children);
        Ok(tree)
    }

    /// Pairs of children are appended in the order of a depth-first walk. [`RULED_DEPTH`] bounds the recursion.
    fn subdivide(
        &mut self,
        index: usize,
        depth: usize,
        builder: &mut impl SourceBuilder,
        options: &SourceOptions,
    ) -> Result<()> {
        let range = self.nodes[index].range();
        let primitives = &mut self.indices[range.clone()];
        let bounds = builder.bounds(primitives)?;
        self.nodes[index].bounds = bounds;
        if range.len() <= options.leaf_limit.max(1) as usize || !builder.should_split(primitives, &bounds)? {
            return Ok(());
        }
        let mut split = Split { builder, rules: options.rules, primitives, bounds };
        let ruled = if depth < RULED_DEPTH { split.by_rules()? } else { None };
        let positive = ruled.map_or_else(|| split.at_median(), Ok)?;
        self.forced_splits += usize::from(ruled.is_none());

        let child = self.nodes.len();
        self.nodes[index].children = child;
        self.nodes.push(SourceNode::over(range.start, positive))?;
        self.nodes.push(SourceNode::over(range.start + positive, range.len() - positive))?;
        self.subdivide(child, depth + 1, builder, options)?;
        self.subdivide(child + 1, depth + 1, builder, options)
    }

    /// Writes the addresses, given the index of each node's first child.
    fn link(&mut self, first_child: impl Fn(&SourceNode) -> usize) {
        let nodes = self.nodes.as_ptr().expose_provenance();
        let (list, width) = match self.short_indices.is_empty() {
            true => (self.indices.as_ptr().expose_provenance(), size_of::<u32>()),
            false => (self.short_indices.as_ptr().expose_provenance(), size_of::<u16>()),
        };
        for node in self.nodes.iter_mut() {
            node.primitives = list + node.first() * width;
            if !node.is_leaf() {
                node.children = nodes + first_child(node) * size_of::<SourceNode>();
            }
        }
    }

    /// Asks the builder for the box of every node again. If it fails, some boxes are still the old ones.
    pub fn refit(&mut self, builder: &mut impl SourceBuilder) -> Result<()> {
        self.fit(builder, false)
    }

    /// Asks the builder for the boxes of the leaves alone, and joins those, which is faster: OPCODE's `Refit2`.
    pub fn refit_from_leaves(&mut self, builder: &mut impl SourceBuilder) -> Result<()> {
        self.fit(builder, true)
    }

    fn fit(&mut self, builder: &mut impl SourceBuilder, from_leaves: bool) -> Result<()> {
        Error::unless_count("primitives", self.indices.len(), builder.primitive_count())?;
        // Parents are fitted to corners: centres and extents would grow at each level.
        let mut exact = List::filled(if from_leaves { self.nodes.len() } else { 0 }, Aabb::EMPTY)?;
        // If anything fails, the next query makes a new one.
        let wide = self.wide.take();
        for index in (0..self.nodes.len()).rev() {
            let node = self.nodes[index];
            if let Some([positive, negative]) = self.children(&node).filter(|_| from_leaves) {
                exact[index] = exact[positive].union(&exact[negative]);
                self.nodes[index].bounds = CenteredBox::around(&exact[index]);
            } else {
                self.nodes[index].bounds = builder.bounds(self.primitives(&node))?;
                if from_leaves {
                    exact[index] = self.nodes[index].bounds.to_aabb();
                }
            }
        }
        if let Some(mut wide) = wide {
            wide.bvh.refit(&self.boxes_of(&wide.nodes)?[..], None)?;
            self.wide = wide.into();
        }
        Ok(())
    }

    /// Every node. The root is first, and children come after their parents.
    pub fn nodes(&self) -> &[SourceNode] {
        &self.nodes
    }

    /// The indices of the positive and the negative child of one of this tree's nodes, unless it is a leaf.
    pub fn children(&self, node: &SourceNode) -> Option<[usize; 2]> {
        let first = node.children.checked_sub(self.nodes.as_ptr().addr())? / size_of::<SourceNode>();
        Some([first, first + 1])
    }

    /// The primitives under one of this tree's nodes.
    pub fn primitives(&self, node: &SourceNode) -> &[u32] {
        &self.indices[node.range()]
    }

    /// Every primitive, in the order of the leaves.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Whether each leaf has one primitive.
    pub fn is_complete(&self) -> bool {
        self.nodes.len() == 2 * self.indices.len() - 1
    }

    /// The number of nodes that were split in halves, because the rules separated nothing or went too deep.
    pub fn forced_splits(&self) -> usize {
        self.forced_splits
    }

    /// The heap memory that the tree holds.
    pub fn used_bytes(&self) -> usize {
        let wide = self.wide.get().map_or(0, |wide| wide.bvh.used_bytes() + wide.nodes.used_bytes());
        self.nodes.used_bytes() + self.indices.used_bytes() + self.short_indices.used_bytes() + wide
    }

    /// An independent copy.
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self {
            nodes: List::from_slice(&self.nodes)?,
            indices: List::from_slice(&self.indices)?,
            short_indices: List::from_slice(&self.short_indices)?,
            forced_splits: self.forced_splits,
            wide: OnceLock::new(),
        };
        copy.link(|node| self.children(node).map_or(0, |[first, _]| first));
        Ok(copy)
    }

    /// The box of each primitive's leaf.
    pub(crate) fn primitive_boxes(&self) -> Result<List<Aabb>> {
        let mut boxes = List::filled(self.indices.len(), Aabb::EMPTY)?;
        for leaf in self.nodes.iter().filter(|node| node.is_leaf()) {
            self.primitives(leaf).iter().for_each(|&id| boxes[id as usize] = leaf.bounds.to_aabb());
        }
        Ok(boxes)
    }

    /// Made by the first query. Threads that race to make it get equal trees, of which one is kept.
    pub(crate) fn wide(&self) -> Result<&WideLeaves> {
        if let Some(wide) = self.wide.get() {
            return Ok(wide);
        }
        let mut nodes = List::with_capacity(self.nodes.len().div_ceil(2))?;
        for index in (0..self.nodes.len()).filter(|&index| self.nodes[index].is_leaf()) {
            nodes.push(index as u32)?;
        }
        let bvh = Bvh::build(&self.boxes_of(&nodes)?[..], &Plan::default())?;
        Ok(self.wide.get_or_init(|| WideLeaves { bvh, nodes }))
    }

    fn boxes_of(&self, nodes: &[u32]) -> Result<List<Aabb>> {
        List::from_fn(nodes.len(), |place| self.nodes[nodes[place] as usize].bounds.to_aabb())
    }
}
