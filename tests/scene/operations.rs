//! Random sequences of operations, with every query checked after each.

use opcode::broadphase::{ALL_CATEGORIES, PairFilter};
use opcode::glam::Vec3;
use opcode::scene::{Filter, NewInstance};
use opcode::{Capsule, Error, MaterialFilter, Obb, Ray, Sphere};

use crate::common::{Dice, Shape, ShapeKind, TestMesh};
use crate::comparisons;
use crate::twin::{Source, Twin};

/// How far from the origin instances and queries are.
const REACH: f32 = 3.0;

/// No edge of these is near the active angle, which is judged before an instance's scale.
fn any_source(dice: &mut Dice) -> Source {
    let shift = dice.in_cube();
    let mesh = match dice.below(3) {
        0 => TestMesh::ball(1),
        1 => TestMesh::floor(2),
        _ => TestMesh::soup(1 + dice.below(20), 0.5, dice),
    };
    Source { mesh: mesh.mapped(|vertex| vertex + shift), is_welded: dice.flip() }
}

fn any_scale(dice: &mut Dice) -> Vec3 {
    let stretch = Vec3::from_array([(); 3].map(|()| dice.between(0.6, 1.6) * if dice.flip() { 1.0 } else { -1.0 }));
    if dice.below(4) == 0 { Vec3::ONE } else { stretch }
}

fn any_mask(dice: &mut Dice) -> u64 {
    if dice.flip() { ALL_CATEGORIES } else { dice.bits() % 8 }
}

fn change_a_model(twin: &mut Twin, dice: &mut Dice) {
    let place = dice.below(twin.sources.len());
    let id = twin.sources[place].0;
    let is_used = twin.records.iter().any(|record| record.instance.model == id);
    if !is_used {
        twin.scene.remove_model(id).unwrap();
        twin.sources.swap_remove(place);
        twin.add_model(any_source(dice));
        assert_eq!(twin.scene.insert(&NewInstance::new(id)), Err(Error::StaleHandle));
        return;
    }
    assert!(twin.scene.remove_model(id).is_err());
    twin.sources[place].1 = any_source(dice);
    let replacement = twin.sources[place].1.build(Vec3::ONE);
    twin.scene.edit_model(id, |model| Ok(std::mem::replace(model, replacement))).unwrap();
    twin.records = twin.records.iter().map(|record| twin.record(record.handle, record.instance)).collect();
}

fn change_an_instance(twin: &mut Twin, dice: &mut Dice) {
    let record = twin.records.swap_remove(dice.below(twin.records.len()));
    let (scene, handle, mut instance) = (&mut twin.scene, record.handle, record.instance);
    match dice.below(7) {
        0 | 1 => {
            assert_eq!(scene.remove(handle), Ok(instance.model));
            return assert_eq!(scene.set_pose(handle, &instance.pose), Err(Error::StaleHandle));
        }
        2 => instance.pose = dice.pose(REACH),
        3 => instance.pose.translation += (dice.in_cube() * 0.1).to_vec3a(),
        4 => instance.scale = any_scale(dice),
        5 => (instance.user_data, instance.categories) = (dice.bits(), dice.bits() % 8),
        _ => assert!(scene.set_scale(handle, instance.scale.with_y(0.0)).is_err()),
    }
    scene.set_pose(handle, &instance.pose).unwrap();
    scene.set_scale(handle, instance.scale).unwrap();
    scene.set_user_data(handle, instance.user_data).unwrap();
    scene.set_categories(handle, instance.categories).unwrap();
    twin.records.push(twin.record(handle, instance));
}

fn operate(twin: &mut Twin, dice: &mut Dice) {
    match dice.below(12) {
        0 => change_a_model(twin, dice),
        1 => twin.scene.rebuild().unwrap(),
        2..9 if !twin.records.is_empty() => change_an_instance(twin, dice),
        _ => {
            let (model, pose) = (twin.sources[dice.below(twin.sources.len())].0, dice.pose(REACH));
            let (scale, user_data, categories) = (any_scale(dice), dice.bits(), dice.bits() % 8);
            let instance = NewInstance { model, pose, scale, user_data, categories };
            let handle = twin.scene.insert(&instance).unwrap();
            twin.records.push(twin.record(handle, instance));
        }
    }
}

/// Returns how much each kind of query found.
fn query(twin: &mut Twin, dice: &mut Dice) -> [usize; 7] {
    let (count, materials) = (twin.records.len(), MaterialFilter::ALL.without(1));
    let ignored = twin.records.get(dice.below(2 * count + 1)).map(|record| record.handle);
    let filter = Filter { mask: any_mask(dice), ignored, materials: (dice.below(4) == 0).then_some(&materials) };
    let (at, size, culling) = (dice.in_cube() * REACH, dice.between(0.1, 1.2), dice.flip());
    let reach = if dice.flip() { f32::INFINITY } else { dice.between(0.0, REACH) };
    let volume = Shape::around(ShapeKind::VOLUMES[dice.below(5)], at, size, dice);
    let shape = match dice.below(3) {
        0 => Sphere::new(at, size).into(),
        1 => Capsule::new(at, at + dice.in_cube(), size / 2.0).into(),
        _ => Obb::new(at, dice.in_cube().abs() * size, dice.rotation()).into(),
    };
    let pairs = PairFilter { masks: [any_mask(dice), any_mask(dice)], max_pairs: [0, 2, 1000, 1000][dice.below(4)] };
    let places = [dice.below(count.max(1)), dice.below(count.max(1))];
    [
        comparisons::ray(twin, &Ray::new(at, dice.in_cube() - at / REACH), reach, culling, filter),
        comparisons::overlap(twin, volume.volume().unwrap(), filter),
        comparisons::sweep(twin, shape, dice.in_cube() * REACH, culling, filter),
        comparisons::contacts(twin, shape, culling, filter),
        comparisons::nearest(twin, Capsule::new(at, at + dice.in_cube(), size / 2.0).into(), reach, filter),
        if dice.flip() { comparisons::touching_pairs(twin, &pairs) } else { 0 },
        if places[0] == places[1] { 0 } else { comparisons::two_instances(twin, places) },
    ]
}

#[test]
fn every_query_agrees_with_scaled_meshes_after_every_operation() {
    let mut totals = [0; 7];
    for seed in 0..12 {
        let (mut twin, dice) = (Twin::default(), &mut Dice::new(seed));
        (0..4).for_each(|_| twin.add_model(any_source(dice)));
        for step in 0..300 {
            println!("seed {seed}, step {step}");
            operate(&mut twin, dice);
            twin.scene.validate().unwrap();
            assert_eq!(twin.scene.tree().len(), twin.records.len());
            assert!(twin.records.iter().all(|record| twin.scene.get(record.handle) == Ok(record.instance)));
            totals.iter_mut().zip(query(&mut twin, dice)).for_each(|(total, found)| *total += found);
        }
    }
    assert!(totals.iter().all(|&total| total > 500), "too little was found to prove anything: {totals:?}");
}
