//! A node whose boxes are bytes, on a grid of its own. Every leaf is one, and so are branches where memory counts.

use glam::{Vec3A, Vec4};

use super::Ruler;
use super::node::{Extent, Node, Stored};
use crate::geometry::Boxes;
use crate::simd::*;

/// A step is a float with only two bits of mantissa. Three fit a word, and a step times a byte is exact.
const STEP_BITS: u32 = 10;
const STEP_SHIFT: u32 = 21;
const STEP_MASK: u32 = ((1 << STEP_BITS) - 1) << STEP_SHIFT;

/// Leaves a float 13 bits, so that its product with a step of 3 bits and a byte is exact too.
const SHORT_FLOAT: u32 = !0 << 11;

/// Boxes still hold their contents if a face is wrong by this share of a step. A shortened float errs less.
const STEP_SLACK: f32 = 1.0 / 15.0;

/// This bit makes the word of steps a normal float. It is loaded with the origin, and a subnormal number in that spare
/// lane would slow the arithmetic.
const NORMAL_FLOAT: u32 = 1 << (3 * STEP_BITS);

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
    pub(super) fn shorten(vector: Vec4) -> Vec4 {
        Vec4::from_array(
            (f32x4::load_array(BASELINE, vector.into()).bitcast::<u32x4<Baseline>>() & SHORT_FLOAT)
                .bitcast::<f32x4<Baseline>>()
                .into(),
        )
    }

    /// The origin and the steps, each [`twice`].
    #[inline(always)]
    fn grid<S: Simd>(&self, simd: S) -> [f32x8<S>; 2] {
        let [x, y, z] = self.origin;
        let shifts = [STEP_SHIFT, STEP_SHIFT - STEP_BITS, STEP_SHIFT - 2 * STEP_BITS, 0];
        let head = load_twice(simd, [x, y, z, f32::from_bits(self.steps)]);
        [head, (shift_fourth(head.bitcast(), shifts) & STEP_MASK).bitcast()]
    }

    /// The boxes, as seen from `point` if there is one.
    #[inline(always)]
    pub(super) fn boxes_from<S: Simd>(&self, simd: S, point: Option<Vec3A>) -> Boxes<S> {
        let [mut origin, steps] = self.grid(simd);
        if let Some(point) = point {
            origin -= twice(simd, point);
        }
        let [min, max] = self.place(steps, origin);
        Boxes { min, max }
    }

    /// In every lane, a bound on how far any face is outside its contents: a step, its slack and the padding.
    #[inline(always)]
    pub(super) fn looseness<S: Simd>(&self, simd: S) -> f32x8<S> {
        spread(self.grid(simd)[1]).max_element() * 2.125
    }

    /// The whole grid, in every lane.
    #[inline(always)]
    pub(super) fn bounds<S: Simd>(&self, simd: S) -> Boxes<S> {
        let [origin, steps] = self.grid(simd);
        Boxes { min: spread(origin), max: spread(steps.mul_add(255.0, origin)) }
    }

    #[inline(always)]
    pub(super) fn distances<S: Simd>(&self, simd: S, ruler: &Ruler) -> [V3<f32x8<S>>; 2] {
        let [origin, steps] = self.grid(simd);
        let start = (load_twice(simd, ruler.origin.into()) - origin) * load_twice(simd, ruler.negated_inverse.into());
        self.place(steps * load_twice(simd, ruler.short_inverse.into()), start)
    }

    /// The lower and the upper faces times `step`, plus `start`. Both are [`twice`], and the products must be exact.
    #[inline(always)]
    fn place<S: Simd>(&self, step: f32x8<S>, start: f32x8<S>) -> [V3<f32x8<S>>; 2] {
        let (simd, step, start) = (step.simd, spread(step), spread(start));
        [self.faces(simd, 0).exact_mul_add(step, start), self.faces(simd, 1).exact_mul_add(step, start)]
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
}

impl Stored for GridNode {
    fn new(links: [u32; WIDTH]) -> Self {
        Self { origin: [0.0; 3], steps: NORMAL_FLOAT, faces: [[[0; WIDTH]; 2]; 3], links }
    }

    #[inline(always)]
    fn view(&self) -> Node<'_> {
        Node::Grid(self)
    }

    #[inline(always)]
    fn set_boxes<S: Simd>(&mut self, boxes: &Boxes<S>, &Extent { low, high, padding }: &Extent<S>) {
        let (origin, margin) = (low - padding, padding + padding);
        // No step is less than the padding, so that the steps alone tell how loose a box is.
        let steps = (((high - low + margin) * (1.0 / 254.0)).max(padding).bitcast::<u32x8<S>>() >> STEP_SHIFT) + 1;
        self.origin = [origin[0], origin[1], origin[2]];
        self.steps = steps[0] | steps[1] << STEP_BITS | steps[2] << (2 * STEP_BITS) | NORMAL_FLOAT;

        // Faces are rounded down, so the upper ones are measured from a step further back.
        let step = (steps << STEP_SHIFT).bitcast::<f32x8<S>>();
        let (per_step, slack) = (spread(step.recip()), step * STEP_SLACK);
        let lower = (boxes.min - spread(low + slack)) * per_step;
        let upper = (boxes.max - spread(low - (margin + step + slack))) * per_step;
        self.faces = [
            bytes_from_floats(lower.x, upper.x),
            bytes_from_floats(lower.y, upper.y),
            bytes_from_floats(lower.z, upper.z),
        ];
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::RngExt;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;
    use crate::Aabb;
    use crate::bvh::Bounds;

    #[test]
    fn faces_hold_their_contents_and_are_no_looser_than_they_say() {
        let mut dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut vector = |low: f32, high: f32| Vec3::from_array([(); 3].map(|()| dice.random_range(low..high)));
        for trial in 0..5000 {
            let size = 10_f32.powf(vector(-20.0, 12.0).x) * vector(-5.0, 0.0).map(|power| 10_f32.powf(power));
            let size = if trial % 3 == 0 { size.with_y(0.0) } else { size };
            let place = vector(-1.0, 1.0) * size.max_element() * 10_f32.powf(vector(-1.0, 6.0).x);
            let boxes = [(); WIDTH].map(|()| {
                let corners = [(); 2].map(|()| place + vector(-1.0, 1.0) * size);
                Aabb::new(corners[0].min(corners[1]), corners[0].max(corners[1]))
            });
            let (stored, looseness) = dispatch!(simd => {
                let (mut node, lanes) = (GridNode::new([0; WIDTH]), Boxes::gather(simd, boxes.each_ref()));
                node.set_boxes(&lanes, &Extent::new(simd, &Bounds::of(&lanes)));
                (node.boxes_from(simd, None).to_array(), node.looseness(simd)[0])
            });
            for (stored, given) in stored.iter().zip(&boxes) {
                let room = [given.min - stored.min, stored.max - given.max];
                let padding = 4.0 * f32::EPSILON * given.min.abs().max(given.max.abs()).max_element();
                assert!(room[0].min(room[1]).min_element() >= padding, "{trial}: {stored:?} and {given:?}");
                assert!(room[0].max(room[1]).max_element() <= looseness, "{trial}: {stored:?} and {given:?}");
            }
        }
    }
}
