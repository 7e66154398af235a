//! Going straight ahead over a surface, as if each next triangle were unfolded into the plane of the last.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3};

use super::angle::chord_squared;
use super::features::face_normal;
use crate::geometry::check_position;
use crate::{Body, Error, Result};

/// A walk may cross this many edges more than the mesh has triangles. Only laps of a closed mesh need more.
const SPARE_CROSSINGS: usize = 1 << 16;

/// A direction is square to a face if less than this share of it lies in the face's plane.
const MIN_TANGENT: f64 = 1e-6;

/// A path that is within this angle of an edge runs along it, and does not leave by it.
const ALONG_EDGE: f64 = 1e-6;

/// A place on a mesh and a heading, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Foothold {
    /// The triangle that it is on.
    pub triangle: u32,
    /// A point beside the triangle is first moved onto it.
    pub point: Vec3,
    /// It need not be of length 1, and is first laid flat on the triangle.
    pub direction: Vec3,
}

/// Why a walk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum WalkEnd {
    /// It went the whole distance.
    Arrived,
    /// It reached an edge with no neighbour, or with one that the body's filter refuses.
    Boundary,
    /// It reached an edge where the surface turns too sharply.
    SharpTurn,
    /// It crossed far more edges than the mesh has triangles. Another walk can go on from there.
    TooLong,
}

/// Where a walk ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Walk {
    /// The last place and heading, from which another walk can start.
    pub foothold: Foothold,
    /// The unit normal there, on the side that was the first triangle's front.
    pub normal: Vec3,
    /// How far it went.
    pub distance: f32,
    /// Why it ended.
    pub end: WalkEnd,
    /// The last triangle's material.
    pub material: u8,
}

impl Body<'_> {
    /// Goes a distance over the surface, crossing to neighbours at edges. The body must have a surface.
    ///
    /// It stops at a boundary, and where the normal would turn by more than `max_turn`, in radians from 0 to pi.
    pub fn walk(&self, start: &Foothold, distance: f32, max_turn: f32) -> Result<Walk> {
        let surface = self.surface.ok_or_else(Error::no_surface)?;
        Error::unless((0.0..=f32::MAX).contains(&distance), "the walk's distance", "is negative or not finite")?;
        Error::unless((0.0..=PI).contains(&max_turn), "the walk's sharpest turn", "is not from 0 to pi")?;
        Error::unless((start.triangle as usize) < surface.triangle_count(), "the walk's triangle", "does not exist")?;
        check_position(start.point, "the walk's start")?;
        self.check_pose()?;
        let (triangles, to_world) =
            (self.triangles()?, self.pose.map_or(DAffine3::IDENTITY, |pose| pose.as_daffine3()));
        let mut walker = Walker::new(start, &to_world.inverse(), triangles.corners(start.triangle)?)?;
        if self.is_mirrored() {
            walker.up = -walker.up;
        }

        let (mut left, mut end, sharp) = (f64::from(distance), WalkEnd::TooLong, chord_squared(max_turn));
        for _ in 0..surface.triangle_count() + SPARE_CROSSINGS {
            let Some((edge, length)) = walker.exit().filter(|&(_, length)| length < left) else {
                walker.point += walker.heading * left;
                (left, end) = (0.0, WalkEnd::Arrived);
                break;
            };
            walker.point += walker.heading * length;
            left -= length;
            let across = surface.across(walker.triangle, edge);
            let next = match across.filter(|&(next, _)| triangles.admits(next)) {
                Some((next, entry)) => walker.crossed(edge, next, triangles.corners(next)?, entry),
                None => None,
            };
            match next {
                Some(next) if next.up.distance_squared(walker.up) <= sharp => walker = next,
                _ => {
                    end = if next.is_some() { WalkEnd::SharpTurn } else { WalkEnd::Boundary };
                    break;
                }
            }
        }

        let [direction, normal] = [walker.heading, walker.up].map(|unit| to_world.transform_vector3(unit).as_vec3());
        let (triangle, point) = (walker.triangle, to_world.transform_point3(walker.point).as_vec3());
        let (distance, material) = ((f64::from(distance) - left) as f32, surface.material(triangle));
        Ok(Walk { foothold: Foothold { triangle, point, direction }, normal, distance, end, material })
    }
}

