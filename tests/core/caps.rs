//! Limits on the number of results.

use opcode::glam::Vec3;
use opcode::{Body, List, Model, RayCollider, RayMode, Report, TreeCollider, VolumeCache, VolumeCollider};

use crate::checks::*;
use crate::common::*;

/// A capped answer is the start of the whole one, and says whether it is all of it.
fn check_caps<T: PartialEq + std::fmt::Debug>(total: usize, mut ask: impl FnMut(usize) -> (Report, Vec<T>)) {
    let (_, whole) = ask(usize::MAX);
    assert_eq!(whole.len(), total);
    for cap in [0, 1, 7, 8, 9, total - 1, total, total + 1] {
        let (report, found) = same_at_every_level(|| ask(cap));
        assert_eq!((report.results, report.truncated, report.contact()), (cap.min(total), cap < total, true));
        assert_eq!(found, whole[..cap.min(total)]);
    }
}

#[test]
fn every_collider_stops_at_its_cap_and_says_so() {
    let mesh = pile(100);
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let (body, mut cache, mut hits, mut pairs) =
        (Body::new(&model, &view), VolumeCache::new(), List::new(), List::new());
    for (kind, size) in ShapeKind::ALL.into_iter().flat_map(|kind| [(kind, 0.5), (kind, 50.0)]) {
        let shape = Shape::around(kind, Vec3::ZERO, size, &mut Dice::new(1));
        if let Shape::Ray(ray, _) = &shape {
            let collider = RayCollider::new(RayMode::All).culling(false);
            check_caps(100, |cap| (collider.max_results(cap).collide(ray, &body, &mut hits).unwrap(), hits.to_vec()));
        } else {
            check_caps(100, |cap| {
                let report = VolumeCollider::new().max_results(cap).collide(&mut cache, shape.volume().unwrap(), &body);
                (report.unwrap(), cache.touched().to_vec())
            });
        }
    }
    check_caps(100 * 100, |cap| {
        (TreeCollider::new().max_results(cap).collide(&body, &body, &mut pairs).unwrap(), pairs.to_vec())
    });
}

#[test]
fn a_cap_bounds_the_work_and_the_memory() {
    let mesh = pile(100_000);
    let (model, view) = (Model::new(&mesh.view()).unwrap(), mesh.view());
    let (body, mut pairs, mut cache) = (Body::new(&model, &view), List::new(), VolumeCache::new());
    let report = TreeCollider::new().max_results(1000).collide(&body, &body, &mut pairs).unwrap();
    assert!(report.truncated && report.triangle_tests < 5000 && report.box_tests < 50_000, "{report:?}");
    assert!(pairs.capacity() < 5000);

    let everything = opcode::Sphere::new(Vec3::ZERO, 9.0);
    let report = VolumeCollider::new().max_results(10).collide(&mut cache, everything, &body).unwrap();
    assert!(report.truncated && report.box_tests < 5000, "{report:?}");
}
