//! A world mesh's copy of its mesh, and the flat tree.

use opcode::glam::{Affine3A, Vec3, vec3};
use opcode::{Aabb, BuildOptions, FlatTree, Model, Ray, RayCollider, RayMode, SurfaceOptions, WorldMesh};

use crate::common::{Dice, TestMesh, same_at_every_level};
use crate::{assert_refused, cube};

fn moved(mesh: &TestMesh, transform: Affine3A) -> opcode::Result<WorldMesh> {
    WorldMesh::build(&mesh.view(), &transform, &BuildOptions::default(), &SurfaceOptions::default())
}

#[test]
fn a_mirrored_copy_keeps_its_outside_outside() {
    for scale in [vec3(2.0, 3.0, 4.0), vec3(-2.0, 3.0, 4.0), vec3(-2.0, -3.0, 4.0), vec3(-2.0, -3.0, -4.0)] {
        let transform = Affine3A::from_translation(Vec3::X) * Affine3A::from_scale(scale);
        let world = moved(&cube(1).mapped(|vertex| vertex * 2.0 - 1.0), transform).unwrap().try_clone().unwrap();
        assert_eq!(world.bounds(), Aabb::new(vec3(-1.0, -3.0, -4.0), vec3(3.0, 3.0, 4.0)));
        let ray = Ray::new(vec3(5.0, 0.2, 0.4), -Vec3::X);
        let hit = RayCollider::new(RayMode::Closest).cast(&ray, &world.body()).unwrap().unwrap();
        assert_eq!((hit.distance, world.surface().normals()[hit.triangle as usize]), (2.0, Vec3::X));
        assert!(world.surface().active_edges().iter().all(|bits| bits.count_ones() == 2));
    }
}

#[test]
fn a_refit_copies_and_moves_the_mesh_again() {
    let mut world = moved(&TestMesh::floor(2), Affine3A::from_scale(Vec3::splat(2.0))).unwrap();
    world.refit(&TestMesh::floor(2).mapped(|vertex| vec3(vertex.x, 1.0, vertex.y)).view()).unwrap();
    assert_refused(world.refit(&cube(1).view()), "expected 8 triangles");
    assert_eq!(world.bounds(), Aabb::new(vec3(0.0, 2.0, 0.0), vec3(4.0, 2.0, 4.0)));
    assert_eq!((world.vertices()[8], world.surface().normals()), (vec3(4.0, 2.0, 4.0), &[-Vec3::Y; 8][..]));
    for scale in [vec3(1.0, 0.0, 1.0), Vec3::NAN] {
        assert_refused(moved(&cube(1), Affine3A::from_scale(scale)), "scale or transform");
    }
}

/// Returns the box that a node must have, and lists the triangles under it.
fn check_node(tree: &FlatTree, mesh: &TestMesh, index: usize, seen: &mut Vec<u32>) -> Aabb {
    let (node, mut bounds) = (tree.nodes[index], Aabb::EMPTY);
    let (first, count) = (node.first as usize, node.count as usize);
    if count == 0 {
        assert!(first > index);
        bounds = check_node(tree, mesh, first, seen).union(&check_node(tree, mesh, first + 1, seen));
    } else {
        assert!(count <= 4 && first == seen.len());
        seen.extend(&tree.triangles[first..first + count]);
        let corners =
            seen[first..].iter().map(|&id| mesh.corners(id)).filter(|all| all.iter().all(|at| at.is_finite()));
        corners.flatten().for_each(|corner| bounds = bounds.union(&Aabb::new(corner, corner)));
    }
    assert_eq!(node.bounds, bounds);
    bounds
}

#[test]
fn a_flat_tree_has_tight_boxes_and_every_triangle_once() {
    let mut dice = Dice::new(4);
    for count in (1..20).chain([65, 3000]) {
        let mut mesh = TestMesh::soup(count, 0.1, &mut dice);
        mesh.vertices.iter_mut().skip(7).step_by(40).for_each(|vertex| vertex.x = f32::NAN);
        same_at_every_level(|| {
            let model = Model::new(&mesh.view()).unwrap();
            let (tree, mut seen) = (FlatTree::new(&model, &mesh.view()).unwrap(), Vec::new());
            assert_eq!(check_node(&tree, &mesh, 0, &mut seen), model.bounds());
            seen.sort_unstable();
            assert!(seen.into_iter().eq(0..count as u32) && tree.triangles.len() == count);
            (tree.nodes.to_vec(), tree.triangles.to_vec())
        });
    }
}
