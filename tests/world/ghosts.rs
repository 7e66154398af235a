//! Seams, tiles and stacks, where other libraries have given contacts that push sideways.

use opcode::glam::{Affine3A, Mat3, Quat, Vec3, vec3};
use opcode::{Aabb, Body, Capsule, Contact, ContactCollider, Obb, Shape, Sphere};

use crate::common::{Dice, TestMesh};
use crate::contacts::{contacts, deepest, mesh_contacts};
use crate::{SCALES, assert_near, cube, split, world};

const ALL: ContactCollider = ContactCollider::new();
const FEW: ContactCollider = ContactCollider::new().reduce(true);

/// Shapes that are sunk 0.01 into the plane z = 0 at a place.
fn sunk_shapes(at: Vec3, scale: f32) -> [Shape; 5] {
    let (center, radius) = (at.with_z(0.49) * scale, 0.5 * scale);
    [
        Sphere::new(center, radius).into(),
        Capsule::new(center, center + Vec3::Z * scale, radius).into(),
        Capsule::new(center - vec3(0.3, 0.1, 0.0) * scale, center + vec3(0.3, 0.1, 0.0) * scale, radius).into(),
        Obb::new(center, Vec3::splat(radius), Mat3::IDENTITY).into(),
        Obb::new(center, vec3(0.3, 0.6, 0.5) * scale, Mat3::from_rotation_z(0.5)).into(),
    ]
}

#[track_caller]
fn assert_all_along(contacts: &[Contact], normal: Vec3) {
    contacts.iter().for_each(|contact| assert_near(contact.normal, normal, 2e-3));
}

#[track_caller]
fn assert_points(contacts: &[Contact], points: &[Vec3], tolerance: f32) {
    assert_eq!(contacts.len(), points.len(), "{contacts:?}");
    for point in points {
        assert!(contacts.iter().any(|contact| contact.point.distance(*point) < tolerance), "{point} in {contacts:?}");
    }
}

#[test]
fn seams_do_not_catch() {
    let mut dice = Dice::new(13);
    for (scale, tilted, shared) in SCALES.into_iter().flat_map(|scale| (0..4).map(move |n| (scale, n < 2, n % 2 == 0)))
    {
        let tilt = if tilted { dice.pose(scale) } else { Affine3A::IDENTITY };
        let floor = TestMesh::floor(8).mapped(|vertex| tilt.transform_point3(vertex * scale));
        let floor = if shared { floor } else { split(&floor) };
        let (world, view, up, mut ghosts) = (world(&floor), floor.view(), tilt.transform_vector3(Vec3::Z), 0);
        for step in 0..200 {
            let slide = 0.001 + step as f32 * 0.035;
            let path = [vec3(0.5 + slide, 0.5 + slide, 0.0), vec3(0.5 + slide, 3.0, 0.0), vec3(0.5 + slide, 0.03, 0.0)];
            for shape in sunk_shapes(path[step % 2], scale).into_iter().chain([sunk_shapes(path[2], scale)[1]]) {
                let found = contacts(ALL, shape.transformed(&tilt), &world.body());
                assert_all_along(&found, up);
                assert!((deepest(&found) / scale - 0.01).abs() < 1e-4);
                let plain = contacts(ALL, shape.transformed(&tilt), &Body::new(world.model(), &view));
                ghosts += plain.iter().filter(|contact| contact.normal.distance(up) > 0.01).count();
            }
        }
        assert!(ghosts > 0, "without surface data the seams must show");
    }
}

#[test]
fn tiles_do_not_bump_once_their_join_is_welded() {
    let mut tiles = [-4.0, 0.0].map(|x| world(&TestMesh::floor(4).mapped(|vertex| vertex + Vec3::X * x)));
    let (crossing, at_rim) = (sunk_shapes(vec3(0.05, 1.5, 0.0), 1.0)[1], sunk_shapes(vec3(-4.05, 1.5, 0.0), 1.0)[1]);
    assert!(contacts(ALL, crossing, &tiles[0].body())[0].normal.x > 0.1);

    let join = Aabb::new(vec3(0.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0));
    tiles.iter_mut().for_each(|tile| tile.set_welded_borders(&[join]).unwrap());
    for step in -50..50 {
        for shape in [1.5, 2.0].into_iter().flat_map(|y| sunk_shapes(vec3(step as f32 * 0.0125, y, 0.0), 1.0)) {
            let found: Vec<_> = tiles.iter().flat_map(|tile| contacts(ALL, shape, &tile.body())).collect();
            assert_all_along(&found, Vec3::Z);
            assert!((deepest(&found) - 0.01).abs() < 1e-5);
        }
    }
    assert!(contacts(ALL, at_rim, &tiles[0].body())[0].normal.x < -0.1);
}

#[test]
fn a_shape_near_or_over_a_table_edge_is_only_held_up() {
    let table = world(&cube(3).mapped(|vertex| vertex * 6.0 - vec3(0.0, 0.0, 6.0)));
    for step in 0..200 {
        for shape in sunk_shapes(vec3(0.001 + step as f32 * 0.004, 1.0 + step as f32 * 0.02, 0.0), 1.0) {
            let found = contacts(ALL, shape, &table.body());
            assert_all_along(&found, Vec3::Z);
            assert!((deepest(&found) - 0.01).abs() < 1e-5);
        }
    }
}

