//! A ray, in the forms that nodes measure their faces with.

use glam::{Vec3A, Vec4};

use super::{GridNode, Node};
use crate::Aabb;
use crate::geometry::{Boxes, HasBoxes};
use crate::simd::*;

/// Measures how far a ray goes to reach a face, along each axis. The fourth lane of each vector is zero.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    pub origin: Vec4,
    pub(super) negated_inverse: Vec4,
    pub(super) short_inverse: Vec4,
}

impl Ruler {
    /// `negated_inverse` is minus one over each coordinate of the ray's direction.
    #[inline(always)]
    pub fn new(origin: Vec3A, negated_inverse: Vec3A) -> Self {
        let (origin, negated_inverse) = (Vec4::from((origin, 0.0)), Vec4::from((negated_inverse, 0.0)));
        Self { origin, negated_inverse, short_inverse: GridNode::shorten(-negated_inverse) }
    }

    /// How far the ray goes to move by one along each axis.
    #[inline(always)]
    pub fn paces(&self) -> Vec3A {
        Vec3A::from_vec4(self.negated_inverse).abs()
    }

    /// How far the ray goes to move by `length` along the axis that it follows most nearly.
    #[inline(always)]
    pub fn distance_for(&self, length: f32) -> f32 {
        self.paces().min_element() * length
    }

    /// Its origin less the faces that it enters a node's boxes by, and less those that it leaves by. They are the same for
    /// every ray that is [like it](Rulers::are_like).
    #[inline(always)]
    pub fn offsets_from_faces<S: Simd>(&self, simd: S, node: &Node) -> [V3<f32x8<S>>; 2] {
        let (Boxes { min, max }, _) = node.scaled(None).loose_boxes(simd, Some(Vec3A::from_vec4(self.origin)));
        let factor: V3<f32x8<S>> = V3::splat(simd, self.negated_inverse.truncate());
        let (x, y, z) = (factor.x.simd_lt(0.0), factor.y.simd_lt(0.0), factor.z.simd_lt(0.0));
        let near = V3 { x: x.select(min.x, max.x), y: y.select(min.y, max.y), z: z.select(min.z, max.z) };
        let far = V3 { x: x.select(max.x, min.x), y: y.select(max.y, min.y), z: z.select(max.z, min.z) };
        [-near, -far]
    }

    /// How far along the ray those are.
    #[inline(always)]
    pub fn distances_to<S: Simd>(&self, simd: S, &[near, far]: &[V3<f32x8<S>>; 2]) -> [V3<f32x8<S>>; 2] {
        let factor = V3::splat(simd, self.negated_inverse.truncate());
        [near * factor, far * factor]
    }

    /// Roughly where the ray's line enters a box, and where it leaves.
    #[inline(always)]
    pub fn chord(&self, aabb: &Aabb) -> (f32, f32) {
        let (origin, factor) = (Vec3A::from_vec4(self.origin), Vec3A::from_vec4(self.negated_inverse));
        let (lower, upper) = ((origin - Vec3A::from(aabb.min)) * factor, (origin - Vec3A::from(aabb.max)) * factor);
        (lower.min(upper).max_element(), lower.max(upper).min_element())
    }
}

/// Eight rulers in lanes.
pub(crate) struct Rulers<S: Simd> {
    origins: V3<f32x8<S>>,
    negated_inverses: V3<f32x8<S>>,
}

impl<S: Simd> Rulers<S> {
    #[inline(always)]
    pub fn of(simd: S, rulers: [&Ruler; WIDTH]) -> Self {
        let [origins, negated_inverses] =
            transpose_pairs(simd, |lane| (rulers[lane].origin, rulers[lane].negated_inverse));
        Self { origins, negated_inverses }
    }

    /// Whether all start where another does, and go its way along each axis.
    #[inline(always)]
    pub fn are_like(&self, other: &Ruler) -> bool {
        let simd = self.origins.x.simd;
        let origin = V3::splat(simd, other.origin.truncate());
        let products = self.negated_inverses * V3::splat(simd, other.negated_inverse.truncate());
        (self.origins.all_le(origin) & origin.all_le(self.origins) & products.min_element().simd_gt(0.0)).all_true()
    }

    /// See [`Ruler::distance_for`].
    #[inline(always)]
    pub fn distances_for(&self, length: f32) -> f32x8<S> {
        self.negated_inverses.abs().min_element() * length
    }

    /// See [`Ruler::chord`].
    #[inline(always)]
    pub fn chords(&self, aabb: &Aabb) -> (f32x8<S>, f32x8<S>) {
        let simd = self.origins.x.simd;
        let lower = (self.origins - V3::splat(simd, aabb.min)) * self.negated_inverses;
        let upper = (self.origins - V3::splat(simd, aabb.max)) * self.negated_inverses;
        (lower.min(upper).max_element(), lower.max(upper).min_element())
    }
}
