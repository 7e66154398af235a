//! Temporal coherence and padding may add triangles to an answer, and never lose one.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Body, List, Mesh, Model, Ray, RayCollider, RayMode, Sphere, TreeCollider, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

const COHERENT: VolumeCollider = VolumeCollider::new().temporal_coherence(true);

#[test]
fn a_wandering_volume_never_loses_a_contact() {
    let (mesh, dice) = (TestMesh::ball(3), &mut Dice::new(1));
    let (model, view, pose) = (Model::new(&mesh.view()).unwrap(), mesh.view(), dice.pose(0.05));
    for (first_contact, pose) in [(false, None), (false, Some(&pose)), (true, None), (true, Some(&pose))] {
        // One cache serves every kind of volume in turn.
        let mut cache = VolumeCache::with_fat_coefficient(1.5);
        for kind in ShapeKind::VOLUMES {
            let (mut center, mut size, mut attitude, mut reused) = (Vec3::X, 0.3, 0, 0);
            for _ in 0..60 {
                match dice.below(12) {
                    0 => size = dice.between(0.1, 0.5),
                    1 => attitude += 1,
                    _ => center += dice.in_cube() * 0.015,
                }
                let shape = Shape::around(kind, center, size, &mut Dice::new(attitude));
                let (collider, body) = (COHERENT.first_contact(first_contact), body(&model, &view, pose));
                let report = collider.collide(&mut cache, shape.volume().unwrap(), &body).unwrap();
                let grade = if first_contact { assert_first } else { assert_no_misses };
                grade(cache.touched(), &judge(&shape, size, &mesh, pose), &shape);
                assert_eq!(report.results, cache.touched().len());
                reused += usize::from(report.temporal_hit);
            }
            assert!(reused > 10 || (kind == ShapeKind::Planes && !first_contact), "{kind:?} reused {reused} answers");
        }
    }
}

#[test]
fn a_cache_notices_a_refit_another_model_and_another_pose() {
    let (low, lift) = (TestMesh::floor(8), Affine3A::from_translation(vec3(0.0, 0.0, 5.0)));
    let high = low.clone().mapped(|at| at.with_z(5.0));
    let (low_view, high_view) = (low.view(), high.view());
    for kind in ShapeKind::VOLUMES {
        let shape = Shape::around(kind, vec3(4.3, 4.2, 5.0), 1.0, &mut Dice::new(2));
        for change in ["refit", "rebuild", "pose"] {
            let (mut model, mut cache) = (Model::new(&low_view).unwrap(), VolumeCache::new());
            let mut ask = |body: Body| COHERENT.collide(&mut cache, shape.volume().unwrap(), &body).unwrap();
            assert!(!ask(Body::new(&model, &low_view)).contact());
            match change {
                "refit" => model.refit(&high_view).unwrap(),
                "rebuild" => model = Model::new(&high_view).unwrap(),
                _ => {}
            }
            ask(if change == "pose" { Body::new(&model, &low_view).at(&lift) } else { Body::new(&model, &high_view) });
            assert_no_misses(cache.touched(), &judge(&shape, 1.0, &high, None), &change);
        }
    }
}

#[test]
fn any_fat_coefficient_is_safe() {
    let (mesh, dice) = (TestMesh::ball(2), &mut Dice::new(3));
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    for coefficient in [f32::NAN, -1.0, 0.0, 0.5, 1.0, 1e10, f32::MAX, f32::INFINITY] {
        for kind in ShapeKind::VOLUMES {
            let mut cache = VolumeCache::with_fat_coefficient(coefficient);
            for size in [0.0, 0.4, 0.4, 3.0] {
                let shape = Shape::around(kind, mesh.point_on_surface(dice), size, dice);
                COHERENT.collide(&mut cache, shape.volume().unwrap(), &Body::new(&model, &view)).unwrap();
                assert_no_misses(cache.touched(), &judge(&shape, size, &mesh, None), &(coefficient, &shape));
            }
        }
    }
}

