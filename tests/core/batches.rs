//! Batches answer as their queries do one at a time, with and without threads.

use opcode::glam::{Affine3A, Vec3};
use opcode::{
    Body, Error, List, Mesh, Ray, RayCollider, RayHit, RayMode, Sphere, Threads, VolumeCache, VolumeCollider,
};

use crate::common::*;

fn rays_at(mesh: &TestMesh, count: usize, dice: &mut Dice) -> Vec<Ray> {
    let aim = |_| {
        let origin = dice.in_cube() * 2.0 * mesh.reach();
        Ray::new(origin, mesh.point_on_surface(dice) + dice.in_cube() - origin)
    };
    (0..count).map(aim).collect()
}

fn groups<'a, T>(items: &'a [T], ends: &'a [usize]) -> impl Iterator<Item = &'a [T]> {
    assert_eq!(ends.last(), Some(&items.len()));
    [0].iter().chain(ends).zip(ends).map(|(&start, &end)| &items[start..end])
}

/// The dense soup makes parties give up, and the count leaves some rays without one.
#[test]
fn cast_batch_finds_what_single_rays_do() {
    let (dice, threads) = (&mut Dice::new(1), Threads::new(3).unwrap());
    for mesh in [TestMesh::terrain(40, 1.0, dice), TestMesh::soup(4000, 0.5, dice), TestMesh::soup(5, 1.0, dice)] {
        let (view, pose, rays) = (mesh.view(), dice.pose(0.5), rays_at(&mesh, 1003, dice));
        for (model, mode) in
            mesh.models().iter().zip([RayMode::Closest, RayMode::First, RayMode::All, RayMode::Closest])
        {
            let body = Body::new(model, &view).at(&pose);
            let collider = RayCollider::new(mode).culling(dice.flip()).max_distance(1.05);
            let cast = |threads| {
                let mut hits = vec![RayHit::MISS; rays.len()];
                (collider.cast_batch(&rays, &body, threads, &mut hits).unwrap(), hits)
            };
            let (report, hits) = same_at_every_level(|| cast(None));
            assert_eq!(cast(Some(&threads)), (report, hits.clone()));
            let singles: Vec<_> = rays.iter().map(|ray| collider.cast(ray, &body).unwrap()).collect();
            assert_eq!(report.results, singles.iter().flatten().count());
            assert!(report.results > 0 && report.results < rays.len());
            for (hit, single) in hits.into_iter().zip(singles) {
                match mode {
                    RayMode::First => assert_eq!(hit != RayHit::MISS, single.is_some()),
                    _ => assert_eq!(hit, single.unwrap_or(RayHit::MISS)),
                }
            }
        }
    }
}

/// Rays that run side by side walk in crowds, which break up at any depth, or come to leaves whole.
#[test]
fn a_picture_is_that_of_single_rays() {
    let (dice, mut seen) = (&mut Dice::new(5), 0);
    let ordinary = [TestMesh::ball(5), TestMesh::soup(1500, 0.2, dice), TestMesh::soup(30, 1.0, dice)];
    for mesh in ordinary.into_iter().chain(TestMesh::hostile(600).map(|(_, mesh)| mesh)) {
        let (view, mut total) = (mesh.view(), 0);
        for (model, pixel) in mesh.models().iter().zip([0.0, 1e-3, 1e-2, 5e-2]) {
            let (body, collider) = (Body::new(model, &view), RayCollider::new(RayMode::Closest).culling(false));
            let (turn, target) = (dice.rotation() * mesh.reach().min(1e9), mesh.point_on_surface(dice));
            let through =
                |index: i32| Vec3::new((index % 40 - 20) as f32 * pixel, (index / 40 - 7) as f32 * pixel, 2.0);
            let rays: Vec<_> =
                (0..600).map(|index| Ray::new(target - turn.z_axis * 2.0, turn * through(index))).collect();
            let (report, hits) = same_at_every_level(|| {
                let mut hits = vec![RayHit::MISS; rays.len()];
                (collider.cast_batch(&rays, &body, None, &mut hits).unwrap(), hits)
            });
            for (ray, hit) in rays.iter().zip(hits) {
                assert_eq!(collider.cast(ray, &body).unwrap().unwrap_or(RayHit::MISS), hit);
            }
            total += report.results;
        }
        seen += usize::from(total > 500);
    }
    // Two of the hostile meshes have no area.
    assert_eq!(seen, 6);
}

