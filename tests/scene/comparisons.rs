//! Each query of a scene, against the same query of every instance's scaled mesh. Each returns how much it found.

use opcode::broadphase::{Handle, Object, PairFilter};
use opcode::glam::Vec3;
use opcode::scene::{Filter, Findings, Found};
use opcode::{Contact, ContactCollider, DistanceCollider, List, Ray, RayCollider, RayMode, Report, Shape};
use opcode::{SweepCollider, SweepMode, TreeCollider, Volume, VolumeCache, VolumeCollider};

use crate::twin::Twin;

const CAP: usize = 2;

/// A triangle of an instance, and numbers that should agree to within rounding.
type Row = ((Handle, u64, u32), Vec<f32>);

fn row(instance: Object, triangle: u32, numbers: &[f32]) -> Row {
    ((instance.handle, instance.user_data, triangle), numbers.to_vec())
}

fn is_close(a: f32, b: f32) -> bool {
    (a - b).abs() < 1e-4
}

#[track_caller]
fn assert_among(found: &[Row], expected: &[Row]) {
    for (name, numbers) in found {
        let agrees = |other: &Row| other.0 == *name && other.1.iter().zip(numbers).all(|(&a, &b)| is_close(a, b));
        assert!(expected.iter().any(agrees), "{name:?} {numbers:?} is not in {expected:?}");
    }
}

/// Checks a query that is run with no cap, with [`CAP`] and with a cap of 0.
#[track_caller]
fn assert_lists<T>(
    expected: &[Row],
    mut query: impl FnMut(usize, &mut Findings<T>) -> Report,
    describe: impl Fn(&Found<T>) -> Row,
) {
    let mut findings = Findings::default();
    for cap in [usize::MAX, CAP, 0] {
        let report = query(cap, &mut findings);
        let found: Vec<_> = findings.iter().map(&describe).collect();
        let count = expected.len().min(cap);
        assert_eq!((found.len(), report.results, report.truncated), (count, count, expected.len() > cap));
        assert_among(&found, expected);
        if !report.truncated {
            assert_among(expected, &found);
        }
    }
}

/// Checks that `best` is one of the rows, and that none has a lower first number.
#[track_caller]
fn assert_least(best: Option<Row>, expected: &[Row]) {
    let least = expected.iter().map(|row| row.1[0]).reduce(f32::min);
    assert_eq!(best.is_some(), least.is_some());
    assert!(best.iter().zip(least).all(|(best, least)| is_close(best.1[0], least)), "{best:?} is not at {least:?}");
}

pub fn ray(twin: &Twin, ray: &Ray, reach: f32, culling: bool, filter: Filter) -> usize {
    let collider = |mode| RayCollider::new(mode).culling(culling).max_distance(reach);
    let answers = twin.ask_each(filter, |body| {
        let mut hits = List::new();
        collider(RayMode::All).collide(ray, body, &mut hits).unwrap();
        hits.iter().map(|hit| (*hit, body.material(hit.triangle))).collect()
    });
    let expected: Vec<_> = answers
        .iter()
        .map(|(on, (hit, material))| row(*on, hit.triangle, &[hit.distance, (*material).into()]))
        .collect();
    let describe = |found: &Found<opcode::scene::RayImpact>| {
        let hit = found.hit;
        assert!(hit.point.abs_diff_eq(ray.origin + ray.direction * hit.distance, 1e-4));
        assert!(hit.normal.is_normalized() && (!culling || hit.normal.dot(ray.direction) < 0.0));
        row(found.instance, hit.triangle, &[hit.distance, hit.material.into()])
    };
    let all = |cap, hits: &mut Findings<_>| {
        let report = twin.scene.collide_ray(&collider(RayMode::All).max_results(cap), ray, filter, hits).unwrap();
        assert!(hits.is_sorted_by_key(|found| found.hit.distance));
        report
    };
    assert_lists(&expected, all, describe);
    let [closest, first] = [RayMode::Closest, RayMode::First]
        .map(|mode| twin.scene.cast_ray(&collider(mode), ray, filter).unwrap().as_ref().map(describe));
    assert_eq!(first.is_some(), closest.is_some());
    assert_among(&[closest.as_slice(), first.as_slice()].concat(), &expected);
    assert_least(closest, &expected);
    expected.len()
}

pub fn overlap(twin: &Twin, volume: Volume, filter: Filter) -> usize {
    let answers = twin.ask_each(filter, |body| {
        let mut cache = VolumeCache::new();
        VolumeCollider::new().collide(&mut cache, volume, body).unwrap();
        cache.touched().to_vec()
    });
    let expected: Vec<_> = answers.iter().map(|&(on, triangle)| row(on, triangle, &[])).collect();
    let describe = |found: &Found<u32>| row(found.instance, found.hit, &[]);
    let run = |collider, found: &mut Findings<_>| twin.scene.overlap(&collider, volume, filter, found).unwrap();
    assert_lists(
        &expected,
        |cap, found| run(VolumeCollider::new().temporal_coherence(true).max_results(cap), found),
        describe,
    );
    let mut first = Findings::default();
    run(VolumeCollider::new().first_contact(true), &mut first);
    assert_eq!(first.len(), expected.len().min(1));
    assert_among(&first.iter().map(describe).collect::<Vec<_>>(), &expected);
    expected.len()
}

