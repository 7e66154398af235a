//! A ray as the searches hold it.

use glam::{Affine3A, Vec3A};

use super::shapes::check_position;
use super::{Frame, Ray};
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
        self.within(&Frame::of(pose))
    }

    #[inline(always)]
    pub fn within(self, frame: &Frame) -> Self {
        Self { origin: frame.local_point(self.origin), direction: frame.local_vector(self.direction) }
    }
}
