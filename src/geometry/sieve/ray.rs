//! Sifting out the triangles that a ray's line plainly passes by.

use super::{MAX_SIZE, SIEVE_SLACK, UNDERFLOW, Wedge};
use crate::simd::*;

/// The lanes in which the line through the origin goes to opposite sides of two edges.
#[inline(always)]
pub(crate) fn plainly_passes<S: Simd>(direction: V3<f32x8<S>>, &Wedge { a, ab, ac }: &Wedge<S>) -> LaneMask {
    let across = a.loose_cross(direction);
    let (u, v) = (ac.loose_dot(across), -ab.loose_dot(across));
    let w = direction.loose_dot(ab.loose_cross(ac)) - (u + v);

    let (size, length) = ((ab.abs() + ac.abs()).sum(), direction.abs().sum());
    let reach = a.abs().sum() + size;
    let doubt = (size * reach).mul_add(length.mul_add(SIEVE_SLACK, f32::MIN_POSITIVE), UNDERFLOW);
    bits(u.max(v).max(w).simd_gt(doubt) & u.min(v).min(w).simd_lt(-doubt) & (reach + length).simd_lt(MAX_SIZE))
}
