//! Welding, materials, contacts, inside tests and walks, against brute force and worked cases.

#[path = "../common/mod.rs"]
mod common;

mod contacts;
mod ghosts;
mod inside;
mod materials;
mod owning;
mod walking;
mod welding;

use common::TestMesh;
use opcode::WorldMesh;
use opcode::glam::Vec3;

const SCALES: [f32; 4] = [1e-4, 1.0, 300.0, 1e5];

/// The cube from 0 to 1, wound outwards, with each face in `cells` by `cells` squares.
fn cube(cells: u32) -> TestMesh {
    let floor = TestMesh::floor(cells).mapped(|vertex| vertex / cells as f32);
    let faces = (0..3).flat_map(|axis| {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        [[right, up, out], [up, right, Vec3::ZERO]]
    });
    let all_corners =
        |[right, up, origin]: [Vec3; 3]| corners_of(&floor.clone().mapped(|at| origin + right * at.x + up * at.y));
    TestMesh::from_corners(faces.flat_map(all_corners))
}

fn corners_of(mesh: &TestMesh) -> Vec<[Vec3; 3]> {
    (0..mesh.triangles.len() as u32).map(|triangle| mesh.corners(triangle)).collect()
}

/// The same triangles, with three vertices of its own for each.
fn split(mesh: &TestMesh) -> TestMesh {
    let triangles = (0..mesh.triangles.len() as u32).map(|id| [3 * id, 3 * id + 1, 3 * id + 2]).collect();
    TestMesh { vertices: corners_of(mesh).concat(), triangles }
}

fn world(mesh: &TestMesh) -> WorldMesh {
    WorldMesh::new(&mesh.view()).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: opcode::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} does not mention {words:?}");
}
