//! Scenes whose answers are known.

use std::sync::Arc;

use opcode::broadphase::{Handle, PairFilter};
use opcode::glam::{Affine3A, Mat3, Vec3, vec3};
use opcode::scene::{Filter, Findings, ModelId, NewInstance, Scene};
use opcode::{AsBody, ContactCollider, DistanceCollider, Error, List, Obb, OwnedModel, Ray, RayCollider, Sphere};
use opcode::{SweepCollider, VolumeCollider, WorldMesh};

use crate::common::{Dice, TestMesh, at_every_level};

/// From -1 to 1, wound outwards.
fn cube() -> TestMesh {
    let faces = (0..6).flat_map(|face| {
        let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
        let (out, u) = if face < 3 { (out, u) } else { (-out, -u) };
        [[out - u - v, out + u - v, out + u + v], [out - u - v, out + u + v, out - u + v]]
    });
    TestMesh::from_corners(faces)
}

fn scene_of_cubes() -> (Scene<OwnedModel>, ModelId) {
    let mut scene = Scene::new();
    let model = scene.add_model(OwnedModel::new(&cube().view()).unwrap()).unwrap();
    (scene, model)
}

fn at(model: ModelId, position: Vec3) -> NewInstance {
    NewInstance { pose: Affine3A::from_translation(position), ..NewInstance::new(model) }
}

fn distance_along_minus_x(scene: &Scene<impl AsBody>, origin: Vec3) -> Option<f32> {
    let found = scene.cast_ray(&RayCollider::default(), &Ray::new(origin, Vec3::NEG_X), Filter::ALL).unwrap();
    found.map(|found| found.hit.distance)
}

#[test]
fn a_direction_over_a_scale_need_not_fit_a_float() {
    let (mut scene, model) = scene_of_cubes();
    let handle = scene.insert(&NewInstance::new(model)).unwrap();
    // The scale along the ray, and the length of its direction.
    let cases = [(0.5, 3e38), (1e-6, 1e33), (1e-18, 1e19), (1e-18, 1e21), (1e6, 1e-30), (1e17, 1e-20), (2.0, 1e-38)];
    at_every_level(|_| {
        for ((factor, length), way) in cases.into_iter().flat_map(|case| [(case, Vec3::Z), (case, Vec3::NEG_Z)]) {
            scene.set_scale(handle, Vec3::splat(factor).max(vec3(1.0, 1.0, 0.0))).unwrap();
            let (ray, expected) = (Ray::new(vec3(0.2, 0.3, 0.0) - way * (2.0 * factor), way * length), factor / length);
            let cast = |reach| scene.cast_ray(&RayCollider::default().max_distance(reach), &ray, Filter::ALL).unwrap();
            for reach in [f32::INFINITY, 1.5 * expected] {
                let hit = cast(reach).map(|found| (found.hit.distance, found.hit.normal));
                assert_eq!(hit, Some((expected, -way)), "{ray:?} at a scale of {factor}, within {reach}");
            }
            assert!(cast(0.0).is_none());
        }
    });
}

#[test]
fn mirroring_keeps_the_outside_outside() {
    let mut scene = Scene::new();
    let model = scene.add_model(WorldMesh::new(&cube().view()).unwrap()).unwrap();
    let handle = scene.insert(&NewInstance::new(model)).unwrap();
    let (start, mut contacts) = (vec3(5.0, 0.2, 0.3), Findings::default());
    for signs in 0..8 {
        let scale = Vec3::from_array([1, 2, 4].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 }));
        scene.set_scale(handle, scale).unwrap();
        let hit =
            scene.cast_ray(&RayCollider::default(), &Ray::new(start, Vec3::NEG_X), Filter::ALL).unwrap().unwrap().hit;
        assert_eq!((hit.distance, hit.normal), (4.0, Vec3::X), "{scale}");
        assert_eq!(distance_along_minus_x(&scene, start.with_x(0.0)), None);

        let one_sided = SweepCollider::default().culling(true);
        let hit =
            scene.sweep(&one_sided, Sphere::new(start, 0.5), Vec3::NEG_X * 7.0, Filter::ALL).unwrap().unwrap().hit;
        assert_eq!((hit.time, hit.normal), (0.5, Vec3::X), "{scale}");
        let sunk = Sphere::new(start.with_x(1.25), 0.5);
        scene.contacts(&ContactCollider::new().culling(true), sunk, Filter::ALL, &mut contacts).unwrap();
        assert_eq!(contacts.iter().map(|it| (it.hit.depth, it.hit.normal)).collect::<Vec<_>>(), [(0.25, Vec3::X)]);
    }
}

