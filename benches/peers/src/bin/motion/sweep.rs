//! The closest hit of a moving shape, with its point and normal.

use opcode::glam::{DVec3, Vec3};
use opcode::{Shape, SweepCollider};
use opcode_peers::queries::Random;
use opcode_peers::{parry, time_each};
use parry3d::math::{Pose, Vector};
use parry3d::query::{ShapeCastOptions, cast_shapes};

use crate::solids::touches_between;
use crate::{Arena, FAR, Outcome, moved};

/// How many triangles a shape moves from where it lies. One from far off goes on as far beyond that place.
const STEP: f32 = 6.0;

pub fn measure(arena: &Arena) -> Vec<Outcome> {
    let (mut random, mut outcomes) = (Random::new(2), Vec::new());
    for (name, shapes) in arena.shapes() {
        for (place, run_up) in [("near", 0.0), ("far", FAR)] {
            let aim = |shape| {
                let direction = random.direction();
                (moved(shape, direction * -run_up), direction * (run_up + STEP))
            };
            outcomes.push(race(arena, format!("{name} {place}"), &shapes.iter().map(aim).collect::<Vec<_>>()));
        }
    }
    outcomes
}

fn race(arena: &Arena, name: String, sweeps: &[(Shape, Vec3)]) -> Outcome {
    let converted: Vec<_> =
        sweeps.iter().map(|(shape, motion)| (parry::shape(shape), parry::vector(*motion))).collect();
    let ours = |&(shape, motion): &(Shape, Vec3)| SweepCollider::default().cast(shape, motion, &arena.ours).unwrap();
    let theirs = |((pose, shape), motion): &((Pose, parry3d::shape::SharedShape), Vector)| {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        cast_shapes(&Pose::IDENTITY, Vector::ZERO, &arena.theirs, pose, *motion, &**shape, options).unwrap()
    };
    let disputes = sweeps.iter().zip(&converted).filter_map(|(sweep, converted)| {
        let time = ours(sweep).map_or(1.0, |hit| hit.time);
        let difference = (time - theirs(converted).map_or(1.0, |hit| hit.time_of_impact)).abs() * sweep.1.length();
        (difference > arena.tolerance()).then(|| is_first_contact(arena, sweep, time))
    });
    Outcome { name, disputes: disputes.collect(), costs: [time_each(&converted, theirs), time_each(sweeps, ours)] }
}

/// Whether the shape is clear until `time`, and touches then unless its motion is over.
fn is_first_contact(arena: &Arena, (shape, motion): &(Shape, Vec3), time: f32) -> bool {
    let (end, margin) = (motion.as_dvec3() * f64::from(time), f64::from(arena.tolerance()) / 50.0);
    let near: Vec<_> = arena.triangles_near(shape, motion.length()).collect();
    let touches = |path, growth| near.iter().any(|&triangle| touches_between(shape, path, triangle, growth));
    (time == 0.0 || !touches([DVec3::ZERO, end], -margin)) && (time == 1.0 || touches([end; 2], margin))
}
