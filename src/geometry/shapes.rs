//! The shapes that queries are made with. Each can check itself, and be moved between frames.

use glam::{Mat3, Vec3, Vec3A};

use super::Aabb;
use crate::{Error, Result};

/// The farthest from the origin that a query or a pose may be, along any axis. Squared distances then fit a float.
pub const MAX_COORDINATE: f32 = 1e18;

/// The points `origin + t * direction` for t of 0 or more.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes. Distances are in units of this vector, which need not be of length 1. If it is zero, no
    /// triangle is hit.
    pub direction: Vec3,
}

/// A solid ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Sphere {
    /// Its middle.
    pub center: Vec3,
    /// Zero makes it a point.
    pub radius: f32,
}

/// The points within `radius` of a segment. OPCODE calls it an LSS, a line-swept sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Capsule {
    /// One end of the segment.
    pub start: Vec3,
    /// The other end, which may be the same point.
    pub end: Vec3,
    /// Zero makes it a segment.
    pub radius: f32,
}

/// A solid box in any attitude.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Obb {
    /// Its middle.
    pub center: Vec3,
    /// Half of its size along each of its own axes.
    pub extents: Vec3,
    /// The columns are its axes, which must be of length 1 and at right angles.
    pub rotation: Mat3,
}

/// The half of space where `normal.dot(point) + offset <= 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Plane {
    /// Points outwards. It need not be of length 1.
    pub normal: Vec3,
    /// The plane's value at the origin.
    pub offset: f32,
}

#[inline(always)]
fn is_in_range(vector: impl Into<Vec3A>) -> bool {
    vector.into().abs().cmple(Vec3A::splat(MAX_COORDINATE)).all()
}

/// Refuses a position that is NaN or out of range.
#[inline(always)]
pub(crate) fn check_position(position: impl Into<Vec3A>, what: &'static str) -> Result<()> {
    Error::unless(is_in_range(position), what, "is NaN, or farther than 1e18 from the origin")
}

/// Refuses a size that is NaN or negative. An infinite one is allowed.
#[inline(always)]
pub(crate) fn check_size(size: f32, what: &'static str) -> Result<()> {
    Error::unless(size >= 0.0, what, "is negative or NaN")
}

impl Ray {
    /// A ray from `origin` along `direction`.
    #[inline]
    pub const fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        super::Line::from(self).check()
    }
}

impl Sphere {
    /// A ball of `radius` around `center`.
    #[inline]
    pub const fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        check_position(self.center, "the sphere's centre")?;
        check_size(self.radius, "the sphere's radius")
    }
}

impl Capsule {
    /// A capsule of `radius` around the segment from `start` to `end`.
    #[inline]
    pub const fn new(start: Vec3, end: Vec3, radius: f32) -> Self {
        Self { start, end, radius }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        check_position(self.start, "the capsule's start")?;
        check_position(self.end, "the capsule's end")?;
        check_size(self.radius, "the capsule's radius")
    }
}

impl Obb {
    /// A box that reaches `extents` to either side of `center`, along the columns of `rotation`.
    #[inline]
    pub const fn new(center: Vec3, extents: Vec3, rotation: Mat3) -> Self {
        Self { center, extents, rotation }
    }
}

impl Plane {
    /// The half of space where `normal.dot(point) + offset <= 0`.
    #[inline]
    pub const fn new(normal: Vec3, offset: f32) -> Self {
        Self { normal, offset }
    }

    #[inline(always)]
    pub(crate) fn is_usable(&self) -> bool {
        is_in_range(self.normal) && !self.offset.is_nan()
    }
}

impl Aabb {
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        Error::unless(!self.is_empty(), "the box", "is inverted or has a NaN")
    }
}
