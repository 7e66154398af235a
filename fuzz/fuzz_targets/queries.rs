//! Any mesh and any query, against the brute force of the tests, at every SIMD level.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/core/checks.rs"]
mod checks;
#[path = "../../tests/common/mod.rs"]
mod common;

use opcode::glam::{Affine3A, Mat3, Vec3};
use opcode::{Aabb, Capsule, Model, Obb, Plane, Ray, Sphere};

use checks::{check_pairs, check_shapes};
use common::{Dice, Shape, TestMesh, every_kind};

/// Turns bytes into a scene. Its numbers are mostly on a coarse lattice, or a float step off it, where ties are common.
struct Input<'a> {
    bytes: std::slice::Iter<'a, u8>,
    /// The size of the scene, and its middle.
    scale: f32,
    center: Vec3,
}

impl Input<'_> {
    fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    /// From -1 to 1.
    fn number(&mut self) -> f32 {
        let byte = self.byte();
        let coarse = f32::from(byte % 16) / 8.0 - 1.0;
        match byte / 16 {
            0..10 => coarse,
            10 => coarse * (1.0 - f32::EPSILON),
            11 => coarse + f32::EPSILON,
            12 => coarse / 1024.0,
            13 => coarse / 3.0,
            _ => f32::from(i16::from_le_bytes([self.byte(), self.byte()])) / 32771.0,
        }
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    fn point(&mut self) -> Vec3 {
        self.center + self.vector() * self.scale
    }

    fn rotation(&mut self) -> Mat3 {
        match self.byte() {
            0 => Mat3::IDENTITY,
            1 => Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z),
            seed => Dice::new(seed.into()).rotation(),
        }
    }

    /// It turns about the scene's middle, so that things still meet.
    fn pose(&mut self) -> Option<Affine3A> {
        let rotation = (self.byte() & 1 == 1).then(|| self.rotation())?;
        Some(Affine3A::from_mat3_translation(rotation, self.point() - rotation * self.center))
    }

    fn mesh(&mut self, max_triangles: u8) -> TestMesh {
        let vertex = |input: &mut Self| match input.byte() {
            255 => input.point().with_x(f32::NAN),
            254 => input.point().with_z(f32::NEG_INFINITY),
            _ => input.point(),
        };
        let vertices: Vec<_> = (0..=self.byte() % 32).map(|_| vertex(self)).collect();
        let count = 1 + self.byte() % max_triangles;
        let triangles = (0..count).map(|_| [(); 3].map(|()| u32::from(self.byte()) % vertices.len() as u32)).collect();
        TestMesh { vertices, triangles }
    }

    fn shape(&mut self) -> Shape {
        let (kind, center, size) = (self.byte(), self.point(), self.vector().abs() * self.scale);
        match kind % 6 {
            0 => Shape::Sphere(Sphere::new(center, size.x)),
            1 => Shape::Capsule(Capsule::new(center, self.point(), size.x)),
            2 => Shape::Aabb(Aabb::from_center_extents(center, size)),
            3 => Shape::Obb(Obb::new(center, size, self.rotation())),
            4 => {
                let plane = |normal: Vec3| Plane::new(normal, -normal.dot(center));
                Shape::Planes((0..kind / 12).map(|_| plane(self.direction())).collect())
            }
            _ => Shape::Ray(Ray::new(center, self.direction()), if kind < 128 { f32::MAX } else { size.x }),
        }
    }

    fn direction(&mut self) -> Vec3 {
        Some(self.vector()).filter(|&vector| vector != Vec3::ZERO).unwrap_or(Vec3::Z)
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input { bytes: bytes.iter(), scale: 1.0, center: Vec3::ZERO };
    input.scale = [1.0, 0.1, 1e-4, 1e-12, 1024.0, 1e5, 1e12, 1.0 / 65536.0][usize::from(input.byte() % 8)];
    input.center = input.vector() * input.scale * [0.0, 1.0, 1000.0, 1e5][usize::from(input.byte() % 4)];
    let size = input.center.abs().max_element() + 4.0 * input.scale;
    let (choice, pose, mesh) = (input.byte(), input.pose(), input.mesh(100));
    if choice & 0x1c == 0 {
        let (other_pose, other) = (input.pose(), input.mesh(12));
        check_pairs([&mesh, &other], [pose.as_ref(), other_pose.as_ref()]);
        return;
    }

    // Half of the models are built for other vertices, and then refitted.
    let first = if choice < 128 { mesh.clone() } else { mesh.clone().mapped(|_| input.point()) };
    let options = every_kind()[usize::from(choice % 4)].packed(choice & 0x40 != 0);
    let mut model = Model::build(&first.view(), &options).unwrap();
    model.refit(&mesh.view()).unwrap();
    model.validate(&mesh.view()).unwrap();
    let shapes = [(); 4].map(|()| input.shape());
    check_shapes(&mesh, &[model], pose.as_ref(), &shapes, size);
});
