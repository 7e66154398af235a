//! Three-dimensional vectors, one to a lane.

use std::ops::{Add, Mul, Neg, Sub};

use super::*;

/// A vector in each lane of `T`.
#[derive(Clone, Copy)]
pub(crate) struct V3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl<S: Simd, T: SimdFloat<S> + ExtractToken<S = S>> V3<T> {
    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, vector: impl Into<[T::Element; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self { x: T::splat(simd, x), y: T::splat(simd, y), z: T::splat(simd, z) }
    }

    /// The same lanes on every axis.
    #[inline(always)]
    pub fn diagonal(value: T) -> Self {
        Self { x: value, y: value, z: value }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        (self * other).sum()
    }

    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn scaled(self, factor: T) -> Self {
        self * Self::diagonal(factor)
    }

    /// `self * factor + term`, fused if the level can. Every level agrees only because the product must be exact.
    #[inline(always)]
    pub fn exact_mul_add(self, factor: Self, term: Self) -> Self {
        Self {
            x: self.x.mul_add(factor.x, term.x),
            y: self.y.mul_add(factor.y, term.y),
            z: self.z.mul_add(factor.z, term.z),
        }
    }

    /// The product of a matrix, given by its columns, and this vector.
    #[inline(always)]
    pub fn transformed(self, columns: &[[T::Element; 3]; 3]) -> Self {
        let simd = self.x.token();
        Self::splat(simd, columns[0]).scaled(self.x)
            + Self::splat(simd, columns[1]).scaled(self.y)
            + Self::splat(simd, columns[2]).scaled(self.z)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    #[inline(always)]
    pub fn sum(self) -> T {
        self.x + self.y + self.z
    }

    #[inline(always)]
    pub fn min_element(self) -> T {
        self.x.min(self.y).min(self.z)
    }

    #[inline(always)]
    pub fn max_element(self) -> T {
        self.x.max(self.y).max(self.z)
    }

    /// The lanes in which no coordinate exceeds the other's.
    #[inline(always)]
    pub fn all_le(self, other: Self) -> T::Mask {
        self.x.simd_le(other.x) & self.y.simd_le(other.y) & self.z.simd_le(other.z)
    }

    #[inline(always)]
    pub fn select(mask: T::Mask, if_set: Self, if_clear: Self) -> Self {
        Self {
            x: mask.select(if_set.x, if_clear.x),
            y: mask.select(if_set.y, if_clear.y),
            z: mask.select(if_set.z, if_clear.z),
        }
    }

    /// The vector of one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [T::Element; 3] {
        [self.x[lane], self.y[lane], self.z[lane]]
    }

    /// The vector of one lane, in every lane.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        Self::splat(self.x.token(), self.lane(lane))
    }
}

macro_rules! by_axis {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: $operator<Output = T>> $operator for V3<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    )*};
}
by_axis!(Add add, Sub sub, Mul mul);

impl<T: Neg<Output = T>> Neg for V3<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<S: Simd> V3<f32x8<S>> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: [&[f32; WIDTH]; 3]) -> Self {
        Self { x: (*x).simd_into(simd), y: (*y).simd_into(simd), z: (*z).simd_into(simd) }
    }
}

/// A vector in each of eight lanes, in memory and for any level. An instruction reads it without a load of its own,
/// where one float would first have to be broadcast.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Stored3([[f32; WIDTH]; 3]);

impl Stored3 {
    #[inline(always)]
    pub fn new<S: Simd>(vectors: V3<f32x8<S>>) -> Self {
        Self([vectors.x.into(), vectors.y.into(), vectors.z.into()])
    }

    #[inline(always)]
    pub fn splat(vector: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self([[x; WIDTH], [y; WIDTH], [z; WIDTH]])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> V3<f32x8<S>> {
        V3::load(simd, self.0.each_ref())
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [f32; 3] {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }
}
