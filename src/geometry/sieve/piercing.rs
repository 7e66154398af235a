//! Whether two triangles plainly touch, for a cache that has only one pair to try. The lanes hold corners.

use super::{SIEVE_SLACK, UNDERFLOW, Verdict};
use crate::geometry::Corners;
use crate::simd::*;

/// Whether an edge of one goes through the face of the other, clear of its rim. Rounding has moved no corner by more
/// than a few float steps of `position`.
#[inline(always)]
pub(crate) fn plainly_pierce(first: Corners, second: Corners, position: f32) -> bool {
    edge_pierces(first, second, position) || edge_pierces(second, first, position)
}

#[inline(always)]
fn edge_pierces(face: Corners, other: Corners, position: f32) -> bool {
    let a = face.broadcast(0);
    let (ab, ac, starts) = (face.broadcast(1) - a, face.broadcast(2) - a, other - a);
    let edges = V3 { x: next(other.x), y: next(other.y), z: next(other.z) } - other;
    let (normal, across) = (ab.cross(ac), edges.cross(starts));
    let (climb, height, u, v) = (edges.dot(normal), starts.dot(normal), ac.dot(across), ab.dot(across));

    let sign = f32x4::splat(BASELINE, 1.0).copysign(climb);
    let (climb, along, u, v) = (climb.abs(), -height * sign, u * sign, -v * sign);
    let size = (ab.abs() + ac.abs() + edges.abs() + starts.abs()).sum();
    let doubt = size * size * (size + position) * SIEVE_SLACK + UNDERFLOW;
    let touching = bits(along.min(climb - along).min(u.min(v)).min(climb - u - v).simd_gt(doubt));
    Verdict { touching, apart: 0 }.if_in_range(size).touching != 0
}

/// Each corner's successor.
#[inline(always)]
fn next(corners: f32x4<Baseline>) -> f32x4<Baseline> {
    [corners[1], corners[2], corners[0], corners[0]].simd_into(BASELINE)
}
