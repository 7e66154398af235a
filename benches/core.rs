//! The core's operations alone, for comparing one commit with another: `cargo bench`. `make bench` compares with peers.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;

use common::{Dice, Shape, ShapeKind, TestMesh};
use criterion::{Criterion, Throughput};
use opcode::glam::Affine3A;
use opcode::{
    Body, BuildOptions, List, Model, Ray, RayCollider, RayHit, RayMode, TreeCollider, VolumeCache, VolumeCollider,
};

const QUERIES: usize = 4096;

fn building(criterion: &mut Criterion, mesh: &TestMesh) {
    let (view, mut group) = (mesh.view(), criterion.benchmark_group("model"));
    group.throughput(Throughput::Elements(view.triangle_count() as u64));
    for (kind, quantized) in [("float", false), ("quantized", true)] {
        let options = BuildOptions::default().quantized(quantized);
        let mut model = Model::build(&view, &options).unwrap();
        group.bench_function(format!("build/{kind}"), |bench| bench.iter(|| Model::build(&view, &options).unwrap()));
        group.bench_function(format!("refit/{kind}"), |bench| bench.iter(|| model.refit(&view).unwrap()));
    }
}

/// Times `query` over all the items.
fn each<T, R>(criterion: &mut Criterion, name: &str, items: &[T], mut query: impl FnMut(&T) -> R) {
    let mut group = criterion.benchmark_group("query");
    group.throughput(Throughput::Elements(items.len() as u64));
    group.bench_function(name, |bench| bench.iter(|| items.iter().for_each(|item| drop(black_box(query(item))))));
}

fn rays(criterion: &mut Criterion, mesh: &TestMesh, body: &Body, dice: &mut Dice) {
    let aim = |_| {
        let origin = dice.direction() * 2.0 * mesh.reach();
        Ray::new(origin, mesh.point_on_surface(dice) - origin)
    };
    let (rays, mut hits): (Vec<Ray>, _) = ((0..QUERIES).map(aim).collect(), List::new());
    for mode in [RayMode::Closest, RayMode::First, RayMode::All] {
        let collider = RayCollider::new(mode).culling(false);
        each(criterion, &format!("ray/{mode:?}"), &rays, |ray| collider.collide(ray, body, &mut hits).unwrap());
    }
    let (collider, mut hits) = (RayCollider::new(RayMode::Closest).culling(false), vec![RayHit::MISS; QUERIES]);
    criterion.benchmark_group("query").throughput(Throughput::Elements(QUERIES as u64)).bench_function(
        "ray/batch",
        |bench| {
            bench.iter(|| collider.cast_batch(&rays, body, None, &mut hits).unwrap());
        },
    );
}

fn volumes(criterion: &mut Criterion, mesh: &TestMesh, body: &Body, dice: &mut Dice) {
    let mut cache = VolumeCache::new();
    for kind in ShapeKind::VOLUMES {
        let shapes: Vec<_> =
            (0..QUERIES).map(|_| Shape::around(kind, mesh.point_on_surface(dice), 2.0, dice)).collect();
        each(criterion, &format!("{kind:?}"), &shapes, |shape| {
            VolumeCollider::new().collide(&mut cache, shape.volume().unwrap(), body).unwrap()
        });
    }
}

fn pairs(criterion: &mut Criterion, mesh: &TestMesh, body: &Body, dice: &mut Dice) {
    let prop = TestMesh::ball(4).mapped(|point| point * 8.0);
    let (view, mut pairs) = (prop.view(), List::new());
    let model = Model::new(&view).unwrap();
    let poses: Vec<_> =
        (0..256).map(|_| Affine3A::from_mat3_translation(dice.rotation(), mesh.point_on_surface(dice))).collect();
    for (name, first) in [("mesh/All", false), ("mesh/First", true)] {
        let collider = TreeCollider::new().first_contact(first);
        each(criterion, name, &poses, |pose| {
            collider.collide(body, &Body::new(&model, &view).at(pose), &mut pairs).unwrap()
        });
    }
}

fn main() {
    let (mut criterion, dice) = (Criterion::default().configure_from_args(), &mut Dice::new(1));
    let mesh = TestMesh::terrain(180, 0.5, dice);
    let view = mesh.view();
    let model = Model::build(&view, &BuildOptions::default().quantized(false)).unwrap();
    building(&mut criterion, &mesh);
    for queries in [rays, volumes, pairs] {
        queries(&mut criterion, &mesh, &Body::new(&model, &view), dice);
    }
    criterion.final_summary();
}
