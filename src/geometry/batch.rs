//! Eight boxes or triangles side by side.

use glam::{Vec3, Vec3A};

use super::Aabb;
use crate::simd::*;

/// Eight boxes.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Simd> {
    pub min: V3<f32x8<S>>,
    pub max: V3<f32x8<S>>,
}

/// Whatever stores eight boxes.
pub(crate) trait HasBoxes {
    /// The boxes, as seen from `point` if there is one, and in every lane a bound on how far any face is from what its
    /// box holds. Packed boxes are moved before they are unpacked, which costs next to nothing.
    fn loose_boxes<S: Simd>(&self, simd: S, point: Option<Vec3A>) -> (Boxes<S>, f32x8<S>);

    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S) -> Boxes<S> {
        self.loose_boxes(simd, None).0
    }

    #[inline(always)]
    fn boxes_from<S: Simd>(&self, simd: S, point: impl Into<Vec3A>) -> Boxes<S> {
        self.loose_boxes(simd, Some(point.into())).0
    }
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn relative_to(self, point: Option<Vec3A>) -> Self {
        let Some(point) = point else { return self };
        let point = V3::splat(self.min.x.simd, point);
        Self { min: self.min - point, max: self.max - point }
    }

    #[inline(always)]
    pub fn splat(simd: S, bounds: &Aabb) -> Self {
        Self { min: V3::splat(simd, bounds.min), max: V3::splat(simd, bounds.max) }
    }

    #[inline(always)]
    pub fn gather(simd: S, boxes: [&Aabb; WIDTH]) -> Self {
        let [min, max] = transpose_pairs(simd, |lane| (boxes[lane].min.extend(0.0), boxes[lane].max.extend(0.0)));
        Self { min, max }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        let (min, max) = (&self.min, &self.max);
        Aabb::new(Vec3::new(min.x[lane], min.y[lane], min.z[lane]), Vec3::new(max.x[lane], max.y[lane], max.z[lane]))
    }

    #[inline(always)]
    pub fn to_array(self) -> [Aabb; WIDTH] {
        std::array::from_fn(|lane| self.get(lane))
    }

    #[inline(always)]
    pub fn center(&self) -> V3<f32x8<S>> {
        (self.min + self.max).scaled(f32x8::splat(self.min.x.simd, 0.5))
    }

    #[inline(always)]
    pub fn extents(&self) -> V3<f32x8<S>> {
        (self.max - self.min).scaled(f32x8::splat(self.min.x.simd, 0.5))
    }

    #[inline(always)]
    pub fn overlapping(&self, bounds: &Aabb) -> LaneMask {
        bits(self.overlap(&Self::splat(self.min.x.simd, bounds)))
    }

    #[inline(always)]
    pub fn overlap(&self, other: &Self) -> mask32x8<S> {
        self.min.all_le(other.max) & other.min.all_le(self.max)
    }

    /// The room between the boxes on each axis, which is negative where they overlap.
    #[inline(always)]
    pub fn gaps(&self, other: &Self) -> V3<f32x8<S>> {
        (self.min - other.max).max(other.min - self.max)
    }

    /// The boxes stretched, or mirrored, along the axes. An inverted box stays inverted.
    #[inline(always)]
    pub fn scaled(self, scale: Option<&Vec3>) -> Self {
        let (Some(scale), simd) = (scale, self.min.x.simd) else { return self };
        // Few are scaled, so the compiler must not prepare for it ahead of the test.
        unlikely();
        let scale = std::hint::black_box(scale);
        let (grow, flip) = (V3::splat(simd, scale.max(Vec3::ZERO)), V3::splat(simd, scale.min(Vec3::ZERO)));
        Self { min: self.min * grow + self.max * flip, max: self.max * grow + self.min * flip }
    }

    /// The box of one lane, in every lane.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        Self { min: self.min.broadcast(lane), max: self.max.broadcast(lane) }
    }

    #[inline(always)]
    pub fn inside(&self, bounds: &Aabb) -> LaneMask {
        let other = Self::splat(self.min.x.simd, bounds);
        bits(other.min.all_le(self.min) & self.max.all_le(other.max))
    }
}

/// A triangle in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Triangle<T> {
    pub a: V3<T>,
    pub b: V3<T>,
    pub c: V3<T>,
}

