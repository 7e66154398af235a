//! Builds of hostile meshes, against an ordinary mesh of the same size. Anything worse than n log n would stand out.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Dice, TestMesh};
use opcode::Model;

const TRIANGLES: usize = 1_000_000;
/// A hostile build may take this many times as long.
const ALLOWED: f64 = 5.0;

fn build_seconds(mesh: &TestMesh) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(Model::new(&mesh.view()).unwrap());
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let ordinary = build_seconds(&TestMesh::terrain((TRIANGLES / 2).isqrt() as u32, 1.0, &mut Dice::new(1)));
    eprintln!("{:>22}: {ordinary:.3} s for {TRIANGLES} triangles", "terrain");
    let mut slowest = 0.0;
    for (name, mesh) in TestMesh::hostile(TRIANGLES) {
        let seconds = build_seconds(&mesh);
        eprintln!("{name:>22}: {seconds:.3} s");
        slowest = seconds.max(slowest);
    }
    println!("hostile-build terrain {:.2}", ordinary / slowest);
    assert!(slowest <= ALLOWED * ordinary, "a hostile mesh took more than {ALLOWED} times as long");
}