/// A foothold in the mesh's frame.
#[derive(Clone, Copy)]
struct Walker {
    triangle: u32,
    corners: [DVec3; 3],
    /// For each edge, the unit vector in the plane that leaves the triangle by it.
    outwards: [DVec3; 3],
    point: DVec3,
    heading: DVec3,
    up: DVec3,
}

impl Walker {
    fn on(triangle: u32, corners: [DVec3; 3]) -> Option<Self> {
        let up = face_normal(&corners)?;
        let outwards = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3] - corners[edge]).cross(up).normalize_or_zero());
        Some(Self { triangle, corners, outwards, point: DVec3::ZERO, heading: DVec3::ZERO, up })
    }

    fn new(start: &Foothold, to_mesh: &DAffine3, corners: [DVec3; 3]) -> Result<Self> {
        let walker = Self::on(start.triangle, corners).ok_or(Error::invalid("the walk's triangle", "has no area"))?;
        let direction = to_mesh.transform_vector3(start.direction.as_dvec3());
        let tangent = direction.reject_from_normalized(walker.up);
        let leads_on = tangent.length() > MIN_TANGENT * direction.length();
        Error::unless(leads_on, "the walk's direction", "is zero, not finite or square to the triangle")?;
        let point = walker.onto(to_mesh.transform_point3(start.point.as_dvec3()));
        Ok(Self { point, heading: tangent.normalize(), ..walker })
    }

    /// The point of an edge that is nearest to a point.
    fn onto_edge(&self, edge: usize, point: DVec3) -> DVec3 {
        let (start, along) = (self.corners[edge], self.corners[(edge + 1) % 3] - self.corners[edge]);
        start + along * ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0)
    }

    /// The point of the triangle that is nearest to a point.
    fn onto(&self, point: DVec3) -> DVec3 {
        let beyond = (0..3).filter(|&edge| self.outwards[edge].dot(point - self.corners[edge]) > 0.0);
        (beyond.map(|edge| self.onto_edge(edge, point)))
            .min_by(|first, second| first.distance_squared(point).total_cmp(&second.distance_squared(point)))
            .unwrap_or(point - self.up * self.up.dot(point - self.corners[0]))
    }

    /// The edge by which the path leaves the triangle, and how far ahead that is.
    fn exit(&self) -> Option<(usize, f64)> {
        let exits = (0..3).filter_map(|edge| {
            let (speed, room) = (self.outwards[edge].dot(self.heading), self.corners[edge] - self.point);
            let length = self.outwards[edge].dot(room).max(0.0) / speed;
            // On a sliver every edge may be that nearly ahead, and the path must still end where the edge does.
            let reach = room.dot(self.heading).max((self.corners[(edge + 1) % 3] - self.point).dot(self.heading));
            (speed > 0.0).then_some((edge, if speed > ALONG_EDGE { length } else { length.max(reach) }, speed))
        });
        let first = exits.min_by(|first, second| first.1.total_cmp(&second.1).then(second.2.total_cmp(&first.2)));
        first.map(|(edge, length, _)| (edge, length))
    }

    /// The walker, which stands on `edge`, carried over to the triangle whose edge `entry` that is.
    fn crossed(&self, edge: usize, triangle: u32, corners: [DVec3; 3], entry: usize) -> Option<Self> {
        let next = Self::on(triangle, corners)?;
        let along = (self.corners[(edge + 1) % 3] - self.corners[edge]).normalize();
        let next_along = (corners[(entry + 1) % 3] - corners[entry]).normalize();
        let next_along = if next_along.dot(along) < 0.0 { -next_along } else { next_along };
        let (onwards, next_onwards) = (self.outwards[edge], -next.outwards[entry]);
        let heading = next_along * self.heading.dot(along) + next_onwards * self.heading.dot(onwards);
        let up = next_along.cross(next_onwards) * along.cross(onwards).dot(self.up).signum();
        Some(Self { point: next.onto_edge(entry, self.point), heading, up, ..next })
    }
}
