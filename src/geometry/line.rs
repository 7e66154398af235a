//! A ray as the searches hold it.

use glam::{Affine3A, Mat3A, Vec3A};

use super::shapes::check_position;
use super::{Pose, Ray};
use crate::{Error, Result};

/// A [`Ray`] in two registers.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub origin: Vec3A,
    pub direction: Vec3A,
}

impl From<&Ray> for Line {
    #[inline(always)]
    fn from(ray: &Ray) -> Self {
        Self { origin: ray.origin.into(), direction: ray.direction.into() }
    }
}

impl Line {
    #[inline(always)]
    pub fn check(self) -> Result<()> {
        check_position(self.origin, "the ray's origin")?;
        Error::unless(self.direction.abs().element_sum() <= f32::MAX, "the ray's direction", "is not finite")
    }

    /// The ray in the frame that `pose` places.
    #[inline(always)]
    pub fn local_to(self, pose: Option<&Affine3A>) -> Self {
        let Some(pose) = pose else { return self };
        Frame::of(pose).local(self)
    }
}

/// A pose, prepared for many rays.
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

    /// It subtracts first, so that a point near a distant mesh keeps its precision.
    #[inline(always)]
    pub fn local(&self, Line { origin, direction }: Line) -> Line {
        Line { origin: self.inverse * (origin - self.translation), direction: self.inverse * direction }
    }
}
