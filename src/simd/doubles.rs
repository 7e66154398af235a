//! The vectors of doubles that triangle tests run on, a part of a batch at a time.

use fearless_simd::{Select, SimdFloat, SimdInt, SimdMask, f64x2, mask64x2, u64x2};

/// A level's token, and its vectors of doubles.
///
/// They fill a register, but only up to 256 bits. A test in doubles is rare, and a few wider instructions slow all that follows
/// them on Intel's processors.
pub(crate) trait Simd: fearless_simd::Simd {
    type Doubles: SimdFloat<Self, Element = f64, Mask = Self::DoubleMask, Bits = Self::DoubleBits>;
    type DoubleBits: SimdInt<
            Self,
            Element = u64,
            Mask = Self::DoubleMask,
            ByteVector = <Self::Doubles as fearless_simd::SimdBase<Self>>::ByteVector,
        >;
    type DoubleMask: SimdMask<Self> + Select<Self::Doubles> + Select<Self::DoubleBits>;
}

pub(crate) type Doubles<S> = <S as Simd>::Doubles;

impl Simd for super::Baseline {
    type Doubles = f64x2<Self>;
    type DoubleBits = u64x2<Self>;
    type DoubleMask = mask64x2<Self>;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    use fearless_simd::{Avx2, Avx512, f64x4, mask64x4, u64x4};

    impl super::Simd for Avx2 {
        type Doubles = f64x4<Self>;
        type DoubleBits = u64x4<Self>;
        type DoubleMask = mask64x4<Self>;
    }

    impl super::Simd for Avx512 {
        type Doubles = f64x4<Self>;
        type DoubleBits = u64x4<Self>;
        type DoubleMask = mask64x4<Self>;
    }
}
