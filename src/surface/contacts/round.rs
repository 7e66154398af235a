//! The contacts of spheres and capsules.

use glam::{DVec3, Vec3};

use super::Gatherer;
use super::search::{Part, Presser};
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, Probe, nearest_to_origin, nearest_to_segment};
use crate::simd::*;
use crate::surface::clip::{HalfSpace, clip_segment};
use crate::surface::features::{Feature, LEVEL};

/// A capsule lies along an edge, and rests on it at two points, if the squared sine between them is less than this.
/// That is about 3 degrees.
const ALONG_SINE_SQUARED: f64 = 0.0025;

/// A gap gives a normal only if it is this many times its own rounding. Otherwise the axis is taken to meet the face.
const CLEAR_GAP: f64 = 1e4;

/// The points within a radius of a point, or if `LONG` of a segment.
pub(super) struct Round<P, const LONG: bool> {
    probe: P,
    start: DVec3,
    end: DVec3,
    radius: f64,
    rounding: f64,
}

/// A triangle that the shape touches.
struct Touched {
    triangle: u32,
    corners: [DVec3; 3],
    /// The triangle's point that is nearest to the axis, and the way from there to the axis.
    nearest: DVec3,
    gap: DVec3,
    rounding: f64,
}

impl<P: Probe, const LONG: bool> Presser for Round<P, LONG> {
    #[inline(always)]
    fn probe(&self) -> &impl Probe {
        &self.probe
    }

    #[inline(always)]
    fn press<S: Simd>(&self, simd: S, part: &Part<S>, gatherer: &mut Gatherer) -> Flow {
        let triangles = part.triangles.relative_to(V3::splat(simd, self.start));
        let pair = match LONG {
            true => nearest_to_segment::<S>(V3::splat(simd, self.end - self.start), &triangles),
            false => nearest_to_origin::<S>(&triangles),
        };
        let (rounding, gaps) = (part.rounding + self.rounding, pair.first - pair.second);
        let reach = rounding + self.radius;
        for lane in each_lane(part.lanes & bits(pair.distance_squared.simd_le(reach * reach))) {
            let (nearest, gap) = (self.start + DVec3::from(pair.second.lane(lane)), gaps.lane(lane).into());
            let (triangle, corners) = (part.ids[lane], part.corners(lane));
            self.touch(&Touched { triangle, corners, nearest, gap, rounding: rounding[lane] }, gatherer)?;
        }
        Ok(())
    }
}

impl<P, const LONG: bool> Round<P, LONG> {
    #[inline(always)]
    pub fn new(probe: P, start: Vec3, end: Vec3, radius: f32) -> Self {
        let rounding = f64::from(start.abs().max(end.abs()).max_element()) * DOUBLE_SLACK;
        Self { probe, start: start.as_dvec3(), end: end.as_dvec3(), radius: radius.into(), rounding }
    }

    #[inline(always)]
    fn center(&self) -> DVec3 {
        self.start.midpoint(self.end)
    }

    #[inline(never)]
    fn touch(&self, touched: &Touched, gatherer: &mut Gatherer) -> Flow {
        let &Touched { triangle, ref corners, nearest, gap, rounding } = touched;
        if gatherer.is_culled(corners, self.center()) {
            return Ok(());
        }
        let (ids, distance) = ([Gatherer::SHAPE, triangle], gap.length());
        let lies_on_face = LONG && self.lie_on_face(touched, gatherer)?;
        if distance <= rounding * CLEAR_GAP {
            return match self.facing(touched, gatherer) {
                _ if lies_on_face => Ok(()),
                None if gatherer.strict => gatherer.leave_to_neighbours(),
                normal => gatherer.add(ids, nearest, normal.unwrap_or(DVec3::Z), self.radius - distance),
            };
        }

        let normal = gap * distance.recip();
        let feature = Feature::towards(corners, normal);
        if lies_on_face && feature == Feature::Face {
            return Ok(());
        }
        if gatherer.strict && gatherer.skin.climbs_beyond(triangle, feature, normal, LEVEL)? {
            return gatherer.leave_to_neighbours();
        }
        if !gatherer.skin.is_active(triangle, feature) {
            return match self.facing(touched, gatherer) {
                None if gatherer.strict => gatherer.leave_to_neighbours(),
                face => gatherer.add(ids, nearest, face.unwrap_or(normal), self.radius - distance),
            };
        }
        if LONG && let Feature::Edge(edge) = feature {
            self.lie_along_edge(touched, edge, normal, gatherer)?;
        }
        gatherer.add(ids, nearest, normal, self.radius - distance)
    }

    /// The normal of the side of the face that the shape's centre is on, or of the front if it is in the plane.
    #[inline(always)]
    fn facing(&self, touched: &Touched, gatherer: &Gatherer) -> Option<DVec3> {
        let front = gatherer.skin.front(&touched.corners)?;
        Some(if front.dot(self.center() - touched.corners[0]) < -touched.rounding { -front } else { front })
    }

    /// Adds the ends of the part of the axis that is over the face, if they are near enough, and says whether any was.
    #[inline(always)]
    fn lie_on_face(&self, touched: &Touched, gatherer: &mut Gatherer) -> Result<bool, Stop> {
        let Some(ends) = clip_segment([self.start, self.end], &HalfSpace::prism(&touched.corners)) else {
            return Ok(false);
        };
        let Some(normal) = self.facing(touched, gatherer) else { return Ok(false) };
        let heights = ends.map(|end| normal.dot(end - touched.corners[0]));
        // An axis that is only under the face has gone in elsewhere, or round an edge.
        if heights[0].max(heights[1]) < -touched.rounding {
            return Ok(false);
        }
        let before = gatherer.contacts.len();
        for (end, height) in ends.into_iter().zip(heights).take(if ends[0] == ends[1] { 1 } else { 2 }) {
            if height <= self.radius + touched.rounding {
                let ids = [Gatherer::SHAPE, touched.triangle];
                gatherer.add(ids, end - normal * height, normal, self.radius - height)?;
            }
        }
        Ok(gatherer.contacts.len() > before)
    }

    /// Adds the ends of the stretch of an edge that the axis runs beside, so that a capsule on a ridge does not rock.
    #[inline(always)]
    fn lie_along_edge(&self, touched: &Touched, edge: usize, normal: DVec3, gatherer: &mut Gatherer) -> Flow {
        let ends = [touched.corners[edge], touched.corners[(edge + 1) % 3]];
        let (axis, along) = (self.end - self.start, ends[1] - ends[0]);
        if axis.cross(along).length_squared() >= ALONG_SINE_SQUARED * axis.length_squared() * along.length_squared() {
            return Ok(());
        }
        let beside = [HalfSpace { normal: -axis, through: self.start }, HalfSpace { normal: axis, through: self.end }];
        for point in clip_segment(ends, &beside).into_iter().flatten() {
            let distance = (point - self.start).reject_from(axis).length();
            if distance <= self.radius + touched.rounding {
                gatherer.add([Gatherer::SHAPE, touched.triangle], point, normal, self.radius - distance)?;
            }
        }
        Ok(())
    }
}
