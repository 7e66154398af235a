//! Asking every kind of model at every SIMD level, and grading the answers.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Body, List, Mesh, Model, TreeCollider};

use crate::common::*;

/// Without a pose nothing is rounded to floats, so answers are good to this share of the largest coordinate.
const UNPOSED_MARGIN: f64 = 1e-11;
/// A pose, or the matrix of a box, is a rotation only to a few float steps.
const POSED_MARGIN: f64 = 8.0 * f32::EPSILON as f64;

pub fn body<'a>(model: &'a Model, mesh: &'a Mesh, pose: Option<&'a Affine3A>) -> Body<'a> {
    pose.map_or(Body::new(model, mesh), |pose| Body::new(model, mesh).at(pose))
}

/// The verdicts on a shape of about that size.
pub fn judge(shape: &Shape, size: f32, mesh: &TestMesh, pose: Option<&Affine3A>) -> Vec<Verdict> {
    let reach = f64::from(mesh.reach() + size + pose.map_or(0.0, |pose| pose.translation.abs().max_element()));
    let margin = match (pose, shape) {
        (Some(_), _) => POSED_MARGIN * reach,
        (_, Shape::Obb(_) | Shape::Ray(..)) => POSED_MARGIN * f64::from(size) + UNPOSED_MARGIN * reach,
        _ => UNPOSED_MARGIN * reach,
    };
    judge_all(shape, &mesh.placed(pose), margin)
}

fn count_musts(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|&&verdict| verdict == Verdict::Must).count()
}

/// Checks all contacts and the first. Returns the number of contacts that had to be found.
pub fn check_shapes(mesh: &TestMesh, models: &[Model], pose: Option<&Affine3A>, shapes: &[Shape], size: f32) -> usize {
    let (view, mut musts) = (mesh.view(), 0);
    for shape in shapes {
        let verdicts = judge(shape, size, mesh, pose);
        musts += count_musts(&verdicts);
        for model in models {
            let ask = |first_contact| shape.touched(&body(model, &view, pose), first_contact).unwrap();
            let [all, first] = same_at_every_level(|| [false, true].map(ask));
            assert_exact(&all, &verdicts, shape);
            assert_first(&first, &verdicts, shape);
            assert_eq!(all.is_empty(), first.is_empty(), "{shape:?}");
        }
    }
    musts
}

/// Checks shapes of every kind, scattered over the surface.
pub fn check_scattered(mesh: &TestMesh, pose: Option<&Affine3A>, size: f32, count: usize) {
    let in_world = mesh.clone().mapped(|vertex| pose.map_or(vertex, |pose| pose.transform_point3(vertex)));
    let shapes = Shape::scattered(&in_world, size, count, &mut Dice::new(2));
    let musts = check_shapes(mesh, &mesh.models(), pose, &shapes, size);
    assert!(musts >= count, "only {musts} contacts are certain, so this proves little");
}

pub fn touching_pairs(first: &Body, second: &Body, first_contact: bool) -> Vec<[u32; 2]> {
    let mut pairs = List::new();
    let report = TreeCollider::new().first_contact(first_contact).collide(first, second, &mut pairs).unwrap();
    assert_eq!((report.results, report.contact()), (pairs.len(), !pairs.is_empty()));
    pairs.to_vec()
}

/// Checks each kind of one mesh against another kind of the other. Returns the number of pairs that had to be found.
pub fn check_pairs(meshes: [&TestMesh; 2], poses: [Option<&Affine3A>; 2]) -> usize {
    let reach = f64::from(meshes[0].reach() + meshes[1].reach());
    let margin = reach * if poses[0].is_some() { 1e-9 } else { UNPOSED_MARGIN };
    let verdicts = judge_pairs(&meshes[0].placed(poses[0]), &meshes[1].placed(poses[1]), margin);
    let (views, models) = (meshes.map(TestMesh::view), meshes.map(TestMesh::models));
    for kinds in [[0, 1], [1, 2], [2, 3], [3, 0]] {
        let [first, second] = [0, 1].map(|side| body(&models[side][kinds[side]], &views[side], poses[side]));
        let answers = same_at_every_level(|| [false, true].map(|only_one| touching_pairs(&first, &second, only_one)));
        let number = |[a, b]: [u32; 2]| a * meshes[1].triangles.len() as u32 + b;
        let [all, first] = answers.map(|pairs| pairs.into_iter().map(number).collect::<Vec<_>>());
        assert_exact(&all, &verdicts, &poses);
        assert_first(&first, &verdicts, &poses);
        assert_eq!(all.is_empty(), first.is_empty());
    }
    count_musts(&verdicts)
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// The same triangle, that many times.
pub fn pile(count: usize) -> TestMesh {
    TestMesh::from_corners(std::iter::repeat_n([vec3(-1.5, -1.0, 0.25), vec3(1.5, -1.0, -0.25), Vec3::Y], count))
}

/// Every result, in order, of the shapes and of the body against a turned copy of itself.
pub fn all_answers(body: &Body, shapes: &[Shape]) -> (Vec<Vec<u32>>, Vec<[u32; 2]>) {
    let touched = shapes.iter().flat_map(|shape| [false, true].map(|first| shape.touched(body, first).unwrap()));
    (touched.collect(), touching_pairs(body, &body.at(&Dice::new(1).pose(0.1)), false))
}
