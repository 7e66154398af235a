//! Bad input is refused with its cause, and leaves no stale results.

use std::fmt::Debug;

use opcode::glam::{Affine3A, Mat3, Vec3, vec3};
use opcode::{
    Aabb, Body, Capsule, List, MAX_COORDINATE, MAX_TRIANGLES, Mesh, Model, Obb, Plane, Ray, Result, SimdLevel, Sphere,
    Threads, TreeCollider, VolumeCache, VolumeCollider,
};

use crate::common::*;

#[track_caller]
fn assert_refused(outcome: Result<impl Debug>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "\"{message}\" lacks \"{words}\"");
}

const BAD_COORDINATES: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2.0 * MAX_COORDINATE];

fn bad_points() -> impl Iterator<Item = Vec3> {
    BAD_COORDINATES.into_iter().flat_map(|bad| [vec3(bad, 0.0, 0.0), vec3(0.0, bad, 0.0), vec3(0.0, 0.0, bad)])
}

fn bad_rotations() -> [Mat3; 4] {
    [Mat3::ZERO, Mat3::NAN, Mat3::IDENTITY * 1.1, Mat3::from_cols(Vec3::X, vec3(0.6, 0.8, 0.0), Vec3::Z)]
}

fn bad_shapes() -> Vec<(Shape, &'static str)> {
    let (zero, one) = (Vec3::ZERO, Vec3::ONE);
    let mut shapes = vec![
        (Shape::Ray(Ray::new(zero, one), f32::NAN), "the ray's maximum distance is NaN"),
        (Shape::Planes(vec![Plane::new(one, f32::NAN)]), "plane 0 has a NaN"),
    ];
    for bad in bad_points() {
        shapes.extend([
            (Shape::Ray(Ray::new(bad, one), 1.0), "the ray's origin is NaN, or farther than 1e18"),
            (Shape::Sphere(Sphere::new(bad, 1.0)), "the sphere's centre"),
            (Shape::Capsule(Capsule::new(bad, one, 1.0)), "the capsule's start"),
            (Shape::Capsule(Capsule::new(one, bad, 1.0)), "the capsule's end"),
            (Shape::Obb(Obb::new(bad, one, Mat3::IDENTITY)), "the box's centre"),
            (Shape::Planes(vec![Plane::new(one, 0.0), Plane::new(bad, 0.0)]), "plane 1"),
        ]);
    }
    for bad in [f32::NAN, -1.0] {
        shapes.extend([
            (Shape::Sphere(Sphere::new(zero, bad)), "the sphere's radius is negative or NaN"),
            (Shape::Capsule(Capsule::new(zero, one, bad)), "the capsule's radius is negative or NaN"),
            (Shape::Aabb(Aabb::new(zero, one.with_y(bad))), "the box is inverted or has a NaN"),
            (Shape::Obb(Obb::new(zero, one.with_z(bad), Mat3::IDENTITY)), "an extent of the box"),
        ]);
    }
    let directions = [one.with_x(f32::NAN), one.with_z(f32::INFINITY)];
    shapes.extend(directions.map(|bad| (Shape::Ray(Ray::new(zero, bad), 1.0), "the ray's direction is not finite")));
    shapes.extend(bad_rotations().map(|bad| (Shape::Obb(Obb::new(zero, one, bad)), "the box's matrix is not a rot")));
    shapes
}

#[test]
fn a_bad_shape_is_refused_and_empties_the_cache() {
    let (mesh, pose, mut cache) = (TestMesh::ball(1), Dice::new(1).pose(0.1), VolumeCache::new());
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    for body in [Body::new(&model, &view), Body::new(&model, &view).at(&pose)] {
        for (shape, words) in bad_shapes() {
            assert_refused(shape.touched(&body, false), words);
            if let Some(volume) = shape.volume() {
                let collider = VolumeCollider::new().temporal_coherence(true);
                assert!(collider.collide(&mut cache, Sphere::new(Vec3::ZERO, 5.0), &body).unwrap().contact());
                assert_refused(collider.collide(&mut cache, volume, &body), words);
                assert_eq!(cache.touched(), []);
            }
        }
    }
}

/// Every query refuses the body, on either side of a pair.
fn assert_body_refused(bad: &Body, good: &Body, words: &str) {
    for kind in ShapeKind::ALL {
        assert_refused(Shape::around(kind, Vec3::X, 1.0, &mut Dice::new(2)).touched(bad, false), words);
    }
    for (first, second) in [(bad, good), (good, bad)] {
        let mut pairs = List::from_slice(&[[1, 2]]).unwrap();
        assert_refused(TreeCollider::new().collide(first, second, &mut pairs), words);
        assert!(pairs.is_empty());
    }
}

#[test]
fn a_bad_pose_or_a_shorter_mesh_is_refused_by_every_query() {
    let (mesh, shorter) = (TestMesh::ball(1), TestMesh::ball(0));
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let good = Body::new(&model, &view);
    for bad in bad_points() {
        assert_body_refused(&good.at(&Affine3A::from_translation(bad)), &good, "the world matrix's translation");
    }
    for bad in bad_rotations() {
        assert_body_refused(&good.at(&Affine3A::from_mat3(bad)), &good, "the world matrix is not a rotation");
    }
    assert_body_refused(&Body::new(&model, &shorter.view()), &good, "expected 32 triangles, but got 8");
}

#[test]
fn a_bad_mesh_is_refused() {
    let mut mesh = TestMesh::ball(1);
    let mut model = Model::new(&mesh.view()).unwrap();
    assert_refused(model.refit(&TestMesh::ball(2).view()), "expected 32 triangles, but got 128");
    assert_refused(model.validate(&TestMesh::ball(0).view()), "expected 32 triangles, but got 8");
    assert_eq!(model.validate(&mesh.view()), Ok(()));

    assert_refused(Model::new(&TestMesh::default().view()), "the mesh has no triangles");
    assert_refused(Mesh::strided(&[0.0_f32; 9], 2, &[0_u16, 1, 2], 3), "a stride of the mesh is less than 3");
    mesh.triangles[21][2] = 18;
    assert_refused(Model::new(&mesh.view()), "triangle 21 names vertex 18, but the mesh has 18 vertices");
}

#[test]
fn too_much_is_refused_before_any_work() {
    let never = |_| unreachable!("a triangle was read");
    for count in [MAX_TRIANGLES + 1, usize::MAX] {
        assert_refused(Model::new(&Mesh::from_fn(count, &never)), "triangles are more than the limit of 100000000");
    }
    assert_refused(Threads::new(Threads::MAX + 1), "1025 threads are more than the limit of 1024");
    assert_refused(List::<u32>::with_capacity(usize::MAX), "out of memory");
    let missing = if cfg!(target_arch = "aarch64") { SimdLevel::Avx2 } else { SimdLevel::Neon };
    assert_refused(missing.force(), "the SIMD level is not one that this processor has");
}
