//! The few operations on lanes that `fearless_simd` lacks, or that a table does faster.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::Range;

use super::*;

/// The number of children of a node, and of triangles in a batch.
pub(crate) const WIDTH: usize = 8;

/// As many doubles as one register holds. Triangle tests run on these, a part of a batch at a time.
pub(crate) type Doubles<S> = <S as Simd>::f64s;

/// Lanes of floats or of doubles.
pub(crate) trait Floats<S: Simd>: SimdFloat<S> + ExtractToken<S = S> {}

impl<S: Simd, T: SimdFloat<S> + ExtractToken<S = S>> Floats<S> for T {}

/// A set of lanes, with bit 0 for the first.
pub(crate) type LaneMask = u32;

/// The lanes in which a comparison holds.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: impl SimdMask<S>) -> LaneMask {
    mask.to_bitmask() as LaneMask
}

/// The lanes below `count`, which is at most [`WIDTH`].
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> LaneMask {
    (1 << count) - 1
}

/// The numbers of the lanes in a set, in order.
#[inline(always)]
pub(crate) fn each_lane(lanes: LaneMask) -> impl Iterator<Item = usize> {
    each_bit(lanes).map(|lane| lane % WIDTH)
}

/// The same for a set that may be wider than a vector.
#[inline(always)]
pub(crate) fn each_bit<T: Into<u64>>(set: T) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let bit = (set != 0).then_some(set.trailing_zeros() as usize % (8 * size_of::<T>()));
        set &= set.wrapping_sub(1);
        bit
    })
}

/// Removes the lowest bit of a set, and returns its number.
#[inline(always)]
pub(crate) fn take_lowest(set: &mut u64) -> Option<usize> {
    let bit = std::num::NonZero::new(*set)?.trailing_zeros();
    *set &= *set - 1;
    Some(bit as usize)
}

/// The lanes in a set, with neighbours together.
#[inline(always)]
pub(crate) fn each_run(lanes: LaneMask) -> impl Iterator<Item = Range<usize>> {
    let mut lanes = lanes & first_lanes(WIDTH);
    std::iter::from_fn(move || {
        let carried = lanes + (lanes & lanes.wrapping_neg());
        let run = (lanes != 0).then_some(lanes.trailing_zeros() as usize..carried.trailing_zeros() as usize);
        lanes &= carried;
        run
    })
}

#[inline(always)]
fn widen_bytes<S: Simd>(simd: S, bytes: &[u8; WIDTH]) -> i32x8<S> {
    #[cfg(target_arch = "x86_64")]
    {
        // SAFETY: the load reads just the eight bytes, and the token vouches for AVX2 where that is used.
        unsafe {
            let packed = _mm_loadl_epi64(bytes.as_ptr().cast());
            if simd.level().as_avx2().is_some() {
                return _mm256_cvtepu8_epi32(packed).into_lanes(simd);
            }
            let words = _mm_unpacklo_epi8(packed, _mm_setzero_si128());
            let halves =
                [_mm_unpacklo_epi16(words, _mm_setzero_si128()), _mm_unpackhi_epi16(words, _mm_setzero_si128())];
            std::mem::transmute::<[__m128i; 2], [i32; WIDTH]>(halves).simd_into(simd)
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    bytes.map(i32::from).simd_into(simd)
}

/// Eight bytes as eight floats.
#[inline(always)]
pub(crate) fn floats_from_bytes<S: Simd>(simd: S, bytes: &[u8; WIDTH]) -> f32x8<S> {
    widen_bytes(simd, bytes).to_float()
}

/// Two lots of eight floats as bytes, rounded down. One a little outside their range becomes 0 or 255, and an
/// infinite one 0.
#[inline(always)]
pub(crate) fn bytes_from_floats<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> [[u8; WIDTH]; 2] {
    let whole = [first.to_int::<i32x8<S>>().to_array(), second.to_int::<i32x8<S>>().to_array()];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the token vouches for AVX2 where that is used, and the transmuted types are plain integers of one size.
    unsafe {
        use std::mem::transmute;
        let bytes = if first.simd.level().as_avx2().is_some() {
            let [first, second] = transmute::<[[i32; WIDTH]; 2], [__m256i; 2]>(whole);
            let [low, high] = transmute::<__m256i, [__m128i; 2]>(_mm256_packs_epi32(first, second));
            _mm_shuffle_epi32::<0xd8>(_mm_packus_epi16(low, high))
        } else {
            let [a, b, c, d] = transmute::<[[i32; WIDTH]; 2], [__m128i; 4]>(whole);
            _mm_packus_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d))
        };
        transmute::<__m128i, [[u8; WIDTH]; 2]>(bytes)
    }
    #[cfg(not(target_arch = "x86_64"))]
    whole.map(|values| values.map(|value| if value == i32::MAX { 0 } else { value.clamp(0, 255) as u8 }))
}

