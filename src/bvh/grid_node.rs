//! A node whose boxes are bytes, on a grid of its own. Every leaf is one, and so are branches if memory comes first.

use glam::{Vec3A, Vec4};

use super::node::{Extent, Node, Ruler, Stored};
use crate::geometry::Boxes;
use crate::simd::*;

/// A step is a float with only two bits of mantissa. Three fit a word, and a step times a byte is exact.
const STEP_BITS: u32 = 10;
const STEP_SHIFT: u32 = 21;
const STEP_MASK: u32 = ((1 << STEP_BITS) - 1) << STEP_SHIFT;

/// Leaves a float 13 bits, so that its product with a step of 3 bits and a byte is exact too.
const SHORT_FLOAT: u32 = !0 << 11;

/// Boxes still hold their contents if a step is wrong by this share, which is more than shortening a float loses.
const STEP_SLACK: f32 = 1.0 / 4000.0;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct GridNode {
    origin: [f32; 3],
    steps: u32,
    /// By axis, the lower and the upper face of each box, in steps from the origin.
    faces: [[[u8; WIDTH]; 2]; 3],
    pub(super) links: [u32; WIDTH],
}

const _: () = assert!(size_of::<GridNode>() == 96);

impl GridNode {
    #[inline(always)]
    pub(super) fn shorten(vector: Vec3A) -> Vec3A {
        Vec3A::from_vec4(Vec4::from(
            vector.extend(0.0).to_array().map(|value| f32::from_bits(value.to_bits() & SHORT_FLOAT)),
        ))
    }

    #[inline(always)]
    fn steps<S: Simd>(&self, simd: S) -> V3<f32x8<S>> {
        let steps = u32x8::splat(simd, self.steps);
        V3 {
            x: ((steps << STEP_SHIFT) & STEP_MASK).bitcast(),
            y: ((steps << (STEP_SHIFT - STEP_BITS)) & STEP_MASK).bitcast(),
            z: ((steps << (STEP_SHIFT - 2 * STEP_BITS)) & STEP_MASK).bitcast(),
        }
    }

    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S, side: usize) -> V3<f32x8<S>> {
        let [x, y, z] = &self.faces;
        V3 {
            x: floats_from_bytes(simd, &x[side]),
            y: floats_from_bytes(simd, &y[side]),
            z: floats_from_bytes(simd, &z[side]),
        }
    }

    #[inline(always)]
    pub(super) fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        let (origin, steps) = (V3::splat(simd, self.origin), self.steps(simd));
        Boxes {
            min: self.faces(simd, 0).exact_mul_add(steps, origin),
            max: self.faces(simd, 1).exact_mul_add(steps, origin),
        }
    }

    /// The whole grid, in every lane.
    #[inline(always)]
    pub(super) fn bounds<S: Simd>(&self, simd: S) -> Boxes<S> {
        let origin = V3::splat(simd, self.origin);
        Boxes { min: origin, max: V3::splat(simd, [255.0; 3]).exact_mul_add(self.steps(simd), origin) }
    }

    #[inline(always)]
    pub(super) fn distances<S: Simd>(&self, simd: S, ruler: &Ruler) -> [V3<f32x8<S>>; 2] {
        let per_step = self.steps(simd) * V3::splat(simd, ruler.short_inverse);
        let start =
            (V3::splat(simd, ruler.origin) - V3::splat(simd, self.origin)) * V3::splat(simd, ruler.negated_inverse);
        [self.faces(simd, 0).exact_mul_add(per_step, start), self.faces(simd, 1).exact_mul_add(per_step, start)]
    }

    /// Starts to load one of `nodes`, which spans two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(nodes: &[Self], index: usize) {
        let start = nodes.as_ptr().wrapping_add(index).cast::<u8>();
        prefetch(start);
        prefetch(start.wrapping_add(std::mem::offset_of!(Self, links)));
    }
}

impl Stored for GridNode {
    fn new(links: [u32; WIDTH]) -> Self {
        Self { origin: [0.0; 3], steps: 0, faces: [[[0; WIDTH]; 2]; 3], links }
    }

    #[inline(always)]
    fn view(&self) -> Node<'_> {
        Node::Grid(self)
    }

    #[inline(always)]
    fn set_boxes<S: Simd>(&mut self, simd: S, boxes: &Boxes<S>, &Extent { low, high, padding, .. }: &Extent) {
        let origin = low - padding;
        let needed = (high - origin + padding) * (1.0 / 254.0);
        let steps = (f32x4::load_array(simd, needed.extend(1.0).to_array()).bitcast::<u32x4<S>>() >> STEP_SHIFT) + 1;
        self.origin = origin.into();
        self.steps = steps[0] | steps[1] << STEP_BITS | steps[2] << (2 * STEP_BITS);

        let per_step = Vec3A::from_vec4((steps << STEP_SHIFT).bitcast::<f32x4<S>>().recip().to_array().into());
        let (fewer, more) =
            (V3::splat(simd, per_step * (1.0 - STEP_SLACK)), V3::splat(simd, per_step * (1.0 + STEP_SLACK)));
        let (origin, padding) = (V3::splat(simd, origin), V3::splat(simd, [padding; 3]));
        let (first, last) = (V3::splat(simd, [0.0; 3]), V3::splat(simd, [255.0; 3]));
        let lower = ((boxes.min - origin - padding) * fewer).min(last);
        let upper = ((boxes.max - origin + padding) * more + V3::splat(simd, [1.0; 3])).max(first);
        self.faces = [
            [bytes_from_floats(lower.x), bytes_from_floats(upper.x)],
            [bytes_from_floats(lower.y), bytes_from_floats(upper.y)],
            [bytes_from_floats(lower.z), bytes_from_floats(upper.z)],
        ];
    }
}
