//! A node: eight boxes on a grid of their own, and eight links.

use glam::{UVec3, Vec3, Vec3A};

use crate::geometry::{Aabb, Boxes, MAX_COORDINATE};
use crate::simd::*;

/// A branch's way to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link(pub u32);

impl Link {
    /// An unused lane. Branch 0 is the root, which is nobody's child.
    pub const NONE: Self = Self(0);
    const LEAF: u32 = 1 << 31;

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
}

/// Marks a leaf's lane that no query may return: it is unused, or its primitive is not finite at present.
///
/// An unused lane repeats the first lane's primitive, so that all eight can be read without a test.
pub(super) const ABSENT: u32 = 1 << 31;

/// Boxes are cut off here, so that their arithmetic cannot overflow. No query is as far out.
pub(super) const REACH: f32 = 2.0 * MAX_COORDINATE;

/// A step is a float with only two bits of mantissa. Three fit a word, and a step times a byte is exact.
const STEP_BITS: u32 = 10;
const STEP_SHIFT: u32 = 21;
const STEP_MASK: u32 = ((1 << STEP_BITS) - 1) << STEP_SHIFT;

/// A branch or a leaf.
///
/// Each box is larger than its contents by at least four float steps of the node's largest coordinate. That absorbs the
/// share of a box test's rounding that depends on the box, so a query need only allow for its own.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Node {
    origin: [f32; 3],
    steps: u32,
    /// By axis, the lower and the upper face of each box, in steps from the origin.
    faces: [[[u8; WIDTH]; 2]; 3],
    pub(super) links: [u32; WIDTH],
}

const _: () = assert!(size_of::<Node>() == 96);

/// What the numbers of a node's faces mean.
#[derive(Clone, Copy)]
pub(crate) struct Grid<S: Simd> {
    pub origin: V3<f32x8<S>>,
    pub step: V3<f32x8<S>>,
}

impl Node {
    /// A node whose boxes are yet to be set.
    pub(super) fn new(links: [u32; WIDTH]) -> Self {
        Self { origin: [0.0; 3], steps: 0, faces: [[[0; WIDTH]; 2]; 3], links }
    }

    #[inline(always)]
    pub fn links<S: Simd>(&self, simd: S) -> u32x8<S> {
        self.links.simd_into(simd)
    }

    /// A branch's children.
    pub fn children(&self) -> impl Iterator<Item = Link> {
        self.links.into_iter().map(Link).filter(|&link| link != Link::NONE)
    }

    /// A leaf's primitives, finite or not.
    pub fn primitives(&self) -> impl Iterator<Item = u32> {
        let ids = self.links.map(|link| link & !ABSENT);
        std::iter::once(ids[0]).chain(ids.into_iter().filter(move |&id| id != ids[0]))
    }

    /// The lanes of a branch that lead to branches.
    #[inline(always)]
    pub(super) fn branch_lanes<S: Simd>(&self, simd: S) -> LaneMask {
        bits(self.links(simd).cast_signed().simd_gt(0))
    }

    /// The lanes of a branch that lead to leaves.
    #[inline(always)]
    pub(super) fn leaf_lanes<S: Simd>(&self, simd: S) -> LaneMask {
        bits(self.links(simd).cast_signed().simd_lt(0))
    }

    /// The lanes of a leaf that hold a finite primitive.
    #[inline(always)]
    pub(super) fn present_lanes<S: Simd>(&self, simd: S) -> LaneMask {
        self.leaf_lanes(simd) ^ first_lanes(WIDTH)
    }

    #[inline(always)]
    pub fn grid<S: Simd>(&self, simd: S) -> Grid<S> {
        let steps = u32x8::splat(simd, self.steps);
        let step = V3 {
            x: ((steps << STEP_SHIFT) & STEP_MASK).bitcast(),
            y: ((steps << (STEP_SHIFT - STEP_BITS)) & STEP_MASK).bitcast(),
            z: ((steps << (STEP_SHIFT - 2 * STEP_BITS)) & STEP_MASK).bitcast(),
        };
        Grid { origin: V3::splat(simd, self.origin), step }
    }

    /// On each axis the lower faces, or the upper ones where `upper` says so, in steps from the grid's origin.
    #[inline(always)]
    pub fn faces<S: Simd>(&self, simd: S, upper: [bool; 3]) -> V3<f32x8<S>> {
        V3 {
            x: floats_from_bytes(simd, &self.faces[0][usize::from(upper[0])]),
            y: floats_from_bytes(simd, &self.faces[1][usize::from(upper[1])]),
            z: floats_from_bytes(simd, &self.faces[2][usize::from(upper[2])]),
        }
    }

    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        let Grid { origin, step } = self.grid(simd);
        Boxes {
            min: self.faces(simd, [false; 3]).exact_mul_add(step, origin),
            max: self.faces(simd, [true; 3]).exact_mul_add(step, origin),
        }
    }

    /// The boxes of a mesh that is stretched, or mirrored, along its axes.
    #[inline(always)]
    pub fn scaled_boxes<S: Simd>(&self, simd: S, scale: Option<&Vec3>) -> Boxes<S> {
        let boxes = self.boxes(simd);
        let Some(&scale) = scale else { return boxes };
        let (first, second) = (boxes.min * V3::splat(simd, scale), boxes.max * V3::splat(simd, scale));
        Boxes { min: first.min(second), max: first.max(second) }
    }

    /// Stores boxes, of which the empty ones must be [`Aabb::EMPTY`], and returns their union.
    #[inline(always)]
    pub(super) fn set_boxes<S: Simd>(&mut self, simd: S, boxes: &Boxes<S>) -> Aabb {
        let (low, high) = boxes.union();
        // Adding zero gives every zero the same sign, whichever one a minimum chose.
        let union = Aabb::new((low + 0.0).into(), (high + 0.0).into());
        let (low, high) = if low.x <= high.x { (low, high) } else { (Vec3A::ZERO, Vec3A::ZERO) };

        // The second term covers the rounding below, and the third keeps every step a normal float.
        let (magnitude, size) = (low.abs().max(high.abs()).max_element(), (high - low).max_element());
        let padding = magnitude * (6.0 * f32::EPSILON) + size * (32.0 * f32::EPSILON) + 1e-30;
        let origin = low - padding;
        let needed = (high - origin + padding) * (1.0 / 254.0);
        let steps = (UVec3::from(needed.to_array().map(f32::to_bits)) >> STEP_SHIFT) + 1;
        self.origin = origin.into();
        self.steps = steps.x | steps.y << STEP_BITS | steps.z << (2 * STEP_BITS);

        let per_step = Vec3A::from((steps << STEP_SHIFT).to_array().map(f32::from_bits)).recip();
        let (origin, per_step, padding) =
            (V3::splat(simd, origin), V3::splat(simd, per_step), V3::splat(simd, [padding; 3]));
        let (first, last) = (V3::splat(simd, [0.0; 3]), V3::splat(simd, [255.0; 3]));
        let lower = ((boxes.min - origin - padding) * per_step).max(first).min(last);
        let upper = ((boxes.max - origin + padding) * per_step + V3::splat(simd, [1.0; 3])).max(first).min(last);
        self.faces = [
            [bytes_from_floats(lower.x), bytes_from_floats(upper.x)],
            [bytes_from_floats(lower.y), bytes_from_floats(upper.y)],
            [bytes_from_floats(lower.z), bytes_from_floats(upper.z)],
        ];
        union
    }
}
