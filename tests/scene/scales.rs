//! Instances of any size and any scale, against the same triangles with no scale.
//!
//! Every factor is a power of two, so the two have exactly the same corners.

use opcode::glam::{Vec3, vec3};
use opcode::scene::{Filter, Findings, NewInstance, Scene};
use opcode::{Capsule, DistanceCollider, Obb, OwnedModel, Ray, RayCollider, RayMode, Shape, Sphere};
use opcode::{SweepCollider, VolumeCollider};

use crate::common::{Dice, TestMesh};

/// The powers of two of the least size that is tested, and of the greatest coordinate or factor that is allowed.
const LEAST: i32 = -39;
const LIMIT: i32 = 59;

/// A ball, stretched to `sizes` by its vertices and `scale` together.
fn scene_of(sizes: Vec3, scale: Vec3) -> Scene<OwnedModel> {
    let (mut scene, mesh) = (Scene::new(), TestMesh::ball(2).mapped(|point| point * sizes / scale));
    let model = scene.add_model(OwnedModel::new(&mesh.view()).unwrap()).unwrap();
    scene.insert(&NewInstance { scale, ..NewInstance::new(model) }).unwrap();
    scene
}

/// As often at either end as between them.
fn power(dice: &mut Dice, low: i32, high: i32) -> i32 {
    [low, high, low + dice.below((high - low + 1) as usize) as i32][dice.below(3)]
}

/// A flattened instance is the hard one: in its model's frame, a query may start 1e35 away.
#[test]
fn no_scale_changes_an_answer() {
    let (dice, mut hits) = (&mut Dice::new(1), 0);
    for _ in 0..1000 {
        let size = power(dice, LEAST, LIMIT - 4);
        let wide = power(dice, (size - LIMIT).max(-LIMIT), (size - LEAST).min(LIMIT));
        let (flat, farness) = (power(dice, -LIMIT, wide), power(dice, 1, (LIMIT - 2 - size).min(30)));
        let [size, wide, flat, farness] = [size, wide, flat, farness].map(|power| 2_f32.powi(power));
        let sizes = vec3(size, size, size / wide * flat);
        let scenes = [vec3(wide, -wide, flat), Vec3::ONE].map(|scale| scene_of(sizes, scale));
        for trial in 0..6 {
            let way = if trial % 2 == 0 { dice.direction() } else { Vec3::Z };
            let (target, radius, motion) = (dice.in_cube() * sizes, size * 0.3, way * size * farness * 2.0);
            let (start, turn) = (target - motion * 0.5, dice.rotation());
            let shape_at = |center| match trial % 3 {
                0 => Shape::from(Sphere::new(center, radius)),
                1 => Capsule::new(center - turn.x_axis * radius, center + turn.x_axis * radius, radius).into(),
                _ => Obb::new(center, Vec3::splat(radius), turn).into(),
            };
            let [scaled, plain] = scenes.each_ref().map(|scene| {
                let (rays, all) = (RayCollider::new(RayMode::Closest).culling(false), Filter::ALL);
                let cast = |direction| scene.cast_ray(&rays, &Ray::new(start, direction), all).unwrap();
                let sweep = scene.sweep(&SweepCollider::default(), shape_at(start), motion, all).unwrap();
                let nearest = scene.nearest(&DistanceCollider::new(), shape_at(start), all).unwrap();
                let overlap = scene.overlap(&VolumeCollider::new(), shape_at(target), all, &mut Findings::new());
                (
                    [way, motion].map(|direction| cast(direction).map(|found| found.hit.distance)),
                    sweep.map(|found| found.hit.time),
                    nearest.map(|found| found.hit.distance),
                    overlap.unwrap().results,
                )
            });
            assert_eq!(scaled, plain, "from {start} along {way}, at {sizes} scaled by {wide:e} and {flat:e}");
            hits += usize::from(plain.0[0].is_some());
        }
    }
    assert!(hits > 2000, "{hits}");
}
