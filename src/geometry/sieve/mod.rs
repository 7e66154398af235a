//! Settling the clear cases in floats, eight at a time, so that few triangles need the test in doubles.
//!
//! A sieve gives a verdict only with room for all of its own rounding, and so always agrees with that test. Which
//! triangles it leaves undecided may differ from level to level, and changes no answer.

mod boxes;
mod piercing;
mod ray;
mod round;
mod sheared;
#[cfg(test)]
mod tests;

pub(crate) use boxes::sift_by_box;
pub(crate) use piercing::plainly_pierce;
pub(crate) use ray::plainly_passes;
pub(crate) use round::sift_by_round;
pub(crate) use sheared::{ByAxis, ShearedRay};

use super::{FLOAT_SLACK, MAX_COORDINATE, Triangle};
use crate::simd::*;

/// Bounds the rounding of a sieve, as a share of the size of its figure.
pub(super) const SIEVE_SLACK: f32 = 2.0 * FLOAT_SLACK;

/// A product of three larger lengths could overflow.
const MAX_SIZE: f32 = 1e12;

/// More than a product of up to three lengths can lose to underflow.
pub(super) const UNDERFLOW: f32 = 1e-25;

/// The lanes that certainly touch, and those that certainly do not.
#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub touching: LaneMask,
    pub apart: LaneMask,
}

impl Verdict {
    /// Takes back what was said of figures that are too large, or not finite.
    #[inline(always)]
    pub(super) fn if_in_range<S: Simd>(self, size: impl SimdFloat<S, Element = f32>) -> Self {
        let in_range = bits(size.simd_lt(MAX_SIZE));
        Self { touching: self.touching & in_range, apart: self.apart & in_range }
    }

    #[inline(always)]
    pub fn undecided(self, lanes: LaneMask) -> LaneMask {
        lanes & !(self.touching | self.apart)
    }
}

/// A triangle as a corner and the edges from it. The edges keep their precision, however far away it is.
#[derive(Clone, Copy)]
pub(crate) struct Wedge<S: Simd> {
    pub a: V3<f32x8<S>>,
    pub ab: V3<f32x8<S>>,
    pub ac: V3<f32x8<S>>,
}

impl<S: Simd> Wedge<S> {
    #[inline(always)]
    pub fn new(&Triangle { a, b, c }: &Triangle<f32x8<S>>, origin: V3<f32x8<S>>) -> Self {
        Self { a: a - origin, ab: b - a, ac: c - a }
    }

    #[inline(always)]
    pub fn rotated(&self, columns: &[[f32; 3]; 3]) -> Self {
        Self {
            a: self.a.loose_transformed(columns),
            ab: self.ab.loose_transformed(columns),
            ac: self.ac.loose_transformed(columns),
        }
    }

    #[inline(always)]
    pub fn corners(&self) -> Triangle<f32x8<S>> {
        Triangle { a: self.a, b: self.a + self.ab, c: self.a + self.ac }
    }
}

/// How near to touching a figure may be without a verdict: the sieve's rounding, and the margin of the test in doubles.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    per_size: f32,
    fixed: f32,
}

impl Doubt {
    /// For a volume that grows by the share `margin` of a triangle's largest coordinate. `position` is the largest
    /// coordinate of the point that the figure is measured from.
    #[inline(always)]
    pub fn new(position: f32, margin: f32) -> Self {
        Self { per_size: SIEVE_SLACK + 4.0 * margin, fixed: 4.0 * margin * position + 1.0 / MAX_COORDINATE }
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(self, size: f32x8<S>) -> f32x8<S> {
        size.mul_add(self.per_size, self.fixed)
    }
}
