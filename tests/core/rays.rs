//! What only rays have: modes, culling, distances, and the promise that none slips between triangles.

use opcode::glam::{Vec3, vec3};
use opcode::{Body, Error, List, Model, Ray, RayCollider, RayHit, RayMode};

use crate::checks::*;
use crate::common::*;

fn hits(collider: RayCollider, ray: &Ray, body: &Body) -> Vec<RayHit> {
    same_at_every_level(|| {
        let mut hits = List::new();
        assert_eq!(collider.collide(ray, body, &mut hits).unwrap().results, hits.len());
        hits.to_vec()
    })
}

fn two_sided(mode: RayMode) -> RayCollider {
    RayCollider::new(mode).culling(false)
}

#[test]
fn modes_culling_and_hit_points_agree() {
    let dice = &mut Dice::new(1);
    let (mesh, pose, mut total) = (TestMesh::soup(400, 0.4, dice), dice.pose(0.5), 0);
    for (model, pose) in mesh.models().iter().zip([None, Some(&pose), Some(&pose), None]) {
        let (view, triangles) = (mesh.view(), mesh.placed(pose));
        let body = body(model, &view, pose);
        for _ in 0..100 {
            let ray = Ray::new(dice.in_cube(), dice.direction() * [1.0, 1e-6, 1e6][dice.below(3)]);
            let all = hits(two_sided(RayMode::All), &ray, &body);
            total += all.len();
            for hit in &all {
                let [a, b, c] = triangles[hit.triangle as usize];
                let on_triangle = a + (b - a) * f64::from(hit.u) + (c - a) * f64::from(hit.v);
                assert!(on_triangle.as_vec3().distance(ray.origin + ray.direction * hit.distance) < 1e-5, "{hit:?}");
            }
            let faces_ray =
                |hit: &&RayHit| reference::normal(triangles[hit.triangle as usize]).dot(ray.direction.as_dvec3()) < 0.0;
            let front: Vec<_> = all.iter().filter(faces_ray).copied().collect();
            assert_eq!(hits(RayCollider::new(RayMode::All), &ray, &body), front);

            for (culling, candidates) in [(false, &all), (true, &front)] {
                let with = |mode| RayCollider::new(mode).culling(culling);
                let nearest = candidates.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)).copied();
                assert_eq!(hits(with(RayMode::Closest), &ray, &body), Vec::from_iter(nearest));
                assert_eq!(with(RayMode::All).cast(&ray, &body), Ok(nearest));
                let first = hits(with(RayMode::First), &ray, &body);
                assert_eq!(first.len(), candidates.len().min(1));
                assert!(first.iter().all(|hit| candidates.contains(hit)));
            }
        }
    }
    assert!(total > 500);
}

/// A long ray is searched in two halves, of which either may be empty, sparse or dense.
#[test]
fn the_closest_hit_is_found_in_either_half() {
    let dice = &mut Dice::new(9);
    let (ball, cloud) = (TestMesh::ball(5), TestMesh::soup(5000, 0.3, dice));
    let far_cloud = (0..5000).map(|id| cloud.corners(id)).chain([ball.corners(0).map(|corner| corner - 4.0)]);
    // Each sheet is square to an axis, and the middle one is where rays from side to side are cut.
    let floor = TestMesh::floor(30);
    let height = floor.reach();
    let sheets = (0..5400).map(|id| floor.corners(id / 3).map(|corner| corner.with_z((id % 3) as f32 * height)));
    for mesh in [TestMesh::from_corners(far_cloud), TestMesh::from_corners(sheets), ball] {
        let (view, models, pose, mut total) = (mesh.view(), mesh.models(), dice.pose(0.5), 0);
        let triangles = mesh.placed(Some(&pose));
        for (model, length) in models.iter().zip([1.0, 1e-6, 1e6, 3.0]) {
            let (body, collider) = (body(model, &view, Some(&pose)), two_sided(RayMode::Closest));
            let aim = |_| {
                let origin = dice.in_cube() * 2.0 * mesh.reach();
                let direction = (mesh.point_on_surface(dice) + dice.in_cube() * 0.3 - origin).normalize() * length;
                Ray::new(pose.transform_point3(origin), pose.transform_vector3(direction))
            };
            let rays: Vec<_> = (0..60).map(aim).collect();
            let mut batch = vec![RayHit::MISS; rays.len()];
            collider.cast_batch(&rays, &body, None, &mut batch).unwrap();
            for (ray, in_batch) in rays.iter().zip(batch) {
                let hit = hits(collider, ray, &body).pop().unwrap_or(RayHit::MISS);
                assert_eq!(hit, in_batch);
                let all = hits(two_sided(RayMode::All), ray, &body);
                let rank = |hit: &&RayHit| hit.distance.to_bits();
                assert_eq!(hit.distance, all.iter().min_by_key(rank).unwrap_or(&RayHit::MISS).distance);
                let reach = f64::from(hit.distance.min(8.0 * mesh.reach() / length)) * 0.999;
                let before = [ray.origin.as_dvec3(), ray.origin.as_dvec3() + ray.direction.as_dvec3() * reach];
                assert!(!triangles.iter().any(|&triangle| reference::pierces(before, triangle, 1e-4)), "{ray:?}");
                total += usize::from(hit != RayHit::MISS);
            }
        }
        assert!(total > 150, "{total}");
    }
}

