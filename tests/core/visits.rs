//! The work that queries do on fixed scenes, which shows a worse tree or walk without a clock.
//!
//! Each budget is about a tenth above today's count. Lower it when a change does better.

use opcode::glam::{Affine3A, Vec3};
use opcode::{Body, List, Ray, RayCollider, RayMode, Report, Sphere, TreeCollider, VolumeCache, VolumeCollider};

use crate::common::*;

const QUERIES: usize = 200;

/// The box tests and the triangle tests of a query, on average.
fn mean(mut query: impl FnMut(&mut Dice) -> Report) -> [usize; 2] {
    let dice = &mut Dice::new(5);
    let reports: Vec<Report> = (0..QUERIES).map(|_| query(dice)).collect();
    assert!(reports.iter().filter(|report| report.contact()).count() > QUERIES / 3);
    [|report: &Report| report.box_tests, |report: &Report| report.triangle_tests]
        .map(|count| reports.iter().map(count).sum::<usize>().div_ceil(QUERIES))
}

/// Closest, first and all hits of rays; sphere, capsule, aligned box, oriented box and planes; all pairs and the first.
fn work(mesh: &TestMesh, size: f32) -> Vec<[usize; 2]> {
    let (view, [model, ..], prop) = (mesh.view(), mesh.models(), TestMesh::ball(2).mapped(|point| point * size));
    let (prop_view, [prop_model, ..]) = (prop.view(), prop.models());
    let (body, mut hits, mut cache, mut pairs) =
        (Body::new(&model, &view), List::new(), VolumeCache::new(), List::new());
    let rays = [RayMode::Closest, RayMode::First, RayMode::All].map(|mode| {
        mean(|dice| {
            let origin = dice.direction() * 2.0 * mesh.reach();
            let ray = Ray::new(origin, mesh.point_on_surface(dice) - origin);
            RayCollider::new(mode).culling(false).collide(&ray, &body, &mut hits).unwrap()
        })
    });
    let volumes = ShapeKind::VOLUMES.map(|kind| {
        mean(|dice| {
            let shape = Shape::around(kind, mesh.point_on_surface(dice), size, dice);
            VolumeCollider::new().collide(&mut cache, shape.volume().unwrap(), &body).unwrap()
        })
    });
    let meshes = [false, true].map(|first| {
        mean(|dice| {
            let pose = Affine3A::from_mat3_translation(dice.rotation(), mesh.point_on_surface(dice));
            let prop = Body::new(&prop_model, &prop_view).at(&pose);
            TreeCollider::new().first_contact(first).collide(&body, &prop, &mut pairs).unwrap()
        })
    });
    [&rays[..], &volumes, &meshes].concat()
}

fn assert_within(work: &[[usize; 2]], budgets: &[[usize; 2]; 10]) {
    assert!(work.as_flattened().iter().zip(budgets.as_flattened()).all(|(done, budget)| done <= budget), "{work:?}");
}

#[test]
fn a_terrain() {
    assert_within(
        &work(&TestMesh::terrain(100, 0.5, &mut Dice::new(1)), 2.0),
        &[[71, 8], [70, 7], [80, 9], [98, 15], [119, 25], [104, 10], [125, 35], [147, 21], [2734, 216], [269, 13]],
    );
}

/// Rays that stop early must do less than those that go through.
#[test]
fn a_dense_soup() {
    assert_within(
        &work(&TestMesh::soup(20_000, 0.05, &mut Dice::new(2)), 0.08),
        &[[219, 9], [203, 8], [462, 22], [119, 9], [137, 11], [115, 8], [157, 16], [283, 14], [6170, 152], [542, 19]],
    );
}

/// Each object has a number of triangles that fills no leaf.
#[test]
fn scattered_objects() {
    let (dice, ball) = (&mut Dice::new(3), TestMesh::ball(1));
    let places: Vec<Vec3> = (0..500).map(|_| dice.in_cube() * 100.0).collect();
    let objects = places.iter().flat_map(|&place| (0..29).map(move |triangle| (place, triangle)));
    let mesh =
        TestMesh::from_corners(objects.map(|(place, triangle)| ball.corners(triangle).map(|corner| corner + place)));
    assert_within(
        &work(&mesh, 0.7),
        &[[104, 7], [104, 7], [104, 7], [65, 9], [69, 10], [64, 9], [71, 14], [92, 11], [3132, 211], [349, 16]],
    );
}

/// The whole terrain is then in one cell of the grid that a build usually sorts by.
#[test]
fn a_distant_triangle_spoils_nothing() {
    let near = TestMesh::terrain(60, 0.5, &mut Dice::new(4));
    let boxes_with = |distance: f32| {
        // The triangles are out of order, so that only a sort can bring neighbours together.
        let shuffled = (0..7200).map(|triangle| near.corners(triangle * 1031 % 7200));
        let distant = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (axis + 1.0) * distance);
        let (mesh, mut cache) = (TestMesh::from_corners(shuffled.chain([distant])), VolumeCache::new());
        let (view, [model, ..]) = (mesh.view(), mesh.models());
        mean(|dice| {
            let sphere = Sphere::new(near.point_on_surface(dice), 1.0);
            VolumeCollider::new().collide(&mut cache, sphere, &Body::new(&model, &view)).unwrap()
        })[0]
    };
    let counts = [1e2, 1e4, 1e6, 1e9, 1e15].map(boxes_with);
    assert!(counts.iter().all(|&count| 4 * count <= 5 * counts[0]), "{counts:?}");
}
