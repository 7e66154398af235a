//! Rigid placements, and moving shapes by them.

use glam::{Affine3A, Mat3, Mat3A, Vec3, Vec3A};

use super::shapes::{check_position, check_size};
use super::{Capsule, FLOAT_SLACK, Obb, Sphere};
use crate::{Error, Result};

/// How far from a rotation a matrix may be. It lets through any drift, and catches a scale or a forgotten identity.
const MAX_SKEW: f32 = 0.01;

/// A bound on how far the dot products of a matrix's axes are from those of a rotation, or NaN.
#[inline(always)]
pub(crate) fn skew(rotation: &Mat3A) -> f32 {
    let rows = rotation.transpose();
    let lengths = rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis;
    let with_next = |row: Vec3A| row * glam::Vec3Swizzles::yzx(row);
    let cosines = with_next(rows.x_axis) + with_next(rows.y_axis) + with_next(rows.z_axis);
    ((lengths - 1.0).abs() + cosines.abs()).element_sum()
}

#[inline(always)]
fn check_rotation(rotation: &Mat3A, what: &'static str) -> Result<()> {
    Error::unless(skew(rotation) <= 6.0 * MAX_SKEW, what, "is not a rotation: it scales, shears or has a NaN")
}

/// Whether a matrix's transpose is its inverse, to within rounding.
///
/// If it has drifted, its transpose would misplace a query by that share of its distance from the mesh's origin.
#[inline(always)]
pub(crate) fn is_orthonormal(rotation: &Mat3A) -> bool {
    skew(rotation) <= FLOAT_SLACK
}

/// What the library does with a rigid transform.
pub(crate) trait Pose {
    fn check(&self) -> Result<()>;
    fn inverse_rotation(&self) -> Mat3A;
    fn local_point(&self, point: Vec3) -> Vec3;
    fn local_normal(&self, normal: Vec3) -> Vec3;
}

impl Pose for Affine3A {
    #[inline(always)]
    fn check(&self) -> Result<()> {
        check_position(self.translation, "the world matrix's translation")?;
        check_rotation(&self.matrix3, "the world matrix")
    }

    #[inline(always)]
    fn inverse_rotation(&self) -> Mat3A {
        #[cold]
        fn of_drifted(rotation: Mat3A) -> Mat3A {
            rotation.inverse()
        }
        if is_orthonormal(&self.matrix3) { self.matrix3.transpose() } else { of_drifted(self.matrix3) }
    }

    #[inline(always)]
    fn local_point(&self, point: Vec3) -> Vec3 {
        Frame::of(self).local_point(point.into()).into()
    }

    /// For the normal of a plane the transpose is right, whatever the drift.
    #[inline(always)]
    fn local_normal(&self, normal: Vec3) -> Vec3 {
        self.matrix3.transpose() * normal
    }
}

/// A pose, inverted once for many points.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    inverse: Mat3A,
    translation: Vec3A,
}

impl Frame {
    #[inline(always)]
    pub fn of(pose: &Affine3A) -> Self {
        Self { inverse: pose.inverse_rotation(), translation: pose.translation }
    }

    /// Subtracts first, so that a point near a distant mesh keeps its precision.
    #[inline(always)]
    pub fn local_point(&self, point: Vec3A) -> Vec3A {
        self.local_vector(point - self.translation)
    }

    #[inline(always)]
    pub fn local_vector(&self, vector: Vec3A) -> Vec3A {
        self.inverse * vector
    }
}

impl Sphere {
    /// The sphere, moved by a rigid transform.
    #[inline]
    pub fn transformed(&self, pose: &Affine3A) -> Self {
        Self::new(pose.transform_point3(self.center), self.radius)
    }

    #[inline(always)]
    pub(crate) fn local_to(&self, pose: &Affine3A) -> Self {
        Self::new(pose.local_point(self.center), self.radius)
    }
}

impl Capsule {
    /// The capsule, moved by a rigid transform.
    #[inline]
    pub fn transformed(&self, pose: &Affine3A) -> Self {
        Self::new(pose.transform_point3(self.start), pose.transform_point3(self.end), self.radius)
    }

    #[inline(always)]
    pub(crate) fn local_to(&self, pose: &Affine3A) -> Self {
        Self::new(pose.local_point(self.start), pose.local_point(self.end), self.radius)
    }
}

impl Obb {
    /// The box, moved by a rigid transform.
    #[inline]
    pub fn transformed(&self, pose: &Affine3A) -> Self {
        let rotation = Mat3::from(pose.matrix3 * Mat3A::from(self.rotation));
        Self::new(pose.transform_point3(self.center), self.extents, rotation)
    }

    #[inline(always)]
    pub(crate) fn local_to(&self, pose: &Affine3A) -> Self {
        let rotation = Mat3::from(pose.matrix3.transpose() * Mat3A::from(self.rotation));
        Self::new(pose.local_point(self.center), self.extents, rotation)
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        check_position(self.center, "the box's centre")?;
        self.extents.to_array().into_iter().try_for_each(|extent| check_size(extent, "an extent of the box"))?;
        check_rotation(&self.rotation.into(), "the box's matrix")
    }

    /// How far the box can stray from where it would be if its matrix were exactly a rotation.
    #[inline(always)]
    pub(crate) fn straying(&self) -> f32 {
        2.0 * (skew(&self.rotation.into()) + FLOAT_SLACK) * self.extents.element_sum()
    }
}
