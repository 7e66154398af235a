//! Our meshes, shapes and poses as parry's.

use opcode::Shape;
use opcode::glam::{Affine3A, Quat, Vec3};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::{SharedShape, TriMesh};

use crate::scenes::Scene;

pub fn vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

pub fn pose(pose: &Affine3A) -> Pose {
    let rotation = Quat::from_mat3a(&pose.matrix3).normalize();
    Pose::from_parts(vector(pose.translation.into()), Rotation::from_array(rotation.to_array()))
}

pub fn mesh(scene: &Scene) -> TriMesh {
    let vertices = scene.vertices.iter().copied().map(vector).collect();
    TriMesh::new(vertices, scene.triangles.clone()).expect("a scene has triangles")
}

/// The shape around the origin, and the pose that puts it in its place.
pub fn shape(shape: &Shape) -> (Pose, SharedShape) {
    match *shape {
        Shape::Sphere(sphere) => (Pose::from_translation(vector(sphere.center)), SharedShape::ball(sphere.radius)),
        Shape::Capsule(capsule) => {
            let half_axis = vector(capsule.end - capsule.start) / 2.0;
            let place = Pose::from_translation(vector(capsule.start.midpoint(capsule.end)));
            (place, SharedShape::capsule(-half_axis, half_axis, capsule.radius))
        }
        Shape::Obb(obb) => {
            let place = pose(&Affine3A::from_mat3_translation(obb.rotation, obb.center));
            (place, SharedShape::cuboid(obb.extents.x, obb.extents.y, obb.extents.z))
        }
    }
}
