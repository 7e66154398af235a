//! What every node has: eight boxes and eight links.
//!
//! Each box is larger than its contents by at least four float steps of the node's largest coordinate. That absorbs the
//! share of a box test's rounding that depends on the box, so a query need only allow for its own.

use glam::{Vec3, Vec3A};

use super::{Bounds, FloatNode, GridNode, Ruler};
use crate::geometry::{Boxes, HasBoxes, MAX_COORDINATE};
use crate::simd::*;

/// A branch's way to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link(pub u32);

impl Link {
    /// An unused lane. Branch 0 is the root, which is nobody's child.
    pub const NONE: Self = Self(0);
    pub(super) const LEAF: u32 = 1 << 31;

    pub fn branch(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn leaf(index: usize) -> Self {
        Self(index as u32 | Self::LEAF)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }

    /// Those of eight links that lead to branches, and those that lead to leaves.
    #[inline(always)]
    pub(super) fn lanes_by_kind<S: Simd>(links: u32x8<S>) -> [LaneMask; 2] {
        [bits(links.cast_signed().simd_gt(0)), bits(links.cast_signed().simd_lt(0))]
    }
}

/// Marks a leaf's lane that no query may return: it is unused, or its primitive is not finite at present.
///
/// An unused lane repeats the first lane's primitive, so that all eight can be read without a test.
pub(super) const ABSENT: u32 = 1 << 31;

/// Boxes are cut off here, so that their arithmetic cannot overflow. No query is as far out.
pub(super) const REACH: f32 = 2.0 * MAX_COORDINATE;

/// A branch or a leaf, in either of the forms that it may be stored in. Walks know which, so the choice costs nothing.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Float(&'a FloatNode),
    Grid(&'a GridNode),
}

/// A form that nodes are stored in.
pub(super) trait Stored: Copy {
    /// A node whose boxes are yet to be set.
    fn new(links: [u32; WIDTH]) -> Self;

    fn view(&self) -> Node<'_>;

    /// Stores boxes, of which the empty ones must be [`Aabb::EMPTY`](crate::Aabb::EMPTY).
    fn set_boxes<S: Simd>(&mut self, boxes: &Boxes<S>, extent: &Extent<S>);
}

/// `nodes[index]`, but for a panic that names no numbers, so that a hot loop need not keep them in registers.
#[inline(always)]
pub(super) fn node_at(nodes: &[impl Stored], index: usize) -> Node<'_> {
    nodes.get(index).expect("a link leads to a node").view()
}

/// The union of a node's boxes, and how much each must be padded. All are [`twice`], and zero if it is empty.
#[derive(Clone, Copy)]
pub(super) struct Extent<S: Simd> {
    pub low: f32x8<S>,
    pub high: f32x8<S>,
    pub padding: f32x8<S>,
}

impl<S: Simd> Extent<S> {
    /// The fourth lanes of `union` should repeat the third, so that they too are ordinary numbers, and slow nothing.
    #[inline(always)]
    pub fn new(simd: S, union: &Bounds) -> Self {
        let (low, negated_high) = union.lanes(simd).split();
        let (low, high, zero) = (f32x8::block_splat(low), -f32x8::block_splat(negated_high), f32x8::splat(simd, 0.0));
        let is_empty = low.simd_gt(high);
        let (low, high) = (is_empty.select(zero, low), is_empty.select(zero, high));
        // The second term covers the rounding of storing a box, and the third keeps every number a normal float.
        let padding = high.max(-low) * (6.0 * f32::EPSILON) + (high - low) * (32.0 * f32::EPSILON);
        Self { low, high, padding: spread(padding).max_element() + 1e-30 }
    }
}

