//! Inside or outside.

use std::f64::consts::PI;

use opcode::glam::{DVec3, IVec3, Vec3, ivec3};

use crate::common::reference::{Corners, point_to_triangle};
use crate::common::{Dice, TestMesh, same_at_every_level};
use crate::{SCALES, assert_refused, corners_of, cube, world};

/// How many times the mesh wraps round a point, from the solid angles of its triangles.
fn winding_number(triangles: &[Corners], point: DVec3) -> f64 {
    let angle = |corners: &Corners| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(angle).sum::<f64>() / (2.0 * PI)
}

#[test]
fn points_are_inside_when_the_winding_number_says_so() {
    let mut dice = Dice::new(6);
    for scale in SCALES {
        let mesh = TestMesh::ball(3).mapped(|vertex| vertex * dice.between(0.5, 1.0) * scale);
        let (world, pose) = (world(&mesh), dice.pose(3.0 * scale));
        let mut inside = 0;
        for trial in 0..300 {
            // Every other point is level with a vertex, so that the library's ray goes straight through that.
            let (pose, point) = match trial % 2 {
                0 => (Some(&pose), pose.transform_point3(dice.in_cube() * scale)),
                _ => (None, mesh.vertices[dice.below(mesh.vertices.len())].with_x(dice.between(-scale, scale))),
            };
            let (triangles, body) = (mesh.placed(pose), pose.map_or(world.body(), |pose| world.body().at(pose)));
            if triangles.iter().all(|&corners| point_to_triangle(point.as_dvec3(), corners) > 1e-5 * f64::from(scale)) {
                let found = same_at_every_level(|| body.contains(point).unwrap());
                assert_eq!(found, winding_number(&triangles, point.as_dvec3()) > 0.5, "{point}");
                inside += usize::from(found);
            }
        }
        assert!((50..250).contains(&inside));
    }
}

#[test]
fn rays_through_edges_and_vertices_and_along_faces_count_once() {
    let (outer, inner) = (cube(4).mapped(|vertex| vertex * 8.0 - 4.0), cube(2).mapped(|vertex| vertex * 4.0 - 2.0));
    let mut hollow = TestMesh::from_corners([corners_of(&outer), corners_of(&inner)].concat());
    hollow.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.swap(0, 1));
    let diamond = TestMesh::from_corners(
        (0..8).map(|octant| [0, 1, 2].map(|axis| Vec3::AXES[axis] * if octant >> axis & 1 == 0 { 4.0 } else { -4.0 })),
    );
    let (hollow, diamond) = (world(&hollow), world(&diamond));
    for point in (0..11 * 11 * 11).map(|index| ivec3(index % 11, index / 11 % 11, index / 121) - IVec3::splat(5)) {
        assert_eq!(
            hollow.body().contains(point.as_vec3()),
            Ok((2..=4).contains(&point.abs().max_element())),
            "{point}"
        );
        assert_eq!(diamond.body().contains(point.as_vec3()), Ok(point.abs().element_sum() <= 4), "{point}");
    }
    assert_refused(diamond.body().contains(Vec3::NAN), "the point");
}
