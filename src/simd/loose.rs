//! Vector products whose rounding may differ from level to level.
//!
//! In floats they fuse each multiply with its add if the level can, so they are only for a test that
//! allows for either rounding, such as a sieve. In doubles, which decide answers, they are the plain products.

use super::*;

impl<S: Simd, T: SimdFloat<S> + ExtractToken<S = S>> V3<T> {
    const IS_FUSED: bool = size_of::<T::Element>() == size_of::<f32>();

    /// `self + along * factor`.
    #[inline(always)]
    pub fn loose_step(self, along: Self, factor: T) -> Self {
        self.loose_add(along, Self::diagonal(factor))
    }

    /// `self + first * second`, axis by axis.
    #[inline(always)]
    pub fn loose_add(self, first: Self, second: Self) -> Self {
        if Self::IS_FUSED { first.exact_mul_add(second, self) } else { self + first * second }
    }

    #[inline(always)]
    pub fn loose_dot(self, other: Self) -> T {
        if Self::IS_FUSED {
            self.z.mul_add(other.z, self.y.mul_add(other.y, self.x * other.x))
        } else {
            self.dot(other)
        }
    }

    #[inline(always)]
    pub fn loose_cross(self, other: Self) -> Self {
        if !Self::IS_FUSED {
            return self.cross(other);
        }
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// [`Self::loose_transformed`] or [`Self::transformed`], for a test that has both uses.
    #[inline(always)]
    pub fn turned<const LOOSE: bool>(self, columns: &[[T::Element; 3]; 3]) -> Self {
        if LOOSE { self.loose_transformed(columns) } else { self.transformed(columns) }
    }

    /// [`Self::loose_dot`] or [`Self::dot`], likewise.
    #[inline(always)]
    pub fn along<const LOOSE: bool>(self, other: Self) -> T {
        if LOOSE { self.loose_dot(other) } else { self.dot(other) }
    }

    #[inline(always)]
    pub fn loose_transformed(self, [x, y, z]: &[[T::Element; 3]; 3]) -> Self {
        let simd = self.x.token();
        Self::splat(simd, *x)
            .scaled(self.x)
            .loose_step(Self::splat(simd, *y), self.y)
            .loose_step(Self::splat(simd, *z), self.z)
    }
}
