//! Loading corners into lanes, once it is known where they are.

use glam::Vec3;

use crate::geometry::Triangle;
use crate::simd::*;

/// Each corner of eight triangles, with an arbitrary fourth coordinate.
pub(super) type Points<S> = [[f32x4<S>; WIDTH]; 3];

/// Where the corners of eight triangles are in an array of vertices, in bytes. Each triangle has an arbitrary fourth.
pub(super) type Offsets = [[u32; WIDTH]; 4];

/// The array that the [`Offsets`] of some batches are into.
pub(super) struct Located {
    pub vertices: *const u8,
    pub vertex_format: u32,
    /// A bit for each batch that has any.
    pub batches: u32,
}

/// Loads a vertex, with the coordinate after it.
///
/// # Safety
/// There must be four coordinates at the address.
#[inline(always)]
pub(super) unsafe fn load_whole<S: Simd, const DOUBLES: bool>(simd: S, address: *const u8) -> f32x4<S> {
    // SAFETY: the caller vouches for it.
    unsafe {
        match DOUBLES {
            true => address.cast::<[f64; 4]>().read_unaligned().map(|value| value as f32),
            false => address.cast::<[f32; 4]>().read_unaligned(),
        }
    }
    .simd_into(simd)
}

/// # Safety
/// There must be four coordinates at each corner's offset.
#[inline(always)]
pub(super) unsafe fn load_at<S: Simd, const DOUBLES: bool>(
    simd: S,
    vertices: *const u8,
    offsets: &Offsets,
) -> Triangle<f32x8<S>> {
    let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
    for (lane, offsets) in offsets.as_flattened().chunks_exact(4).enumerate() {
        for (points, offset) in points.iter_mut().zip(offsets) {
            // SAFETY: the caller vouches for it.
            points[lane] = unsafe { load_whole::<S, DOUBLES>(simd, vertices.add(load_alone(offset) as usize)) };
        }
    }
    transpose_corners(simd, &points)
}

/// Loads triangles whose corners are `stride` bytes apart.
///
/// # Safety
/// There must be four floats at each corner.
#[inline(always)]
pub(super) unsafe fn load_corners<S: Simd>(simd: S, firsts: [*const u8; WIDTH], stride: usize) -> Points<S> {
    let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
    for (lane, first) in firsts.into_iter().enumerate() {
        for (corner, points) in points.iter_mut().enumerate() {
            // SAFETY: the caller vouches for it.
            points[lane] = unsafe { load_whole::<S, false>(simd, first.add(corner * stride)) };
        }
    }
    points
}

/// The length of a buffer for that many triangles. One more point lets the last corner be loaded as four floats.
pub(super) const fn points_for(triangles: usize) -> usize {
    3 * triangles + 1
}

/// Loads the triangles in such a buffer, over again if there are fewer than eight.
#[inline(always)]
pub(super) fn load_triples<S: Simd, const POINTS: usize>(simd: S, points: &[Vec3; POINTS]) -> Points<S> {
    const { assert!(POINTS == points_for(POINTS / 3)) };
    let firsts = std::array::from_fn(|lane| points[3 * (lane % (POINTS / 3))..].as_ptr().cast());
    // SAFETY: at least four points follow each.
    unsafe { load_corners(simd, firsts, size_of::<Vec3>()) }
}

#[inline(always)]
pub(super) fn transpose_corners<S: Simd>(simd: S, [a, b, c]: &Points<S>) -> Triangle<f32x8<S>> {
    Triangle { a: transpose(simd, a), b: transpose(simd, b), c: transpose(simd, c) }
}

#[inline(always)]
pub(super) fn transpose_few<S: Simd>([a, b, c]: &Points<S>) -> Triangle<f32x8<S>> {
    Triangle { a: transpose_by_fours(a), b: transpose_by_fours(b), c: transpose_by_fours(c) }
}
