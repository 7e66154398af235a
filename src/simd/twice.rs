//! One vector in both halves of eight lanes, for work on all three axes at once.
//!
//! Spreading its coordinates over the lanes then takes one quick shuffle each, since none crosses between the halves.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
#[cfg(target_arch = "x86_64")]
use std::mem::transmute;

use glam::{Vec3A, Vec4};

use super::*;

/// The fourth lane of each half is zero.
#[inline(always)]
pub(crate) fn twice<S: Simd>(simd: S, vector: Vec3A) -> f32x8<S> {
    f32x8::block_splat(Vec4::from((vector, 0.0)).to_array().simd_into(simd))
}

/// Four floats that are together in memory, in both halves.
#[inline(always)]
pub(crate) fn load_twice<S: Simd>(simd: S, floats: [f32; 4]) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        // SAFETY: the token vouches for AVX2, and the transmuted types are plain numbers of one size.
        return unsafe {
            let lanes = kept_whole(_mm256_broadcastsi128_si256(transmute::<[f32; 4], __m128i>(floats)));
            transmute::<__m256i, [f32; WIDTH]>(lanes).simd_into(simd)
        };
    }
    f32x8::block_splat(floats.simd_into(simd))
}

/// The fourth lane, shifted left by each of four amounts, in both halves.
#[inline(always)]
pub(crate) fn shift_fourth<S: Simd>(twice: u32x8<S>, [x, y, z, w]: [u32; 4]) -> u32x8<S> {
    let simd = twice.simd;
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        // SAFETY: the token vouches for AVX2, and the transmuted types are plain integers of one size.
        let fourth = unsafe {
            transmute::<__m256i, [u32; WIDTH]>(_mm256_shuffle_epi32::<0xff>(transmute::<[u32; WIDTH], __m256i>(
                twice.into(),
            )))
        };
        return u32x8::load_array(simd, fourth) << u32x8::load_array(simd, [x, y, z, w, x, y, z, w]);
    }
    let fourth = u32x4::splat(simd, twice[3]);
    u32x8::block_splat((fourth << x).zip_low(fourth << z).zip_low((fourth << y).zip_low(fourth << w)))
}

/// The vector that is in both halves, in every lane.
#[inline(always)]
pub(crate) fn spread<S: Simd>(twice: f32x8<S>) -> V3<f32x8<S>> {
    let simd = twice.simd;
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        // SAFETY: the token vouches for AVX2, and the transmuted types are plain floats of one size.
        let [x, y, z] = unsafe {
            let twice = transmute::<[f32; WIDTH], __m256i>(twice.to_array());
            let (x, y) = (_mm256_shuffle_epi32::<0x00>(twice), _mm256_shuffle_epi32::<0x55>(twice));
            transmute::<[__m256i; 3], [[f32; WIDTH]; 3]>([x, y, _mm256_shuffle_epi32::<0xaa>(twice)])
        };
        return V3 { x: x.simd_into(simd), y: y.simd_into(simd), z: z.simd_into(simd) };
    }
    V3::splat(simd, [twice[0], twice[1], twice[2]])
}

/// Hides that the halves are equal. The compiler would work on one alone, and then need slow shuffles to spread it.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
#[inline]
fn kept_whole(mut lanes: __m256i) -> __m256i {
    // SAFETY: it has no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(ymm_reg) lanes, options(pure, nomem, nostack, preserves_flags)) };
    lanes
}

/// Interleaves two vectors within each half: their first two lanes, and their last two.
#[inline(always)]
pub(crate) fn zip_halves<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> [f32x8<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if first.simd.level().as_avx2().is_some() {
        // SAFETY: the token vouches for AVX2, and the transmuted types are plain floats of one size.
        let [low, high] = unsafe {
            let [first, second] = transmute::<[[f32; WIDTH]; 2], [__m256; 2]>([first.into(), second.into()]);
            transmute::<[__m256; 2], [[f32; WIDTH]; 2]>([
                _mm256_unpacklo_ps(first, second),
                _mm256_unpackhi_ps(first, second),
            ])
        };
        return [low.simd_into(first.simd), high.simd_into(first.simd)];
    }
    let (first, second) = (first.split(), second.split());
    [
        first.0.zip_low(second.0).combine(first.1.zip_low(second.1)),
        first.0.zip_high(second.0).combine(first.1.zip_high(second.1)),
    ]
}
