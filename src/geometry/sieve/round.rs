//! Sifting triangles by a sphere or a capsule.
//!
//! It guesses the shortest way from the shape's core to the triangle. However bad the guess, that way joins a point of
//! each, so its length bounds the distance from above; and the gap along it bounds the distance from below.

use super::{Doubt, Verdict, Wedge};
use crate::simd::*;

type Vector<S> = V3<f32x8<S>>;

/// The core is the origin, or the segment from there to `axis`.
#[inline(always)]
pub(crate) fn sift_by_round<S: Simd>(axis: Option<Vector<S>>, radius: f32, wedge: &Wedge<S>, doubt: Doubt) -> Verdict {
    let &Wedge { a, ab, ac } = wedge;
    let to_edges =
        shorter(shorter(way_to_edge(axis, a, ab), way_to_edge(axis, a, ac)), way_to_edge(axis, a + ab, ac - ab));
    let (is_over_face, to_face) = way_to_face(axis, wedge);
    let way = V3::select(is_over_face, to_face, to_edges);

    let mut size_squared = a.loose_dot(a) + ab.loose_dot(ab) + ac.loose_dot(ac);
    let mut gap = way.loose_dot(a) + way.loose_dot(ab).min(way.loose_dot(ac)).min(0.0);
    if let Some(axis) = axis {
        size_squared += axis.loose_dot(axis);
        gap -= way.loose_dot(axis).max(0.0);
    }
    let (size, length) = (size_squared.sqrt(), (way.loose_dot(way) + f32::MIN_POSITIVE).sqrt());
    let doubt = doubt.of(size);
    let (touching, apart) = ((length + doubt).simd_lt(radius), gap.simd_gt((doubt + radius) * length));
    Verdict { touching: bits(touching), apart: bits(apart) }.if_in_range(size)
}

#[inline(always)]
fn shorter<S: Simd>(first: Vector<S>, second: Vector<S>) -> Vector<S> {
    V3::select(first.loose_dot(first).simd_lt(second.loose_dot(second)), first, second)
}

/// A NaN stays one, or becomes 0 or 1.
#[inline(always)]
fn clamped<S: Simd>(share: f32x8<S>) -> f32x8<S> {
    share.max(0.0).min(1.0)
}

#[inline(always)]
fn way_to_edge<S: Simd>(axis: Option<Vector<S>>, start: Vector<S>, edge: Vector<S>) -> Vector<S> {
    let (edge_squared, start_on_edge) = (edge.loose_dot(edge), start.loose_dot(edge));
    let Some(axis) = axis else { return start.loose_step(edge, clamped(-start_on_edge / edge_squared)) };
    let (axis_squared, start_on_axis, cosine) = (axis.loose_dot(axis), start.loose_dot(axis), axis.loose_dot(edge));
    let between_lines = start_on_axis.mul_sub(edge_squared, cosine * start_on_edge)
        / axis_squared.mul_sub(edge_squared, cosine * cosine);
    let on_edge = clamped(clamped(between_lines).mul_sub(cosine, start_on_edge) / edge_squared);
    let on_axis = clamped(on_edge.mul_add(cosine, start_on_axis) / axis_squared);
    start.loose_step(edge, on_edge).loose_step(axis, -on_axis)
}

/// The way straight down to the triangle's plane from the core's nearest point, and whether it lands on the triangle.
#[inline(always)]
fn way_to_face<S: Simd>(axis: Option<Vector<S>>, &Wedge { mut a, ab, ac }: &Wedge<S>) -> (mask32x8<S>, Vector<S>) {
    let normal = ab.loose_cross(ac);
    if let Some(axis) = axis {
        a = a.loose_step(axis, -clamped(normal.loose_dot(a) / normal.loose_dot(axis)));
    }
    let (across, scale) = (normal.loose_cross(a), normal.loose_dot(normal).recip());
    let (u, v) = (-ac.loose_dot(across) * scale, ab.loose_dot(across) * scale);
    (u.simd_ge(0.0) & v.simd_ge(0.0) & (u + v).simd_le(1.0), a.loose_step(ab, u).loose_step(ac, v))
}
