//! A box in two vector registers.

use glam::{Vec3, Vec3A, Vec3Swizzles};

use crate::{Aabb, Error, Result};

/// The heuristics take no size as larger than this, so that their sums stay finite around an infinite box.
const LARGEST_SIZE: f32 = 1e17;

/// Overlaps nothing, not even an infinite box, as [`Aabb::EMPTY`] would.
pub(super) const NOWHERE: Aabb = Aabb::new(Vec3::NAN, Vec3::NAN);

const UNUSABLE: &str = "is inverted, has a NaN or lies at infinity";

/// An [`Aabb`] to compute with.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    /// Accepts a box that holds at least one finite point.
    #[inline(always)]
    pub fn checked(aabb: &Aabb) -> Result<Self> {
        let bounds = Self::from(aabb);
        let usable = bounds.min.cmple(bounds.max) & bounds.min.cmple(Vec3A::MAX) & bounds.max.cmpge(Vec3A::MIN);
        Error::unless(usable.all(), "the box", UNUSABLE).map(|()| bounds)
    }

    /// Checks each box of an array, whose elements an error calls `what`.
    pub fn check_all<'a>(boxes: impl IntoIterator<Item = &'a Aabb>, what: &'static str) -> Result<()> {
        let unusable = boxes.into_iter().position(|aabb| Self::checked(aabb).is_err());
        unusable.map_or(Ok(()), |index| Err(Error::InvalidElement { what, index, why: UNUSABLE }))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline(always)]
    pub fn grown(self, padding: Vec3A) -> Self {
        Self { min: self.min - padding, max: self.max + padding }
    }

    /// The length of each side, kept finite.
    #[inline(always)]
    pub fn size(self) -> Vec3A {
        (self.max - self.min).min(Vec3A::splat(LARGEST_SIZE))
    }

    /// The middle, kept so far from overflow that two can be added.
    #[inline(always)]
    pub fn center(self) -> Vec3A {
        let limit = Vec3A::splat(f32::MAX / 4.0);
        let clamped = |corner: Vec3A| corner.min(limit).max(-limit);
        (clamped(self.min) + clamped(self.max)) * 0.5
    }

    /// Half of the surface area, which is how likely a query is to meet the box.
    ///
    /// A trace of the squared diagonal is added, or points on a line would all cost nothing however they were grouped.
    #[inline(always)]
    pub fn cost(self) -> f32 {
        let size = self.size();
        let terms = size * (size.yzx() + size * (1.0 / 256.0));
        terms.x + terms.y + terms.z
    }
}

impl From<&Aabb> for Bounds {
    #[inline(always)]
    fn from(aabb: &Aabb) -> Self {
        Self { min: aabb.min.into(), max: aabb.max.into() }
    }
}

impl From<Bounds> for Aabb {
    #[inline(always)]
    fn from(bounds: Bounds) -> Self {
        Self::new(bounds.min.into(), bounds.max.into())
    }
}
