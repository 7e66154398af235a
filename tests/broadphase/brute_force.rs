//! Random boxes, and the slow answers. Coordinates are quarters, so that sums are exact and many boxes just touch.

use std::ops::ControlFlow;

use opcode::Aabb;
use opcode::broadphase::{DynamicTree, Handle, NewObject, Object, PairFilter};
use opcode::glam::{IVec3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn quarters(range: std::ops::RangeInclusive<i32>) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(range).prop_map(|cell| IVec3::from(cell).as_vec3() / 4.0)
}

pub fn finite_box() -> impl Strategy<Value = Aabb> {
    (quarters(-20..=20), quarters(0..=12)).prop_map(|(min, size)| Aabb::new(min, min + size))
}

/// Now and then a floor, or all of space.
pub fn any_box() -> impl Strategy<Value = Aabb> {
    prop_oneof![
        60 => finite_box(),
        1 => Just(Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY.with_y(-3.0))),
        1 => Just(Aabb::new(Vec3::MIN, Vec3::MAX)),
    ]
}

pub fn cube(x: f32, y: f32, z: f32) -> Aabb {
    Aabb::from_center_extents(Vec3::new(x, y, z), Vec3::splat(0.5))
}

pub fn touch(a: &Aabb, b: &Aabb) -> bool {
    (0..3).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}

/// In sorted order.
pub fn pairs_between(first: &[Aabb], second: &[Aabb]) -> Vec<[u32; 2]> {
    let all = (0..first.len() as u32).flat_map(|a| (0..second.len() as u32).map(move |b| [a, b]));
    all.filter(|&[a, b]| touch(&first[a as usize], &second[b as usize])).collect()
}

pub fn pairs_within(boxes: &[Aabb]) -> Vec<[u32; 2]> {
    pairs_between(boxes, boxes).into_iter().filter(|[a, b]| a < b).collect()
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Inserts the boxes one by one, with their indices as user data.
pub fn insert_each(tree: &mut DynamicTree, boxes: &[Aabb]) -> Vec<Handle> {
    (0..).zip(boxes).map(|(index, &bounds)| tree.insert(&NewObject::new(bounds, index)).unwrap()).collect()
}

/// The user data of the tree's pairs, in sorted order.
pub fn listed_pairs(tree: &DynamicTree) -> Vec<[u32; 2]> {
    let mut pairs = opcode::List::new();
    tree.pairs(&PairFilter::default(), &mut pairs).unwrap();
    sorted(pairs.iter().map(|[a, b]| [a.user_data.min(b.user_data) as u32, a.user_data.max(b.user_data) as u32]))
}

/// The user data of the objects that an overlap query visits, in sorted order.
pub fn found(query: impl FnOnce(&mut dyn FnMut(Object) -> ControlFlow<()>) -> opcode::Result<()>) -> Vec<u64> {
    let mut found = Vec::new();
    query(&mut |object| {
        found.push(object.user_data);
        ControlFlow::Continue(())
    })
    .unwrap();
    sorted(found)
}