/// Products underflow with the one, and distances with the other.
#[test]
fn the_length_of_a_direction_changes_no_triangle() {
    let (dice, collider) = (&mut Dice::new(6), RayCollider::new(RayMode::Closest).culling(false));
    for (scale, length) in [(1e11, 1e-40), (1e-12, 1e38)] {
        let mesh = TestMesh::ball(5).mapped(|point| point * scale);
        let (view, [model, ..]) = (mesh.view(), mesh.models());
        let body = Body::new(&model, &view);
        let aim = |_| {
            let from_afar = if length > 1.0 { dice.in_cube() * scale } else { Vec3::ZERO };
            Ray::new(mesh.vertices[dice.below(mesh.vertices.len())] + from_afar, dice.direction() * length)
        };
        let (rays, mut hits): (Vec<_>, _) = ((0..1000).map(aim).collect(), vec![RayHit::MISS; 1000]);
        at_every_level(|_| {
            assert!(collider.cast_batch(&rays, &body, None, &mut hits).unwrap().results > 200);
            for (ray, hit) in rays.iter().zip(&hits) {
                // Scaling by a power of two is exact.
                let usual =
                    Ray::new(ray.origin, ray.direction * if length > 1.0 { 2_f32.powi(-120) } else { 2_f32.powi(120) });
                for ray in [ray, &usual] {
                    assert_eq!(collider.cast(ray, &body).unwrap().unwrap_or(RayHit::MISS).triangle, hit.triangle);
                    let any = RayCollider::new(RayMode::First).culling(false).cast(ray, &body).unwrap();
                    assert_eq!(any.is_some(), *hit != RayHit::MISS);
                }
            }
        });
    }
}

/// Neighbours of the triangle that such a ray hits are within rounding of a hit, so any change to the walk would show.
#[test]
fn a_batch_of_grazing_rays_is_the_same_at_every_level() {
    let (dice, mesh) = (&mut Dice::new(4), TestMesh::floor(32));
    let (view, [model, ..], collider) = (mesh.view(), mesh.models(), RayCollider::new(RayMode::Closest).culling(false));
    for slope in [1e-9, 1e-13] {
        let graze = |_| {
            let direction = dice.direction().with_z(-slope);
            Ray::new(mesh.point_on_surface(dice) - direction * dice.between(1.0, 20.0), direction)
        };
        let rays: Vec<Ray> = (0..2000).map(graze).collect();
        let (report, _) = same_at_every_level(|| {
            let mut hits = vec![RayHit::MISS; rays.len()];
            (collider.cast_batch(&rays, &Body::new(&model, &view), None, &mut hits).unwrap(), hits)
        });
        assert!(report.results > 1000, "{report:?}");
    }
}

/// Each triangle is there many times over, in several leaves.
#[test]
fn the_lowest_of_equally_near_triangles_is_the_closest() {
    let (dice, floor) = (&mut Dice::new(3), TestMesh::floor(4));
    let count = floor.view().triangle_count() as u32;
    for copies in [2, 11, 500] {
        let mesh = TestMesh::from_corners((0..copies * count).map(|id| floor.corners((id % count) as _)));
        let (view, rays) = (mesh.view(), rays_at(&floor, 100, dice));
        for model in mesh.models() {
            let (body, collider) = (Body::new(&model, &view), RayCollider::new(RayMode::Closest).culling(false));
            let hits = same_at_every_level(|| {
                let mut hits = vec![RayHit::MISS; rays.len()];
                collider.cast_batch(&rays, &body, None, &mut hits).unwrap();
                hits
            });
            assert!(hits.iter().filter(|&&hit| hit != RayHit::MISS).count() > 20);
            for (ray, hit) in rays.iter().zip(hits) {
                assert_eq!(collider.cast(ray, &body).unwrap().unwrap_or(RayHit::MISS), hit);
                assert!(hit == RayHit::MISS || hit.triangle < count, "{hit:?}");
            }
        }
    }
}

#[test]
fn listing_batches_are_the_single_answers_in_order() {
    let (dice, pool) = (&mut Dice::new(2), Threads::new(2).unwrap());
    let mesh = TestMesh::terrain(30, 1.0, dice);
    let (view, [model, ..]) = (mesh.view(), mesh.models());
    let (body, rays, shapes) =
        (Body::new(&model, &view), rays_at(&mesh, 700, dice), Shape::scattered(&mesh, 2.0, 120, dice));
    let volumes: Vec<_> = shapes.iter().filter_map(Shape::volume).collect();
    for (threads, first, cap) in [(None, false, 5), (Some(&pool), false, usize::MAX), (Some(&pool), true, 1)] {
        let collider =
            RayCollider::new(if first { RayMode::First } else { RayMode::All }).culling(false).max_results(cap);
        let (mut hits, mut single, mut ends) = (List::new(), List::new(), vec![0; rays.len()]);
        assert_eq!(collider.collide_batch(&rays, &body, threads, &mut hits, &mut ends).unwrap().results, hits.len());
        for (ray, group) in rays.iter().zip(groups(&hits, &ends)) {
            collider.collide(ray, &body, &mut single).unwrap();
            assert_eq!(group, &single[..]);
        }

        let collider = VolumeCollider::new().first_contact(first).max_results(cap);
        let (mut touched, mut cache, mut ends) = (List::new(), VolumeCache::new(), vec![0; volumes.len()]);
        let report = collider.collide_batch(&volumes, &body, threads, &mut touched, &mut ends).unwrap();
        assert_eq!((report.results, report.truncated), (touched.len(), cap == 5));
        for (&volume, group) in volumes.iter().zip(groups(&touched, &ends)) {
            collider.collide(&mut cache, volume, &body).unwrap();
            assert_eq!(group, cache.touched());
        }
    }
}