/// The distance to such a hit is zero, and a step along such a ray is nearly infinite.
#[test]
fn the_longest_direction_finds_the_triangle_that_it_starts_on() {
    for mesh in [TestMesh::floor(3), TestMesh::floor(50)] {
        let (view, dice) = (mesh.view(), &mut Dice::new(10));
        for (model, length) in mesh.models().iter().zip([f32::MAX, -f32::MAX, 3e38, 1e30]) {
            let (body, ray) = (Body::new(model, &view), Ray::new(mesh.point_on_surface(dice), Vec3::Z * length));
            let (all, mut batch) = (hits(two_sided(RayMode::All), &ray, &body), [RayHit::MISS]);
            assert!(all.len() == 1 && all[0].distance == 0.0, "{all:?}");
            assert_eq!(hits(two_sided(RayMode::Closest), &ray, &body), all);
            two_sided(RayMode::Closest).cast_batch(&[ray], &body, None, &mut batch).unwrap();
            assert_eq!(batch, all[..]);
        }
    }
}

#[test]
fn a_segment_ends_just_before_its_maximum_distance() {
    let (mesh, dice) = (TestMesh::ball(3), &mut Dice::new(2));
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let body = Body::new(&model, &view);
    for _ in 0..200 {
        let ray = Ray::new(dice.in_cube() * 0.5, dice.direction());
        let distance = two_sided(RayMode::Closest).cast(&ray, &body).unwrap().unwrap().distance;
        for mode in [RayMode::All, RayMode::Closest, RayMode::First] {
            let reaches = |limit| !hits(two_sided(mode).max_distance(limit), &ray, &body).is_empty();
            assert_eq!([-1.0, 0.0, distance].map(reaches), [false; 3]);
            assert_eq!([distance.next_up(), f32::INFINITY].map(reaches), [true; 2]);
        }
    }
}

#[test]
fn no_ray_leaves_a_closed_mesh_by_an_edge_or_a_vertex() {
    let dice = &mut Dice::new(3);
    for (scale, center) in [(1.0, Vec3::ZERO), (1e-10, Vec3::ZERO), (1e10, Vec3::ZERO), (1.0, vec3(900.0, -70.0, 4.0))]
    {
        let mesh = TestMesh::ball(2).mapped(|vertex| vertex * scale + center);
        let (models, view) = (mesh.models(), mesh.view());
        for (id, model) in (0..128).zip(models.iter().cycle()) {
            let [a, b, c] = mesh.corners(id);
            for target in [a, b, c, a.midpoint(b), b.midpoint(c), c.lerp(a, dice.between(0.0, 1.0))] {
                for origin in [center, center + dice.in_cube() * (0.4 * scale)] {
                    let ray = Ray::new(origin, target - origin);
                    let found = hits(two_sided(RayMode::Closest), &ray, &Body::new(model, &view));
                    assert!(found.len() == 1 && (found[0].distance - 1.0).abs() < 1e-3, "{ray:?}: {found:?}");
                }
            }
        }
    }
}

#[test]
fn a_ray_along_an_axis_hits_every_triangle_at_an_edge_or_a_vertex() {
    for turn in [|point: Vec3| point, |point: Vec3| vec3(point.z, point.x, point.y), |point: Vec3| -point] {
        let mesh = TestMesh::floor(10).mapped(turn);
        for model in &mesh.models() {
            for (x, y) in (2..20).flat_map(|x| (2..20).map(move |y| (x, y))) {
                let (spot, expected) = (vec3(x as f32, y as f32, 0.0) / 2.0, if (x | y) & 1 == 0 { 6 } else { 2 });
                // The second ray starts on the floor, and the third has a slope that a float can barely hold.
                for (height, slope) in [(3.0, 0.0), (0.0, -0.0), (3.0, 1e-44)] {
                    let ray = Ray::new(turn(spot.with_z(height)), turn(vec3(slope, 0.0, -1.0)));
                    let found = hits(two_sided(RayMode::All), &ray, &Body::new(model, &mesh.view()));
                    assert_eq!(Vec::from_iter(found.iter().map(|hit| hit.distance)), vec![height; expected], "{ray:?}");
                }
            }
        }
    }
}

#[test]
fn a_ray_in_the_plane_of_a_triangle_does_not_hit_it() {
    let mesh = TestMesh::floor(4);
    let ray = Ray::new(vec3(-1.0, 0.3, 0.0), vec3(1.0, 0.5, 0.0));
    assert_eq!(hits(two_sided(RayMode::All), &ray, &Body::new(&mesh.models()[0], &mesh.view())), []);
}

#[test]
fn a_ray_that_goes_nowhere_hits_nothing_and_spoils_no_batch() {
    let mesh = TestMesh::floor(40);
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let (body, on_floor) = (Body::new(&model, &view), vec3(1.75, 1.25, 0.0));
    for origin in [on_floor, on_floor + Vec3::Z] {
        let still = Ray::new(origin, Vec3::ZERO);
        for mode in [RayMode::All, RayMode::Closest, RayMode::First] {
            assert_eq!(hits(two_sided(mode), &still, &body), []);
        }
        let (mut rays, mut found) = ([Ray::new(on_floor + Vec3::Z, Vec3::NEG_Z); 9], [RayHit::MISS; 9]);
        rays[3] = still;
        let report = two_sided(RayMode::Closest).cast_batch(&rays, &body, None, &mut found).unwrap();
        assert!(report.results == 8 && found[3] == RayHit::MISS && report.triangle_tests < 100, "{report:?}");
    }
}

#[test]
fn a_failing_hit_function_cancels_the_query() {
    let (mesh, mut calls) = (pile(50), 0);
    let (model, ray) = (Model::new(&mesh.view()).unwrap(), Ray::new(Vec3::Z, Vec3::NEG_Z));
    let outcome = two_sided(RayMode::All).collide_with(&ray, &Body::new(&model, &mesh.view()), None, &mut |_| {
        calls += 1;
        if calls < 3 { Ok(()) } else { Err(Error::Cancelled) }
    });
    assert_eq!((outcome, calls), (Err(Error::Cancelled), 3));
}
