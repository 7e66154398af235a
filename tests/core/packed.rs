//! A packed model answers as a plain one does, bit for bit, though its rays take another way through the leaves.

use opcode::glam::{Vec3, vec3};
use opcode::{Body, BuildOptions, List, MaterialFilter, Mesh, Model, Ray, RayCollider, RayHit, RayMode, Threads};

use crate::checks::*;
use crate::common::*;

fn packed(mesh: &Mesh) -> Model {
    Model::build(mesh, &BuildOptions::default().packed(true)).unwrap()
}

/// Rays at corners, edges and faces, from near and far, along the axes and between them, and of any length.
fn testing_rays(mesh: &TestMesh, dice: &mut Dice) -> Vec<Ray> {
    let aim = |_| {
        let [a, b, c] = mesh.corners(dice.below(mesh.triangles.len()) as u32);
        let target = [a, a.midpoint(b), b.lerp(c, 0.3), (a + b + c) / 3.0][dice.below(4)];
        let ways = [dice.direction(), dice.direction(), Vec3::AXES[dice.below(3)], vec3(1.0, -1.0, 1.0), b - a];
        let size = (b - a).abs().max_element() * [0.0, 1.0, 40.0, 1e5][dice.below(4)];
        let origin = target - ways[dice.below(ways.len())].normalize_or_zero() * size;
        let direction = if size > 0.0 { target - origin } else { dice.direction() };
        Ray::new(origin, direction * [1.0, 1.0, 1e-20, 1e20][dice.below(4)])
    };
    (0..300).map(aim).filter(|ray| ray.origin.length() < 1e17 && ray.direction.is_finite()).collect()
}

/// The hits of each ray in each mode, and then those of a batch.
fn every_hit(rays: &[Ray], body: &Body) -> Vec<Vec<RayHit>> {
    let (mut all, mut hits) = (vec![], List::new());
    for (culling, reach) in [(false, f32::MAX), (true, 1.5)] {
        let with = |mode| RayCollider::new(mode).culling(culling).max_distance(reach);
        for collider in [RayMode::All, RayMode::Closest, RayMode::First].map(with) {
            all.extend(rays.iter().map(|ray| collider.collide(ray, body, &mut hits).map(|_| hits.to_vec()).unwrap()));
        }
        let mut batch = vec![RayHit::MISS; rays.len()];
        with(RayMode::Closest).cast_batch(rays, body, None, &mut batch).unwrap();
        all.push(batch);
    }
    all
}

#[test]
fn rays_hit_what_they_hit_in_a_plain_model() {
    let (dice, mut total) = (&mut Dice::new(1), 0);
    let spoiled = |value: f32| TestMesh::ball(3).mapped(|at| if at.x > 0.9 { at.with_y(value) } else { at });
    let ordinary = [TestMesh::floor(1), TestMesh::floor(50), TestMesh::soup(900, 0.3, dice), TestMesh::ball(5)];
    let meshes = (ordinary.into_iter())
        .chain([1e-17, 1e-9, 1e12].map(|scale| TestMesh::ball(3).mapped(|at| at * scale)))
        .chain([TestMesh::ball(4).mapped(|at| at + vec3(3000.0, -900.0, 40.0))])
        .chain([f32::NAN, f32::INFINITY, f32::MAX, -1e25, 1e10].map(spoiled))
        .chain(TestMesh::hostile(200).map(|(_, mesh)| mesh));
    for (number, mesh) in meshes.enumerate() {
        let (view, rays) = (mesh.view(), testing_rays(&mesh, dice));
        let options = BuildOptions::default().quantized(number % 2 == 0);
        let [plain, packed] = [false, true].map(|on| Model::build(&view, &options.packed(on)).unwrap());
        let expected = every_hit(&rays, &Body::new(&plain, &view));
        at_every_level(|level| {
            let found = every_hit(&rays, &Body::new(&packed, &packed.packed_mesh().unwrap()));
            for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
                assert_eq!(found, expected, "mesh {number}, answer {index}, {level}");
            }
        });
        total += expected[..rays.len()].iter().filter(|hits| !hits.is_empty()).count();
    }
    assert!(total > 2500, "{total}");
}

