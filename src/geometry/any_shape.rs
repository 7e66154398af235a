//! Any of the solids that can be swept, or asked for contacts.

use glam::{Affine3A, Mat3, Vec3};

use super::{Aabb, Capsule, MAX_COORDINATE, Obb, Sphere};
use crate::{Error, Result};

/// A sphere, a capsule or a box. Each converts to it with `into`, and so do a point and an [`Aabb`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A ball, or with no radius a point.
    Sphere(Sphere),
    /// A capsule, or with no radius a segment.
    Capsule(Capsule),
    /// A box in any attitude.
    Obb(Obb),
}

impl From<Vec3> for Shape {
    #[inline]
    fn from(point: Vec3) -> Self {
        Self::Sphere(Sphere::new(point, 0.0))
    }
}

impl From<Sphere> for Shape {
    #[inline]
    fn from(sphere: Sphere) -> Self {
        Self::Sphere(sphere)
    }
}

impl From<Capsule> for Shape {
    #[inline]
    fn from(capsule: Capsule) -> Self {
        Self::Capsule(capsule)
    }
}

impl From<Obb> for Shape {
    #[inline]
    fn from(obb: Obb) -> Self {
        Self::Obb(obb)
    }
}

impl From<Aabb> for Shape {
    #[inline]
    fn from(aabb: Aabb) -> Self {
        Self::Obb(Obb::new(aabb.center(), aabb.extents(), Mat3::IDENTITY))
    }
}

impl Shape {
    /// The shape, moved by a rigid transform.
    #[inline]
    #[must_use]
    pub fn transformed(&self, pose: &Affine3A) -> Self {
        match self {
            Self::Sphere(sphere) => sphere.transformed(pose).into(),
            Self::Capsule(capsule) => capsule.transformed(pose).into(),
            Self::Obb(obb) => obb.transformed(pose).into(),
        }
    }

    /// The shape in the frame that `pose` places.
    #[inline(always)]
    pub(crate) fn local_to(&self, pose: &Affine3A) -> Self {
        match self {
            Self::Sphere(sphere) => sphere.local_to(pose).into(),
            Self::Capsule(capsule) => capsule.local_to(pose).into(),
            Self::Obb(obb) => obb.local_to(pose).into(),
        }
    }

    /// Refuses what the shape's own check does, and a size so large that it has no surface in range.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        let (size, what) = match self {
            Self::Sphere(sphere) => sphere.check().map(|()| (sphere.radius, "the sphere's radius")),
            Self::Capsule(capsule) => capsule.check().map(|()| (capsule.radius, "the capsule's radius")),
            Self::Obb(obb) => obb.check().map(|()| (obb.extents.max_element(), "an extent of the box")),
        }?;
        Error::unless(size <= MAX_COORDINATE, what, "is larger than 1e18")
    }
}
