//! Volumes, prepared in a mesh's frame for testing many boxes and triangles.

mod boxes;
mod capsule;
mod planes;
mod sphere;

pub(crate) use boxes::{AabbProbe, ObbProbe};
pub(crate) use capsule::CapsuleProbe;
pub(crate) use planes::PlanesProbe;
pub(crate) use sphere::SphereProbe;

use glam::Vec3A;

use super::{Aabb, Doubt, HasBoxes, MAX_COORDINATE, Triangle, Verdict};
use crate::simd::*;

/// A radius or an extent that covers all of space that is in range, and whose square still fits a float.
const MAX_SIZE: f32 = 16.0 * MAX_COORDINATE;

/// A length whose square does not underflow. Box tests are padded by it, which only matters to smaller scenes.
const MIN_SIZE: f32 = 1.0 / MAX_COORDINATE;

/// A volume that can be searched for.
pub(crate) trait Probe: Copy {
    /// The largest coordinate of the point that [`Self::sift`] measures from.
    fn position(&self) -> f32;

    /// The boxes that the volume may touch, and some of those that are wholly inside it.
    fn classify<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask);

    /// The same for boxes around one triangle each: those that may touch, and some that certainly do.
    ///
    /// A triangle has a corner on every face of its box, or no farther inside than its looseness. So one face that is
    /// well within the volume settles it, and about half as many triangles need to be read. For an oriented box or
    /// a capsule, finding such a face costs more than it saves.
    #[inline(always)]
    fn classify_triangles<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        self.classify(simd, node)
    }

    /// The same for a volume that is not much larger than its triangles. It may be certain of none, and then its rounding
    /// shows in no order.
    #[inline(always)]
    fn classify_few<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> (LaneMask, LaneMask) {
        self.classify_triangles(simd, node)
    }

    /// The boxes that it may touch.
    #[inline(always)]
    fn may_touch<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> LaneMask {
        self.classify(simd, node).0
    }

    /// Those, and any more that it would be slow to rule out.
    #[inline(always)]
    fn glance<S: Simd>(&self, simd: S, node: &impl HasBoxes) -> LaneMask {
        match self.bounds() {
            Some([min, max]) => node.boxes(simd).overlapping(&Aabb::new(min.into(), max.into())),
            None => self.may_touch(simd, node),
        }
    }

    /// The lowest and the highest corner of a box around it, if that is quicker to test than it is.
    #[inline(always)]
    fn bounds(&self) -> Option<[Vec3A; 2]> {
        None
    }

    /// The clear cases of [`Self::touches`].
    fn sift<S: Simd>(&self, simd: S, triangle: &Triangle<f32x8<S>>, doubt: Doubt) -> Verdict;

    /// The triangles that it touches when it is grown by `margin`.
    fn touches<S: Simd>(&self, simd: S, triangle: &Triangle<Doubles<S>>, margin: Doubles<S>) -> LaneMask;
}
