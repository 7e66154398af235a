//! Models whose vertices move.

use opcode::Aabb;
use opcode::glam::{Vec3, vec3};

use crate::checks::*;
use crate::common::*;

#[test]
fn a_refitted_model_answers_for_the_new_vertices() {
    let (ball, dice) = (TestMesh::ball(3), &mut Dice::new(1));
    let mut models = ball.models();
    let stages = [
        (ball.clone().mapped(|at| vec3(2.0 * at.x + 50.0, at.y + 0.3 * at.z, at.z - 40.0)), 0.4),
        (ball.clone().mapped(|at| at * 1e-9), 3e-10),
        (ball.clone().mapped(|_| dice.in_cube()), 0.1),
        (ball.clone().mapped(|at| at.with_z(0.0) * 1e9), 3e8),
    ];
    for (mesh, size) in stages {
        let tight = mesh.vertices.iter().fold(Aabb::EMPTY, |bounds, &at| bounds.union(&Aabb::new(at, at)));
        for model in &mut models {
            let stale = model.validate(&mesh.view()).unwrap_err().to_string();
            assert!(stale.contains("has moved since the model was built or refitted"), "{stale}");
            model.refit(&mesh.view()).unwrap();
            assert_eq!((model.validate(&mesh.view()), model.bounds()), (Ok(()), tight));
        }
        assert!(check_shapes(&mesh, &models, None, &Shape::scattered(&mesh, size, 6, dice), size) > 20);
    }
}

#[test]
fn triangles_come_back_when_their_corners_are_finite_again() {
    let ball = TestMesh::ball(3);
    let shapes = Shape::scattered(&ball, 0.5, 6, &mut Dice::new(2));
    let broken = ball.clone().mapped(|at| if at.x > -0.5 { Vec3::NAN } else { at });
    let mut models = broken.models();
    for mesh in [&ball, &broken, &ball] {
        models.iter_mut().for_each(|model| model.refit(&mesh.view()).unwrap());
        assert!(check_shapes(mesh, &models, None, &shapes, 0.5) > 20);
    }
}
