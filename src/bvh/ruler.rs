//! A ray, in the forms that nodes measure their faces with.

use glam::{Vec3A, Vec4};

use super::GridNode;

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
}