/// Words, since widening bytes would lengthen the chain from a test to its result by a sixth.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Order([u32; WIDTH]);

/// For each set of lanes, their numbers in order.
static LANES_OF_MASK: [Order; 1 << WIDTH] = {
    let mut table = [Order([0; WIDTH]); 1 << WIDTH];
    let mut mask = 0;
    while mask < table.len() {
        let (mut rest, mut count) = (mask, 0);
        while rest != 0 {
            table[mask].0[count] = rest.trailing_zeros();
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        mask += 1;
    }
    table
};

static COUNT_OF_MASK: [u8; 1 << WIDTH] = {
    let (mut table, mut mask) = ([0; 1 << WIDTH], 0);
    while mask < table.len() {
        (table[mask], mask) = (mask.count_ones() as u8, mask + 1);
    }
    table
};

/// Whether this is the one level that lacks a count of bits, and a minimum of integers.
#[inline(always)]
pub(crate) fn is_sse2<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_avx2().is_none();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    {
        let _ = simd;
        false
    }
}

/// The number of lanes in a set.
#[inline(always)]
pub(crate) fn count_lanes<S: Simd>(simd: S, lanes: LaneMask) -> usize {
    if is_sse2(simd) { COUNT_OF_MASK[usize::from(lanes as u8)].into() } else { (lanes as u8).count_ones() as usize }
}

/// The numbers of the lanes in a set, in order. The rest of the result is arbitrary.
#[inline(always)]
pub(crate) fn numbers_of_lanes<S: Simd>(simd: S, lanes: LaneMask) -> u32x8<S> {
    u32x8::load_array_ref(simd, &LANES_OF_MASK[usize::from(lanes as u8)].0)
}

/// Moves the chosen lanes to the front, in order. The rest of the result is arbitrary.
#[inline(always)]
pub(crate) fn compress<S: Simd>(values: u32x8<S>, lanes: LaneMask) -> [u32; WIDTH] {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the token vouches for each instruction that is used, and the transmuted types are plain integers.
    unsafe {
        use std::mem::transmute;
        let (level, values) = (values.simd.level(), transmute::<[u32; WIDTH], __m256i>(values.to_array()));
        if level.as_avx512().is_some() {
            return transmute::<__m256i, [u32; WIDTH]>(_mm256_mask_compress_epi32(values, lanes as u8, values));
        }
        if level.as_avx2().is_some() {
            let order = transmute::<[u32; WIDTH], __m256i>(LANES_OF_MASK[usize::from(lanes as u8)].0);
            return transmute::<__m256i, [u32; WIDTH]>(_mm256_permutevar8x32_epi32(values, order));
        }
    }
    first_chosen(values, lanes)
}

/// Whether [`compress`] moves one lane at a time, so that [`first_chosen`] is quicker.
#[inline(always)]
pub(crate) fn compresses_by_lane<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        return false;
    }
    let _ = simd;
    true
}

/// The first `N` of the chosen lanes. If there are fewer, the rest of the result is arbitrary.
#[inline(always)]
pub(crate) fn first_chosen<S: Simd, const N: usize>(values: u32x8<S>, lanes: LaneMask) -> [u32; N] {
    let (order, values, mut packed) = (&LANES_OF_MASK[usize::from(lanes as u8)].0, values.to_array(), [0; N]);
    for (packed, &lane) in packed.iter_mut().zip(order) {
        *packed = values[lane as usize % WIDTH];
    }
    packed
}

/// A load that the compiler leaves as it is. It might otherwise widen it, take a lane from a wider one in two steps, or
/// merge several into a gather, which is slow on many Intel processors. Nor does it then know the value.
#[inline(always)]
pub(crate) fn load_alone<T: Copy>(value: &T) -> T {
    // SAFETY: a reference is aligned and can be read.
    unsafe { std::ptr::read_volatile(value) }
}

/// The entries of a table at eight indices. One range check for all is a third of the instructions.
#[inline(always)]
pub(crate) fn look_up<'a, S: Simd, T>(simd: S, table: &'a [T], indices: &[u32; WIDTH]) -> [&'a T; WIDTH] {
    assert!(u32x8::load_array_ref(simd, indices).simd_lt(table.len() as u32).all_true());
    // SAFETY: every index was just checked.
    let at = |lane: usize| unsafe { table.get_unchecked(load_alone(&indices[lane]) as usize) };
    [at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)]
}

