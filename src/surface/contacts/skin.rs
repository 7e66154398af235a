//! Looking past a triangle's edges, to see whether a contact is really its own.

use glam::DVec3;

use crate::error::Stop;
use crate::model::Triangles;
use crate::simd::WIDTH;
use crate::surface::features::{Feature, face_normal};
use crate::{Body, Result, Surface};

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
        self.triangles.admitted(&[triangle; WIDTH], 1) != 0
    }

    /// Whether the mesh climbs on from a feature along `normal`, more steeply than `sine`. Whatever rests on the
    /// feature then rests harder on a neighbour.
    #[inline]
    pub fn climbs_beyond(&self, triangle: u32, feature: Feature, normal: DVec3, sine: f64) -> Result<bool, Stop> {
        let Some(surface) = self.body.surface else { return Ok(false) };
        let climb = Climb { skin: self, surface, normal, sine };
        Ok(match feature {
            Feature::Face => false,
            Feature::Edge(edge) => climb.around(triangle, edge, edge, 1)?,
            Feature::Corner(corner) => {
                climb.around(triangle, corner, corner, MAX_FAN)?
                    || climb.around(triangle, corner, (corner + 2) % 3, MAX_FAN)?
            }
        })
    }
}

struct Climb<'a> {
    skin: &'a Skin<'a>,
    surface: &'a Surface,
    normal: DVec3,
    sine: f64,
}

impl Climb<'_> {
    /// Turns about a corner of `first`, starting across `edge`, and looks for a corner that is higher.
    #[inline]
    fn around(&self, first: u32, corner: usize, mut edge: usize, steps: usize) -> Result<bool, Stop> {
        let (mut triangle, pivot) = (first, self.skin.triangles.corners(first)?[corner]);
        for _ in 0..steps {
            let Some((next, entry)) = self.surface.across(triangle, edge) else { break };
            if next == first || !self.skin.is_admitted(next) {
                break;
            }
            let corners = self.skin.triangles.corners(next)?;
            let [start, end, apex] = [entry, (entry + 1) % 3, (entry + 2) % 3].map(|corner| corners[corner]);
            // Positions tell which end is the pivot, as the neighbour may be wound either way.
            let pivots_on_start = start.distance_squared(pivot) < end.distance_squared(pivot);
            let step = apex - if pivots_on_start { start } else { end };
            let rise = step.dot(self.normal);
            if rise * rise.abs() > self.sine * self.sine * step.length_squared() {
                return Ok(true);
            }
            (triangle, edge) = (next, (entry + 1 + usize::from(pivots_on_start)) % 3);
        }
        Ok(false)
    }
}
