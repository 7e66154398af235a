//! Ordinary meshes, at any size and in any place.

use crate::checks::*;
use crate::common::*;

fn ordinary_meshes() -> [TestMesh; 3] {
    let dice = &mut Dice::new(3);
    [TestMesh::ball(3), TestMesh::terrain(12, 0.7, dice).mapped(|vertex| vertex / 6.0), TestMesh::soup(300, 0.3, dice)]
}

#[test]
fn shapes_match_brute_force() {
    for mesh in ordinary_meshes() {
        for size in [0.02, 0.3, 1.5] {
            check_scattered(&mesh, None, size, 12);
        }
    }
}

#[test]
fn shapes_match_brute_force_on_posed_meshes() {
    let dice = &mut Dice::new(4);
    for mesh in ordinary_meshes() {
        for reach in [0.0, 3.0, 1000.0] {
            check_scattered(&mesh, Some(&dice.pose(reach)), 0.3, 10);
        }
    }
}

#[test]
fn pairs_match_brute_force_with_and_without_poses() {
    let ([ball, terrain, soup], dice) = (ordinary_meshes(), &mut Dice::new(5));
    for meshes in [[&ball, &terrain], [&terrain, &soup], [&soup, &ball]] {
        let (first, second) = (dice.pose(0.3), dice.pose(0.3));
        for poses in [[None, None], [Some(&first), None], [None, Some(&second)], [Some(&first), Some(&second)]] {
            assert!(check_pairs(meshes, poses) > 5);
        }
    }
}
