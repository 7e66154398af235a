//! Random sweeps.

use opcode::glam::{DVec3, Vec3};
use opcode::{Body, List, MaterialFilter, Model, Shape, Surface, SurfaceOptions, SweepCollider, SweepHit, SweepMode};

use crate::common::reference::*;
use crate::common::{Dice, TestMesh, same_at_every_level};
use crate::solids::{SCALES, lowest, meshes, shape, touches_between};

pub fn all_hits(collider: SweepCollider, shape: Shape, motion: Vec3, body: &Body) -> Vec<SweepHit> {
    let mut hits = List::new();
    let report = collider.collide(shape, motion, body, &mut hits).unwrap();
    assert_eq!(report.results, hits.len());
    hits.to_vec()
}

pub const ALL: SweepCollider = SweepCollider::new(SweepMode::All);

fn check_hit(hit: &SweepHit, shape: &Shape, motion: DVec3, triangle: Corners, margin: f64) -> Result<(), &'static str> {
    let (point, normal, moved) = (hit.point.as_dvec3(), hit.normal.as_dvec3(), motion * f64::from(hit.time));
    let top = triangle.iter().map(|corner| corner.dot(normal)).fold(f64::MIN, f64::max);
    let gap = lowest(shape, normal) + moved.dot(normal) - top;
    let faults = [
        (!(0.0..=1.0).contains(&hit.time) || (hit.depth > 0.0 && hit.time > 0.0), "the time is out of range"),
        ((normal.length() - 1.0).abs() > 1e-6, "the normal is not of length 1"),
        (point_to_triangle(point, triangle) > margin, "the point is off the triangle"),
        (!touches_between(shape, [moved; 2], [point; 3], margin), "the point is off the shape"),
        ((gap + f64::from(hit.depth)).abs() > margin, "the normal and the depth do not just separate them"),
        (hit.depth == 0.0 && touches_between(shape, [DVec3::ZERO, moved], triangle, -margin), "it is late"),
        (hit.depth == 0.0 && normal.dot(motion) >= 0.0, "the normal does not oppose the motion"),
    ];
    faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
}

/// Checks every mode, and returns all of the hits.
fn check_sweep(shape: Shape, motion: Vec3, body: &Body, triangles: &[Corners], margin: f64) -> Vec<SweepHit> {
    let cast = |collider: SweepCollider| collider.cast(shape, motion, body).unwrap();
    let (hits, closest, any) = same_at_every_level(|| {
        (all_hits(ALL, shape, motion, body), cast(SweepCollider::default()), cast(SweepCollider::new(SweepMode::First)))
    });
    let path = [DVec3::ZERO, motion.as_dvec3()];
    for (id, &triangle) in (0..).zip(triangles) {
        match hits.iter().filter(|hit| hit.triangle == id).collect::<Vec<_>>()[..] {
            [] => {
                assert!(!touches_between(&shape, path, triangle, -margin), "{shape:?} by {motion} misses {triangle:?}")
            }
            [hit] => assert_eq!(
                check_hit(hit, &shape, path[1], triangle, margin),
                Ok(()),
                "{hit:?} of {shape:?} by {motion} on {triangle:?}"
            ),
            _ => panic!("triangle {id} is hit twice"),
        }
    }
    assert!(hits.is_sorted_by_key(|hit| (hit.time, -hit.depth)));
    assert_eq!(closest.map(|hit| (hit.time, hit.depth)), hits.first().map(|hit| (hit.time, hit.depth)));
    for one in [closest, any] {
        assert!(one.map_or(hits.is_empty(), |hit| hits.contains(&hit)), "{one:?} is not among {hits:?}");
    }
    if let Some(&SweepHit { time, .. }) = hits.get(hits.len() / 2) {
        let early: Vec<_> = hits.iter().copied().filter(|hit| hit.time <= time).collect();
        assert_eq!(all_hits(ALL.max_time(time), shape, motion, body), early);
    }
    hits
}

