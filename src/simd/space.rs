//! Vectors of doubles for a test that is written once, and run on a batch or on one triangle alone.

use std::ops::{Add, Sub};

use fearless_simd::{f64x2, f64x4};
use glam::Vec3;

use super::*;

/// Both kinds round alike, so a test gives the same answer on either.
pub(crate) trait Space<S: Simd>: Copy + Add<Output = Self> + Sub<Output = Self> {
    fn abs(self) -> Self;
    fn sum(self) -> Doubles<S>;
    fn dot(self, other: Self) -> Doubles<S>;
    fn cross(self, other: Self) -> Self;
}

impl<S: Simd> Space<S> for V3<Doubles<S>> {
    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn sum(self) -> Doubles<S> {
        self.sum()
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Doubles<S> {
        self.dot(other)
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        self.cross(other)
    }
}

/// One vector, with an axis in each lane, and a fourth that is ignored. That takes fewer instructions for one triangle.
/// Its sums are in the first lane of the baseline's doubles.
#[derive(Clone, Copy)]
pub(crate) struct Lone<S: Simd>(f64x4<S>);

impl<S: Simd> Lone<S> {
    #[inline(always)]
    pub fn new(simd: S, vector: impl Into<Vec3>) -> Self {
        let Vec3 { x, y, z } = vector.into();
        Self([x, y, z, z].map(f64::from).simd_into(simd))
    }

    /// Each axis in the place of the one before.
    #[inline(always)]
    fn turned(self) -> f64x4<S> {
        [self.0[1], self.0[2], self.0[0], self.0[3]].simd_into(self.0.simd)
    }
}

impl<S: Simd> Space<Baseline> for Lone<S> {
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sum(self) -> Doubles<Baseline> {
        let pair = |lanes: [f64; 2]| f64x2::load_array(BASELINE, lanes);
        let [x, y, z, w] = self.0.to_array();
        pair([x, y]) + pair([y, x]) + pair([z, w])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Doubles<Baseline> {
        Self(self.0 * other.0).sum()
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self(Self(self.0 * other.turned() - self.turned() * other.0).turned())
    }
}

impl<S: Simd> Add for Lone<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<S: Simd> Sub for Lone<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
