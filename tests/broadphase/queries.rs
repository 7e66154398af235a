//! Each query of the dynamic tree, at several scales.

use std::ops::ControlFlow;

use opcode::broadphase::*;
use opcode::glam::{DVec3, Vec3};
use opcode::{Aabb, Capsule, Plane, Ray, Sphere};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute_force::*;

const ALL: u64 = ALL_CATEGORIES;

/// Powers of two, which keep the arithmetic exact.
fn scale() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![1.0, 2f32.powi(-70), 2f32.powi(54)])
}

fn scaled(bounds: &Aabb, scale: f32) -> Aabb {
    Aabb::new(bounds.min * scale, bounds.max * scale)
}

fn tree_of(boxes: &[Aabb], scale: f32) -> DynamicTree {
    let mut tree = DynamicTree::default();
    insert_each(&mut tree, &boxes.iter().map(|bounds| scaled(bounds, scale)).collect::<Vec<_>>());
    tree
}

fn those(boxes: &[Aabb], holds: impl Fn(&Aabb) -> bool) -> Vec<u64> {
    (0..).zip(boxes).filter(|(_, bounds)| holds(bounds)).map(|(index, _)| index).collect()
}

fn distance(point: DVec3, bounds: &Aabb) -> f64 {
    point.distance(point.clamp(bounds.min.as_dvec3(), bounds.max.as_dvec3()))
}

/// Steps through every time at which faces can meet: with whole speeds up to 3, those are multiples of 1/24.
fn first_touch(moving: &Aabb, direction: Vec3, bounds: &Aabb) -> Option<f32> {
    let (moving, bounds) = (scaled(moving, 24.0), scaled(bounds, 24.0));
    let at = |time: f32| Aabb::new(moving.min + direction * time, moving.max + direction * time);
    (0..=24 * 6).map(|time| time as f32).find(|&time| touch(&at(time), &bounds)).map(|time| time / 24.0)
}

/// Checks a query's distances, and that clipping and stopping work.
fn check_search(expected: &[Option<f32>], query: impl Fn(&mut dyn FnMut(Object, f32) -> Search) -> opcode::Result<()>) {
    let mut distances = vec![None; expected.len()];
    query(&mut |object, distance| {
        assert!(distances[object.user_data as usize].replace(distance).is_none());
        Search::Continue
    })
    .unwrap();
    for (&found, &exact) in distances.iter().zip(expected) {
        assert!(found <= exact && found >= exact.map(|exact| exact * 0.999999), "{found:?} for {exact:?}");
    }

    let mut nearest = None;
    query(&mut |_, distance| {
        assert!(nearest.replace(distance).is_none_or(|before| distance <= before));
        Search::Clip(distance)
    })
    .unwrap();
    assert_eq!(nearest, distances.iter().flatten().copied().reduce(f32::min));

    let mut visits = 0;
    query(&mut |_, _| {
        visits += 1;
        Search::Stop
    })
    .unwrap();
    assert_eq!(visits, usize::from(nearest.is_some()));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn spheres_and_nearest_objects(
        boxes in vec(any_box(), 0..120), center in quarters(-20..=20), radius in 0..16u8, scale in scale(),
    ) {
        let (tree, radius) = (tree_of(&boxes, scale), f32::from(radius) / 4.0);
        let is_near = |bounds: &Aabb| distance(center.into(), bounds) <= radius.into();
        let sphere = Sphere::new(center * scale, radius * scale);
        assert_eq!(found(|visit| tree.overlap_sphere(&sphere, ALL, visit)), those(&boxes, is_near));

        let to = |bounds: &Aabb| is_near(bounds).then(|| distance(center.into(), bounds) as f32 * scale);
        let point = Aabb::new(sphere.center, sphere.center);
        check_search(&Vec::from_iter(boxes.iter().map(to)), |visit| tree.nearest(&point, sphere.radius, ALL, visit));
    }

    #[test]
    fn capsules(
        boxes in vec(any_box(), 0..120), start in quarters(-20..=20), step in quarters(-3..=3), radius in 0..8u8,
        scale in scale(),
    ) {
        let (step, radius) = (step * 8.0, f32::from(radius) / 4.0);
        let touches = |bounds: &Aabb| {
            let at = |t: f64| distance(start.as_dvec3() + step.as_dvec3() * t, bounds);
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..80 {
                let third = (high - low) / 3.0;
                if at(low + third) < at(high - third) { high -= third } else { low += third }
            }
            at(low) <= f64::from(radius) + 1e-9
        };
        let capsule = Capsule::new(start * scale, (start + step) * scale, radius * scale);
        assert_eq!(found(|visit| tree_of(&boxes, scale).overlap_capsule(&capsule, ALL, visit)), those(&boxes, touches));
    }

    #[test]
    fn frusta(boxes in vec(finite_box(), 0..120), planes in vec((quarters(-4..=4), -8..4i8), 0..7), scale in scale()) {
        let corner = |bounds: &Aabb, i: usize| Vec3::from([0, 1, 2].map(|k| [bounds.min, bounds.max][i >> k & 1][k]));
        let is_inside = |bounds: &Aabb| {
            planes.iter().all(|&(normal, offset)| (0..8).any(|i| normal.dot(corner(bounds, i)) <= -f32::from(offset)))
        };
        let planes: Vec<_> = planes.iter().map(|&(normal, d)| Plane::new(normal, f32::from(d) * scale)).collect();
        assert_eq!(found(|visit| tree_of(&boxes, scale).overlap_planes(&planes, ALL, visit)), those(&boxes, is_inside));
    }

    #[test]
    fn rays_and_swept_boxes(
        boxes in vec(any_box(), 0..200), moving in finite_box(), direction in quarters(-3..=3), scale in scale(),
    ) {
        // Negating makes negative zeros.
        let (tree, direction) = (tree_of(&boxes, scale), -direction * 4.0);
        let times = |moving: &Aabb| -> Vec<_> {
            boxes.iter().map(|bounds| first_touch(moving, direction, bounds).map(|time| time * scale)).collect()
        };
        let range = 6.0 * scale;
        check_search(&times(&moving), |visit| tree.sweep_box(&scaled(&moving, scale), direction, range, ALL, visit));
        let ray = Ray::new(moving.min * scale, direction);
        check_search(&times(&Aabb::new(moving.min, moving.min)), |visit| tree.cast_ray(&ray, range, ALL, visit));
    }
}

