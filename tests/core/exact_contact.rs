//! Touching counts. These scenes are in whole numbers, so that what just touches is known without any rounding.

use opcode::glam::{I64Vec3, Mat3, Vec3, vec3};
use opcode::{Aabb, Body, Capsule, Model, Obb, Plane, Sphere};

use crate::checks::*;
use crate::common::*;

fn touches(shape: &Shape, triangle: [Vec3; 3]) -> bool {
    let mesh = TestMesh::from_corners([triangle]);
    let model = Model::new(&mesh.view()).unwrap();
    same_at_every_level(|| !shape.touched(&Body::new(&model, &mesh.view()), false).unwrap().is_empty())
}

fn triangles_touch(first: [Vec3; 3], second: [Vec3; 3]) -> bool {
    let meshes = [first, second].map(|corners| TestMesh::from_corners([corners]));
    let views = meshes.each_ref().map(TestMesh::view);
    let models = views.each_ref().map(|view| Model::new(view).unwrap());
    let [a, b] = [0, 1].map(|side| Body::new(&models[side], &views[side]));
    let both_ways = same_at_every_level(|| [(a, b), (b, a)].map(|(a, b)| touching_pairs(&a, &b, false).len()));
    assert_eq!(both_ways[0], both_ways[1], "{first:?} and {second:?}");
    both_ways[0] == 1
}

fn whole_point(reach: usize, dice: &mut Dice) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| dice.below(2 * reach + 1) as f32 - reach as f32))
}

/// The volume holds a whole face of the triangle's box, as the tree stores it, whether it reaches the corner or not.
#[test]
fn a_volume_that_stops_just_short_of_a_corner_does_not_touch() {
    let dice = &mut Dice::new(8);
    for shift in [0.0, 4096.0] {
        for _ in 0..50 {
            let triangle = [
                whole_point(5, dice).with_z(0.0),
                whole_point(5, dice).with_z(-3.0),
                whole_point(5, dice).with_z(-7.0),
            ];
            let (triangle, top) = (triangle.map(|corner| corner + shift), triangle[0] + shift);
            for (gap, expected) in [(0.0, true), (1.0 / 512.0, false)] {
                let low = top + Vec3::Z * gap;
                let shapes = [
                    Shape::Sphere(Sphere::new(low + Vec3::Z * 16384.0, 16384.0)),
                    Shape::Aabb(Aabb::new(low - vec3(99.0, 99.0, 0.0), low + 99.0)),
                    Shape::Planes(vec![Plane::new(Vec3::NEG_Z, low.z)]),
                ];
                shapes
                    .iter()
                    .for_each(|shape| assert_eq!(touches(shape, triangle), expected, "{shape:?} {triangle:?}"));
            }
        }
    }
}

#[test]
fn volumes_that_rest_on_a_floor_touch_it_and_a_step_higher_do_not() {
    let triangle = [vec3(-7.0, -5.0, 0.0), vec3(9.0, -3.0, 0.0), vec3(1.0, 11.0, 0.0)];
    for spot in [vec3(0.25, 0.5, 0.0), vec3(1.0, -4.0, 0.0), triangle[2]] {
        for size in [1e-3_f32, 0.3, 1.0, 777.7, 1e6] {
            for (height, expected) in [(size, true), (size.next_up(), false)] {
                let center = spot.with_z(height);
                let shapes = [
                    Shape::Sphere(Sphere::new(center, size)),
                    Shape::Capsule(Capsule::new(center - Vec3::X, center + Vec3::X, size)),
                    Shape::Capsule(Capsule::new(center, center, size)),
                    Shape::Aabb(Aabb::from_center_extents(center, Vec3::splat(size))),
                    Shape::Obb(Obb::new(center, Vec3::splat(size), Mat3::IDENTITY)),
                    Shape::Planes(vec![Plane::new(Vec3::NEG_Z, height - size)]),
                ];
                for shape in shapes {
                    assert_eq!(touches(&shape, triangle), expected, "{shape:?}");
                }
            }
        }
    }
}