/// Rounding lets such a ray cross a triangle's plane anywhere, and only boxes keep its hits near.
#[test]
fn so_do_rays_within_rounding_of_a_plane() {
    let (mesh, dice) = (TestMesh::floor(8), &mut Dice::new(2));
    let graze = |_| {
        let slope = 10_f32.powf(dice.between(-14.5, -12.0));
        Ray::new(mesh.point_on_surface(dice) * 1.2, [dice.direction(), Vec3::X][dice.below(2)].with_z(slope))
    };
    let (view, rays) = (mesh.view(), Vec::from_iter((0..500).map(graze)));
    let (plain, packed) = (Model::new(&view).unwrap(), packed(&view));
    let expected = every_hit(&rays, &Body::new(&plain, &view));
    assert!(expected[..rays.len()].concat().len() > 200);
    assert!(same_at_every_level(|| every_hit(&rays, &Body::new(&packed, &view))) == expected);
}

#[test]
fn rays_honour_a_filter() {
    let mesh = TestMesh::floor(6);
    let (model, view, rays) = (packed(&mesh.view()), mesh.view(), testing_rays(&mesh, &mut Dice::new(4)));
    let body = Body::new(&model, &view);
    assert_eq!(every_hit(&rays, &body.filtered(&MaterialFilter::ALL)), every_hit(&rays, &body));
    assert!(every_hit(&rays, &body.filtered(&MaterialFilter::NONE)).concat().iter().all(|&hit| hit == RayHit::MISS));
}

#[test]
fn every_triangle_is_copied_on_any_threads() {
    let (dice, threads) = (&mut Dice::new(7), Threads::new(3).unwrap());
    for count in [1, 9, 1023, 1024, 1025, 4096, 5003] {
        let mesh = TestMesh::soup(count, 0.02, dice);
        let model = Model::build(&mesh.view(), &BuildOptions::default().threads(&threads).packed(true)).unwrap();
        let copy = model.packed_mesh().unwrap();
        assert_eq!((copy.triangle_count(), model.validate(&copy)), (count, Ok(())));
        assert!((0..count as u32).all(|id| copy.triangle(id) == Ok(mesh.corners(id))));
        assert_eq!(copy.triangle(count as u32).unwrap_err().to_string(), "the triangle is not in the mesh");
    }
}

/// Triangles that are not finite keep their places.
#[test]
fn a_refit_brings_back_what_was_hidden() {
    let (ball, dice) = (TestMesh::ball(3), &mut Dice::new(5));
    let mut model = packed(&TestMesh::ball(3).mapped(|at| if at.z > 0.0 { Vec3::NAN } else { at }).view());
    model.refit(&ball.view()).unwrap();
    let (copy, collider) = (model.packed_mesh().unwrap(), RayCollider::default().culling(false));
    for _ in 0..200 {
        let hit = collider.cast(&Ray::new(Vec3::ZERO, dice.direction()), &Body::new(&model, &copy)).unwrap();
        assert!(hit.is_some_and(|hit| (hit.distance - 1.0).abs() < 0.05), "{hit:?}");
    }
}

#[test]
fn a_packed_model_and_its_copy_outlive_their_mesh() {
    let mesh = TestMesh::ball(3);
    let shapes = Shape::scattered(&mesh, 0.3, 5, &mut Dice::new(2));
    let plain = Model::new(&mesh.view()).unwrap();
    let expected = all_answers(&Body::new(&plain, &mesh.view()), &shapes);
    let copy = packed(&mesh.view()).try_clone().unwrap();
    drop(mesh);
    assert!(plain.packed_mesh().is_none());
    assert_eq!(all_answers(&Body::new(&copy, &copy.packed_mesh().unwrap()), &shapes), expected);
}

#[test]
fn a_packed_model_copies_the_new_vertices() {
    let (ball, moved) = (TestMesh::ball(2), TestMesh::ball(2).mapped(|at| at * 3.0 + 1.0));
    let mut model = packed(&ball.view());
    model.refit(&moved.view()).unwrap();
    for shape in Shape::scattered(&moved, 1.0, 6, &mut Dice::new(3)) {
        let found = shape.touched(&Body::new(&model, &model.packed_mesh().unwrap()), false).unwrap();
        assert_exact(&found, &judge(&shape, 1.0, &moved, None), &shape);
    }
}
