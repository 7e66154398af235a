//! The height, area and memory of a dynamic tree, after the orders of operations that are hard on trees.

use opcode::broadphase::*;
use opcode::glam::Vec3;
use opcode::{Aabb, List};

use crate::brute_force::*;

fn grid(count: u32, width: u32) -> Vec<Aabb> {
    (0..count).map(|i| cube((i % width) as f32 * 2.0, 0.0, (i / width) as f32 * 2.0)).collect()
}

/// A fixed scatter of points in the unit cube.
fn scatter(index: usize) -> Vec3 {
    Vec3::from([0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9].map(|step| (index as f64 * step).fract() as f32))
}

#[test]
fn rows_and_grids_inserted_in_order_stay_low() {
    let points = (0..5000).map(|i| Aabb::new(Vec3::X * i as f32, Vec3::X * i as f32)).collect();
    for boxes in [grid(200, 200), grid(400, 20), grid(20_000, 20_000), points, vec![cube(0.0, 0.0, 0.0); 1000]] {
        let mut tree = DynamicTree::default();
        let assert_under = |tree: &DynamicTree, factor: f32| {
            tree.validate().unwrap();
            assert!((tree.stats().height as f32) < factor * (boxes.len() as f32).log2(), "{:?}", tree.stats());
        };
        let handles = insert_each(&mut tree, &boxes);
        assert_under(&tree, 2.0);
        for (&handle, bounds) in handles.iter().zip(boxes.iter().rev()) {
            tree.move_object(handle, &Aabb::new(bounds.min + 10.0, bounds.max + 10.0), Vec3::ZERO).unwrap();
        }
        assert_under(&tree, 3.0);
        tree.rebuild(Rebuild::Full).unwrap();
        assert_under(&tree, 2.0);
    }
}

/// The best tree for these by area is a chain.
#[test]
fn nested_and_ever_farther_boxes_cannot_make_a_tree_too_high() {
    let size = |i: i32| 1e-30 * 1.1f64.powi(i);
    let nested = (0..1500).map(|i| Aabb::from_center_extents(Vec3::ZERO, Vec3::splat(size(i) as f32)));
    let spread = (0..1500).map(|i| Aabb::new(Vec3::splat(size(i) as f32), Vec3::splat(size(i) as f32 * 1.05)));
    let orders: [Vec<_>; 4] =
        [nested.clone().collect(), nested.rev().collect(), spread.clone().collect(), spread.rev().collect()];
    for boxes in orders {
        let mut tree = DynamicTree::new(TreeSettings { exact_pairs: true, ..TreeSettings::default() }).unwrap();
        let handles = insert_each(&mut tree, &boxes);
        tree.validate().unwrap();
        assert_eq!(listed_pairs(&tree), pairs_within(&boxes));
        for (step, handle) in (0..1500).map(|step| (step, handles[step * 7 % 1500])) {
            if step % 250 == 0 {
                tree.rebuild(if step % 500 == 0 { Rebuild::Full } else { Rebuild::Partial }).unwrap();
            }
            tree.move_object(handles[1493], &boxes[step], Vec3::ZERO).unwrap();
            tree.remove(handle).unwrap();
            tree.validate().unwrap();
        }
    }
}

#[test]
fn long_wandering_leaves_a_tree_nearly_as_good_as_new() {
    for updates in [true, false] {
        let place = |index: usize, time: f32| {
            let phase = scatter(index) + (scatter(index * index) - 0.5) * time;
            Aabb::from_center_extents((phase.fract_gl() - 0.5).abs() * 80.0, Vec3::splat(0.5))
        };
        let mut tree = DynamicTree::default();
        let handles = insert_each(&mut tree, &Vec::from_iter((0..2000).map(|index| place(index, 0.0))));
        let mut changes = PairChanges::default();
        for frame in 0..400 {
            for (index, &handle) in handles.iter().enumerate() {
                tree.move_object(handle, &place(index, frame as f32 / 200.0), Vec3::ZERO).unwrap();
            }
            if updates {
                tree.update_pairs(usize::MAX, &mut changes).unwrap();
            }
        }
        let worn = tree.stats().area_ratio;
        tree.rebuild(Rebuild::Full).unwrap();
        assert!(worn < 2.0 * tree.stats().area_ratio, "{worn} against {:?}", tree.stats());
    }
}

#[test]
fn a_million_boxes_on_a_floor() {
    let mut objects: Vec<_> = grid(1_000_000, 1000).into_iter().map(|bounds| NewObject::new(bounds, 0)).collect();
    objects.push(NewObject::new(Aabb::new(Vec3::splat(-1.0), Vec3::new(2000.0, -0.5, 2000.0)), 1));
    let (mut tree, mut handles, mut changes) = (DynamicTree::default(), List::new(), PairChanges::default());
    tree.insert_many(&objects, &mut handles).unwrap();
    tree.update_pairs(usize::MAX, &mut changes).unwrap();
    assert!(changes.began.len() == 1_000_000 && changes.began.iter().all(|[_, floor]| floor.user_data == 1));

    tree.move_object(handles[123_456], &cube(0.0, 50.0, 0.0), Vec3::ZERO).unwrap();
    tree.update_pairs(usize::MAX, &mut changes).unwrap();
    assert_eq!((changes.began.len(), changes.ended.len(), changes.ended[0][0].handle), (0, 1, handles[123_456]));
    tree.validate().unwrap();
    assert!(tree.stats().height < 30 && tree.stats().used_bytes < 200 * objects.len(), "{:?}", tree.stats());
}
