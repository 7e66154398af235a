//! When a moving box first touches a triangle: they overlap for as long as they do on all 13 separating axes.

use super::Triangle;
use crate::simd::*;

/// Added to every reach, so that an axis of no length overlaps for ever. No product of three floats is this small.
const TINY: f64 = 1e-150;

/// When a box around the origin, and a slightly smaller one inside it, enter and leave each triangle.
///
/// A box that only slides along a surface enters its triangles, and the inner box does not.
pub(crate) struct Passage<S: Simd> {
    /// These pairs are for the box, and for the inner one. One that leaves before it enters has missed.
    pub entry: [Doubles<S>; 2],
    pub exit: [Doubles<S>; 2],
    /// The axis on which the inner box entered last, pointing against the motion. It is not of length 1.
    pub normal: V3<Doubles<S>>,
}

impl<S: Simd> Passage<S> {
    #[inline(always)]
    pub fn new(extents: [V3<Doubles<S>>; 2], motion: V3<Doubles<S>>, triangle: &Triangle<Doubles<S>>) -> Self {
        let (&Triangle { a, b, c }, simd) = (triangle, motion.x.token());
        let [never, zero, one] = [f64::INFINITY, 0.0, 1.0];
        let (never, zero, one) =
            (Doubles::<S>::splat(simd, never), Doubles::<S>::splat(simd, zero), Doubles::<S>::splat(simd, one));
        let edges = [b - a, c - b, a - c];
        let face = edges[0].cross(edges[1]);
        let mut passage = Self { entry: [-never; 2], exit: [never; 2], normal: face };

        let box_axes =
            [V3 { x: one, y: zero, z: zero }, V3 { x: zero, y: one, z: zero }, V3 { x: zero, y: zero, z: one }];
        passage.narrow(face, &extents, motion, triangle);
        for axis in box_axes {
            passage.narrow(axis, &extents, motion, triangle);
        }
        for V3 { x, y, z } in edges {
            passage.narrow(V3 { x: zero, y: -z, z: y }, &extents, motion, triangle);
            passage.narrow(V3 { x: z, y: zero, z: -x }, &extents, motion, triangle);
            passage.narrow(V3 { x: -y, y: x, z: zero }, &extents, motion, triangle);
        }
        passage
    }

    /// All three corners are projected, so that an axis which is mostly rounding is still a valid one.
    #[inline(always)]
    fn narrow(
        &mut self,
        axis: V3<Doubles<S>>,
        extents: &[V3<Doubles<S>>; 2],
        motion: V3<Doubles<S>>,
        triangle: &Triangle<Doubles<S>>,
    ) {
        let speed = motion.dot(axis);
        let forwards = V3::select(speed.simd_lt(0.0), -axis, axis);
        let (heights, per_speed) = (triangle.along(forwards), (speed.abs() + f64::MIN_POSITIVE).recip());
        let (near, far) = (heights.min_element(), heights.max_element());
        for (which, &extents) in extents.iter().enumerate() {
            let reach = axis.abs().dot(extents);
            let (entry, exit) = ((near - reach - TINY) * per_speed, (far + reach + TINY) * per_speed);
            if which == 1 {
                self.normal = V3::select(entry.simd_gt(self.entry[1]), -forwards, self.normal);
            }
            (self.entry[which], self.exit[which]) = (self.entry[which].max(entry), self.exit[which].min(exit));
        }
    }
}
