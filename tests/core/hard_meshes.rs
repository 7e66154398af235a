//! Meshes as users make them: with slivers, triangles without area, and corners that are not numbers.

use opcode::glam::{Vec3, vec3};
use opcode::{Aabb, Body, Sphere};

use crate::checks::*;
use crate::common::*;

#[test]
fn slivers_and_triangles_without_area_collide() {
    let dice = &mut Dice::new(1);
    for width in [1e-3, 1e-6, 0.0] {
        let mesh = TestMesh::from_corners((0..200).map(|index| {
            let (a, b, aside) = (dice.in_cube(), dice.in_cube(), dice.in_cube() * width);
            [[a, b, b + aside], [a, a.midpoint(b) + aside, b], [a, a + aside, b], [a, a - aside, a + aside]][index % 4]
        }));
        check_scattered(&mesh, None, 0.2, 15);
        assert!(check_pairs([&mesh, &TestMesh::ball(1)], [None, None]) > 20);
    }
}

#[test]
fn small_shapes_collide_with_huge_triangles() {
    let dice = &mut Dice::new(2);
    for size in [1e3, 1e5, 1e7] {
        let turn = dice.rotation();
        let mesh = TestMesh::floor(2).mapped(|vertex| turn * (vertex - vec3(0.7, 0.9, 0.0)) * size);
        let around = |kind| Shape::around(kind, dice.in_cube() * 2.0, 1.0, dice);
        let shapes: Vec<_> = ShapeKind::ALL.repeat(30).into_iter().map(around).collect();
        assert!(check_shapes(&mesh, &mesh.models(), None, &shapes, 1.0) > 30);
        assert!(check_pairs([&mesh, &TestMesh::ball(2)], [None, None]) > 10);
    }
}

#[test]
fn identical_triangles_are_all_found() {
    check_scattered(&pile(300), None, 0.5, 4);
    assert_eq!(check_pairs([&pile(70), &pile(90).mapped(|at| vec3(at.z, at.y * 0.5, at.x))], [None, None]), 70 * 90);
}

/// Some triangles of a ball get a corner of their own, with this coordinate.
fn spoiled_ball(value: f32) -> TestMesh {
    let ball = TestMesh::ball(3);
    TestMesh::from_corners((0..512).map(|id| {
        let mut corners = ball.corners(id);
        if id % 7 == 0 || (100..140).contains(&id) {
            corners[id as usize % 3][id as usize / 3 % 3] = value;
        }
        corners
    }))
}

#[test]
fn a_corner_that_is_not_finite_removes_only_its_triangle() {
    let (healthy, dice) = (TestMesh::ball(3), &mut Dice::new(3));
    for value in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mesh = spoiled_ball(value);
        for size in [0.3, 3.0] {
            assert!(check_shapes(&mesh, &mesh.models(), None, &Shape::scattered(&healthy, size, 8, dice), size) > 50);
        }
        assert!(check_pairs([&mesh, &mesh], [None, Some(&dice.pose(0.5))]) > 20);
    }
}

#[test]
fn a_corner_beyond_the_limit_spoils_no_other_triangle() {
    let (healthy, dice) = (TestMesh::ball(3), &mut Dice::new(4));
    for value in [1e19, -1e30, f32::MAX] {
        let (mesh, shapes) = (spoiled_ball(value), Shape::scattered(&healthy, 0.3, 8, dice));
        for (shape, model) in shapes.iter().zip(mesh.models().iter().cycle()) {
            let mut verdicts = judge(shape, 0.3, &healthy, None);
            for id in (0..512).filter(|&id| mesh.corners(id) != healthy.corners(id)) {
                verdicts[id as usize] = Verdict::Either;
            }
            let found = same_at_every_level(|| shape.touched(&Body::new(model, &mesh.view()), false).unwrap());
            assert_exact(&found, &verdicts, shape);
        }
    }
}

#[test]
fn a_mesh_with_nothing_finite_is_empty() {
    let (mesh, pose) = (TestMesh::ball(3).mapped(|_| Vec3::NAN), Dice::new(5).pose(1.0));
    let everywhere =
        [Shape::Sphere(Sphere::new(Vec3::ZERO, f32::INFINITY)), Shape::Aabb(Aabb::new(Vec3::MIN, Vec3::MAX))];
    for model in &mesh.models() {
        assert!(model.bounds().is_empty());
        for pose in [None, Some(&pose)] {
            assert_eq!(all_answers(&body(model, &mesh.view(), pose), &everywhere), (vec![vec![]; 4], vec![]));
        }
    }
}
