//! What is left of each shape without its radius, prepared for measuring to boxes and triangles.

use glam::Vec3;

use crate::geometry::{
    Batch, Boxes, PointPair, Triangle, box_touches_triangle, each_part, nearest_to_box, nearest_to_origin,
    nearest_to_segment,
};
use crate::simd::*;
use crate::surface::shape_frame::ShapeFrame;

pub(super) trait Core {
    fn new(frame: &ShapeFrame) -> Self;

    /// A lower bound on the squared distance to each box.
    fn least_squared<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S>;

    /// The triangles that reach into a solid core, and have no nearest points.
    #[inline(always)]
    fn overlapping<S: Simd>(_: S, _: &ShapeFrame, _: &Batch<S>) -> LaneMask {
        0
    }

    /// The nearest points of the core and of triangles in its frame.
    fn nearest<S: Simd>(simd: S, frame: &ShapeFrame, triangle: &Triangle<Doubles<S>>) -> PointPair<S>;
}

/// The squared distance between boxes that have these gaps along their axes.
#[inline(always)]
fn across<S: Simd>(gaps: V3<f32x8<S>>) -> f32x8<S> {
    gaps.max(V3::splat(gaps.x.simd, [0.0; 3])).length_squared()
}

/// The square of a gap that was measured along `line`, which may have any length or none.
#[inline(always)]
fn along<S: Simd>(line: V3<f32x8<S>>, gap: f32x8<S>) -> f32x8<S> {
    gap.max(0.0) / (line.length_squared() + f32::MIN_POSITIVE) * gap.abs()
}

/// The better of two bounds. The first may be NaN, if a scale has made it overflow.
#[inline(always)]
fn better<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    first.simd_gt(second).select(first, second)
}

pub(super) struct Point(Vec3);

impl Point {
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> V3<f32x8<S>> {
        (boxes.min - V3::splat(simd, self.0)).max(V3::splat(simd, self.0) - boxes.max)
    }
}

impl Core for Point {
    #[inline(always)]
    fn new(frame: &ShapeFrame) -> Self {
        Self(frame.middle().as_vec3())
    }

    #[inline(always)]
    fn least_squared<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        across(self.gaps(simd, boxes))
    }

    #[inline(always)]
    fn nearest<S: Simd>(_: S, _: &ShapeFrame, triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
        nearest_to_origin(triangle)
    }
}

pub(super) struct Segment {
    middle: Point,
    half_axis: Vec3,
    /// A point's dot product with this says how far along `half_axis` it is.
    projection: Vec3,
}

impl Core for Segment {
    #[inline(always)]
    fn new(frame: &ShapeFrame) -> Self {
        let half_axis = (frame.axis * 0.5).as_vec3();
        let projection = half_axis * (half_axis.length_squared() + f32::MIN_POSITIVE).recip();
        Self { middle: Point::new(frame), half_axis, projection }
    }

    /// Measures from its own bounds, and along the line from it to each box's centre.
    #[inline(always)]
    fn least_squared<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let (half_axis, offset) = (V3::splat(simd, self.half_axis), boxes.center() - V3::splat(simd, self.middle.0));
        let line = offset - half_axis.scaled(offset.dot(V3::splat(simd, self.projection)).max(-1.0).min(1.0));
        let gap = line.dot(offset) - line.dot(half_axis).abs() - line.abs().dot(boxes.extents());
        better(along(line, gap), across(self.middle.gaps(simd, boxes) - half_axis.abs()))
    }

    #[inline(always)]
    fn nearest<S: Simd>(simd: S, frame: &ShapeFrame, triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
        nearest_to_segment(V3::splat(simd, frame.axis), triangle)
    }
}

pub(super) struct Cuboid {
    middle: Point,
    half_size: Vec3,
    extents: Vec3,
    /// The columns of the matrix that turns a vector into the box's frame, and of its transpose.
    turns: [[[f32; 3]; 3]; 2],
}

impl Core for Cuboid {
    #[inline(always)]
    fn new(frame: &ShapeFrame) -> Self {
        let into_box = frame.turns.unwrap_or_default()[0].as_mat3();
        Self {
            middle: Point::new(frame),
            half_size: frame.core_half_size().as_vec3(),
            extents: frame.extents.as_vec3(),
            turns: [into_box.to_cols_array_2d(), into_box.transpose().to_cols_array_2d()],
        }
    }

    /// Measures from its own bounds, and along the line from it to each box's centre.
    #[inline(always)]
    fn least_squared<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let offset = (boxes.center() - V3::splat(simd, self.middle.0)).transformed(&self.turns[0]);
        let line = offset - offset.max(V3::splat(simd, -self.extents)).min(V3::splat(simd, self.extents));
        let gap = line.length_squared() - line.transformed(&self.turns[1]).abs().dot(boxes.extents());
        better(along(line, gap), across(self.middle.gaps(simd, boxes) - V3::splat(simd, self.half_size)))
    }

    #[inline(always)]
    fn overlapping<S: Simd>(simd: S, frame: &ShapeFrame, batch: &Batch<S>) -> LaneMask {
        let (extents, mut lanes) = (V3::splat(simd, frame.extents), 0);
        for first in each_part::<S>(batch.present) {
            lanes |= box_touches_triangle::<S>(extents, &frame.place(simd, &batch.part(first).0)) << first;
        }
        lanes & batch.present
    }

    #[inline(always)]
    fn nearest<S: Simd>(simd: S, frame: &ShapeFrame, triangle: &Triangle<Doubles<S>>) -> PointPair<S> {
        nearest_to_box(simd, frame.extents, triangle)
    }
}
