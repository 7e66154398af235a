//! A ray against a node's boxes.

use glam::{Vec3, Vec3A};

use crate::Ray;
use crate::bvh::{Grid, Node};
use crate::geometry::FLOAT_SLACK;
use crate::simd::*;

/// The least slope that a ray is given along any axis is one over this. The difference is far inside the padding, so a
/// ray that runs in a box's face is not lost, and no product is infinite or NaN.
const MAX_INVERSE_SLOPE: f32 = (1_u32 << 30) as f32;

/// A ray, prepared for the slab test. Distances here are along a direction whose largest coordinate is 1.
pub(crate) struct Slabs {
    inverse: Vec3,
    /// The origin, moved by its own rounding to make entries earlier, and exits later.
    entry_origin: Vec3,
    exit_origin: Vec3,
    backwards: [bool; 3],
    forwards: [bool; 3],
    /// Turns a distance along the ray as it was given into one of ours, rounding up.
    stretch: f32,
}

impl Slabs {
    /// `scale` stretches the tree. `thickness` grows every box along each axis, for sweeping a volume.
    #[inline(always)]
    pub fn new(ray: &Ray, scale: Option<&Vec3>, thickness: Vec3) -> Self {
        let [mut origin, mut direction, mut thickness] = [ray.origin, ray.direction, thickness].map(Vec3A::from);
        if let Some(scale) = scale.copied().map(Vec3A::from) {
            (origin, direction, thickness) = (origin / scale, direction / scale, thickness / scale.abs());
        }
        let longest = direction.abs().max_element();
        let inverse = (longest / direction.abs()).min(Vec3A::splat(MAX_INVERSE_SLOPE)).copysign(direction);
        let padding = (thickness + (origin.abs() + thickness).max_element() * (FLOAT_SLACK / 2.0)).copysign(direction);
        let backwards = [1, 2, 4].map(|axis| direction.is_negative_bitmask() & axis != 0);
        Self {
            inverse: inverse.into(),
            entry_origin: (origin + padding).into(),
            exit_origin: (origin - padding).into(),
            backwards,
            forwards: backwards.map(|backwards| !backwards),
            stretch: longest * (1.0 + FLOAT_SLACK),
        }
    }

    /// A distance along the ray as it was given, in the units of [`Self::test`].
    #[inline(always)]
    pub fn bound(&self, distance: f32) -> f32 {
        distance * self.stretch
    }

    /// The boxes that the ray meets within `bound`, and where it enters each.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> (LaneMask, f32x8<S>) {
        let (Grid { origin, step }, inverse) = (node.grid(simd), V3::splat(simd, self.inverse));
        let per_step = step * inverse;
        let entry =
            node.faces(simd, self.backwards) * per_step + (origin - V3::splat(simd, self.entry_origin)) * inverse;
        let exit = node.faces(simd, self.forwards) * per_step + (origin - V3::splat(simd, self.exit_origin)) * inverse;
        let (entry, exit) = (entry.x.max(entry.y).max(entry.z.max(0.0)), exit.x.min(exit.y).min(exit.z.min(bound)));
        (bits(entry.simd_le(exit)), entry)
    }
}