#[test]
fn a_pose_that_mirrors_keeps_the_outside_outside_too() {
    let mut scene = Scene::new();
    let model = scene.add_model(WorldMesh::new(&cube().view()).unwrap()).unwrap();
    let [lower, upper] = [1.0, 0.5].map(|size| NewInstance { scale: Vec3::splat(size), ..NewInstance::new(model) });
    let [lower, upper] = [lower, upper].map(|instance| scene.insert(&instance).unwrap());
    // The upper cube stands on an edge, which is a sixteenth deep in the lower one.
    let tilt = Mat3::from_cols(vec3(0.8, 0.0, 0.6), Vec3::Y, vec3(-0.6, 0.0, 0.8));
    let on_edge = Affine3A::from_mat3_translation(tilt, vec3(0.125, 0.25, 1.6375));
    for (lower_sign, upper_sign) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let mirror = |sign: f32| Affine3A::from_scale(Vec3::ONE.with_x(sign));
        scene.set_pose(lower, &mirror(lower_sign)).unwrap();
        scene.set_pose(upper, &(on_edge * mirror(upper_sign))).unwrap();
        assert_eq!(distance_along_minus_x(&scene, vec3(5.0, 0.2, 0.3)), Some(4.0));

        let ([upper, lower], mut contacts) = ([upper, lower].map(|handle| scene.body(handle).unwrap()), List::new());
        for (other, body, push) in [(upper, lower, Vec3::Z), (lower, upper, Vec3::NEG_Z)] {
            ContactCollider::new().reduce(true).collide_meshes(&other, &body, &mut List::new(), &mut contacts).unwrap();
            let is_right =
                contacts.iter().all(|it| it.normal.distance(push) < 1e-5 && (it.depth - 0.0625).abs() < 1e-5);
            assert!(contacts.len() == 2 && is_right, "{lower_sign} {upper_sign} {contacts:?}");
        }
    }
}

#[test]
fn touching_counts_at_any_size() {
    for size in [-50, -13, 0, 17, 50].map(|power: i32| f32::from_bits(((127 + power) as u32) << 23)) {
        let ((mut scene, model), mut touches) = (scene_of_cubes(), List::new());
        for x in [0.0, 2.0, 4.001] {
            scene.insert(&NewInstance { scale: vec3(-size, size, size), ..at(model, Vec3::X * x * size) }).unwrap();
        }
        scene.touching_pairs(&PairFilter::default(), &mut touches).unwrap();
        assert_eq!(touches.iter().map(|it| it.instances.map(|it| it.handle.index())).collect::<Vec<_>>(), [[0, 1]]);
        assert_eq!(distance_along_minus_x(&scene, vec3(1.5, 0.2, 0.3) * size), Some(0.5 * size));
        let (above, mut found) = (vec3(0.0, 0.0, 1.5) * size, Findings::default());
        scene.overlap(&VolumeCollider::new(), Sphere::new(above, 0.5 * size), Filter::ALL, &mut found).unwrap();
        assert_eq!(found.len(), 2, "{size}");
        let nearest = scene.nearest(&DistanceCollider::new(), above, Filter::ALL).unwrap().unwrap();
        assert_eq!(nearest.hit.distance, 0.5 * size);
    }
}

#[test]
fn instances_follow_a_deformed_model_and_only_changed_couples_are_tested() {
    let ((mut scene, model), mut touches) = (scene_of_cubes(), List::new());
    let handles = [0.0, 3.0].map(|x| scene.insert(&at(model, vec3(x, x / 10.0, x / 10.0))).unwrap());
    let mut list = |scene: &mut Scene<_>| scene.touching_pairs(&PairFilter::default(), &mut touches).unwrap();
    let stretch = |scene: &mut Scene<OwnedModel>, factor: f32| {
        scene.edit_model(model, |model| model.deform(|all| all.iter_mut().for_each(|it| it.x *= factor))).unwrap();
    };
    assert_eq!(list(&mut scene).results, 0);
    stretch(&mut scene, 2.0);
    assert_eq!(distance_along_minus_x(&scene, Vec3::X * 9.0), Some(4.0));
    assert!(list(&mut scene).box_tests > 0);

    let still = list(&mut scene);
    assert_eq!((still.results, still.box_tests, still.triangle_tests), (1, 0, 0));
    scene.set_pose(handles[0], &Affine3A::from_translation(Vec3::X * 0.001)).unwrap();
    let nudged = list(&mut scene);
    assert_eq!((nudged.results, nudged.box_tests, nudged.triangle_tests), (1, 0, 1));

    stretch(&mut scene, f32::NAN);
    assert_eq!((list(&mut scene).results, distance_along_minus_x(&scene, Vec3::X * 9.0)), (0, None));
    scene.validate().unwrap();
}

