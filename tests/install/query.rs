//! A crate of a user's. It is both a program and a shared library.

use opcode::glam::vec3;
use opcode::{Body, Mesh, Model, Ray, RayCollider, RayMode};

#[unsafe(no_mangle)]
pub extern "C" fn plugin_query() {
    let vertices = [vec3(0.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0), vec3(4.0, 4.0, 0.0), vec3(0.0, 4.0, 0.0)];
    let mesh = Mesh::new(&vertices, &[[0_u32, 1, 2], [0, 2, 3]]);
    let (model, down) = (Model::new(&mesh).unwrap(), Ray::new(vec3(1.0, 3.0, 5.0), vec3(0.0, 0.0, -1.0)));
    let hit = RayCollider::new(RayMode::Closest).cast(&down, &Body::new(&model, &mesh)).unwrap().unwrap();
    println!("triangle {} at {}", hit.triangle, hit.distance);
}