#[test]
fn resting_shapes_get_the_points_that_hold_them_steady() {
    let floor = world(&TestMesh::floor(8));
    let [ball, upright, lying, block, _] =
        sunk_shapes(vec3(3.1, 4.0, 0.0), 1.0).map(|it| contacts(FEW, it, &floor.body()));
    assert_points(&ball, &[vec3(3.1, 4.0, 0.0)], 1e-5);
    assert_points(&upright, &[vec3(3.1, 4.0, 0.0)], 1e-5);
    assert_points(&lying, &[vec3(2.8, 3.9, 0.0), vec3(3.4, 4.1, 0.0)], 1e-5);
    assert_points(&block, &[(2.6, 3.5), (3.6, 3.5), (2.6, 4.5), (3.6, 4.5)].map(|(x, y)| vec3(x, y, 0.0)), 1e-5);

    let roof = world(&TestMesh::floor(4).mapped(|vertex| vertex.with_z(-(vertex.x - 2.0).abs())));
    let on_ridge = contacts(FEW, Capsule::new(vec3(2.0, 0.5, 0.49), vec3(2.0, 2.5, 0.49), 0.5), &roof.body());
    assert_points(&on_ridge, &[vec3(2.0, 0.5, 0.0), vec3(2.0, 2.5, 0.0)], 1e-5);

    let touching: [Shape; 2] =
        [Sphere::new(vec3(2.0, 2.0, 0.5), 0.5).into(), Obb::new(vec3(2.0, 2.0, 1.0), Vec3::ONE, Mat3::IDENTITY).into()];
    for found in touching.map(|shape| contacts(ALL, shape, &floor.body())) {
        assert!(!found.is_empty() && found.iter().all(|contact| (contact.normal, contact.depth) == (Vec3::Z, 0.0)));
    }
    let stabbed = contacts(ALL, Capsule::new(vec3(2.2, 2.1, -0.2), vec3(2.2, 2.1, 1.0), 0.5), &floor.body());
    assert_all_along(&stabbed, Vec3::Z);
    assert!((deepest(&stabbed) - 0.7).abs() < 1e-6);
}

#[test]
fn stacked_cubes_rest_on_the_corners_of_their_shared_square() {
    let mut dice = Dice::new(14);
    for (scale, cells) in SCALES.into_iter().flat_map(|scale| [(scale, 1), (scale, 3)]) {
        let mesh = cube(cells).mapped(|vertex| vertex * scale);
        let (world, view) = (world(&mesh), mesh.view());
        let bodies = [world.body(), Body::new(world.model(), &view)];
        for (body, lower) in bodies
            .into_iter()
            .take(if cells == 1 { 2 } else { 1 })
            .flat_map(|body| [(body, Affine3A::IDENTITY), (body, dice.pose(scale))])
        {
            let upper = lower * Affine3A::from_translation(vec3(0.25, 0.25, 0.99) * scale);
            let up = lower.transform_vector3(Vec3::Z);
            assert_all_along(&mesh_contacts(ALL, &body.at(&upper), &body.at(&lower)), up);
            assert_all_along(&mesh_contacts(ALL, &body.at(&lower), &body.at(&upper)), -up);
            let found = mesh_contacts(FEW, &body.at(&upper), &body.at(&lower));
            let corners = [(0.25, 0.25), (1.0, 0.25), (0.25, 1.0), (1.0, 1.0)].map(|(x, y)| vec3(x, y, 1.0) * scale);
            assert_points(&found, &corners.map(|corner| lower.transform_point3(corner)), 1e-4 * scale);
            assert!(found.iter().all(|contact| (contact.depth / scale - 0.01).abs() < 1e-5), "{found:?}");
        }
    }
}

#[test]
fn a_mesh_that_rests_anywhere_on_another_is_only_held_up() {
    let mut dice = Dice::new(15);
    let centred = |cells| cube(cells).mapped(|vertex| vertex - vec3(0.5, 0.5, 0.0));
    let props =
        [centred(1), centred(4), TestMesh::ball(4).mapped(|vertex| (vertex + Vec3::Z) * 0.5)].map(|it| world(&it));
    let floor =
        |cells: u32| TestMesh::floor(cells).mapped(|vertex| vertex * (8.0 / cells as f32) - vec3(4.0, 4.0, 0.0));
    let grounds = [floor(1), floor(50), centred(1).mapped(|vertex| vertex - Vec3::Z)].map(|it| world(&it));
    // The ball meets the ground 11.5 degrees from its lowest point, and its facets lean up to 6 more.
    let least_upright = [0.9999, 0.9999, 0.953];
    for (prop, upright, ground) in
        (0..9).map(|index| (&props[index / 3], least_upright[index / 3], &grounds[index % 3]))
    {
        for trial in 0..100 {
            let turn = Quat::from_rotation_z(if trial % 3 == 0 { 0.0 } else { dice.between(0.0, 6.0) });
            let shift = if trial == 0 { Vec3::ZERO } else { dice.in_cube() * 0.35 };
            let pose = Affine3A::from_rotation_translation(turn, shift.with_z(-0.01));
            let found = mesh_contacts(ALL, &prop.body().at(&pose), &ground.body());
            assert!(!found.is_empty() && deepest(&found) < 0.0101, "{} deep at {pose}", deepest(&found));
            assert_eq!(found.iter().find(|contact| contact.normal.z < upright), None, "at {pose}");
        }
    }
}
