//! The distance from a segment to a triangle.

use super::Triangle;
use super::point_triangle::{Face, unit_ratio};
use crate::simd::*;

/// The nearest points of two segments: one from the origin to `axis`, and one from `start` to `start + along`.
///
/// Starts from where their lines come nearest, and projects onto each segment in turn. If the lines are parallel that
/// start is arbitrary, and any start will do.
#[inline(always)]
pub(crate) fn nearest_on_segments<S: Simd>(
    axis: V3<Doubles<S>>,
    start: V3<Doubles<S>>,
    along: V3<Doubles<S>>,
) -> (V3<Doubles<S>>, V3<Doubles<S>>) {
    let (axis_squared, along_squared, cosine) = (axis.length_squared(), along.length_squared(), axis.dot(along));
    let (start_on_axis, start_on_along) = (start.dot(axis), start.dot(along));
    // The same ratio in dot products is cheaper, but cancels so badly that lines at a shallow angle seem to miss.
    let across = axis.cross(along);
    let s = unit_ratio::<S>(start.cross(along).dot(across), across.length_squared());
    let t = unit_ratio::<S>(s * cosine - start_on_along, along_squared);
    let s = unit_ratio::<S>(t * cosine + start_on_axis, axis_squared);
    (axis.scaled(s), start + along.scaled(t))
}

#[inline(always)]
fn segments_distance_squared<S: Simd>(axis: V3<Doubles<S>>, start: V3<Doubles<S>>, end: V3<Doubles<S>>) -> Doubles<S> {
    let (on_axis, on_edge) = nearest_on_segments::<S>(axis, start, end - start);
    (on_edge - on_axis).length_squared()
}

/// The point of the segment from the origin to `axis` that is nearest to the plane of a face with the corner `a`.
///
/// No other point of the segment can be nearer to the face than the segment is to one of the edges.
#[inline(always)]
pub(crate) fn nearest_to_plane<S: Simd>(axis: V3<Doubles<S>>, face: &Face<S>, a: V3<Doubles<S>>) -> V3<Doubles<S>> {
    let (height, climb) = (face.normal.dot(a), face.normal.dot(axis));
    axis.scaled(unit_ratio::<S>(climb.simd_lt(0.0).select(-height, height), climb.abs()))
}

/// Whether each triangle comes within `reach` of the segment from the origin to `axis`.
#[inline(always)]
pub(crate) fn segment_near_triangle<S: Simd>(
    axis: V3<Doubles<S>>,
    triangle: &Triangle<Doubles<S>>,
    reach: Doubles<S>,
) -> LaneMask {
    let (&Triangle { a, b, c }, reach_squared, face) = (triangle, reach * reach, Face::<S>::new(triangle));
    let near_face = face.is_within(a - nearest_to_plane(axis, &face, a), reach_squared);
    let to_edges = segments_distance_squared::<S>(axis, a, b)
        .min(segments_distance_squared::<S>(axis, a, c))
        .min(segments_distance_squared::<S>(axis, b, c));
    bits(near_face | to_edges.simd_le(reach_squared))
}
