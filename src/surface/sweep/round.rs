//! Sweeping a sphere or a capsule.

use glam::DVec3;

use super::path::{Impact, MAX_SKIN, Path, ROUNDING};
use super::search::{Candidate, Candidates, Mover};
use crate::error::Stop;
use crate::geometry::{MovingCore, Triangle};
use crate::simd::*;

pub(super) struct Round<'a> {
    path: &'a Path<'a>,
    radius: f64,
    /// It overlaps what is nearer than this to its core, and otherwise at most touches.
    inner_radius: f64,
}

impl<'a> Round<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path<'a>) -> Self {
        let radius = path.frame.radius;
        Self { path, radius, inner_radius: radius - path.rounding.min(radius * MAX_SKIN) }
    }

    /// The way out, and how far it is, for a core that lies on a triangle or passes through it.
    fn way_out_of_face(&self, triangle: u32) -> Result<(DVec3, f64), Stop> {
        let (corners, axis) = (self.path.frame.corners(triangle)?, self.path.frame.axis);
        let normal = self.path.front(&corners).try_normalize().unwrap_or_else(|| across_sliver(&corners, axis));
        let (start, climb) = (-corners[0].dot(normal), axis.dot(normal));
        let (below, above) = (-(start + climb.min(0.0)), start + climb.max(0.0));
        let rounding = self.path.rounding * ROUNDING;
        // With nothing else to tell the sides apart, it is on the one that it comes from.
        let is_behind = match (below - above).abs() > rounding {
            true => below > above,
            false => !self.path.culling && self.path.opposes(-normal),
        };
        let (normal, depth) = if is_behind { (-normal, above) } else { (normal, below) };
        Ok((normal, self.radius + if depth > rounding { depth } else { 0.0 }))
    }
}

/// A direction that is square to a core, and to a triangle without area.
fn across_sliver(&[a, b, c]: &[DVec3; 3], axis: DVec3) -> DVec3 {
    let line = if b == a { c - a } else { b - a };
    let across_either =
        || line.try_normalize().or(axis.try_normalize()).map_or(DVec3::Z, |one| one.any_orthonormal_vector());
    line.cross(axis).try_normalize().unwrap_or_else(across_either)
}

impl Mover for Round<'_> {
    /// A path counts only if it would go on to sink the shape by twice the depth of an overlap. Otherwise a shape that
    /// rests on one triangle, and is sunk by rounding, would catch on the edge of the next.
    #[inline(always)]
    fn candidates<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle<Doubles<S>>,
        lanes: LaneMask,
        limit: f64,
    ) -> Candidates<S> {
        let (path, radius) = (self.path, Doubles::<S>::splat(simd, self.radius));
        let axis = if path.frame.axis == DVec3::ZERO { None } else { Some(V3::splat(simd, path.frame.axis)) };
        let core = MovingCore::<S> { axis, motion: V3::splat(simd, path.motion), least_approach: path.least_approach };
        let (going, start) = (S::mask64s::from_bitmask(simd, lanes.into()), Doubles::<S>::splat(simd, 0.0));
        let first = core.advance(triangle, radius, going, start, limit);

        // Going on at an angle θ to the surface, even a ball that meets a corner sinks by more than r θ² / 2.
        let skin = (first.time * (path.speed * ROUNDING) + 2.0 * path.rounding).min(2.0 * MAX_SKIN * self.radius);
        let approach = -core.motion.dot(first.normal);
        let is_shallow = (approach * approach * radius).simd_lt(skin * (2.0 * path.speed * path.speed));
        let (overlaps, nears) = (first.distance.simd_lt(self.inner_radius), approach.simd_gt(path.least_approach));
        let doubtful = first.arrived & !overlaps & nears & is_shallow;
        let mut lanes = bits(first.arrived & !doubtful);
        if bits(doubtful) != 0 {
            let (triangle, time) = (*triangle, first.time);
            lanes |= outlined!(simd, bits(core.advance(&triangle, radius - skin, doubtful, time, f64::MAX).arrived));
        }
        Candidates {
            lanes,
            time: first.time,
            normal: first.normal,
            point: first.point,
            max_depth: start + f64::INFINITY,
            detail: first.distance,
        }
    }

    #[inline(always)]
    fn impact(&self, candidate: &Candidate) -> Result<Option<Impact>, Stop> {
        let &Candidate { triangle, time, normal, point, detail: distance } = candidate;
        let (normal, depth) = if normal == DVec3::ZERO {
            self.way_out_of_face(triangle)?
        } else {
            (normal, if time == 0.0 && distance < self.inner_radius { self.radius - distance } else { 0.0 })
        };
        Ok(Some(Impact { triangle, time, depth, normal, point }))
    }
}