#[test]
fn the_nearest_instance_spares_the_rest() {
    let ((mut scene, model), dice) = (scene_of_cubes(), &mut Dice::new(3));
    let work = |scene: &Scene<_>| {
        let (ray, ball) = (Ray::new(vec3(-5.0, 0.2, 0.3), Vec3::X), Sphere::new(Vec3::X * -5.0, 0.5));
        let closest = RayCollider::new(opcode::RayMode::Closest);
        let cast = scene.collide_ray(&closest, &ray, Filter::ALL, &mut Findings::default());
        let swept =
            scene.collide_sweep(&SweepCollider::default(), ball, Vec3::X * 1e4, Filter::ALL, &mut Findings::default());
        [cast.unwrap(), swept.unwrap()]
    };
    scene.insert(&NewInstance::new(model)).unwrap();
    let alone = work(&scene);
    for _ in 0..1000 {
        scene.insert(&at(model, Vec3::X * dice.between(3.0, 1e3))).unwrap();
    }
    assert!(alone.iter().all(|report| report.results == 1));
    assert_eq!(work(&scene), alone);
}

#[test]
fn threads_share_a_scene_and_scenes_share_a_model() {
    let shared = Arc::new(OwnedModel::new(&cube().view()).unwrap());
    let scenes = [1.0, 2.0].map(|x| {
        let mut scene = Scene::new();
        let model = scene.add_model(shared.clone()).unwrap();
        scene.insert(&at(model, Vec3::X * x)).unwrap();
        scene
    });
    drop(shared);
    let cast = || scenes.each_ref().map(|scene| distance_along_minus_x(scene, Vec3::X * 9.0));
    let answers = std::thread::scope(|threads| [threads.spawn(cast), threads.spawn(cast)].map(|it| it.join().unwrap()));
    assert_eq!(answers, [[Some(7.0), Some(6.0)]; 2]);
}

#[test]
fn bad_instances_are_refused_and_change_nothing() {
    let (mut scene, model) = scene_of_cubes();
    let good = NewInstance::new(model);
    let handle = scene.insert(&good).unwrap();
    for factor in [0.0, -0.0, f32::NAN, f32::INFINITY, 1e-30, -1e30] {
        let scale = Vec3::ONE.with_z(factor);
        assert!(scene.set_scale(handle, scale).unwrap_err().to_string().contains("the scale"));
        assert!(scene.insert(&NewInstance { scale, ..good }).is_err());
    }
    for pose in [Affine3A::from_translation(Vec3::NAN), Affine3A::from_scale(Vec3::splat(2.0)), Affine3A::ZERO] {
        assert!(scene.set_pose(handle, &pose).unwrap_err().to_string().contains("the world matrix"));
        assert!(scene.insert(&NewInstance { pose, ..good }).is_err());
    }
    assert_eq!(scene.remove(Handle::default()), Err(Error::StaleHandle));
    assert_eq!((scene.get(handle), scene.len(), scene.validate()), (Ok(good), 1, Ok(())));
}

#[test]
fn bad_queries_are_refused_even_by_an_empty_scene() {
    let (scene, all) = (Scene::<OwnedModel>::new(), Filter::ALL);
    let (ray, lost) = (Ray::new(Vec3::ZERO, Vec3::X), Sphere::new(Vec3::NAN, 1.0));
    let flattened = Obb::new(Vec3::ZERO, Vec3::ONE, Mat3::ZERO);
    let refusals = [
        scene.cast_ray(&RayCollider::default(), &Ray::new(Vec3::ZERO, Vec3::NAN), all).err(),
        scene.cast_ray(&RayCollider::default().max_distance(f32::NAN), &ray, all).err(),
        scene.cast_ray(&RayCollider::default().max_distance(-1.0), &ray, all).err(),
        scene.overlap(&VolumeCollider::new(), lost, all, &mut Findings::default()).err(),
        scene.overlap(&VolumeCollider::new(), flattened, all, &mut Findings::default()).err(),
        scene.sweep(&SweepCollider::default(), lost, Vec3::X, all).err(),
        scene.sweep(&SweepCollider::default(), Vec3::ZERO, Vec3::NAN, all).err(),
        scene.sweep(&SweepCollider::default().max_time(f32::NAN), Vec3::ZERO, Vec3::X, all).err(),
        scene.contacts(&ContactCollider::new(), flattened, all, &mut Findings::default()).err(),
        scene.nearest(&DistanceCollider::new(), lost, all).err(),
        scene.nearest(&DistanceCollider::new().max_distance(-1.0), Vec3::ZERO, all).err(),
    ];
    assert!(refusals.iter().all(|error| matches!(error, Some(Error::Invalid { .. }))), "{refusals:?}");
}
