//! Shapes, and their tests against boxes and triangles.
//!
//! Boxes are tested in floats, eight at a time, and only ever err towards an overlap: stored boxes are padded by a few
//! float steps of their own coordinates, and each query by a few of its own. Triangles are tested in doubles, in which
//! products of floats neither overflow nor underflow, and slivers keep their normals. So no tolerance is absolute.
//! Where a test in doubles is dear, a [`sieve`] first settles the clear cases in floats.

mod aabb;
mod any_shape;
mod batch;
mod box_penetration;
mod box_segment;
mod box_sweep;
mod box_triangle;
mod hulls;
mod line;
mod nearest;
mod point_triangle;
mod pose;
mod probes;
mod ray_triangle;
mod round_sweep;
mod segment_triangle;
mod shapes;
mod sieve;
mod triangle_triangle;

pub use aabb::Aabb;
pub use any_shape::Shape;
pub(crate) use batch::{Batch, Boxes, Corners, HasBoxes, Triangle, each_part, widen_point};
pub(crate) use box_penetration::{
    BoxAxis, PARALLEL_SINE_SQUARED, PREFERENCE, Penetration, box_penetration, box_penetration_among,
};
pub(crate) use box_segment::{box_near_segment, ray_meets_box};
pub(crate) use box_sweep::Passage;
pub(crate) use box_triangle::box_touches_triangle;
pub(crate) use hulls::Hulls;
pub(crate) use line::Line;
pub(crate) use nearest::{PointPair, nearest_of_triangles, nearest_to_box, nearest_to_origin, nearest_to_segment};
pub(crate) use pose::{Frame, Pose, is_orthonormal, skew};
pub(crate) use probes::{AabbProbe, CapsuleProbe, ObbProbe, PlanesProbe, Probe, SphereProbe};
pub(crate) use ray_triangle::{Crossing, cross_one_triangle, cross_triangle};
pub(crate) use round_sweep::MovingCore;
pub use shapes::{Capsule, MAX_COORDINATE, Obb, Plane, Ray, Sphere};
pub(crate) use shapes::{check_position, check_size};
pub(crate) use sieve::{ByAxis, Doubt, ShearedRay, Verdict, Wedge, plainly_passes, plainly_pierce};
pub(crate) use triangle_triangle::{sift_triangles, triangles_touch};

/// Bounds the rounding of a short calculation in floats, as a share of its largest input.
pub(crate) const FLOAT_SLACK: f32 = 8.0 * f32::EPSILON;

/// The same in doubles. A gap this small counts as touching, so that rounding cannot lose an exact contact.
pub(crate) const DOUBLE_SLACK: f64 = 64.0 * f64::EPSILON;
