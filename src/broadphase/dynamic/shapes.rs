//! The tests of a query's shape against a box, which may be infinite.

use glam::{DVec3, Vec3, Vec3A};

use crate::broadphase::Bounds;
use crate::{Capsule, Plane};

/// Covers the rounding of one subtraction and one division, at both the entry and the exit.
const ROUND_DOWN: f32 = 1.0 - 4.0 * f32::EPSILON;

/// A finite box that moves along a line. A ray is a point that does.
pub(super) struct Sweep {
    /// Along each axis, the face that goes first and the face that goes last.
    leading: Vec3A,
    trailing: Vec3A,
    direction: Vec3A,
}

impl Sweep {
    #[inline(always)]
    pub fn new(start: Bounds, direction: Vec3) -> Self {
        // Adding zero leaves no negative zero to divide by.
        let direction = Vec3A::from(direction) + Vec3A::ZERO;
        let (trailing, leading) = Self::faces_along(start, direction);
        Self { leading, trailing, direction }
    }

    #[inline(always)]
    fn faces_along(bounds: Bounds, direction: Vec3A) -> (Vec3A, Vec3A) {
        let backwards = direction.cmplt(Vec3A::ZERO);
        (Vec3A::select(backwards, bounds.max, bounds.min), Vec3A::select(backwards, bounds.min, bounds.max))
    }

    /// When it first touches `bounds`, rounded down.
    #[inline(always)]
    pub fn entry(&self, bounds: Bounds) -> Option<f32> {
        let (near, far) = Self::faces_along(bounds, self.direction);
        let (entries, exits) = ((near - self.leading) / self.direction, (far - self.trailing) / self.direction);
        // Sliding along a face gives 0 / 0. The comparisons drop that NaN, so that axis sets no limit.
        let entry = Vec3A::select(entries.cmpgt(Vec3A::ZERO), entries, Vec3A::ZERO).max_element() * ROUND_DOWN;
        let exit = Vec3A::select(exits.cmplt(Vec3A::MAX), exits, Vec3A::MAX).min_element();
        (entry <= exit).then_some(entry)
    }
}

/// The squared distance between a finite box and another, in doubles, where no square overflows or vanishes.
#[inline(always)]
pub(super) fn distance_squared(a: Bounds, b: Bounds) -> f64 {
    let gap = (a.min.as_dvec3() - b.max.as_dvec3()).max(b.min.as_dvec3() - a.max.as_dvec3());
    gap.max(DVec3::ZERO).length_squared()
}

/// Whether all of a box is outside a plane.
#[inline(always)]
pub(super) fn is_outside(bounds: Bounds, plane: &Plane) -> bool {
    let normal = Vec3A::from(plane.normal);
    // An infinite corner times a zero would be NaN.
    let innermost = Vec3A::select(normal.cmplt(Vec3A::ZERO), bounds.max, bounds.min).clamp(Vec3A::MIN, Vec3A::MAX);
    normal.as_dvec3().dot(innermost.as_dvec3()) + f64::from(plane.offset) > 0.0
}

/// Whether a capsule touches a box.
///
/// Along the segment, the slope of the squared distance only rises, and is linear between the places where the segment
/// crosses the box's planes. So its zero lies between the last of those where it is negative, and the next.
pub(super) fn capsule_touches(capsule: &Capsule, bounds: Bounds) -> bool {
    let (start, step) = (capsule.start.as_dvec3(), capsule.end.as_dvec3() - capsule.start.as_dvec3());
    let (min, max) = (bounds.min.as_dvec3() - start, bounds.max.as_dvec3() - start);
    let gap = |t: f64| step * t - (step * t).clamp(min, max);
    let slope = |t: f64| gap(t).dot(step);

    let (mut before, mut after) = (0.0, 1.0);
    for crossing in [min / step, max / step].into_iter().flat_map(|crossings| crossings.to_array()) {
        if before < crossing && crossing < after {
            *(if slope(crossing) < 0.0 { &mut before } else { &mut after }) = crossing;
        }
    }
    let (falling, rising) = (slope(before), slope(after));
    let share = if falling < rising { (falling / (falling - rising)).clamp(0.0, 1.0) } else { 0.0 };
    let nearest = before + (after - before) * share;
    // Touching counts, so allow for the rounding of the nearest point.
    let reach = f64::from(capsule.radius) + (step * nearest).abs().max_element() * 8.0 * f64::EPSILON;
    gap(nearest).length_squared() <= reach * reach
}
