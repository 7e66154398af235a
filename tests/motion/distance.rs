//! Distances from shapes and from meshes.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Aabb, Capsule, Shape, SweepCollider};
use opcode::{Body, DistanceCollider, MaterialFilter, Model, Nearest, Sphere, Surface, SurfaceOptions};

use crate::common::reference::*;
use crate::common::{Dice, TestMesh, same_at_every_level};
use crate::solids::{SCALES, distance, meshes, shape};

/// `ask` gives the nearest points and the quick answer. Returns the points with no cut-off.
fn check_cut_offs(truth: f64, margin: f64, ask: impl Fn(DistanceCollider) -> (Option<Nearest>, bool)) -> Nearest {
    let within = |cut_off: f32| same_at_every_level(|| ask(DistanceCollider::new().max_distance(cut_off)));
    let nearest = within(f32::INFINITY).0.unwrap();
    let apart = nearest.points[0].as_dvec3().distance(nearest.points[1].as_dvec3());
    assert!(
        (f64::from(nearest.distance) - truth).abs() <= margin && (apart - truth).abs() <= margin,
        "{nearest:?} is not {truth}"
    );
    let (again, is_within) = within(nearest.distance);
    assert!(is_within && again.unwrap().distance == nearest.distance, "{nearest:?}");
    if nearest.distance > 0.0 {
        assert_eq!(within(nearest.distance.next_down()), (None, false));
    } else {
        assert_eq!(nearest.points[0], nearest.points[1]);
    }
    nearest
}

#[test]
fn shape_distances_agree_with_brute_force_at_every_scale() {
    let (mut dice, mut touching) = (Dice::new(7), 0);
    for scale in SCALES {
        for mesh in meshes(scale, &mut dice) {
            let (view, pose, margin) = (mesh.view(), dice.pose(2.0 * scale), 4e-6 * f64::from(scale));
            let (model, triangles) = (Model::new(&view).unwrap(), mesh.placed(Some(&pose)));
            let body = Body::new(&model, &view).at(&pose);
            for turn in 0..45 {
                let center = pose.transform_point3(dice.in_cube() * scale * [1.0, 3.0][turn % 2]);
                let shape = shape(turn, center, 0.3 * scale, &mut dice);
                let truth = triangles.iter().map(|&triangle| distance(&shape, triangle)).fold(f64::INFINITY, f64::min);
                let Nearest { points, triangles: ids, distance: found, .. } =
                    check_cut_offs(truth, margin, |collider| {
                        (collider.nearest(shape, &body).unwrap(), collider.is_within(shape, &body).unwrap())
                    });
                assert!(ids[0] == u32::MAX && distance(&shape, [points[0].as_dvec3(); 3]) <= margin);
                assert!(point_to_triangle(points[1].as_dvec3(), triangles[ids[1] as usize]) <= margin);
                touching += usize::from(found == 0.0);
            }
        }
    }
    assert!((100..700).contains(&touching), "{touching}");
}

#[test]
fn mesh_distances_agree_with_brute_force_at_every_scale() {
    let (mut dice, mut touching) = (Dice::new(8), 0);
    for scale in SCALES {
        let meshes = meshes(scale, &mut dice);
        for turn in 0..16 {
            let pair = [&meshes[turn / 4], &meshes[turn % 4]];
            let (views, poses) = (pair.map(TestMesh::view), [(); 2].map(|()| dice.pose(2.0 * scale)));
            let models = views.each_ref().map(|view| Model::new(view).unwrap());
            let [first, second] = [0, 1].map(|side| Body::new(&models[side], &views[side]).at(&poses[side]));
            let (placed, margin) = ([0, 1].map(|side| pair[side].placed(Some(&poses[side]))), 4e-6 * f64::from(scale));
            let distances = placed[0].iter().flat_map(|&a| placed[1].iter().map(move |&b| triangle_to_triangle(a, b)));
            let nearest = check_cut_offs(distances.fold(f64::INFINITY, f64::min), margin, |collider| {
                (collider.nearest_between(&first, &second).unwrap(), collider.are_within(&first, &second).unwrap())
            });
            for (side, triangles) in placed.iter().enumerate() {
                assert!(
                    point_to_triangle(nearest.points[side].as_dvec3(), triangles[nearest.triangles[side] as usize])
                        <= margin
                );
            }
            touching += usize::from(nearest.distance == 0.0);
        }
    }
    assert!((5..60).contains(&touching), "{touching}");
}

