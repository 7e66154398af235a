//! Random shapes and meshes, and what the brute force knows of a shape.

use opcode::glam::{DVec3, Vec3, vec3};
use opcode::{Capsule, Obb, Shape, Sphere};

use crate::common::reference::*;
use crate::common::{self, Dice, TestMesh};

pub const SCALES: [f32; 5] = [1e-4, 0.03, 1.0, 700.0, 1e5];

/// Smooth, rough and loose, then with needles, points and repeats. Each is about `scale` in radius.
pub fn meshes(scale: f32, dice: &mut Dice) -> [TestMesh; 4] {
    let flawed = (0..20).flat_map(|_| {
        let (a, b) = (dice.in_cube(), dice.in_cube());
        let whole = [a, b, a + dice.in_cube() * 0.4];
        [[a, a, b], [b, b, b], [a, a.midpoint(b), b], whole, whole]
    });
    let flawed = TestMesh::from_corners(flawed);
    let terrain = TestMesh::terrain(7, 0.6, dice).mapped(|vertex| (vertex - vec3(3.5, 3.5, 0.0)) / 3.5);
    [TestMesh::ball(2), terrain, TestMesh::soup(90, 0.3, dice), flawed].map(|mesh| mesh.mapped(|vertex| vertex * scale))
}

/// A sphere, a capsule or a box by turns. Every fifth has no thickness.
pub fn shape(turn: usize, center: Vec3, size: f32, dice: &mut Dice) -> Shape {
    let radius = if turn % 5 == 4 { 0.0 } else { size * dice.between(0.1, 1.0) };
    let half_axis = dice.in_cube() * size;
    match turn % 3 {
        0 => Sphere::new(center, radius).into(),
        1 => Capsule::new(center - half_axis, center + half_axis, radius).into(),
        _ => Obb::new(center, half_axis.abs().with_z(radius), dice.rotation()).into(),
    }
}

/// The segment in a sphere or a capsule, and the radius around it.
fn core(shape: &Shape) -> Option<(Segment, f64)> {
    match *shape {
        Shape::Sphere(Sphere { center, radius }) => Some(([center.as_dvec3(); 2], radius.into())),
        Shape::Capsule(Capsule { start, end, radius }) => Some(([start.as_dvec3(), end.as_dvec3()], radius.into())),
        Shape::Obb(_) => None,
    }
}

/// The least of `direction.dot(point)` over the shape's points.
pub fn lowest(shape: &Shape, direction: DVec3) -> f64 {
    match (shape, core(shape)) {
        (Shape::Obb(obb), _) => {
            let along_axes = obb.rotation.as_dmat3().transpose() * direction;
            obb.center.as_dvec3().dot(direction) - along_axes.abs().dot(obb.extents.as_dvec3())
        }
        (_, core) => core.map(|([start, end], radius)| start.dot(direction).min(end.dot(direction)) - radius).unwrap(),
    }
}

/// Whether the shape, grown by `growth`, touches the triangle anywhere between the offsets `from` and `to`.
///
/// It takes no steps and finds no times: it tests the solid that the core, or the triangle, sweeps out. A shape that is
/// too thin to shrink touches what its middle clearly passes through.
pub fn touches_between(shape: &Shape, [from, to]: Segment, triangle: Corners, growth: f64) -> bool {
    if let Some(([start, end], radius)) = core(shape) {
        let swept = [[start + from, end + from, end + to], [start + from, end + to, start + to]];
        return swept.iter().any(|&half| triangle_to_triangle(half, triangle) <= radius + growth)
            || pierces([start.midpoint(end) + from, start.midpoint(end) + to], triangle, growth.abs());
    }
    let Shape::Obb(obb) = shape else { unreachable!() };
    let (center, sides) = (obb.center.as_dvec3(), common::Shape::Obb(*obb).sides());
    let walls = edges(triangle).map(|[a, b]| [[a - from, b - from, b - to], [a - from, b - to, a - to]]);
    let lids = [from, to].map(|offset| triangle.map(|corner| corner - offset));
    walls.as_flattened().iter().chain(&lids).any(|&face| survives_clipping(face, &sides, growth))
        || pierces([center + from, center + to], triangle, growth.abs())
}

/// The distance from the shape to the triangle, which is 0 if they touch.
pub fn distance(shape: &Shape, triangle: Corners) -> f64 {
    if let Some((segment, radius)) = core(shape) {
        return (segment_to_triangle(segment, triangle) - radius).max(0.0);
    }
    let Shape::Obb(obb) = shape else { unreachable!() };
    if touches_between(shape, [DVec3::ZERO; 2], triangle, 0.0) {
        return 0.0;
    }
    let axes = [0, 1, 2].map(|axis| obb.rotation.col(axis).as_dvec3() * f64::from(obb.extents[axis]));
    let faces = (0..12).map(|face| {
        let ([out, u, v], side) = ([0, 1, 2].map(|turn| axes[(face / 4 + turn) % 3]), [1.0, -1.0]);
        [u + v, -u - v, (u - v) * side[face % 2]]
            .map(|corner| obb.center.as_dvec3() + out * side[face / 2 % 2] + corner)
    });
    faces.map(|face| triangle_to_triangle(face, triangle)).fold(f64::INFINITY, f64::min)
}