/// Turns eight points, each with a fourth float that is ignored, into their x, y and z lanes.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, points: &[f32x4<S>; WIDTH]) -> V3<f32x8<S>> {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        // SAFETY: the token vouches for AVX2, and the transmuted types are plain floats of one size.
        unsafe {
            let mut rows = [_mm256_setzero_ps(); 4];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = std::mem::transmute::<[f32; WIDTH], __m256>(points[index].combine(points[index + 4]).to_array());
            }
            let (xy01, xy23) = (_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3]));
            let (zw01, zw23) = (_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3]));
            return V3 {
                x: _mm256_castps_si256(_mm256_shuffle_ps::<0x44>(xy01, xy23)).into_lanes(simd).bitcast(),
                y: _mm256_castps_si256(_mm256_shuffle_ps::<0xee>(xy01, xy23)).into_lanes(simd).bitcast(),
                z: _mm256_castps_si256(_mm256_shuffle_ps::<0x44>(zw01, zw23)).into_lanes(simd).bitcast(),
            };
        }
    }
    let _ = simd;
    transpose_by_fours(points)
}

/// The same for two points in each lane.
#[inline(always)]
pub(crate) fn transpose_pairs<S: Simd, P>(simd: S, pair_in: impl Fn(usize) -> (P, P)) -> [V3<f32x8<S>>; 2]
where
    P: Into<[f32; 4]>,
{
    let [mut firsts, mut seconds] = [[f32x4::splat(simd, 0.0); WIDTH]; 2];
    for lane in 0..WIDTH {
        let (first, second) = pair_in(lane);
        (firsts[lane], seconds[lane]) = (first.into().simd_into(simd), second.into().simd_into(simd));
    }
    [transpose(simd, &firsts), transpose(simd, &seconds)]
}

/// As [`transpose`], a half at a time. If only the first half is used, the second costs nothing.
#[inline(always)]
pub(crate) fn transpose_by_fours<S: Simd>(points: &[f32x4<S>; WIDTH]) -> V3<f32x8<S>> {
    let low = transpose_four(points[0], points[1], points[2], points[3]);
    let high = transpose_four(points[4], points[5], points[6], points[7]);
    V3 { x: low.x.combine(high.x), y: low.y.combine(high.y), z: low.z.combine(high.z) }
}

/// The same for four points.
#[inline(always)]
pub(crate) fn transpose_four<S: Simd>(a: f32x4<S>, b: f32x4<S>, c: f32x4<S>, d: f32x4<S>) -> V3<f32x4<S>> {
    let (xy_ac, xy_bd) = (a.zip_low(c), b.zip_low(d));
    V3 { x: xy_ac.zip_low(xy_bd), y: xy_ac.zip_high(xy_bd), z: a.zip_high(c).zip_low(b.zip_high(d)) }
}

#[cfg(target_arch = "x86_64")]
trait IntoLanes {
    fn into_lanes<S: Simd>(self, simd: S) -> i32x8<S>;
}

#[cfg(target_arch = "x86_64")]
impl IntoLanes for __m256i {
    #[inline(always)]
    fn into_lanes<S: Simd>(self, simd: S) -> i32x8<S> {
        // SAFETY: both are 32 bytes of plain integers.
        unsafe { std::mem::transmute::<Self, [i32; WIDTH]>(self) }.simd_into(simd)
    }
}

/// Marks a path as rare, so that it stays a branch, and out of the usual path's way.
#[cold]
#[inline]
pub(crate) fn unlikely() {}

/// Asks for a cache line early. The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// The same for all of an item, which need not exist.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch_items(items, index, 1);
}

/// The same for several in a row.
#[inline(always)]
pub(crate) fn prefetch_items<T>(items: &[T], first: usize, count: usize) {
    let start = items.as_ptr().wrapping_add(first).cast::<u8>();
    (0..count * size_of::<T>()).step_by(64).for_each(|offset| prefetch(start.wrapping_add(offset)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_the_lanes_and_never_touch() {
        for lanes in 0..1 << WIDTH {
            let runs: Vec<_> = each_run(lanes).collect();
            assert!(runs.iter().cloned().flatten().eq(each_lane(lanes)), "{lanes:b}");
            assert!(runs.windows(2).all(|pair| pair[0].end < pair[1].start), "{lanes:b}");
        }
    }
}