#[test]
fn one_bad_query_refuses_the_batch_by_its_number() {
    let (mesh, pool) = (TestMesh::floor(4), Threads::new(2).unwrap());
    let (view, [model, ..]) = (mesh.view(), mesh.models());
    let body = Body::new(&model, &view);
    for threads in [None, Some(&pool)] {
        let mut rays = vec![Ray::new(Vec3::Z, -Vec3::Z); 1000];
        (rays[600].direction, rays[900].origin) = (Vec3::INFINITY, Vec3::NAN);
        let mut hits = vec![RayHit::MISS; 1000];
        let error = RayCollider::default().cast_batch(&rays, &body, threads, &mut hits).unwrap_err();
        assert_eq!(error.to_string(), "query 600 of the batch: the ray's direction is not finite");
        assert!(hits.iter().all(|&hit| hit == RayHit::MISS));
        let error = RayCollider::default().cast_batch(&rays, &body, threads, &mut hits[1..]).unwrap_err();
        assert!(matches!(error, Error::WrongCount { expected: 1000, found: 999, .. }));

        let (mut spheres, mut touched, mut ends) =
            (vec![Sphere::new(Vec3::ZERO, 1.0); 1000], List::new(), vec![7; 1000]);
        spheres[300].radius = -1.0;
        let error = VolumeCollider::new().collide_batch(&spheres, &body, threads, &mut touched, &mut ends).unwrap_err();
        assert!(matches!(error, Error::InBatch { index: 300, .. }) && touched.is_empty() && ends == [0; 1000]);
    }
}

#[test]
fn a_callback_stays_on_the_callers_thread() {
    let (mesh, pool, caller) = (TestMesh::floor(8), Threads::new(2).unwrap(), std::thread::current().id());
    let corners = |triangle| {
        assert_eq!(std::thread::current().id(), caller);
        mesh.corners(triangle)
    };
    let (view, [model, ..]) = (Mesh::from_fn(128, &corners), mesh.models());
    let (rays, mut hits) = (vec![Ray::new(Vec3::Z, -Vec3::Z); 2000], vec![RayHit::MISS; 2000]);
    let report = RayCollider::default().cast_batch(&rays, &Body::new(&model, &view), Some(&pool), &mut hits).unwrap();
    assert_eq!(report.results, 2000);
}

/// Rays from one point share their work at each branch. These pass through corners, where several boxes only just meet
/// them, and some run along an axis.
#[test]
fn a_scanner_inside_a_closed_mesh_finds_no_gap() {
    let (dice, collider) = (&mut Dice::new(7), RayCollider::new(RayMode::Closest).culling(false));
    for (centre, size) in [(Vec3::ZERO, 1.0), (Vec3::new(3e3, -1e3, 10.0), 1.0), (Vec3::ZERO, 1e-9), (Vec3::ONE, 1e9)] {
        let mesh = TestMesh::ball(4).mapped(|point| centre + point * size);
        let (view, pose) = (mesh.view(), dice.pose(size));
        for (model, pose) in mesh.models().iter().zip([Affine3A::IDENTITY, pose].iter().cycle()) {
            let (body, eye) = (Body::new(model, &view).at(pose), centre + dice.in_cube() * 0.4 * size);
            let along_axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let mut ways: Vec<_> = mesh.vertices.iter().map(|&corner| corner - eye).chain(along_axes).collect();
            ways.sort_by_key(|way| way.is_negative_bitmask());
            let aim = |way| Ray::new(pose.transform_point3(eye), pose.transform_vector3(way));
            let rays: Vec<_> = ways.into_iter().map(aim).collect();
            let (report, hits) = same_at_every_level(|| {
                let mut hits = vec![RayHit::MISS; rays.len()];
                (collider.cast_batch(&rays, &body, None, &mut hits).unwrap(), hits)
            });
            assert_eq!(report.results, rays.len());
            for (ray, hit) in rays.iter().zip(hits) {
                assert_eq!(collider.cast(ray, &body).unwrap(), Some(hit));
            }
        }
    }
}
