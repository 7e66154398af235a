//! A node whose boxes are floats. It is the quickest to test, and is used for branches unless memory comes first.

use super::node::{Extent, Face, Node, REACH, Ruler, Stored};
use crate::geometry::Boxes;
use crate::simd::*;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct FloatNode {
    /// By axis, the lower and the upper face of each box.
    faces: [[[f32; WIDTH]; 2]; 3],
    pub(super) links: [u32; WIDTH],
}

const _: () = assert!(size_of::<FloatNode>() == 224);

impl FloatNode {
    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S, which: [Face; 3]) -> V3<f32x8<S>> {
        V3 {
            x: f32x8::load_array_ref(simd, which[0].of(&self.faces[0])),
            y: f32x8::load_array_ref(simd, which[1].of(&self.faces[1])),
            z: f32x8::load_array_ref(simd, which[2].of(&self.faces[2])),
        }
    }

    #[inline(always)]
    pub(super) fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes { min: self.faces(simd, [Face::Lower; 3]), max: self.faces(simd, [Face::Upper; 3]) }
    }

    #[inline(always)]
    pub(super) fn distances<S: Simd>(&self, simd: S, ruler: &Ruler, faces: [Face; 3]) -> V3<f32x8<S>> {
        (self.faces(simd, faces) - V3::splat(simd, ruler.origin)) * V3::splat(simd, ruler.inverse)
    }
}

impl Stored for FloatNode {
    fn new(links: [u32; WIDTH]) -> Self {
        Self { faces: [[[0.0; WIDTH]; 2]; 3], links }
    }

    #[inline(always)]
    fn view(&self) -> Node<'_> {
        Node::Float(self)
    }

    #[inline(always)]
    fn set_boxes<S: Simd>(&mut self, simd: S, boxes: &Boxes<S>, extent: &Extent) {
        let (padding, reach) = (V3::splat(simd, [extent.padding; 3]), V3::splat(simd, [REACH; 3]));
        let (min, max) = ((boxes.min - padding).min(reach), (boxes.max + padding).max(-reach));
        self.faces = [
            [min.x.to_array(), max.x.to_array()],
            [min.y.to_array(), max.y.to_array()],
            [min.z.to_array(), max.z.to_array()],
        ];
    }
}
