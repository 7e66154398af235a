//! A ray, in the forms that nodes measure their faces with.

use glam::{Vec3A, Vec4};

use super::GridNode;
use crate::simd::*;

/// Measures how far a ray goes to reach a face, along each axis. The fourth lane of each vector is zero.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    pub(super) origin: Vec4,
    pub(super) negated_inverse: Vec4,
    pub(super) short_inverse: Vec4,
    /// On each axis the side that it enters by, and then on each the side that it leaves by.
    sides: [[Half; 3]; 2],
}

impl Ruler {
    /// `inverse` is one over each coordinate of the ray's direction.
    #[inline(always)]
    pub fn new(origin: Vec3A, inverse: Vec3A) -> Self {
        static SIDES: [[[Half; 3]; 2]; 8] = {
            let (mut table, mut index) = ([[[Half::Lower; 3]; 2]; 8], 0);
            while index < 3 * table.len() {
                let (signs, axis) = (index / 3, index % 3);
                table[signs][1 - (signs >> axis & 1)][axis] = Half::Upper;
                index += 1;
            }
            table
        };
        let sides = SIDES[inverse.is_negative_bitmask() as usize];
        let (origin, inverse) = (Vec4::from((origin, 0.0)), Vec4::from((inverse, 0.0)));
        Self { origin, negated_inverse: -inverse, short_inverse: GridNode::shorten(inverse), sides }
    }

    /// Of a node's faces, those that the ray enters by and those that it leaves by.
    #[inline(always)]
    pub(super) fn facing<'a, T>(&self, [x, y, z]: &'a [[[T; WIDTH]; 2]; 3]) -> [[&'a [T; WIDTH]; 3]; 2] {
        let [near, far] = self.sides;
        [[near[0].of(x), near[1].of(y), near[2].of(z)], [far[0].of(x), far[1].of(y), far[2].of(z)]]
    }
}
