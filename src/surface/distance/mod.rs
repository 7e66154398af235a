//! How far a mesh is from a point, a shape or another mesh.

mod cores;
mod to_mesh;
mod to_shape;

use glam::{DVec3, Vec3};

use crate::bvh::Visits;
use crate::error::{Flow, Stop};
use crate::geometry::{FLOAT_SLACK, PointPair, check_size};
use crate::simd::*;
use crate::{Body, Report, Result, Shape};

/// The nearest points of two things, in world space. Each array is in the order of the query's arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Nearest {
    /// Zero if they touch. Both points are then the same: any one that they share.
    pub distance: f32,
    /// A point on each.
    pub points: [Vec3; 2],
    /// The triangle that each point is on, or `u32::MAX` for a shape.
    pub triangles: [u32; 2],
    /// Their materials, or 0 for a shape.
    pub materials: [u8; 2],
}

/// Measures distances to a mesh's triangles: a mesh is a surface here, and not a solid. It holds only settings.
///
/// ```
/// use opcode::glam::vec3;
/// use opcode::{Body, DistanceCollider, Mesh, Model, Sphere};
///
/// let vertices = [vec3(0.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0)];
/// let mesh = Mesh::new(&vertices, &[[0_u32, 1, 2]]);
/// let model = Model::new(&mesh)?;
/// let (floor, ball) = (Body::new(&model, &mesh), Sphere::new(vec3(1.0, 1.0, 3.0), 1.0));
///
/// let nearest = DistanceCollider::new().nearest(ball, &floor)?.unwrap();
/// assert_eq!((nearest.distance, nearest.points[1]), (2.0, vec3(1.0, 1.0, 0.0)));
/// assert!(!DistanceCollider::new().max_distance(1.5).is_within(ball, &floor)?);
/// # Ok::<(), opcode::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DistanceCollider {
    pub(crate) max_distance: f32,
}

impl Default for DistanceCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl DistanceCollider {
    /// A collider with no cut-off.
    #[inline]
    pub const fn new() -> Self {
        Self { max_distance: f32::INFINITY }
    }

    /// Ignores whatever is farther away than this, which makes a query quicker.
    #[inline]
    pub const fn max_distance(self, max_distance: f32) -> Self {
        Self { max_distance }
    }

    /// The nearest points of a point or a shape, and of a mesh, unless none are within the cut-off.
    #[inline]
    pub fn nearest(&self, shape: impl Into<Shape>, body: &Body) -> Result<Option<Nearest>> {
        Ok(self.measure_shape(&shape.into(), body, false)?.0)
    }

    /// Whether any part of the mesh is within the cut-off of the shape. It stops at the first that is.
    #[inline]
    pub fn is_within(&self, shape: impl Into<Shape>, body: &Body) -> Result<bool> {
        Ok(self.measure_shape(&shape.into(), body, true)?.0.is_some())
    }

    /// The nearest points of two meshes, unless none are within the cut-off.
    #[inline]
    pub fn nearest_between(&self, first: &Body, second: &Body) -> Result<Option<Nearest>> {
        Ok(self.measure_meshes(first, second, false)?.0)
    }

    /// Whether any parts of two meshes are within the cut-off. It stops at the first that are.
    #[inline]
    pub fn are_within(&self, first: &Body, second: &Body) -> Result<bool> {
        Ok(self.measure_meshes(first, second, true)?.0.is_some())
    }
}

/// What a search found, and the work that it took.
type Measured = (Option<Nearest>, Report);

fn measured(nearest: Option<Nearest>, visits: Visits) -> Measured {
    let (results, box_tests, triangle_tests) = (usize::from(nearest.is_some()), visits.boxes, visits.triangles);
    (nearest, Report { results, box_tests, triangle_tests, ..Report::default() })
}

/// Points of two triangles, or of a shape's core and a triangle.
#[derive(Clone, Copy)]
struct Found {
    points: [DVec3; 2],
    triangles: [u32; 2],
    /// Less the radius.
    distance: f64,
}

/// The nearest pair so far.
struct Best {
    found: Option<Found>,
    /// Only a pair that is nearer than the root of this is better.
    limit_squared: f64,
    /// The same for boxes, as a distance that allows for their rounding.
    bound: f32,
    radius: f64,
    /// Any pair within the cut-off will do.
    takes_any: bool,
}

impl Best {
    #[inline(always)]
    fn new(max_distance: f32, radius: f64, takes_any: bool) -> Result<Self> {
        check_size(max_distance, "the maximum distance")?;
        // This takes in the distances that are rounded to the maximum.
        let limit = (f64::from(max_distance) + f64::from(max_distance.next_up())) * 0.5 + radius;
        let limit_squared = (limit * limit).next_down();
        Ok(Self { found: None, limit_squared, bound: Self::bound_of(limit), radius, takes_any })
    }

    #[inline(always)]
    fn bound_of(distance: f64) -> f32 {
        distance as f32 * (1.0 + FLOAT_SLACK)
    }

    /// Keeps the first of the nearest pairs in `lanes`. A distance that is within `rounding` of the radius is none.
    #[inline(always)]
    fn offer<S: Simd>(
        &mut self,
        pairs: &PointPair<S>,
        rounding: Doubles<S>,
        lanes: LaneMask,
        triangles: impl Fn(usize) -> [u32; 2],
    ) -> Flow {
        let reach = rounding + self.radius;
        let touching = bits(pairs.distance_squared.simd_le(reach * reach));
        for lane in each_lane(lanes & (touching | bits(pairs.distance_squared.simd_lt(self.limit_squared)))) {
            let touches = touching >> lane & 1 != 0;
            if touches || pairs.distance_squared[lane] < self.limit_squared {
                self.limit_squared = pairs.distance_squared[lane];
                let distance = self.limit_squared.sqrt();
                self.bound = Self::bound_of(distance);
                self.found = Some(Found {
                    points: [pairs.first.lane(lane).into(), pairs.second.lane(lane).into()],
                    triangles: triangles(lane),
                    distance: if touches { 0.0 } else { distance - self.radius },
                });
                if touches || self.takes_any {
                    return Err(Stop::Satisfied);
                }
            }
        }
        Ok(())
    }
}
