//! The work that queries do on fixed scenes, which shows a worse tree or walk without a clock.
//!
//! Each budget is up to a tenth above today's count. Lower it when a change does better.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{
    Body, List, Model, Ray, RayCollider, RayHit, RayMode, Report, Sphere, TreeCollider, VolumeCache, VolumeCollider,
};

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
        &[[71, 8], [63, 6], [80, 9], [98, 15], [119, 25], [104, 10], [125, 35], [147, 21], [2734, 216], [269, 13]],
    );
}

/// Rays that stop early must do less than those that go through.
#[test]
fn a_dense_soup() {
    assert_within(
        &work(&TestMesh::soup(20_000, 0.05, &mut Dice::new(2)), 0.08),
        &[[219, 9], [158, 7], [462, 22], [119, 9], [137, 11], [115, 8], [157, 16], [283, 14], [6170, 152], [542, 19]],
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
        &[[104, 7], [94, 7], [104, 7], [65, 9], [69, 10], [64, 9], [71, 14], [92, 11], [3132, 211], [349, 16]],
    );
}

/// There are enough triangles to be cut into parts.
#[test]
fn a_large_terrain() {
    assert_within(
        &work(&TestMesh::terrain(200, 0.5, &mut Dice::new(1)), 2.0),
        &[[80, 8], [68, 7], [90, 10], [110, 14], [126, 25], [112, 10], [140, 37], [155, 22], [2850, 211], [280, 12]],
    );
}

/// A walk of the whole ray would open the far side of the ball too.
#[test]
fn the_closest_hit_spares_what_is_behind_it() {
    let (mesh, dice) = (TestMesh::ball(5), &mut Dice::new(6));
    let (view, [model, ..], mut list) = (mesh.view(), mesh.models(), List::new());
    let (body, with) = (Body::new(&model, &view), |mode| RayCollider::new(mode).culling(false));
    let aim = |_| {
        let origin = dice.direction() * 2.0;
        Ray::new(origin, (dice.in_cube() * 0.4 - origin).normalize())
    };
    let rays: Vec<_> = (0..QUERIES).map(aim).collect();
    let [all, closest] = [RayMode::All, RayMode::Closest]
        .map(|mode| rays.iter().map(|ray| with(mode).collide(ray, &body, &mut list).unwrap().box_tests).sum::<usize>());
    let batch = with(RayMode::Closest).cast_batch(&rays, &body, None, &mut [RayHit::MISS; QUERIES]).unwrap().box_tests;
    assert!(closest.max(batch) < all * 2 / 3, "{closest} and {batch} against {all}");
}

/// The boxes that rays of each mode, and a sphere, test at the surface of `near`, when `others` are in its mesh too.
fn boxes_beside(near: &TestMesh, others: impl IntoIterator<Item = [Vec3; 3]>) -> [usize; 4] {
    // The triangles are out of order, so that only a sort can bring neighbours together.
    let count = near.triangles.len() as u32;
    let mesh = TestMesh::from_corners((0..count).map(|triangle| near.corners(triangle * 1031 % count)).chain(others));
    let (view, [model, ..], mut hits, mut cache) = (mesh.view(), mesh.models(), List::new(), VolumeCache::new());
    let body = Body::new(&model, &view);
    [Some(RayMode::Closest), Some(RayMode::First), Some(RayMode::All), None].map(|mode| {
        mean(|dice| {
            let (place, way) = (near.point_on_surface(dice), dice.direction() * 1e-3);
            let report = match mode.map(|mode| RayCollider::new(mode).culling(false).max_distance(2.0)) {
                Some(collider) => collider.collide(&Ray::new(place - way, way), &body, &mut hits),
                None => VolumeCollider::new().collide(&mut cache, Sphere::new(place, 1e-3), &body),
            };
            report.unwrap()
        })[0]
    })
}

/// A node that holds a distant triangle is so coarse that all its children may be opened, which is 64 boxes.
fn assert_much_the_same(counts: [usize; 4], alone: [usize; 4]) {
    assert!(
        counts.iter().zip(alone).all(|(&count, alone)| count <= alone * 5 / 4 + 64),
        "{counts:?} against {alone:?}"
    );
}

/// It puts many centres in each cell of the grid that a build first sorts by.
#[test]
fn a_distant_triangle_spoils_nothing() {
    let sheet = |height: f32| [-Vec3::X, Vec3::X, Vec3::Z].map(|corner| corner + Vec3::Y * height);
    let stack = TestMesh::from_corners((0..7200).map(|index| sheet(index as f32 / 3600.0)));
    for near in [TestMesh::terrain(60, 0.5, &mut Dice::new(4)), stack] {
        let alone = boxes_beside(&near, []);
        for distance in [1e3, 1e4, 1e5, 1e6, -1e7, 1e9, 1e15] {
            assert_much_the_same(boxes_beside(&near, [sheet(distance)]), alone);
        }
    }
}

#[test]
fn nor_do_many_that_are_not_finite() {
    let near = TestMesh::terrain(60, 0.5, &mut Dice::new(4));
    assert_much_the_same(boxes_beside(&near, [[Vec3::NAN, Vec3::X, Vec3::Y]; 5000]), boxes_beside(&near, []));
}

/// A large mesh is cut into parts by a sample, which misses most of these.
#[test]
fn nor_do_a_few_that_are_distant_or_huge_in_a_large_mesh() {
    let (near, dice) = (TestMesh::terrain(200, 0.5, &mut Dice::new(4)), &mut Dice::new(7));
    let alone = boxes_beside(&near, []);
    let mut scattered = |distance: f32, size: f32| {
        [(); 16].map(|()| {
            let middle = vec3(100.0, 100.0, 0.0) + dice.direction() * distance;
            [(); 3].map(|()| middle + dice.direction() * size)
        })
    };
    for others in [scattered(1e3, 1.0), scattered(1e9, 1e3), scattered(50.0, 1e3), [[Vec3::NAN; 3]; 16]] {
        assert_much_the_same(boxes_beside(&near, others), alone);
    }
}

/// No box has any area, so nothing but their centres can guide a build.
#[test]
fn triangles_in_a_line_are_as_quick_along_any_axis() {
    for count in [20_000, 40_000] {
        for axis in Vec3::AXES {
            let line =
                TestMesh::from_corners((0..count).map(|at| [0.0, 0.5, 1.0].map(|step| axis * (at as f32 + step))));
            let shuffled = (0..count).map(|triangle| line.corners(triangle * 1031 % count));
            let mesh = TestMesh::from_corners(shuffled.chain([[Vec3::NAN; 3]; 100]));
            let (model, view, mut cache) = (Model::new(&mesh.view()).unwrap(), mesh.view(), VolumeCache::new());
            let [boxes, _] = mean(|dice| {
                let probe = Sphere::new(line.point_on_surface(dice), 0.1);
                VolumeCollider::new().collide(&mut cache, probe, &Body::new(&model, &view)).unwrap()
            });
            assert!(boxes < 70, "{boxes} along {axis}");
        }
    }
}
