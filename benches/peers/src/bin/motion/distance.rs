//! The distance from a point, a shape or a small mesh. We find both nearest points too.

use opcode::glam::{Affine3A, Vec3};
use opcode::{Body, DistanceCollider, Model, Shape};
use opcode_peers::queries::Random;
use opcode_peers::scenes::Scene;
use opcode_peers::{parry, time_each};
use parry3d::math::Pose;
use parry3d::query::{PointQuery, distance};
use parry3d::shape::SharedShape;

use crate::common::reference::triangle_to_triangle;
use crate::{Arena, FAR, Outcome, moved, solids};

/// parry takes milliseconds over each.
const MESH_POSES: usize = 40;

pub fn measure(arena: &Arena) -> Vec<Outcome> {
    let (mut random, mut outcomes) = (Random::new(3), Vec::new());
    let points: Vec<Shape> = (0..5000).map(|_| random.near_surface(arena.scene, 4.0).into()).collect();
    for (name, shapes) in [("point", &points[..])].into_iter().chain(arena.shapes()) {
        for (place, away) in [("near", 0.0), ("far", FAR)] {
            let shapes: Vec<_> = shapes.iter().map(|shape| moved(shape, random.direction() * away)).collect();
            outcomes.push(race_shapes(arena, format!("{name} {place}"), &shapes));
        }
    }
    for (place, away) in [("near", 0.0), ("far", FAR)] {
        let shift = |pose: &Affine3A| Affine3A::from_translation(random.direction() * away) * *pose;
        let poses: Vec<_> = arena.queries.prop_poses[..MESH_POSES].iter().map(shift).collect();
        outcomes.push(race_meshes(arena, format!("mesh {place}"), &poses));
    }
    outcomes
}

fn race_shapes(arena: &Arena, name: String, shapes: &[Shape]) -> Outcome {
    let converted: Vec<_> = shapes.iter().map(parry::shape).collect();
    let ours = |&shape: &Shape| DistanceCollider::new().nearest(shape, &arena.ours).unwrap().unwrap().distance;
    let theirs = |(pose, shape): &(Pose, SharedShape)| match shape.as_ball() {
        Some(ball) if ball.radius == 0.0 => arena.theirs.distance_to_local_point(pose.translation, false),
        _ => distance(&Pose::IDENTITY, &arena.theirs, pose, &**shape).unwrap().distance,
    };
    let disputes = shapes.iter().zip(&converted).filter_map(|(shape, converted)| {
        let found = ours(shape);
        ((found - theirs(converted)).abs() > arena.tolerance()).then(|| {
            let near = arena.triangles_near(shape, found + arena.tolerance());
            let truth = near.map(|triangle| solids::distance(shape, triangle)).fold(f64::INFINITY, f64::min);
            (found - truth as f32).abs() <= arena.tolerance() / 50.0
        })
    });
    Outcome { name, disputes: disputes.collect(), costs: [time_each(&converted, theirs), time_each(shapes, ours)] }
}

fn race_meshes(arena: &Arena, name: String, poses: &[Affine3A]) -> Outcome {
    let prop = Scene::prop();
    let (mesh, their_prop) = (prop.mesh(), parry::mesh(&prop));
    let (model, converted) = (Model::new(&mesh).unwrap(), poses.iter().map(parry::pose).collect::<Vec<_>>());
    let ours = |pose: &Affine3A| {
        let nearest = DistanceCollider::new().nearest_between(&arena.ours, &Body::new(&model, &mesh).at(pose));
        nearest.unwrap().unwrap().distance
    };
    let scene_first = |pose: &Pose| distance(&Pose::IDENTITY, &arena.theirs, pose, &their_prop).unwrap().distance;
    let prop_first = |pose: &Pose| distance(pose, &their_prop, &Pose::IDENTITY, &arena.theirs).unwrap().distance;

    let disputes = poses.iter().zip(&converted).filter_map(|(pose, converted)| {
        let found = ours(pose);
        ((found - scene_first(converted)).abs() > arena.tolerance()).then(|| {
            let reach = prop.radius + found + arena.tolerance();
            let near: Vec<_> = arena.triangles_near(&Vec3::from(pose.translation).into(), reach).collect();
            let placed =
                (0..prop.triangles.len()).map(|id| prop.corners(id).map(|at| pose.transform_point3(at).into()));
            let distances =
                placed.flat_map(|first| near.iter().map(move |&second| triangle_to_triangle(first, second)));
            (found - distances.fold(f64::INFINITY, f64::min) as f32).abs() <= arena.tolerance() / 50.0
        })
    });
    // The order of parry's arguments changes its speed, and the better one counts.
    let theirs = time_each(&converted, scene_first).min(time_each(&converted, prop_first));
    Outcome { name, disputes: disputes.collect(), costs: [theirs, time_each(poses, ours)] }
}
