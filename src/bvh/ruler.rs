//! A ray, in the forms that nodes measure their faces with.

use glam::{Vec3A, Vec4};

use super::GridNode;
use crate::Aabb;

/// Measures how far a ray goes to reach a face, along each axis. The fourth lane of each vector is zero.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    pub(super) origin: Vec4,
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

    /// How far the ray goes to move by `length` along the axis that it follows most nearly.
    #[inline(always)]
    pub fn distance_for(&self, length: f32) -> f32 {
        Vec3A::from_vec4(self.negated_inverse).abs().min_element() * length
    }

    /// Roughly where the ray's line enters a box, and where it leaves.
    #[inline(always)]
    pub fn chord(&self, aabb: &Aabb) -> (f32, f32) {
        let (origin, factor) = (Vec3A::from_vec4(self.origin), Vec3A::from_vec4(self.negated_inverse));
        let (lower, upper) = ((origin - Vec3A::from(aabb.min)) * factor, (origin - Vec3A::from(aabb.max)) * factor);
        (lower.min(upper).max_element(), lower.max(upper).min_element())
    }
}
