//! However the same triangles are stored, the answers and their order are the same.

use opcode::glam::Vec3;
use opcode::{Body, BuildOptions, Mesh, Model};

use crate::checks::*;
use crate::common::*;

/// Each three values, and then a gap of rubbish. The last has no gap, so nothing past it may be read.
fn interleave<T: Copy>(items: impl Iterator<Item = [T; 3]>, gap: &[T]) -> Vec<T> {
    items.map(Vec::from).collect::<Vec<_>>().join(gap)
}

#[test]
fn every_format_gives_the_same_answers() {
    let dice = &mut Dice::new(1);
    let mesh = TestMesh::terrain(9, 0.8, dice).mapped(|vertex| vertex / 9.0 - 0.5);
    let shapes = Shape::scattered(&mesh, 0.3, 10, dice);
    let answers =
        |view: &Mesh| same_at_every_level(|| all_answers(&Body::new(&Model::new(view).unwrap(), view), &shapes));
    let expected = answers(&mesh.view());

    let short: Vec<_> = mesh.triangles.iter().map(|indices| indices.map(|index| index as u16)).collect();
    let doubles: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.as_dvec3() * (1.0 + 1e-12)).collect();
    let loose: Vec<_> = (0..mesh.triangles.len() as u32).flat_map(|id| mesh.corners(id)).collect();
    let loose_doubles: Vec<_> = loose.iter().map(|vertex| vertex.as_dvec3().to_array()).collect();
    let spaced_floats = interleave(mesh.vertices.iter().map(Vec3::to_array), &[f32::NAN; 5]);
    let spaced_doubles = interleave(doubles.iter().map(|vertex| vertex.to_array()), &[f64::INFINITY]);
    let spaced_long = interleave(mesh.triangles.iter().copied(), &[u32::MAX]);
    let spaced_short = interleave(short.iter().copied(), &[u16::MAX; 2]);
    let corners = |id| mesh.corners(id);
    let packed = Model::build(&mesh.view(), &BuildOptions::default().packed(true)).unwrap();
    let formats = [
        Mesh::new(&mesh.vertices, &short),
        Mesh::new(&doubles, &mesh.triangles),
        Mesh::new(&doubles, &short),
        Mesh::unindexed(&loose),
        Mesh::unindexed(&loose_doubles),
        Mesh::strided(&spaced_floats, 8, &spaced_long, 4).unwrap(),
        Mesh::strided(&spaced_floats, 8, &spaced_short, 5).unwrap(),
        Mesh::strided(&spaced_doubles, 4, &spaced_short, 5).unwrap(),
        Mesh::from_fn(mesh.triangles.len(), &corners),
        packed.packed_mesh().unwrap(),
    ];
    for view in formats {
        assert!(answers(&view) == expected, "{view:?}");
    }
}

#[test]
fn an_index_that_goes_bad_after_the_build_is_never_followed() {
    let mut mesh = TestMesh::ball(2);
    let (model, shapes) = (Model::new(&mesh.view()).unwrap(), Shape::scattered(&mesh, 0.3, 20, &mut Dice::new(3)));
    let verdicts: Vec<_> = shapes.iter().map(|shape| judge(shape, 0.3, &mesh, None)).collect();
    let past_the_end = mesh.vertices.len() as u32;
    for (indices, bad) in mesh.triangles[..30].iter_mut().zip([past_the_end, 1 << 30, u32::MAX].repeat(10)) {
        indices[1] = bad;
    }
    for (shape, mut verdicts) in shapes.iter().zip(verdicts) {
        // One whose stored box is inside a volume is reported without being read.
        verdicts[..30].fill(if shape.volume().is_some() { Verdict::Either } else { Verdict::MustNot });
        let found = same_at_every_level(|| shape.touched(&Body::new(&model, &mesh.view()), false).unwrap());
        assert_exact(&found, &verdicts, shape);
    }
}

/// A tree of this size keeps hints about the arrays that it was built from, which must not matter to any other.
#[test]
fn a_large_model_is_right_with_any_copy_of_its_mesh() {
    let dice = &mut Dice::new(3);
    let mesh = TestMesh::terrain(460, 0.8, dice);
    let (model, triangles) = (Model::new(&mesh.view()).unwrap(), mesh.placed(None));
    assert!(model.used_bytes() < 18 * triangles.len(), "so large a tree has branches of bytes");
    let shapes = [2.0, 90.0].map(|size| Shape::scattered(&mesh, size, 1, dice)).concat();
    let expected = all_answers(&Body::new(&model, &mesh.view()), &shapes);
    for shape in &shapes {
        let touched = shape.touched(&Body::new(&model, &mesh.view()), false).unwrap();
        assert_exact(&touched, &judge_all(shape, &triangles, 1e-3), shape);
    }

    let (last, corners) = (mesh.vertices.len() as u32 - 1, |id| mesh.corners(id));
    let reversed: Vec<_> = mesh.vertices.iter().rev().copied().collect();
    let renumbered: Vec<_> = mesh.triangles.iter().map(|indices| indices.map(|index| last - index)).collect();
    let loose: Vec<_> = (0..mesh.triangles.len() as u32).flat_map(corners).collect();
    let copy = model.try_clone().unwrap();
    assert_eq!(copy.used_bytes(), model.used_bytes());
    for view in [Mesh::new(&reversed, &renumbered), Mesh::unindexed(&loose), Mesh::from_fn(triangles.len(), &corners)] {
        assert!(all_answers(&Body::new(&copy, &view), &shapes) == expected, "{view:?}");
    }
}