impl<S: Simd, T: SimdFloat<S> + ExtractToken<S = S>> Triangle<T> {
    /// The triangle as seen from `origin`.
    #[inline(always)]
    pub fn relative_to(&self, origin: V3<T>) -> Self {
        Self { a: self.a - origin, b: self.b - origin, c: self.c - origin }
    }

    /// The triangle times a matrix, given by its columns.
    #[inline(always)]
    pub fn transformed(&self, columns: &[[T::Element; 3]; 3]) -> Self {
        Self { a: self.a.transformed(columns), b: self.b.transformed(columns), c: self.c.transformed(columns) }
    }

    #[inline(always)]
    pub fn min(&self) -> V3<T> {
        self.a.min(self.b).min(self.c)
    }

    #[inline(always)]
    pub fn max(&self) -> V3<T> {
        self.a.max(self.b).max(self.c)
    }

    /// Each corner's dot product with `axis`.
    #[inline(always)]
    pub fn along(&self, axis: V3<T>) -> V3<T> {
        V3 { x: self.a.dot(axis), y: self.b.dot(axis), z: self.c.dot(axis) }
    }
}

impl<S: Simd> Triangle<f32x8<S>> {
    /// The triangles turned and moved, with rounding that differs from level to level.
    #[inline(always)]
    pub fn loosely_placed(&self, columns: &[[f32; 3]; 3], shift: Vec3) -> Self {
        let (Self { a, b, c }, shift) = (self, V3::splat(self.a.x.simd, shift));
        Self {
            a: a.loose_transformed(columns) + shift,
            b: b.loose_transformed(columns) + shift,
            c: c.loose_transformed(columns) + shift,
        }
    }

    /// The triangles from lane `first` on, in doubles.
    #[inline(always)]
    pub fn part(&self, first: usize) -> Triangle<Doubles<S>> {
        Triangle { a: widen_point(&self.a, first), b: widen_point(&self.b, first), c: widen_point(&self.c, first) }
    }
}

/// The corners of one triangle in four lanes, the last a repeat.
pub(crate) type Corners = V3<f32x4<Baseline>>;

/// Up to eight triangles, as they were read from a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Batch<S: Simd> {
    pub corners: Triangle<f32x8<S>>,
    /// The largest coordinate of each, without its sign.
    pub magnitude: f32x8<S>,
    /// The lanes that hold a triangle with finite corners. Whatever is computed for the others must be ignored.
    pub present: LaneMask,
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    pub fn new(corners: Triangle<f32x8<S>>, lanes: LaneMask) -> Self {
        // Without their signs, floats sort as their bits do, and NaNs come after infinity.
        let Triangle { a, b, c } = corners;
        let largest = largest_bits(a).max(largest_bits(b)).max(largest_bits(c));
        let finite = largest.simd_lt(f32::INFINITY.to_bits().cast_signed());
        Self { corners, magnitude: largest.bitcast(), present: lanes & bits(finite) }
    }

    /// The triangles from lane `first` on, in doubles, and their magnitudes.
    #[inline(always)]
    pub fn part(&self, first: usize) -> (Triangle<Doubles<S>>, Doubles<S>) {
        (self.corners.part(first), widen(&self.magnitude, first))
    }
}

/// The first lane of each part of a batch, up to the last of `lanes`. A part is as wide as [`Doubles`].
#[inline(always)]
pub(crate) fn each_part<S: Simd>(lanes: LaneMask) -> impl Iterator<Item = usize> {
    let width = <Doubles<S>>::LEN;
    (0..WIDTH / width).map(move |part| part * width).take_while(move |&first| lanes >> first != 0)
}

#[inline(always)]
fn largest_bits<S: Simd>(point: V3<f32x8<S>>) -> i32x8<S> {
    let point = point.abs();
    point.x.bitcast::<i32x8<S>>().max(point.y.bitcast::<i32x8<S>>()).max(point.z.bitcast::<i32x8<S>>())
}

/// The points from lane `first` on, in doubles.
#[inline(always)]
pub(crate) fn widen_point<S: Simd>(point: &V3<f32x8<S>>, first: usize) -> V3<Doubles<S>> {
    V3 { x: widen(&point.x, first), y: widen(&point.y, first), z: widen(&point.z, first) }
}

#[inline(always)]
fn widen<S: Simd>(floats: &f32x8<S>, first: usize) -> Doubles<S> {
    let part = &floats.as_array()[first..first + <Doubles<S>>::LEN];
    <Doubles<S>>::from_fn(floats.simd, |lane| f64::from(part[lane]))
}