pub fn sweep(twin: &Twin, shape: Shape, motion: Vec3, culling: bool, filter: Filter) -> usize {
    let collider = |mode| SweepCollider::new(mode).culling(culling);
    let answers = twin.ask_each(filter, |body| {
        let mut hits = List::new();
        collider(SweepMode::All).collide(shape, motion, body, &mut hits).unwrap();
        hits.to_vec()
    });
    let describe = |on, hit: &opcode::SweepHit| {
        row(on, hit.triangle, &[hit.time - hit.depth, hit.normal.x, hit.normal.y, hit.normal.z])
    };
    let expected: Vec<_> = answers.iter().map(|(on, hit)| describe(*on, hit)).collect();
    let all = |cap, hits: &mut Findings<_>| {
        let collider = collider(SweepMode::All).max_results(cap);
        let report = twin.scene.collide_sweep(&collider, shape, motion, filter, hits).unwrap();
        assert!(hits.is_sorted_by_key(|found| found.hit.time - found.hit.depth));
        report
    };
    assert_lists(&expected, all, |found| describe(found.instance, &found.hit));
    let [closest, any] = [SweepMode::Closest, SweepMode::First].map(|mode| {
        twin.scene.sweep(&collider(mode), shape, motion, filter).unwrap().map(|it| describe(it.instance, &it.hit))
    });
    assert_eq!(any.is_some(), closest.is_some());
    assert_among(&[closest.as_slice(), any.as_slice()].concat(), &expected);
    assert_least(closest, &expected);
    expected.len()
}

pub fn contacts(twin: &Twin, shape: Shape, culling: bool, filter: Filter) -> usize {
    let collider = ContactCollider::new().culling(culling);
    let answers = twin.ask_each(filter, |body| {
        let mut contacts = List::new();
        collider.collide(shape, body, &mut contacts).unwrap();
        contacts.to_vec()
    });
    let describe = |on, it: &Contact| {
        row(on, it.triangle, &[&[-it.depth], &it.normal.to_array()[..], &it.point.to_array()].concat())
    };
    let expected: Vec<_> = answers.iter().map(|(on, contact)| describe(*on, contact)).collect();
    let all = |cap, found: &mut Findings<_>| {
        let report = twin.scene.contacts(&collider.max_results(cap), shape, filter, found).unwrap();
        if cap == CAP && report.truncated {
            let rows = found.iter().map(|found| describe(found.instance, &found.hit));
            assert_least(rows.min_by(|a, b| a.1[0].total_cmp(&b.1[0])), &expected);
        }
        report
    };
    assert_lists(&expected, all, |found| describe(found.instance, &found.hit));
    expected.len()
}

pub fn nearest(twin: &Twin, shape: Shape, reach: f32, filter: Filter) -> usize {
    let collider = DistanceCollider::new().max_distance(reach);
    let answers = twin.ask_each(filter, |body| collider.nearest(shape, body).unwrap().into_iter().collect());
    // Several triangles may share the nearest point.
    let expected: Vec<_> = answers.iter().map(|(on, nearest)| row(*on, 0, &[nearest.distance])).collect();
    let found = twin.scene.nearest(&collider, shape, filter).unwrap();
    assert!(found.is_none_or(|it| is_close(it.hit.points[0].distance(it.hit.points[1]), it.hit.distance)));
    assert_eq!(twin.scene.is_within(&collider, shape, filter), Ok(found.is_some()));
    let found = found.map(|found| row(found.instance, 0, &[found.hit.distance]));
    assert_among(found.as_slice(), &expected);
    assert_least(found, &expected);
    expected.len()
}

pub fn touching_pairs(twin: &mut Twin, filter: &PairFilter) -> usize {
    let (mut touches, mut triangles, mut expected) = (List::new(), List::new(), Vec::new());
    let report = twin.scene.touching_pairs(filter, &mut touches).unwrap();
    twin.records.sort_by_key(|record| record.handle.index());
    let [one, other] = filter.masks;
    for (place, a) in twin.records.iter().enumerate() {
        for b in &twin.records[place + 1..] {
            let is_wanted = a.matches(one) && b.matches(other) || a.matches(other) && b.matches(one);
            if is_wanted && TreeCollider::new().collide(&a.body(), &b.body(), &mut triangles).unwrap().contact() {
                expected.push(([a.object(), b.object()], triangles.to_vec()));
            }
        }
    }
    let count = expected.len().min(filter.max_pairs);
    assert_eq!((touches.len(), report.results, report.truncated), (count, count, expected.len() > count));
    let mut in_order = expected.iter();
    for touch in &touches {
        assert!(in_order.find(|pair| pair.0 == touch.instances).unwrap().1.contains(&touch.triangles));
    }
    count
}

/// Compares what two instances' bodies answer about each other.
pub fn two_instances(twin: &Twin, places: [usize; 2]) -> usize {
    let records = places.map(|place| &twin.records[place]);
    let bodies = [records.map(|it| twin.scene.body(it.handle).unwrap()), records.map(|it| it.body())];
    let [found, expected] = bodies.map(|[a, b]| {
        let (mut pairs, mut contacts) = (List::new(), List::new());
        ContactCollider::new().collide_meshes(&a, &b, &mut pairs, &mut contacts).unwrap();
        pairs.sort_unstable();
        let describe = |it: &Contact| row(records[1].object(), it.triangle, &it.normal.extend(it.depth).to_array());
        let distance = DistanceCollider::new().nearest_between(&a, &b).unwrap().unwrap().distance;
        (pairs.to_vec(), distance, contacts.iter().map(describe).collect::<Vec<_>>())
    });
    assert_eq!(found.0, expected.0);
    assert!(is_close(found.1, expected.1));
    assert_among(&found.2, &expected.2);
    assert_among(&expected.2, &found.2);
    expected.2.len()
}