#[test]
fn sweeps_agree_with_brute_force_at_every_scale() {
    let (mut dice, mut outcomes) = (Dice::new(1), [0; 3]);
    for scale in SCALES {
        for mesh in meshes(scale, &mut dice) {
            let (view, pose) = (mesh.view(), dice.pose(2.0 * scale));
            let (model, triangles) = (Model::new(&view).unwrap(), mesh.placed(Some(&pose)));
            for turn in 0..60 {
                let target = pose.transform_point3(mesh.point_on_surface(&mut dice));
                let motion = dice.direction() * scale * dice.between(0.0, 2.0) * f32::from(turn % 13 != 0);
                let start = target - motion * dice.between(0.0, 1.5) + dice.in_cube() * (0.2 * scale);
                let (shape, body) = (shape(turn, start, 0.25 * scale, &mut dice), Body::new(&model, &view).at(&pose));
                let hits = check_sweep(shape, motion, &body, &triangles, 2e-5 * f64::from(scale));
                outcomes[hits.first().map_or(0, |hit| 1 + usize::from(hit.depth > 0.0))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 150), "misses, hits and overlaps: {outcomes:?}");
}

/// Whole numbers and halves make edges parallel, paths run in faces, and shapes start exactly in contact.
#[test]
fn sweeps_agree_with_brute_force_on_a_lattice() {
    let mut dice = Dice::new(2);
    let snapped = |point: Vec3| (point * 2.0).round() / 2.0;
    for turn in 0..6000 {
        let mesh = TestMesh::soup(3, 1.0, &mut dice).mapped(Vec3::round);
        let (view, center, half) = (mesh.view(), snapped(dice.in_cube() * 2.0), snapped(dice.in_cube() * 0.7));
        let shape = match turn % 3 {
            0 => opcode::Sphere::new(center, half.x.abs()).into(),
            1 => opcode::Capsule::new(center - half, center + half, (turn % 2) as f32 / 2.0).into(),
            _ => opcode::Obb::new(center, half.abs(), opcode::glam::Mat3::IDENTITY).into(),
        };
        let (model, motion) = (Model::new(&view).unwrap(), dice.in_cube().round() * 3.0);
        check_sweep(shape, motion, &Body::new(&model, &view), &mesh.placed(None), 2e-5);
    }
}

#[test]
fn nothing_tunnels_at_any_speed() {
    let (mut dice, mesh) = (Dice::new(3), TestMesh::ball(2));
    let view = mesh.view();
    let (model, surface) =
        (Model::new(&view).unwrap(), Surface::new(&view, &SurfaceOptions::default().active_angle(0.5)).unwrap());
    for body in [Body::new(&model, &view), Body::new(&model, &view).with_surface(&surface)] {
        for turn in 0..1500 {
            let speed = [3.0, 1e3, 1e9, 1e17][turn % 4];
            // From the middle, and for the thin ones straight at a vertex.
            let direction = if turn % 5 == 4 { mesh.vertices[turn % mesh.vertices.len()] } else { dice.direction() };
            let shape = shape(turn, Vec3::ZERO, [0.2, 1e-4, 1e-9][turn / 60 % 3], &mut dice);
            let hit = SweepCollider::default().cast(shape, direction * speed, &body).unwrap();
            let travel = hit.map_or(f32::INFINITY, |hit| hit.time * speed);
            assert!((0.4..1.0001).contains(&travel), "{shape:?} along {direction} at {speed} goes {travel}");
        }
    }
    for (turn, far) in (0..15).zip([1e3, 1e6, 1e9].into_iter().cycle()).map(|(turn, far)| (turn + turn / 3, far)) {
        let shape = shape(turn, Vec3::X * far, 0.2, &mut dice);
        let hit =
            SweepCollider::default().cast(shape, Vec3::X * (-2.0 * far), &Body::new(&model, &view)).unwrap().unwrap();
        assert!(hit.point.x > 0.8 && hit.time < 0.5, "{hit:?} from {far}");
    }
}

#[test]
fn filters_sides_and_caps_leave_out_just_what_they_say() {
    let mut dice = Dice::new(4);
    let mesh = TestMesh::soup(200, 0.3, &mut dice);
    let (view, triangles, materials) = (mesh.view(), mesh.placed(None), (0..200).map(|id| id % 3).collect::<Vec<u8>>());
    let (model, surface) =
        (Model::new(&view).unwrap(), Surface::new(&view, &SurfaceOptions::default().materials(&materials)).unwrap());
    let (body, filter) = (Body::new(&model, &view).with_surface(&surface), MaterialFilter::ALL.without(1));
    for turn in 0..90 {
        let start = dice.direction() * 3.0;
        let (mut shape, motion) = (shape(turn, start, 0.3, &mut dice), start * -2.0);
        if let Shape::Obb(obb) = &mut shape {
            obb.rotation.x_axis *= [1.0, -1.0][turn % 2];
        }
        let hits = all_hits(ALL, shape, motion, &body);
        let only = |keeps: &dyn Fn(&SweepHit) -> bool| hits.iter().copied().filter(keeps).collect::<Vec<_>>();
        assert!(hits.iter().all(|hit| hit.material == materials[hit.triangle as usize]));
        assert_eq!(all_hits(ALL, shape, motion, &body.filtered(&filter)), only(&|hit| hit.material != 1));
        let faces_it = |hit: &SweepHit| normal(triangles[hit.triangle as usize]).dot(motion.as_dvec3()) < 0.0;
        assert_eq!(all_hits(ALL.culling(true), shape, motion, &body), only(&faces_it));

        let mut capped = List::new();
        let report = ALL.max_results(2).collide(shape, motion, &body, &mut capped).unwrap();
        assert_eq!((capped.len(), report.truncated), (hits.len().min(2), hits.len() > 2));
        assert!(capped.iter().all(|hit| hits.contains(hit)));
    }
}
