//! Box pruning, sweep and prune, and the pair set.

use std::collections::BTreeSet;

use opcode::broadphase::*;
use opcode::glam::Vec3;
use opcode::{Aabb, Error, List};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::brute_force::*;

fn complete_list(search: impl FnOnce(&mut List<[u32; 2]>) -> opcode::Result<Listing>) -> Vec<[u32; 2]> {
    let mut pairs = List::new();
    assert_eq!(search(&mut pairs), Ok(Listing::Complete));
    sorted(pairs.iter().copied())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn pruning_finds_each_pair_once(first in vec(any_box(), 0..350), second in vec(any_box(), 0..200)) {
        let (within, between) = (pairs_within(&first), pairs_between(&first, &second));
        assert_eq!(complete_list(|pairs| complete_box_pruning(&first, within.len(), pairs)), within);
        assert_eq!(complete_list(|pairs| brute_force_complete(&first, within.len(), pairs)), within);
        assert_eq!(complete_list(|pairs| bipartite_box_pruning(&first, &second, usize::MAX, pairs)), between);
        assert_eq!(complete_list(|pairs| brute_force_bipartite(&first, &second, usize::MAX, pairs)), between);
    }

    #[test]
    fn sweep_and_prune_follows_its_boxes(
        mut boxes in vec(any_box(), 1..100),
        frames in vec(vec((0..100usize, any_box(), quarters(-1..=1), any::<bool>()), 0..40), 1..10),
    ) {
        let mut sweep = SweepAndPrune::new(&boxes).unwrap();
        for moves in frames {
            for (index, target, step, jumps) in moves {
                let index = index % boxes.len();
                boxes[index] = if jumps { target } else { Aabb::new(boxes[index].min + step, boxes[index].max + step) };
                sweep.update(index as u32, &boxes[index]).unwrap();
            }
            assert_eq!(sweep.pairs().unwrap(), pairs_within(&boxes));
        }
    }

    #[test]
    fn a_pair_set_is_a_sorted_set(rounds in vec(vec((0..12u32, 0..12u32, any::<bool>()), 0..1500), 1..4)) {
        let (mut set, mut expected) = (PairSet::new(12), BTreeSet::new());
        for edits in rounds {
            for (a, b, adds) in edits {
                if adds { set.insert(a, b) } else { set.remove(a, b) }.unwrap();
                if adds { expected.insert([a.min(b), a.max(b)]) } else { expected.remove(&[a.min(b), a.max(b)]) };
            }
            assert!(set.pairs().unwrap().iter().eq(&expected));
        }
    }
}

/// Sweeping along a shared axis would make billions of tests here, and this test would seem to hang.
#[test]
fn boxes_may_line_up_along_any_axis() {
    const COUNT: u32 = 60_000;
    for axis in Vec3::AXES {
        for thickness in [0.0, 1.0] {
            let link = |i: u32| Aabb::new(axis * i as f32, axis * (i + 1) as f32 + (1.0 - axis) * thickness);
            let chain: Vec<_> = (0..COUNT).map(link).collect();
            let neighbours: Vec<_> = (1..COUNT).map(|i| [i - 1, i]).collect();
            assert_eq!(complete_list(|pairs| complete_box_pruning(&chain, usize::MAX, pairs)), neighbours);
            assert_eq!(SweepAndPrune::new(&chain).unwrap().pairs().unwrap(), neighbours);
        }
    }
}

#[test]
fn a_heap_of_equal_boxes_stops_at_the_cap() {
    let mut pairs = List::from_slice(&[[7, 9]]).unwrap();
    let heap = vec![cube(1.0, 2.0, 3.0); 50_000];
    assert_eq!(complete_box_pruning(&heap, 1000, &mut pairs), Ok(Listing::Truncated));
    assert_eq!((pairs.len(), pairs[0]), (1001, [7, 9]));
    assert_eq!(complete_list(|pairs| complete_box_pruning(&heap[..700], usize::MAX, pairs)).len(), 700 * 699 / 2);
}

#[test]
fn a_bad_box_is_named() {
    let mut boxes = vec![cube(0.0, 0.0, 0.0); 50];
    let at_infinity = Aabb::new(Vec3::INFINITY, Vec3::INFINITY);
    for bad in [cube(f32::NAN, 0.0, 0.0), Aabb::new(Vec3::ONE, Vec3::ONE.with_z(0.0)), Aabb::EMPTY, at_infinity] {
        boxes[41] = bad;
        let mut pairs = List::new();
        let refusal = complete_box_pruning(&boxes, usize::MAX, &mut pairs).unwrap_err();
        assert!(matches!(refusal, Error::InvalidElement { index: 41, .. }) && pairs.is_empty());
        assert_eq!(SweepAndPrune::new(&boxes).err(), Some(refusal));
    }
}