impl<'a> Node<'a> {
    /// A branch's [`Link`]s, or a leaf's primitives.
    #[inline(always)]
    pub fn words(&self) -> &'a [u32; WIDTH] {
        match self {
            Self::Float(node) => &node.links,
            Self::Grid(node) => &node.links,
        }
    }

    #[inline(always)]
    pub fn links<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::load_array_ref(simd, self.words())
    }

    /// A branch's links, those of the given lanes that lead to branches, and those that lead to leaves.
    #[inline(always)]
    pub(super) fn fork<S: Simd>(&self, simd: S, lanes: LaneMask) -> Fork<S> {
        let (links, [to_branches, to_leaves]) = (self.links(simd), self.lanes_by_kind(simd));
        (links, [lanes & to_branches, lanes & to_leaves])
    }

    /// The primitive in each lane of a leaf, whether it is present or not.
    #[inline(always)]
    pub(super) fn named<S: Simd>(&self, simd: S) -> [u32; WIDTH] {
        (self.links(simd) & !ABSENT).to_array()
    }

    /// A branch's children.
    pub fn children(&self) -> impl Iterator<Item = Link> + use<> {
        (*self.words()).into_iter().map(Link).filter(|&link| link != Link::NONE)
    }

    /// A leaf's primitives, finite or not.
    pub fn primitives(&self) -> impl Iterator<Item = u32> + use<> {
        let ids = self.words().map(|link| link & !ABSENT);
        std::iter::once(ids[0]).chain(ids.into_iter().filter(move |&id| id != ids[0]))
    }

    /// The lanes of a branch that are in use.
    #[inline(always)]
    pub fn child_lanes<S: Simd>(&self, simd: S) -> LaneMask {
        bits(self.links(simd).simd_ne(Link::NONE.0))
    }

    /// The lanes of a branch that lead to branches, and those that lead to leaves. Empty ones may be left out.
    #[inline(always)]
    pub(super) fn lanes_by_kind<S: Simd>(&self, simd: S) -> [LaneMask; 2] {
        match self {
            Self::Float(node) => node.lanes_by_kind,
            Self::Grid(_) => Link::lanes_by_kind(self.links(simd)),
        }
    }

    /// The lanes of a leaf that hold a finite primitive.
    #[inline(always)]
    pub(super) fn present_lanes<S: Simd>(&self, simd: S) -> LaneMask {
        bits(self.links(simd).cast_signed().simd_lt(0)) ^ first_lanes(WIDTH)
    }

    /// The boxes. One that holds nothing is finite, and otherwise arbitrary.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        match self {
            Self::Float(node) => node.boxes(simd),
            Self::Grid(node) => node.boxes_from(simd, None),
        }
    }

    /// The node of a mesh that is stretched, or mirrored, along its axes.
    #[inline(always)]
    pub fn scaled(self, scale: Option<&'a Vec3>) -> impl HasBoxes {
        Scaled { node: self, scale }
    }

    /// The boxes of that.
    #[inline(always)]
    pub fn scaled_boxes<S: Simd>(&self, simd: S, scale: Option<&Vec3>) -> Boxes<S> {
        self.boxes(simd).scaled(scale)
    }

    /// In every lane, a box around all of those. It may be a quarter larger than it need be.
    #[inline(always)]
    pub(super) fn scaled_bounds<S: Simd>(&self, simd: S, scale: Option<&Vec3>) -> Boxes<S> {
        match self {
            Self::Float(node) => Boxes::splat(simd, &node.bounds),
            Self::Grid(node) => node.bounds(simd),
        }
        .scaled(scale)
    }

    /// On each axis, how far along a ray the lower face of each box is, and the upper.
    #[inline(always)]
    pub fn distances<S: Simd>(&self, simd: S, ruler: &Ruler) -> [V3<f32x8<S>>; 2] {
        match self {
            Self::Float(node) => node.distances(simd, ruler),
            Self::Grid(node) => node.distances(simd, ruler),
        }
    }
}

struct Scaled<'a> {
    node: Node<'a>,
    scale: Option<&'a Vec3>,
}

impl HasBoxes for Scaled<'_> {
    #[inline(always)]
    fn loose_boxes<S: Simd>(&self, simd: S, point: Option<Vec3A>) -> (Boxes<S>, f32x8<S>) {
        match (self.node, self.scale) {
            (Node::Grid(node), None) => (node.boxes_from(simd, point), node.looseness(simd)),
            (Node::Grid(node), Some(scale)) => {
                let boxes = node.boxes_from(simd, None).scaled(self.scale).relative_to(point);
                (boxes, node.looseness(simd) * scale.abs().max_element())
            }
            (Node::Float(node), scale) => {
                (node.boxes(simd).scaled(scale).relative_to(point), f32x8::splat(simd, f32::INFINITY))
            }
        }
    }
}
