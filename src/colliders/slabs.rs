//! A ray against a node's boxes.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::leg::Leg;
use crate::bvh::{Node, Ruler};
use crate::geometry::{FLOAT_SLACK, Line};
use crate::simd::*;

/// The least slope that a ray is given along any axis is one over this. The difference is far inside the boxes' padding,
/// so a ray that runs in a box's face is not lost, and no product is infinite or NaN.
const MAX_INVERSE_SLOPE: f32 = (1_u64 << 62) as f32;

/// A direction whose largest coordinate is outside this range is first scaled into it, unless it is zero.
const USUAL_LENGTHS: Range<f32> = 1.0 / 1024.0..65536.0;

/// How many float steps before its entry a ray may seem to leave a box that it meets: at least [`FLOAT_SLACK`].
const SLACK_STEPS: i32 = 17;

/// A ray, prepared for the slab test.
#[derive(Clone, Copy)]
pub(crate) struct Slabs {
    pub(super) ruler: Ruler,
    /// How much earlier a swept volume enters each slab, and how much later it leaves. It also covers the
    /// rounding of a scaled origin.
    lead: Option<Vec3A>,
    /// Turns a distance along the ray as it was given into one of ours. It is infinite only for a very long direction in a
    /// shrunken tree, and such a ray's reach is never zero.
    stretch: f32,
}

impl Slabs {
    /// `scale` stretches the tree. `thickness` grows every box along each axis, for sweeping a volume.
    #[inline(always)]
    pub fn new(mut origin: Vec3A, mut direction: Vec3A, scale: Option<&Vec3>, thickness: Vec3) -> Self {
        let is_thick = scale.is_some() || thickness != Vec3::ZERO;
        let (mut thickness, mut shortening) = (Vec3A::from(thickness), 1.0);
        if let Some(scale) = scale.copied().map(Vec3A::from) {
            origin /= scale;
            (direction, shortening) = unscaled(direction, scale);
            thickness /= scale.abs();
        }
        let thin = Self::thin(Line { origin, direction });
        let lead = || (thickness + (origin.abs() + thickness).max_element() * FLOAT_SLACK) * thin.ruler.paces();
        let stretch = (thin.stretch * shortening).max(f32::MIN_POSITIVE);
        Self { lead: is_thick.then(lead), stretch, ..thin }
    }

    /// For a ray that is neither scaled nor thick.
    #[inline(always)]
    pub(super) fn thin(Line { origin, mut direction }: Line) -> Self {
        let mut stretch = 1.0;
        if !is_usual(direction) {
            unlikely();
            // Halved, it stays finite when it is rounded up, and so no bound is NaN.
            stretch = (direction.abs().max_element() * 0.5).max(f32::MIN_POSITIVE);
            direction /= stretch;
        }
        let ruler = Ruler::new(origin, limit_sizes(-1.0 / direction, MAX_INVERSE_SLOPE));
        Self { ruler, lead: None, stretch: stretch * (1.0 + FLOAT_SLACK) }
    }

    /// A distance along the ray as it was given, in the units of [`Self::test`] and rounded up.
    #[inline(always)]
    pub fn bound(&self, distance: f32) -> f32 {
        distance * self.stretch + f32::MIN_POSITIVE
    }

    /// The boxes that the ray meets within `bound`, and where it enters each.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> (LaneMask, f32x8<S>) {
        self.test_leg(simd, node, &Leg::up_to(bound))
    }

    #[inline(always)]
    pub(super) fn test_leg<S: Simd>(&self, simd: S, node: &Node, leg: &Leg) -> (LaneMask, f32x8<S>) {
        let (met, entry) = self.test_with(simd, node, leg, self.lead);
        (bits(met), entry)
    }

    /// The same as a mask, for a ray that is neither scaled nor thick, which is quicker for knowing.
    #[inline(always)]
    pub(super) fn test_thin<S: Simd>(&self, simd: S, node: &Node, leg: &Leg) -> (mask32x8<S>, f32x8<S>) {
        debug_assert!(self.lead.is_none());
        self.test_with(simd, node, leg, None)
    }

    #[inline(always)]
    fn test_with<S: Simd>(&self, simd: S, node: &Node, leg: &Leg, lead: Option<Vec3A>) -> (mask32x8<S>, f32x8<S>) {
        let [lower, upper] = node.distances(simd, &self.ruler);
        let (entry, exit) = match lead {
            None => (lower.least(upper), lower.most(upper)),
            // A lead may bring a negative distance above zero, so here their order counts too.
            Some(lead) => (lower.min(upper) - V3::splat(simd, lead), lower.max(upper) + V3::splat(simd, lead)),
        };
        meets(simd, [entry, exit], leg)
    }

    /// The boxes that a thin ray meets, given their [`Ruler::offsets_from_faces`].
    #[inline(always)]
    pub(super) fn test_faces<S: Simd>(&self, simd: S, faces: &[V3<f32x8<S>>; 2], leg: &Leg) -> mask32x8<S> {
        meets(simd, self.ruler.distances_to(simd, faces), leg).0
    }
}

#[inline(always)]
fn is_usual(direction: Vec3A) -> bool {
    let size = direction.abs();
    size.cmplt(Vec3A::splat(USUAL_LENGTHS.end)).all() && size.cmpge(Vec3A::splat(USUAL_LENGTHS.start)).any()
}

/// A direction in the frame of a stretched tree, and what it had to be divided by to fit floats.
#[inline(always)]
fn unscaled(direction: Vec3A, scale: Vec3A) -> (Vec3A, f32) {
    if is_usual(direction / scale) {
        return (direction / scale, 1.0);
    }
    unlikely();
    let precise = direction.as_dvec3() / scale.as_dvec3();
    let size = precise.abs().max_element().max(f64::MIN_POSITIVE);
    ((precise / size).as_vec3a(), size as f32)
}

/// The boxes that a leg meets, and where it enters each, given where it enters and leaves each of their slabs.
#[inline(always)]
fn meets<S: Simd>(simd: S, [entry, exit]: [V3<f32x8<S>>; 2], leg: &Leg) -> (mask32x8<S>, f32x8<S>) {
    let entry = most(most(entry.x, entry.y), most(entry.z, f32x8::splat(simd, leg.start)));
    let exit = least(least(exit.x, exit.y), least(exit.z, f32x8::splat(simd, leg.end)));
    (exit.bitcast::<i32x8<S>>().simd_gt(entry.bitcast::<i32x8<S>>() - SLACK_STEPS), entry)
}