/// Whole numbers make triangles parallel, coplanar, degenerate and exactly in contact.
#[test]
fn mesh_distances_agree_with_brute_force_on_a_lattice() {
    let mut dice = Dice::new(9);
    for _ in 0..3000 {
        let pair = [(); 2].map(|()| TestMesh::soup(1, 1.3, &mut dice).mapped(Vec3::round));
        let views = pair.each_ref().map(TestMesh::view);
        let models = views.each_ref().map(|view| Model::new(view).unwrap());
        let [first, second] = [0, 1].map(|side| Body::new(&models[side], &views[side]));
        let truth = triangle_to_triangle(pair[0].placed(None)[0], pair[1].placed(None)[0]);
        let nearest = check_cut_offs(truth, 1e-6, |collider| {
            (collider.nearest_between(&first, &second).unwrap(), collider.are_within(&first, &second).unwrap())
        });
        assert_eq!(nearest.distance == 0.0, truth < 1e-9);
    }
}

#[test]
fn a_tiny_sphere_on_a_face_has_both_points_at_the_sphere() {
    let [a, b, c, d] = [Vec3::ONE, vec3(2.0, 1.0, 1.0), vec3(1.0, 2.0, 1.0), vec3(1.0, 1.0, 2.0)];
    let tetrahedron = TestMesh::from_corners([[a, c, b], [a, b, d], [a, d, c], [b, c, d]]);
    let view = tetrahedron.view();
    let model = Model::new(&view).unwrap();
    for pose in [Affine3A::IDENTITY, Dice::new(10).pose(5.0)] {
        let sphere = Sphere::new(vec3(1.5, 1.25, 1.0), 1e-4).transformed(&pose);
        let nearest = DistanceCollider::new().nearest(sphere, &Body::new(&model, &view).at(&pose)).unwrap().unwrap();
        assert!(nearest.distance == 0.0 && nearest.points.iter().all(|point| point.distance(sphere.center) <= 1e-4));
    }
}

#[test]
fn a_pose_that_has_drifted_does_not_misplace_a_shape_far_from_the_origin() {
    let floor = TestMesh::floor(2).mapped(|vertex| vertex + Vec3::Z * 1024.0);
    let (view, pose) = (floor.view(), Affine3A::from_scale(Vec3::splat(1.0 + 1.0 / 512.0)));
    let model = Model::new(&view).unwrap();
    // The floor is at a height of 1026, and each shape is 2 above it.
    let (body, center) = (Body::new(&model, &view).at(&pose), vec3(1.0, 1.0, 1028.5));
    let shapes: [Shape; 3] = [
        Sphere::new(center, 0.5).into(),
        Capsule::new(center + Vec3::Z * 512.0, center, 0.5).into(),
        Aabb::from_center_extents(center, Vec3::splat(0.5)).into(),
    ];
    for shape in shapes {
        let nearest = DistanceCollider::new().nearest(shape, &body).unwrap().unwrap();
        assert!((nearest.distance - 2.0).abs() < 0.01 && nearest.points[1].z == 1026.0, "{shape:?} {nearest:?}");
        let raised = shape.transformed(&Affine3A::from_translation(Vec3::Z * 1022.0));
        let hit = SweepCollider::default().cast(raised, Vec3::NEG_Z * 2048.0, &body).unwrap().unwrap();
        assert!((hit.time - 0.5).abs() < 1e-5, "{shape:?} {hit:?}");
    }
}

#[test]
fn distances_carry_materials_and_honour_filters() {
    let (floor, materials) =
        (TestMesh::floor(20), (0..800).map(|id| if id < 760 { 3 } else { 7 }).collect::<Vec<u8>>());
    let (view, above) = (floor.view(), Affine3A::from_translation(Vec3::Z * 2.0));
    let (model, surface) =
        (Model::new(&view).unwrap(), Surface::new(&view, &SurfaceOptions::default().materials(&materials)).unwrap());
    let (body, far_row, collider) =
        (Body::new(&model, &view).with_surface(&surface), MaterialFilter::NONE.with(7), DistanceCollider::new());
    let summary =
        |nearest: opcode::Result<Option<Nearest>>| nearest.unwrap().map(|found| (found.distance, found.materials));
    assert_eq!(summary(collider.nearest(vec3(1.0, 4.0, 8.0), &body)), Some((8.0, [0, 3])));
    assert_eq!(summary(collider.nearest(vec3(1.0, 4.0, 8.0), &body.filtered(&far_row))), Some((17.0, [0, 7])));
    assert_eq!(summary(collider.nearest(Vec3::Z, &body.filtered(&MaterialFilter::NONE))), None);
    let (first, second) = (body.filtered(&far_row), body.at(&above));
    let rest = MaterialFilter::ALL.without(7);
    assert_eq!(summary(collider.nearest_between(&first, &second.filtered(&rest))), Some((2.0, [7, 3])));

    let refusal = collider.max_distance(-1.0).nearest(Vec3::Z, &body).unwrap_err().to_string();
    assert_eq!(refusal, "the maximum distance is negative or NaN");
    assert!(collider.nearest(Vec3::NAN, &body).unwrap_err().to_string().starts_with("the sphere's centre"));
}
