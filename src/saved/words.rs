//! Values as little-endian bytes.

use glam::Vec3;

use crate::Aabb;

/// What is stored in a fixed number of bytes.
pub(super) trait Encoded: Copy {
    const SIZE: usize;

    /// `bytes` has exactly that size, here and below.
    fn encode(self, bytes: &mut [u8]);

    fn decode(bytes: &[u8]) -> Self;
}

macro_rules! encoded_integers {
    ($($type:ty),*) => {$(
        impl Encoded for $type {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn encode(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn decode(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("it is given its own size"))
            }
        }
    )*};
}
encoded_integers!(u8, u32, u64);

/// Stands for every NaN, since processors differ in which one they make.
pub(super) const NAN_BITS: u32 = 0x7fc0_0000;

macro_rules! encoded_as {
    ($type:ty, $stored:ty, $to:expr, $from:expr) => {
        impl Encoded for $type {
            const SIZE: usize = <$stored>::SIZE;

            #[inline(always)]
            fn encode(self, bytes: &mut [u8]) {
                <$stored>::encode($to(self), bytes);
            }

            #[inline(always)]
            fn decode(bytes: &[u8]) -> Self {
                $from(<$stored>::decode(bytes))
            }
        }
    };
}
encoded_as!(f32, u32, |value: f32| if value.is_nan() { NAN_BITS } else { value.to_bits() }, f32::from_bits);
encoded_as!(Vec3, [f32; 3], <[f32; 3]>::from, Vec3::from_array);
encoded_as!(Aabb, [Vec3; 2], |bounds: Aabb| [bounds.min, bounds.max], |[min, max]: [Vec3; 2]| Aabb::new(min, max));

impl<T: Encoded, const N: usize> Encoded for [T; N] {
    const SIZE: usize = N * T::SIZE;

    #[inline(always)]
    fn encode(self, bytes: &mut [u8]) {
        self.into_iter().zip(bytes.chunks_exact_mut(T::SIZE)).for_each(|(value, bytes)| value.encode(bytes));
    }

    #[inline(always)]
    fn decode(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::decode(&bytes[index * T::SIZE..][..T::SIZE]))
    }
}