#[test]
fn a_large_sphere_touches_a_small_slanting_triangle() {
    // The normal is of length 7, and the other two are square to it.
    let (normal, along, across) = (vec3(2.0, 3.0, 6.0), vec3(3.0, -2.0, 0.0), vec3(0.0, 2.0, -1.0));
    let dice = &mut Dice::new(1);
    for _ in 0..300 {
        let [distance, a, b] = [2_000_000, 500, 500].map(|limit| (1 + dice.below(limit)) as f32);
        let triangle = [along * a, across * b, -along * b - across * a].map(|corner| corner / 4096.0);
        let sphere = Shape::Sphere(Sphere::new(normal * distance, 7.0 * distance));
        assert!(touches(&sphere, triangle), "{sphere:?} and {triangle:?}");
    }
}

#[test]
fn a_segment_touches_an_edge_that_it_crosses_at_any_angle() {
    let dice = &mut Dice::new(2);
    for length in [3, 100, 10_000, 1_000_000] {
        for _ in 0..200 {
            let (along, aside, away) = (whole_point(length, dice), whole_point(2, dice), whole_point(length, dice));
            let triangle = [-along, 2.0 * along, away];
            let segment = Shape::Capsule(Capsule::new(-3.0 * (along + aside), 4.0 * (along + aside), 0.0));
            assert!(touches(&segment, triangle), "{segment:?} and {triangle:?}");
        }
    }
}

#[test]
fn needles_in_one_plane_touch_where_they_cross() {
    let dice = &mut Dice::new(3);
    for length in [100, 10_000, 1_000_000] {
        for _ in 0..200 {
            let along = whole_point(length, dice).with_z(0.0);
            let needle = |along: Vec3| [-3.0 * along, 4.0 * along, 4.0 * along + Vec3::X];
            let (first, second) = (needle(along), needle(along + vec3(5.0, -7.0, 0.0)));
            assert!(triangles_touch(first, second), "{first:?} and {second:?}");
        }
    }
}

/// Whether the origin is in the hull of the differences, in whole numbers. If it is not, a plane or a line through
/// some of them, or one of them alone, has the nearest point, and so gives a direction that separates.
fn hulls_meet(first: [Vec3; 3], second: [Vec3; 3]) -> bool {
    let points: Vec<I64Vec3> = first.iter().flat_map(|&a| second.map(|b| (a - b).as_i64vec3())).collect();
    let separates = |axis: I64Vec3| points.iter().all(|point| point.dot(axis) > 0);
    !points.iter().any(|&a| {
        separates(a)
            || points.iter().any(|&b| {
                separates((b - a).cross(a).cross(b - a)) || points.iter().any(|&c| separates((b - a).cross(c - a)))
            })
    })
}

#[test]
fn triangles_on_a_small_lattice_touch_exactly_when_they_should() {
    let (dice, mut touching) = (&mut Dice::new(4), 0);
    for round in 0..6000 {
        let flatten = [Vec3::ONE, vec3(1.0, 1.0, 0.0), Vec3::ONE][round % 3];
        let [first, second] = [(); 2].map(|()| [(); 3].map(|()| whole_point(1 + round % 4, dice) * flatten));
        let expected = hulls_meet(first, second);
        assert_eq!(triangles_touch(first, second), expected, "{first:?} and {second:?}");
        let [start, end, _] = second;
        let segment = Shape::Capsule(Capsule::new(start, end, 0.0));
        assert_eq!(touches(&segment, first), hulls_meet(first, [start, end, end]), "{segment:?} and {first:?}");
        let point = Shape::Sphere(Sphere::new(start, 0.0));
        assert_eq!(touches(&point, first), hulls_meet(first, [start; 3]), "{point:?} and {first:?}");
        touching += usize::from(expected);
    }
    assert!((1000..5000).contains(&touching));
}

#[test]
fn a_mesh_touches_itself_wherever_triangles_share_a_vertex() {
    let mesh = TestMesh::ball(2);
    let share = |[a, b]: [u32; 2]| mesh.triangles[a as usize].iter().any(|at| mesh.triangles[b as usize].contains(at));
    let expected: Vec<_> = (0..128 * 128).map(|pair| [pair / 128, pair % 128]).filter(|&pair| share(pair)).collect();
    let (view, pose) = (mesh.view(), Dice::new(5).pose(100.0));
    for (model, pose) in mesh.models().iter().zip([None, Some(&pose), Some(&pose), None]) {
        let body = body(model, &view, pose);
        assert_eq!(sorted(same_at_every_level(|| touching_pairs(&body, &body, false))), expected);
    }
}
