//! Walking the surface, against the paths that unfolding by hand gives.

use std::f32::consts::PI;

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Body, Foothold, MaterialFilter, Mesh, WalkEnd};

use crate::common::reference::point_to_triangle;
use crate::common::{Dice, TestMesh};
use crate::{SCALES, assert_near, assert_refused, cube, split, world};

fn standing(mesh: &TestMesh, pose: &Affine3A, point: Vec3, direction: Vec3) -> Foothold {
    let distances = mesh.placed(None).into_iter().map(|corners| point_to_triangle(point.as_dvec3(), corners));
    let triangle = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0 as u32;
    Foothold { triangle, point: pose.transform_point3(point), direction: pose.transform_vector3(direction) }
}

/// A floor that is folded along each line of constant x, without being stretched, unfolds to the floor.
#[test]
fn a_walk_on_folded_paper_is_straight_on_the_flat_sheet() {
    let mut dice = Dice::new(7);
    for scale in SCALES {
        let steps: Vec<Vec3> = (0..9).map(|_| vec3(0.3, 0.0, dice.between(-1.0, 1.0)).normalize()).collect();
        let fold = |at: Vec3| {
            let strip = at.x as usize;
            (steps[..strip].iter().sum::<Vec3>() + steps[strip] * (at.x - strip as f32) + Vec3::Y * at.y) * scale
        };
        let mut mesh = split(&TestMesh::floor(8).mapped(fold));
        mesh.triangles.iter_mut().step_by(5).for_each(|triangle| triangle.swap(0, 1));
        let (world, pose) = (world(&mesh), dice.pose(scale));
        for _ in 0..300 {
            let (from, heading) = ((dice.in_cube() * 3.9 + 4.0).with_z(0.0), dice.direction().with_z(0.0).normalize());
            let (distance, wall) = (dice.between(0.0, 8.0), Vec3::splat(4.0).copysign(heading) + 4.0);
            let room = ((wall - from) / heading).truncate().min_element();
            let start = standing(&mesh, &pose, fold(from), steps[from.x as usize] * heading.x + Vec3::Y * heading.y);
            let walk = world.body().at(&pose).walk(&start, distance * scale, PI).unwrap();
            let expected = fold((from + heading * distance.min(room)).max(Vec3::ZERO));
            assert_near(walk.foothold.point, pose.transform_point3(expected), 1e-3 * scale);
            assert!((walk.distance / scale - distance.min(room)).abs() < 1e-3);
            assert_eq!(walk.end, if distance < room { WalkEnd::Arrived } else { WalkEnd::Boundary });
        }
    }
}

#[test]
fn a_walk_passes_through_vertices_and_along_edges() {
    let mesh = TestMesh::floor(8);
    for pose in [Affine3A::IDENTITY, Dice::new(8).pose(1.0)] {
        let (tilted, from) = (world(&mesh.clone().mapped(|vertex| pose.transform_point3(vertex))), vec3(4.0, 4.0, 0.0));
        for step in (0..25).map(|index| vec3((index % 5 - 2) as f32, (index / 5 - 2) as f32, 0.0)) {
            if step != Vec3::ZERO {
                let walk = tilted.body().walk(&standing(&mesh, &pose, from, step), step.length() * 1.5, 0.01).unwrap();
                assert_near(walk.foothold.point, pose.transform_point3(from + step * 1.5), 1e-4);
                assert_eq!(walk.end, WalkEnd::Arrived);
            }
        }
    }
}

#[test]
fn a_walk_turns_corners_unless_they_are_too_sharp_or_filtered() {
    let mesh = cube(2);
    let (mut world, start) = (world(&mesh), standing(&mesh, &Affine3A::IDENTITY, vec3(0.25, 0.3, 1.0), Vec3::X));
    let materials: Vec<u8> = world.surface().normals().iter().map(|&normal| u8::from(normal == -Vec3::Z)).collect();
    world.set_materials(&materials).unwrap();
    let (body, no_underside) = (world.body(), MaterialFilter::ALL.without(1));
    for (body, distance, max_turn, end, point, normal) in [
        (body, 1.0, 1.5, WalkEnd::SharpTurn, vec3(1.0, 0.3, 1.0), Vec3::Z),
        (body, 1.0, 1.6, WalkEnd::Arrived, vec3(1.0, 0.3, 0.75), Vec3::X),
        (body, 42.0, PI / 2.0, WalkEnd::Arrived, vec3(0.75, 0.3, 0.0), -Vec3::Z),
        (body.filtered(&no_underside), 2.0, PI, WalkEnd::Boundary, vec3(1.0, 0.3, 0.0), Vec3::X),
    ] {
        let walk = body.walk(&start, distance, max_turn).unwrap();
        assert_eq!((walk.end, walk.material), (end, u8::from(normal == -Vec3::Z)));
        assert_near(walk.foothold.point, point, 1e-5);
        assert_near(walk.normal, normal, 1e-6);
        assert_near(walk.foothold.direction, Vec3::Y.cross(normal), 1e-6);
    }
    assert_eq!(body.walk(&start, f32::MAX, PI).unwrap().end, WalkEnd::TooLong);

    assert_refused(body.walk(&Foothold { direction: Vec3::Z, ..start }, 1.0, PI), "direction");
    assert_refused(body.walk(&Foothold { direction: Vec3::NAN, ..start }, 1.0, PI), "direction");
    assert_refused(body.walk(&Foothold { triangle: 48, ..start }, 1.0, PI), "triangle");
    assert_refused(body.walk(&start, -1.0, PI), "distance");
    let view = Mesh::new(world.vertices(), world.triangles());
    assert_refused(Body::new(world.model(), &view).walk(&start, 1.0, PI), "no surface data");
}