#[test]
fn an_answer_that_was_cut_short_is_not_reused() {
    let (mesh, mut cache) = (pile(40), VolumeCache::new());
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let (capped, first) = (COHERENT.max_results(5), COHERENT.first_contact(true));
    for (collider, expected) in [(capped, 5), (COHERENT, 40), (capped, 5), (first, 1), (COHERENT, 40), (first, 1)] {
        collider.collide(&mut cache, Sphere::new(Vec3::ZERO, 1.0), &Body::new(&model, &view)).unwrap();
        assert_eq!(cache.touched().len(), expected);
    }
}

#[test]
fn a_padded_query_keeps_whatever_rounding_could_bring_into_contact() {
    let dice = &mut Dice::new(4);
    let mesh = TestMesh::ball(4).mapped(|at| at + 300.0);
    let (model, view, mut cache) = (Model::new(&mesh.view()).unwrap(), mesh.view(), VolumeCache::new());
    for pose in [None, Some(dice.pose(0.0)), Some(dice.pose(3000.0))] {
        let (triangles, body) = (mesh.placed(pose.as_ref()), body(&model, &view, pose.as_ref()));
        let step = f64::from(f32::EPSILON) * triangles[0][0].abs().max_element().max(300.0);
        for kind in ShapeKind::VOLUMES.repeat(12) {
            let shape = Shape::around(kind, triangles[dice.below(2048)][0].as_vec3(), 0.3, dice);
            VolumeCollider::new().primitive_tests(false).collide(&mut cache, shape.volume().unwrap(), &body).unwrap();
            let verdicts = triangles.iter().map(|&triangle| {
                let is_within = |steps: f64| shape.judge(triangle, steps * step) != Verdict::MustNot;
                Verdict::new(is_within(1.0), is_within(100.0))
            });
            assert_exact(cache.touched(), &verdicts.collect::<Vec<_>>(), &shape);
        }
    }
}

#[test]
fn a_cached_triangle_or_pair_is_tested_before_it_is_believed() {
    let mesh = TestMesh::ball(2);
    let (model, view, mut pairs) = (Model::new(&mesh.view()).unwrap(), mesh.view(), List::new());
    let ball = Body::new(&model, &view);
    for start in [0, 127, 128, u32::MAX] {
        let (mut triangle, mut pair) = (start, [start; 2]);
        for (x, expected) in [(0.7, (true, false)), (0.7, (true, true)), (5.0, (false, false))] {
            let ray = Ray::new(vec3(x, 0.0, 3.0), Vec3::NEG_Z);
            let report =
                RayCollider::new(RayMode::First).collide_with(&ray, &ball, Some(&mut triangle), &mut |_| Ok(()));
            assert_eq!(report.map(|report| (report.contact(), report.temporal_hit)), Ok(expected));

            let pose = Affine3A::from_translation(Vec3::X * x);
            let collider = TreeCollider::new().first_contact(true);
            let report = collider.collide_cached(&ball, &ball.at(&pose), Some(&mut pair), &mut pairs);
            assert_eq!(report.map(|report| (report.contact(), report.temporal_hit)), Ok(expected));
            assert_eq!(pairs[..], Vec::from_iter(expected.0.then_some(pair)));
        }
    }
}

#[test]
fn a_cache_does_not_hide_a_mesh_with_too_few_triangles() {
    let (vertices, triangles) =
        ([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE], [[0_u32, 1, 2], [0, 1, 3], [0, 2, 3]]);
    let (whole, short) = (Mesh::new(&vertices, &triangles), Mesh::new(&vertices, &triangles[..2]));
    let (model, pose) = (Model::new(&whole).unwrap(), Affine3A::from_translation(vec3(0.2, 0.2, -0.3)));
    let (mut cache, mut pairs) = (VolumeCache::new(), List::new());
    for (mesh, is_accepted) in [(&whole, true), (&short, false)] {
        let (body, other) = (Body::new(&model, mesh), Body::new(&model, &whole).at(&pose));
        let report = COHERENT.first_contact(true).collide(&mut cache, Sphere::new(Vec3::ZERO, 0.1), &body);
        assert_eq!(report.is_ok(), is_accepted);
        let report =
            TreeCollider::new().first_contact(true).collide_cached(&body, &other, Some(&mut [0, 1]), &mut pairs);
        assert_eq!(report.map(|report| report.temporal_hit).ok(), is_accepted.then_some(true));
    }
}