#[test]
fn an_overlap_query_can_stop() {
    let tree = tree_of(&[cube(0.0, 0.0, 0.0); 20], 1.0);
    let mut visits = 0;
    let visit = |_| {
        visits += 1;
        if visits == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    tree.overlap_box(&cube(1.0, 1.0, 1.0), ALL, visit).unwrap();
    assert_eq!(visits, 3);
}

#[test]
fn one_wild_box_hides_no_other() {
    let mut boxes: Vec<_> = (0..100).map(|i| cube((i % 10 * 2) as f32, (i / 10 * 2) as f32, 3000.0)).collect();
    boxes.push(cube(0.0, -5.0, -2e11));
    let mut tree = DynamicTree::default();
    let handles = insert_each(&mut tree, &boxes);
    assert!(tree.move_object(handles[17], &cube(f32::NAN, 0.0, 0.0), Vec3::ZERO).is_err());
    assert!(tree.move_object(handles[17], &cube(0.0, 0.0, 0.0), Vec3::NAN).is_err());

    for how_much in [Rebuild::Partial, Rebuild::Full] {
        tree.rebuild(how_much).unwrap();
        tree.validate().unwrap();
        assert!(tree.stats().height < 12);
        for (index, bounds) in (0..).zip(&boxes) {
            let (top, bottom) = (bounds.center().with_z(4000.0), bounds.center().with_z(-3e11));
            assert_eq!(found(|visit| tree.overlap_box(bounds, ALL, visit)), [index]);
            assert_eq!(found(|visit| tree.overlap_capsule(&Capsule::new(top, bottom, 0.25), ALL, visit)), [index]);
            let expected: Vec<_> = (0..=100).map(|other| (other == index).then_some(4000.0 - bounds.max.z)).collect();
            check_search(&expected, |visit| tree.cast_ray(&Ray::new(top, Vec3::NEG_Z), f32::INFINITY, ALL, visit));
        }
    }
}
