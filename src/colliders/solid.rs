//! What a volume collider needs of each bounded shape.

use glam::{Mat3, Mat3A, Vec3, Vec3A};

use crate::geometry::{AabbProbe, CapsuleProbe, Corners, FLOAT_SLACK, ObbProbe, Probe, SphereProbe};
use crate::simd::*;
use crate::{Aabb, Body, Capsule, MAX_COORDINATE, Obb, Result, Sphere};

/// A shape's fields, in order, as a cache stores them.
pub(super) type Words = [f32; 15];

pub(crate) trait Solid: Copy {
    /// Tells a cache which shape its words are.
    const KIND: u32;

    fn check(&self) -> Result<()>;

    /// The same shape, seen from a body. An aligned box is only ever given one that has no pose.
    fn in_frame_of(&self, body: &Body) -> Self;

    fn probe(&self) -> impl Probe;

    /// The volume, grown by the rounding of its own numbers and of a pose that is `shift` from the origin.
    fn padded(&self, shift: f32) -> Self;

    fn fattened(&self, coefficient: f32) -> Self;

    /// Whether it is a valid volume, and surely inside `fat`.
    fn is_inside(&self, fat: &Self) -> bool;

    /// The corners that are surely inside it.
    fn holds(&self, corners: Corners) -> mask32x4<Baseline>;

    fn write_words(&self, words: &mut Words);

    fn from_words(words: &Words) -> Self;
}

#[inline(always)]
fn padding(position: Vec3, size: f32, shift: f32) -> f32 {
    (position.abs().max_element() + size.min(MAX_COORDINATE) + shift) * FLOAT_SLACK
}

/// The square of a radius less its rounding, and that of a distance of `size`. It is negative if the radius is.
#[inline(always)]
fn inner_squared(radius: f32, size: f32) -> f32 {
    let inner = radius - (radius + size) * FLOAT_SLACK;
    inner * inner.abs()
}

/// Whether a ball that is `offset` from the centre of a fat one is inside it.
#[inline(always)]
fn ball_is_inside(offset: Vec3, radius: f32, fat_radius: f32) -> bool {
    let room = fat_radius * (1.0 - FLOAT_SLACK) - radius;
    radius >= 0.0 && offset.length_squared() < room * room.abs()
}

impl Solid for Sphere {
    const KIND: u32 = 1;

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.check()
    }

    #[inline(always)]
    fn in_frame_of(&self, body: &Body) -> Self {
        if let Some(pose) = body.pose { self.local_to(pose) } else { *self }
    }

    #[inline(always)]
    fn padded(&self, shift: f32) -> Self {
        Self::new(self.center, self.radius + padding(self.center, self.radius, shift))
    }

    #[inline(always)]
    fn probe(&self) -> impl Probe {
        SphereProbe::new(self)
    }

    #[inline(always)]
    fn holds(&self, corners: Corners) -> mask32x4<Baseline> {
        let offsets = corners - V3::splat(BASELINE, self.center);
        offsets.length_squared().simd_lt(inner_squared(self.radius, 0.0))
    }

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self::new(self.center, self.radius * coefficient.sqrt())
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        ball_is_inside(self.center - fat.center, self.radius, fat.radius)
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.center.extend(self.radius).write_to_slice(words);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), words[3])
    }
}

impl Solid for Capsule {
    const KIND: u32 = 2;

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.check()
    }

    #[inline(always)]
    fn in_frame_of(&self, body: &Body) -> Self {
        if let Some(pose) = body.pose { self.local_to(pose) } else { *self }
    }

    #[inline(always)]
    fn padded(&self, shift: f32) -> Self {
        Self { radius: self.radius + padding(self.start.abs().max(self.end.abs()), self.radius, shift), ..*self }
    }

    #[inline(always)]
    fn probe(&self) -> impl Probe {
        CapsuleProbe::new(self)
    }

    #[inline(always)]
    fn holds(&self, corners: Corners) -> mask32x4<Baseline> {
        let (offsets, axis) = (corners - V3::splat(BASELINE, self.start), self.end - self.start);
        let along = offsets.dot(V3::splat(BASELINE, axis)) / (axis.length_squared() + f32::MIN_POSITIVE);
        let from_axis = offsets - V3::splat(BASELINE, axis).scaled(along.max(0.0).min(1.0));
        from_axis.length_squared().simd_lt(inner_squared(self.radius, axis.abs().element_sum()))
    }

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self { radius: self.radius * coefficient.sqrt(), ..*self }
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        ball_is_inside(self.start - fat.start, self.radius, fat.radius)
            && ball_is_inside(self.end - fat.end, self.radius, fat.radius)
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.start.write_to_slice(words);
        self.end.extend(self.radius).write_to_slice(&mut words[3..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]), words[6])
    }
}

impl Solid for Aabb {
    const KIND: u32 = 3;

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.check()
    }

    #[inline(always)]
    fn in_frame_of(&self, _: &Body) -> Self {
        *self
    }

    #[inline(always)]
    fn padded(&self, _: f32) -> Self {
        let padding = self.min.abs().max(self.max.abs()).min(Vec3::splat(MAX_COORDINATE)) * FLOAT_SLACK;
        Self::new(self.min - padding, self.max + padding)
    }

    #[inline(always)]
    fn probe(&self) -> impl Probe {
        AabbProbe::new(self)
    }

    #[inline(always)]
    fn holds(&self, corners: Corners) -> mask32x4<Baseline> {
        V3::splat(BASELINE, self.min).all_le(corners) & corners.all_le(V3::splat(BASELINE, self.max))
    }

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        let growth = self.extents() * (coefficient - 1.0);
        let growth = Vec3::select(growth.is_finite_mask(), growth, Vec3::ZERO);
        Self::new(self.min - growth, self.max + growth)
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        fat.contains(self) && !self.is_empty()
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.min.write_to_slice(words);
        self.max.write_to_slice(&mut words[3..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]))
    }
}

impl Solid for Obb {
    const KIND: u32 = 4;

    #[inline(always)]
    fn check(&self) -> Result<()> {
        self.check()
    }

    #[inline(always)]
    fn in_frame_of(&self, body: &Body) -> Self {
        if let Some(pose) = body.pose { self.local_to(pose) } else { *self }
    }

    #[inline(always)]
    fn padded(&self, shift: f32) -> Self {
        Self { extents: self.extents + padding(self.center, self.extents.max_element(), shift), ..*self }
    }

    #[inline(always)]
    fn probe(&self) -> impl Probe {
        ObbProbe::new(self)
    }

    #[inline(always)]
    fn holds(&self, corners: Corners) -> mask32x4<Baseline> {
        let local =
            (corners - V3::splat(BASELINE, self.center)).transformed(&self.rotation.transpose().to_cols_array_2d());
        local.abs().all_le(V3::splat(BASELINE, self.extents - self.extents.element_sum() * FLOAT_SLACK))
    }

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self { extents: self.extents * coefficient, ..*self }
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        let to_fat = Mat3A::from(fat.rotation).transpose();
        let offset = to_fat * Vec3A::from(self.center - fat.center);
        let reach = (to_fat * Mat3A::from(self.rotation)).abs() * Vec3A::from(self.extents);
        self.extents.cmpge(Vec3::ZERO).all()
            && (offset.abs() + reach + self.straying()).cmplt(Vec3A::from(fat.extents) * (1.0 - FLOAT_SLACK)).all()
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.center.write_to_slice(words);
        self.extents.write_to_slice(&mut words[3..]);
        self.rotation.write_cols_to_slice(&mut words[6..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]), Mat3::from_cols_slice(&words[6..]))
    }
}
