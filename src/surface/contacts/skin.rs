//! Looking past a triangle's edges, to see whether a contact is really its own.

use glam::DVec3;

use crate::error::Stop;
use crate::model::Triangles;
use crate::simd::prefetch;
use crate::surface::features::{Feature, face_normal};
use crate::{Body, Result};

/// The search around a vertex gives up after this many triangles each way, and the contact stands.
const MAX_FAN: usize = 32;

/// A body's triangles, and how they join if that is known.
#[derive(Clone, Copy)]
pub(super) struct Skin<'a> {
    pub body: &'a Body<'a>,
    pub triangles: Triangles<'a>,
    /// -1 if the scale turns the mesh inside out, and otherwise 1.
    pub handedness: f64,
}

impl<'a> Skin<'a> {
    #[inline(always)]
    pub fn new(body: &'a Body<'a>) -> Result<Self> {
        Ok(Self { body, triangles: body.triangles()?, handedness: if body.is_mirrored() { -1.0 } else { 1.0 } })
    }

    /// The unit normal of a triangle's outer side.
    #[inline(always)]
    pub fn front(&self, corners: &[DVec3; 3]) -> Option<DVec3> {
        face_normal(corners).map(|normal| normal * self.handedness)
    }

    #[inline(always)]
    pub fn is_active(&self, triangle: u32, feature: Feature) -> bool {
        self.body.surface.is_none_or(|surface| feature.is_active(surface, triangle))
    }

    #[inline(always)]
    pub fn is_admitted(&self, triangle: u32) -> bool {
        self.triangles.admits(triangle)
    }

    /// Whether the mesh climbs on from a feature along `normal`, more steeply than `sine`. Whatever rests on the
    /// feature then rests harder on a neighbour.
    #[inline]
    pub fn climbs_beyond(&self, triangle: u32, feature: Feature, normal: DVec3, sine: f64) -> Result<bool, Stop> {
        self.any_around(triangle, feature, |next, entry, pivot| {
            let step = self.triangles.corner(next, (entry + 2) % 3)? - pivot;
            let rise = step.dot(normal);
            Ok(rise * rise.abs() > sine * sine * step.length_squared())
        })
    }

    /// Whether a point is in front of any triangle that shares an active corner with this one.
    #[cold]
    pub fn faces_near(&self, triangle: u32, point: DVec3) -> Result<bool, Stop> {
        let faces = |next, _, pivot: DVec3| {
            Ok(self.front(&self.triangles.corners(next)?).is_some_and(|front| front.dot(point - pivot) > 0.0))
        };
        for corner in (0..3).map(Feature::Corner).filter(|&corner| self.is_active(triangle, corner)) {
            if self.any_around(triangle, corner, faces)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `test` holds for a triangle that shares a feature. It is given that triangle, the edge by which it was
    /// reached, and a point of the feature.
    #[inline(always)]
    fn any_around(
        &self,
        triangle: u32,
        feature: Feature,
        test: impl Fn(u32, usize, DVec3) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        let Some(surface) = self.body.surface else { return Ok(false) };
        let (corner, ways, steps) = match feature {
            Feature::Face => return Ok(false),
            Feature::Edge(edge) => (edge, 1, 1),
            Feature::Corner(corner) => (corner, 2, MAX_FAN),
        };
        let (pivot, is_evenly_wound) = (self.triangles.corner(triangle, corner)?, surface.flaws().wrongly_wound == 0);
        // Turns about the pivot, first across the edge that starts there, and then if need be the other way.
        for backwards in [false, true].into_iter().take(ways) {
            let (mut current, mut edge) = (triangle, if backwards { (corner + 2) % 3 } else { corner });
            for _ in 0..steps {
                let Some((next, entry)) = surface.across(current, edge) else { break };
                if next == triangle {
                    return Ok(false);
                }
                if !self.is_admitted(next) {
                    break;
                }
                if test(next, entry, pivot)? {
                    return Ok(true);
                }
                let starts_at_pivot = if is_evenly_wound { backwards } else { self.starts_at(pivot, next, entry)? };
                (current, edge) = (next, (entry + 1 + usize::from(starts_at_pivot)) % 3);
            }
        }
        Ok(false)
    }

    /// Whether a point is the start of an edge, rather than its end.
    #[cold]
    fn starts_at(&self, point: DVec3, triangle: u32, edge: usize) -> Result<bool, Stop> {
        let corners = self.triangles.corners(triangle)?;
        Ok(corners[edge].distance_squared(point) < corners[(edge + 1) % 3].distance_squared(point))
    }

    /// Starts to load triangles, and their neighbours' numbers.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[u32]) {
        if let Some(surface) = self.body.surface {
            ids.iter().for_each(|&id| prefetch(surface.neighbours().as_ptr().wrapping_add(3 * id as usize)));
        }
        self.triangles.prefetch(ids);
    }
}
