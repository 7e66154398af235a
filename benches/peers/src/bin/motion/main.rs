//! Times sweeps and distance against parry, and checks that the answers agree.
//!
//! Arguments choose among the parts `sweep` and `distance`; the default is both. Each shape is tried where it lies, near
//! the surface and mostly touching it, and from farther off. A ratio is the geometric mean of all shapes and scenes.

#[path = "../../../../../tests/common/mod.rs"]
mod common;
mod distance;
#[allow(dead_code)]
#[path = "../../../../../tests/motion/solids.rs"]
mod solids;
mod sweep;

use std::process::ExitCode;

use opcode::glam::{Affine3A, Vec3};
use opcode::{Body, Model, Shape};
use opcode_peers::queries::Queries;
use opcode_peers::scenes::Scene;
use opcode_peers::{geometric_mean, parry};

use crate::common::reference::Corners;

/// Answers agree if they are within this share of the mesh's size.
const AGREEMENT: f32 = 1e-4;

/// How many triangles away the farther shapes are.
const FAR: f32 = 20.0;

/// One scene, as both libraries hold it.
struct Arena<'a> {
    scene: &'a Scene,
    queries: Queries,
    ours: Body<'a>,
    theirs: parry3d::shape::TriMesh,
}

/// One workload on one scene.
struct Outcome {
    name: String,
    /// Nanoseconds a query: theirs, and ours.
    costs: [f64; 2],
    /// For each answer on which the libraries differ, whether the brute force sides with us.
    disputes: Vec<bool>,
}

impl Arena<'_> {
    fn tolerance(&self) -> f32 {
        AGREEMENT * 2.0 * self.scene.radius
    }

    fn shapes(&self) -> [(&'static str, &[Shape]); 3] {
        [("sphere", &self.queries.balls), ("capsule", &self.queries.capsules), ("box", &self.queries.boxes)]
    }

    /// The triangles whose bounds come within `reach` of the shape's, found without a tree.
    fn triangles_near(&self, shape: &Shape, reach: f32) -> impl Iterator<Item = Corners> {
        let lowest = |sign: f32| Vec3::from(Vec3::AXES.map(|axis| solids::lowest(shape, (axis * sign).into()) as f32));
        let (low, high) = (lowest(1.0) - reach, reach - lowest(-1.0));
        (0..self.scene.triangles.len())
            .map(|triangle| self.scene.corners(triangle))
            .filter(move |&[a, b, c]| a.max(b).max(c).cmpge(low).all() && a.min(b).min(c).cmple(high).all())
            .map(|corners| corners.map(Into::into))
    }
}

fn moved(shape: &Shape, offset: Vec3) -> Shape {
    shape.transformed(&Affine3A::from_translation(offset))
}

type Part = fn(&Arena) -> Vec<Outcome>;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let parts: [(&str, Part); 2] = [("sweep", sweep::measure), ("distance", distance::measure)];
    let parts = parts.into_iter().filter(|(part, _)| chosen.is_empty() || chosen.iter().any(|name| name == part));
    let mut parts: Vec<_> = parts.map(|(part, measure)| (part, measure, Vec::new())).collect();
    let mut agreed = true;
    for scene in Scene::all()? {
        let mesh = scene.mesh();
        let (model, queries) = (Model::new(&mesh)?, Queries::new(&scene, 1));
        let arena = Arena { scene: &scene, queries, ours: Body::new(&model, &mesh), theirs: parry::mesh(&scene) };
        eprintln!("\n{}: parry / opcode = times better, in ns a query", scene.name);
        for (part, measure, ratios) in &mut parts {
            for Outcome { name, costs: [theirs, ours], disputes } in measure(&arena) {
                let wrong = disputes.iter().filter(|&&we_are_right| !we_are_right).count();
                eprint!("{:24}{theirs:10.0} / {ours:6.0} = {:6.2}", format!("{part} {name}"), theirs / ours);
                match (disputes.len(), wrong) {
                    (0, _) => eprintln!(),
                    (count, 0) => eprintln!("  the brute force shows parry wrong on {count}"),
                    _ => eprintln!("  DISAGREES with the brute force on {wrong}"),
                }
                agreed &= wrong == 0;
                ratios.push(theirs / ours);
            }
        }
    }
    parts.iter().for_each(|(part, _, ratios)| println!("{part} parry {:.2}", geometric_mean(ratios)));
    Ok(if agreed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
