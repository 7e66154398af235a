//! A node whose boxes are floats. It is the quickest to test, and is used for branches while they fit the caches.

use glam::Vec3;

use super::Ruler;
use super::node::{Extent, Link, Node, REACH, Stored};
use crate::geometry::{Aabb, Boxes};
use crate::simd::*;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct FloatNode {
    /// By axis, the lower and the upper face of each box.
    faces: [[[f32; WIDTH]; 2]; 3],
    pub(super) links: [u32; WIDTH],
    /// Around all the boxes.
    pub(super) bounds: Aabb,
    /// It leaves out empty boxes. They are stored inside out, and to a ray that is all of space.
    pub(super) lanes_by_kind: [LaneMask; 2],
}

const _: () = assert!(size_of::<FloatNode>() == 256);

impl FloatNode {
    #[inline(always)]
    fn faces<S: Simd>(&self, simd: S, side: usize) -> V3<f32x8<S>> {
        let [x, y, z] = &self.faces;
        V3::load(simd, [&x[side], &y[side], &z[side]])
    }

    #[inline(always)]
    pub(super) fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes { min: self.faces(simd, 0), max: self.faces(simd, 1) }
    }

    #[inline(always)]
    pub(super) fn distances<S: Simd>(&self, simd: S, ruler: &Ruler) -> [V3<f32x8<S>>; 2] {
        let factor = V3::splat(simd, ruler.negated_inverse.truncate());
        // Both factors are negated, so that the faces can be subtracted straight from memory.
        let origin = V3::splat(simd, ruler.origin.truncate());
        [(origin - self.faces(simd, 0)) * factor, (origin - self.faces(simd, 1)) * factor]
    }
}

impl Stored for FloatNode {
    fn new(links: [u32; WIDTH]) -> Self {
        Self { faces: [[[0.0; WIDTH]; 2]; 3], links, bounds: Aabb::EMPTY, lanes_by_kind: [0; 2] }
    }

    #[inline(always)]
    fn view(&self) -> Node<'_> {
        Node::Float(self)
    }

    #[inline(always)]
    fn set_boxes<S: Simd>(&mut self, boxes: &Boxes<S>, &Extent { low, high, padding }: &Extent<S>) {
        let reach = V3::splat(low.simd, [REACH; 3]);
        let (min, max) =
            ((boxes.min - V3::diagonal(padding)).min(reach), (boxes.max + V3::diagonal(padding)).max(-reach));
        self.bounds = Aabb::new(Vec3::from_slice(&*(low - padding)), Vec3::from_slice(&*(high + padding)));
        let filled = bits(boxes.min.x.simd_le(boxes.max.x));
        self.lanes_by_kind = Link::lanes_by_kind(self.view().links(low.simd)).map(|lanes| lanes & filled);
        self.faces = [
            [min.x.to_array(), max.x.to_array()],
            [min.y.to_array(), max.y.to_array()],
            [min.z.to_array(), max.z.to_array()],
        ];
    }
}
