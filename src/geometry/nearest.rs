//! The nearest points of a triangle and a point, a segment, a box or another triangle.
//!
//! Any of them may be degenerate. Shapes that cross get a common point, twice, to within rounding: their distance is
//! then no more than [`DOUBLE_SLACK`](super::DOUBLE_SLACK) times their coordinates, but seldom exactly zero.

use glam::DVec3;

use super::Triangle;
use super::point_triangle::{Face, nearest_on_segment};
use super::segment_triangle::{nearest_on_segments, nearest_to_plane};
use crate::simd::*;

/// In each lane, a point on each of two shapes.
#[derive(Clone, Copy)]
pub(crate) struct PointPair<S: Simd> {
    pub first: V3<Doubles<S>>,
    pub second: V3<Doubles<S>>,
    pub distance_squared: Doubles<S>,
}

impl<S: Simd> PointPair<S> {
    #[inline(always)]
    fn new(first: V3<Doubles<S>>, second: V3<Doubles<S>>) -> Self {
        Self { first, second, distance_squared: (second - first).length_squared() }
    }

    /// A point and its foot on a face with the corner `a`. They are infinitely far apart if that misses the face.
    #[inline(always)]
    fn over_face(point: V3<Doubles<S>>, face: &Face<S>, a: V3<Doubles<S>>) -> Self {
        let to_a = a - point;
        let height = face.normal.dot(to_a);
        let share = height / (face.normal_squared + f64::MIN_POSITIVE);
        let distance_squared =
            face.covers(to_a).select(height * share, Doubles::<S>::splat(a.x.token(), f64::INFINITY));
        Self { first: point, second: point + face.normal.scaled(share), distance_squared }
    }

    /// In each lane the nearer pair, or this one if they are as near.
    #[inline(always)]
    fn or_nearer(self, other: Self) -> Self {
        let nearer = other.distance_squared.simd_lt(self.distance_squared);
        Self {
            first: V3::select(nearer, other.first, self.first),
            second: V3::select(nearer, other.second, self.second),
            distance_squared: nearer.select(other.distance_squared, self.distance_squared),
        }
    }

    #[inline(always)]
    fn moved(self, offset: V3<Doubles<S>>) -> Self {
        Self { first: self.first + offset, second: self.second + offset, ..self }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        Self { first: self.second, second: self.first, ..self }
    }
}

/// The origin, and the point of each triangle that is nearest to it.
#[inline(always)]
pub(crate) fn nearest_to_origin<S: Simd>(triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
    let (&Triangle { a, b, c }, origin) = (triangle, V3::splat(triangle.a.x.token(), [0.0; 3]));
    PointPair::over_face(origin, &Face::new(triangle), a)
        .or_nearer(PointPair::new(origin, nearest_on_segment::<S>(a, b - a)))
        .or_nearer(PointPair::new(origin, nearest_on_segment::<S>(a, c - a)))
        .or_nearer(PointPair::new(origin, nearest_on_segment::<S>(b, c - b)))
}

#[inline(always)]
fn nearest_to_edge<S: Simd>(axis: V3<Doubles<S>>, start: V3<Doubles<S>>, end: V3<Doubles<S>>) -> PointPair<S> {
    let (on_axis, on_edge) = nearest_on_segments::<S>(axis, start, end - start);
    PointPair::new(on_axis, on_edge)
}

/// The nearest points of the segment from the origin to `axis`, and of each triangle.
#[inline(always)]
pub(crate) fn nearest_to_segment<S: Simd>(axis: V3<Doubles<S>>, triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
    let (&Triangle { a, b, c }, face) = (triangle, Face::new(triangle));
    PointPair::over_face(nearest_to_plane(axis, &face, a), &face, a)
        .or_nearer(nearest_to_edge(axis, a, b))
        .or_nearer(nearest_to_edge(axis, a, c))
        .or_nearer(nearest_to_edge(axis, b, c))
}

/// The nearest points of each pair of triangles. One of the two is always on an edge.
#[inline(always)]
pub(crate) fn nearest_of_triangles<S: Simd>(
    first: &Triangle<Doubles<S>>,
    second: &Triangle<Doubles<S>>,
) -> PointPair<S> {
    let (first_face, infinity) = (Face::new(first), Doubles::<S>::splat(first.a.x.token(), f64::INFINITY));
    let (own, other) = ([first.a, first.b, first.c, first.a], [second.a, second.b, second.c, second.a]);
    let mut nearest = PointPair { first: first.a, second: second.a, distance_squared: infinity };
    for edge in 0..3 {
        let (start, axis) = (own[edge], own[edge + 1] - own[edge]);
        nearest = nearest.or_nearer(nearest_to_segment(axis, &second.relative_to(start)).moved(start));

        // That has tried every edge of the second against this edge, which leaves them only the face.
        let (start, axis) = (other[edge], other[edge + 1] - other[edge]);
        let point = start + nearest_to_plane(axis, &first_face, first.a - start);
        nearest = nearest.or_nearer(PointPair::over_face(point, &first_face, first.a).swapped());
    }
    nearest
}

/// The nearest points of the box from `-extents` to `extents`, and of each triangle, which must not reach into it. One
/// of the two is on an edge of the box, or at a corner of the triangle.
#[inline(always)]
pub(crate) fn nearest_to_box<S: Simd>(simd: S, extents: DVec3, triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
    let (&Triangle { a, b, c }, high) = (triangle, V3::splat(simd, extents));
    let mut nearest = PointPair::new(a.max(-high).min(high), a)
        .or_nearer(PointPair::new(b.max(-high).min(high), b))
        .or_nearer(PointPair::new(c.max(-high).min(high), c));
    for edge in 0..12 {
        let (axis, sides) = (edge / 4, [1.0, -1.0]);
        let signs = DVec3::AXES[(axis + 1) % 3] * sides[edge % 2] + DVec3::AXES[(axis + 2) % 3] * sides[edge / 2 % 2];
        let start = V3::splat(simd, (signs - DVec3::AXES[axis]) * extents);
        let along = V3::splat(simd, DVec3::AXES[axis] * extents * 2.0);
        nearest = nearest.or_nearer(nearest_to_segment(along, &triangle.relative_to(start)).moved(start));
    }
    nearest
}
