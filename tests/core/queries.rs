//! Ordinary meshes, at any size and in any place.

use opcode::glam::{Affine3A, Mat3, Vec3, vec3};
use opcode::{Aabb, Body, Capsule, List, Model, Obb, Plane, Ray, RayCollider, Sphere, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

fn ordinary_meshes() -> [TestMesh; 3] {
    let dice = &mut Dice::new(3);
    [TestMesh::ball(3), TestMesh::terrain(12, 0.7, dice).mapped(|vertex| vertex / 6.0), TestMesh::soup(300, 0.3, dice)]
}

#[test]
fn shapes_match_brute_force() {
    for mesh in ordinary_meshes() {
        for size in [0.02, 0.3, 1.5] {
            check_scattered(&mesh, None, size, 12);
        }
    }
}

#[test]
fn shapes_match_brute_force_on_posed_meshes() {
    let dice = &mut Dice::new(4);
    for mesh in ordinary_meshes() {
        for reach in [0.0, 3.0, 1000.0] {
            check_scattered(&mesh, Some(&dice.pose(reach)), 0.3, 10);
        }
    }
}

/// The mesh is far from its own origin, where the transpose of such a pose is nothing like its inverse.
#[test]
fn a_pose_that_has_drifted_still_places_the_mesh() {
    let (mesh, dice) = (TestMesh::ball(2).mapped(|vertex| vertex + 100.0), &mut Dice::new(6));
    let (model, view, size) = (Model::new(&mesh.view()).unwrap(), mesh.view(), 0.3);
    for drift in [1e-4, 3e-3] {
        let pose = dice.pose(3.0) * Affine3A::from_scale(1.0 + vec3(1.0, -1.0, 0.5) * drift);
        let in_world = mesh.clone().mapped(|vertex| pose.transform_point3(vertex));
        for shape in Shape::scattered(&in_world, size, 20, dice) {
            let verdicts = judge_all(&shape, &mesh.placed(Some(&pose)), f64::from(size * drift) + 2e-4);
            assert_exact(&shape.touched(&Body::new(&model, &view).at(&pose), false).unwrap(), &verdicts, &shape);
        }
    }
}

#[test]
fn pairs_match_brute_force_with_and_without_poses() {
    let ([ball, terrain, soup], dice) = (ordinary_meshes(), &mut Dice::new(5));
    for meshes in [[&ball, &terrain], [&terrain, &soup], [&soup, &ball]] {
        let (first, second) = (dice.pose(0.3), dice.pose(0.3));
        for poses in [[None, None], [Some(&first), None], [None, Some(&second)], [Some(&first), Some(&second)]] {
            assert!(check_pairs(meshes, poses) > 5);
        }
    }
}

#[test]
fn any_scale_works() {
    let dice = &mut Dice::new(6);
    for scale in [1e-12, 1e-8, 1e-4, 1e5, 1e12, 1e17] {
        let [ball, terrain, _] = ordinary_meshes().map(|mesh| mesh.mapped(|vertex| vertex * scale));
        let pose = dice.pose(0.3 * scale);
        for pose in [None, Some(&pose)] {
            check_scattered(&ball, pose, 0.3 * scale, 6);
            assert!(check_pairs([&ball, &terrain], [None, pose]) > 5);
        }
    }
}

#[test]
fn meshes_far_from_their_origin_work() {
    for offset in [vec3(1e4, -2e4, 3e3), vec3(0.0, 1e5, 0.0), Vec3::splat(-3e5)] {
        let [ball, terrain, _] = ordinary_meshes().map(|mesh| mesh.mapped(|vertex| vertex + offset));
        check_scattered(&ball, None, 0.4, 12);
        assert!(check_pairs([&ball, &terrain], [None, None]) > 5);
    }
}

#[test]
fn meshes_posed_far_away_keep_their_pairs() {
    let ([ball, terrain, _], dice) = (ordinary_meshes(), &mut Dice::new(7));
    let [first, second] = [(); 2].map(|()| Affine3A::from_translation(Vec3::splat(1e5)) * dice.pose(0.3));
    assert!(check_pairs([&ball, &terrain], [Some(&first), Some(&second)]) > 5);
}

#[test]
fn every_size_of_small_mesh_works() {
    let dice = &mut Dice::new(8);
    for count in (1..=18).chain([63, 64, 65, 72, 73]) {
        let mesh = TestMesh::soup(count, 0.8, dice);
        check_scattered(&mesh, None, 0.5, 3);
        check_pairs([&mesh, &TestMesh::ball(1)], [None, Some(&dice.pose(0.2))]);
    }
}

#[test]
fn any_number_of_planes_counts() {
    let (mesh, dice) = (TestMesh::ball(3), &mut Dice::new(9));
    let (models, pose) = (mesh.models(), dice.pose(0.1));
    for count in [0, 1, 15, 16, 17, 32, 33, 100] {
        let planes = (0..count).map(|_| dice.direction()).map(|normal| Plane::new(3.0 * normal, -2.7));
        let shapes = [Shape::Planes(planes.collect())];
        for pose in [None, Some(&pose)] {
            assert!(check_shapes(&mesh, &models, pose, &shapes, 1.0) > 0);
        }
    }
}

#[test]
fn boundless_volumes_hold_everything() {
    let (mesh, dice) = (TestMesh::ball(2), &mut Dice::new(10));
    let (models, view) = (mesh.models(), mesh.view());
    for size in [f32::INFINITY, f32::MAX, 1e30, 1e18] {
        let shapes = [
            Shape::Sphere(Sphere::new(Vec3::ONE, size)),
            Shape::Capsule(Capsule::new(Vec3::ONE, Vec3::ZERO, size)),
            Shape::Aabb(Aabb::from_center_extents(Vec3::ONE, Vec3::splat(size))),
            Shape::Obb(Obb::new(Vec3::ONE, Vec3::splat(size), dice.rotation())),
            Shape::Planes(vec![Plane::new(Vec3::X, -size)]),
        ];
        for pose in [None, Some(dice.pose(1.0)), Some(dice.pose(1e9))] {
            for (shape, model) in shapes.iter().zip(models.iter().cycle()) {
                let found = same_at_every_level(|| shape.touched(&body(model, &view, pose.as_ref()), false).unwrap());
                assert_eq!(sorted(found), Vec::from_iter(0..128), "{shape:?} at {pose:?}");
            }
        }
    }
}

#[test]
fn a_box_with_infinite_sides_keeps_its_finite_ones() {
    let mesh = TestMesh::ball(3);
    let (models, pose) = (mesh.models(), Dice::new(11).pose(0.2));
    let slab = |size: f32| vec3(size, size, 0.25);
    let aligned = |size| Shape::Aabb(Aabb::from_center_extents(Vec3::ZERO, slab(size)));
    let (endless, modest) = (aligned(f32::INFINITY), aligned(4.0));
    for pose in [None, Some(&pose)] {
        let found = endless.touched(&body(&models[0], &mesh.view(), pose), false).unwrap();
        assert_exact(&found, &judge(&modest, 4.0, &mesh, pose), &pose);
    }
    let oriented = Shape::Obb(Obb::new(Vec3::ZERO, slab(f32::INFINITY), Mat3::IDENTITY));
    let found = oriented.touched(&Body::new(&models[0], &mesh.view()), false).unwrap();
    assert_exact(&found, &judge(&modest, 4.0, &mesh, None), &oriented);
}

/// A walk goes on in another way once it has found more than a few dozen leaves.
#[test]
fn any_number_of_leaves_is_searched_whole() {
    let sheet = |index: usize| [-Vec3::X, Vec3::X, Vec3::Z].map(|corner| corner + Vec3::Y * index as f32);
    let (mut hits, mut cache) = (List::new(), VolumeCache::new());
    for count in (200..600).step_by(8) {
        let mesh = TestMesh::from_corners((0..count).map(sheet));
        let view = mesh.view();
        for model in mesh.models() {
            let (body, ray) = (Body::new(&model, &view), Ray::new(vec3(0.0, -1.0, 0.5), Vec3::Y));
            RayCollider::default().culling(false).collide(&ray, &body, &mut hits).unwrap();
            VolumeCollider::new().collide(&mut cache, Sphere::new(Vec3::ZERO, 1e3), &body).unwrap();
            for mut found in [hits.iter().map(|hit| hit.triangle).collect(), cache.touched().to_vec()] {
                found.sort_unstable();
                assert!(found.into_iter().eq(0..count as u32), "{count}");
            }
        }
    }
}
