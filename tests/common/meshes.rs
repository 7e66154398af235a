//! Generated meshes.

use std::collections::HashMap;

use opcode::glam::{Affine3A, DVec3, Vec3, vec3};
use opcode::{BuildOptions, Mesh, Model};

use super::Dice;
use super::reference::Corners;

/// The options of OPCODE's four kinds of model.
pub fn every_kind<'a>() -> [BuildOptions<'a>; 4] {
    [0, 1, 2, 3].map(|kind| BuildOptions::default().no_leaf(kind & 1 != 0).quantized(kind & 2 != 0))
}

#[derive(Clone, Debug, Default)]
pub struct TestMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl TestMesh {
    /// Corners with the same bits become one vertex.
    pub fn from_corners(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |corner: Vec3| {
            *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|corners| corners.map(&mut number)).collect();
        Self { vertices, triangles }
    }

    /// A closed ball of radius 1, wound outwards, with `8 * 4^splits` triangles and no edge along an axis.
    pub fn ball(splits: u32) -> Self {
        let turn = Dice::new(1).rotation();
        let octants = (0..8).map(|octant: u32| {
            let [a, b, c] = [0, 1, 2].map(|axis| turn.col(axis) * if octant >> axis & 1 == 0 { 1.0 } else { -1.0 });
            if octant.count_ones() & 1 == 0 { [a, b, c] } else { [a, c, b] }
        });
        let split = |[a, b, c]: [Vec3; 3]| {
            let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let faces: Vec<_> = (0..splits).fold(octants.collect(), |faces, _| faces.into_iter().flat_map(split).collect());
        Self::from_corners(faces)
    }

    /// A floor at z = 0 that faces up, of `cells` by `cells` squares of side 1, with a corner at the origin.
    pub fn floor(cells: u32) -> Self {
        let row = cells + 1;
        let vertices = (0..row * row).map(|index| vec3((index % row) as f32, (index / row) as f32, 0.0)).collect();
        let corners = (0..cells * cells).map(|cell| cell + cell / cells);
        let triangles = corners.flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]).collect();
        Self { vertices, triangles }
    }

    /// The floor, with each vertex raised or lowered by up to `roughness`.
    pub fn terrain(cells: u32, roughness: f32, dice: &mut Dice) -> Self {
        Self::floor(cells).mapped(|vertex| vertex.with_z(dice.between(-roughness, roughness)))
    }

    /// Loose triangles that reach up to `size` from points in the cube from -1 to 1.
    pub fn soup(count: usize, size: f32, dice: &mut Dice) -> Self {
        Self::from_corners((0..count).map(|_| {
            let middle = dice.in_cube();
            [(); 3].map(|()| middle + dice.in_cube() * size)
        }))
    }

    /// Meshes that would make a careless builder quadratic, or its tree as deep as they are long, with their names.
    pub fn hostile(count: usize) -> [(&'static str, Self); 5] {
        let of = |corners: &dyn Fn(usize) -> [Vec3; 3]| Self {
            vertices: (0..count).flat_map(corners).collect(),
            triangles: (0..count as u32).map(|id| [0, 1, 2].map(|corner| 3 * id + corner)).collect(),
        };
        // Floats with evenly spaced bits, from 1e-15 to 1e15.
        let (least, most) = (1e-15_f32.to_bits(), 1e15_f32.to_bits());
        let growing = |id: usize| f32::from_bits(least + (most - least) / count as u32 * id as u32);
        [
            ("identical", of(&|_| Vec3::AXES)),
            ("nested", of(&|id| [Vec3::ONE, Vec3::NEG_ONE, vec3(1.0, -1.0, 0.0)].map(|at| at * growing(id)))),
            ("in a line", of(&|id| [0.0, 0.5, 1.0].map(|step| Vec3::Y * (id as f32 + step)))),
            ("exponentially spaced", of(&|id| Vec3::AXES.map(|at| (at * 0.01 + 1.0) * growing(id)))),
            ("one point", of(&|_| [Vec3::ZERO; 3])),
        ]
    }

    #[must_use]
    pub fn mapped(mut self, mut moved: impl FnMut(Vec3) -> Vec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = moved(*vertex));
        self
    }

    pub fn view(&self) -> Mesh<'_> {
        Mesh::new(&self.vertices, &self.triangles)
    }

    /// A model of each kind, and a packed one.
    pub fn models(&self) -> [Model; 5] {
        let [a, b, c, d] = every_kind();
        [a, b, c, d, a.packed(true)].map(|options| Model::build(&self.view(), &options).unwrap())
    }

    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|index| self.vertices[index as usize])
    }

    /// Every triangle in doubles, moved by the pose.
    pub fn placed(&self, pose: Option<&Affine3A>) -> Vec<Corners> {
        let place = |point: DVec3| pose.map_or(point, |pose| pose.as_daffine3().transform_point3(point));
        (0..self.triangles.len() as u32).map(|id| self.corners(id).map(|corner| place(corner.as_dvec3()))).collect()
    }

    /// The largest finite coordinate, without its sign.
    pub fn reach(&self) -> f32 {
        let coordinates = self.vertices.iter().flat_map(|vertex| vertex.abs().to_array());
        coordinates.filter(|coordinate| coordinate.is_finite()).fold(0.0, f32::max)
    }

    pub fn point_on_surface(&self, dice: &mut Dice) -> Vec3 {
        let [a, b, c] = self.corners(dice.below(self.triangles.len()) as u32);
        let u = dice.between(0.0, 1.0);
        a + (b - a) * u + (c - a) * dice.between(0.0, 1.0 - u)
    }
}
