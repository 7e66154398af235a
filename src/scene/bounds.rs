//! Boxes in world space around instances and shapes. They only ever err towards being too large.

use glam::{Affine3A, DVec3, Mat3A, Vec3};

use crate::geometry::{FLOAT_SLACK, skew};
use crate::{Aabb, MAX_COORDINATE, Obb, Shape};

/// Covers the rounding of the corners, and that of a query on its way into a mesh's frame.
const SLACK: f64 = 2.0 * FLOAT_SLACK as f64;

/// The box around a model's, once that is scaled and posed. A model with no finite triangle is a point.
pub(super) fn around_instance(model: &Aabb, scale: Vec3, pose: &Affine3A) -> Aabb {
    let model = if model.is_empty() { Aabb::new(Vec3::ZERO, Vec3::ZERO) } else { *model };
    let [low, high] = [model.min, model.max].map(|corner| corner.as_dvec3() * scale.as_dvec3());
    let (center, extents) = ((low + high) * 0.5, (high - low).abs() * 0.5);
    let stray = straying(&pose.matrix3, center.abs() + extents);
    let pose = pose.as_daffine3();
    padded(pose.transform_point3(center), pose.matrix3.abs() * extents + stray)
}

/// The box around a checked one in any attitude, which may be infinite.
pub(super) fn around_obb(obb: &Obb) -> Aabb {
    let extents = obb.extents.min(Vec3::MAX).as_dvec3();
    padded(obb.center.as_dvec3(), obb.rotation.as_dmat3().abs() * extents + straying(&obb.rotation.into(), extents))
}

/// The box around a checked shape, cut off at the limit of coordinates.
pub(super) fn around_shape(shape: &Shape) -> Aabb {
    let Aabb { min, max } = match shape {
        Shape::Sphere(sphere) => padded(sphere.center.as_dvec3(), DVec3::splat(sphere.radius.into())),
        Shape::Capsule(capsule) => {
            let (start, end) = (capsule.start.as_dvec3(), capsule.end.as_dvec3());
            padded((start + end) * 0.5, (end - start).abs() * 0.5 + f64::from(capsule.radius))
        }
        Shape::Obb(obb) => around_obb(obb),
    };
    Aabb::new(min.max(Vec3::splat(-MAX_COORDINATE)), max.min(Vec3::splat(MAX_COORDINATE)))
}

/// How far a point within `reach` can stray when a matrix is not quite a rotation.
fn straying(rotation: &Mat3A, reach: DVec3) -> f64 {
    (2.0 * f64::from(skew(rotation)) + SLACK) * reach.element_sum()
}

fn padded(center: DVec3, extents: DVec3) -> Aabb {
    let extents = extents + (center.abs() + extents).max_element() * SLACK;
    let narrow = |corner: DVec3| corner.as_vec3().clamp(Vec3::MIN, Vec3::MAX);
    Aabb::new(narrow(center - extents), narrow(center + extents))
}
