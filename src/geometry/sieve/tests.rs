//! Slides triangles to the very point of contact, and holds each verdict on the way to the test in doubles.

use glam::{Affine3A, Mat3, Quat, Vec3};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{Doubt, Verdict};
use crate::geometry::*;
use crate::simd::*;

type Corners = [Vec3; 3];

struct Dice(TestRng);

impl Dice {
    fn power_of_ten(&mut self, low: f32, high: f32) -> f32 {
        10_f32.powf(self.0.random_range(low..high))
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.0.random_range(-1.0..1.0)))
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector() * 3.0)
    }

    /// A triangle around the origin: plump, a sliver, a needle, a point, or with edges along the axes.
    fn triangle(&mut self, size: f32) -> Corners {
        let (a, b, c, thin) = (self.vector(), self.vector(), self.vector(), self.power_of_ten(-8.0, -1.0));
        let corners = match self.0.random_range(0..8) {
            0 => [a, b, a.lerp(b, 0.4) + c * thin],
            1 => [a, b, b + c * thin],
            2 => [a, a, a],
            3 => [a, a + Vec3::X, a + Vec3::Y + c * thin],
            _ => [a, b, c],
        };
        let center = (corners[0] + corners[1] + corners[2]) / 3.0;
        corners.map(|corner| (corner - center) * size)
    }
}

#[inline(always)]
fn batch<S: Simd>(simd: S, [a, b, c]: Corners) -> Batch<S> {
    Batch::new(Triangle { a: V3::splat(simd, a), b: V3::splat(simd, b), c: V3::splat(simd, c) }, 1)
}

/// The sieve's verdict on a triangle, and the answer in doubles.
fn judge(probe: &impl Probe, margin: f32, corners: Corners) -> (Verdict, LaneMask) {
    dispatch!(simd => {
        let batch = batch(simd, corners);
        let (triangle, magnitude) = batch.part(0);
        let verdict = probe.sift(simd, &batch.corners, Doubt::new(probe.position(), margin));
        (verdict, probe.touches(simd, &triangle, magnitude * f64::from(margin)))
    })
}

#[inline(always)]
fn judge_pair<S: Simd>(simd: S, first: Corners, second: Corners, pose: &Affine3A) -> (Verdict, LaneMask) {
    let (first, second, precise) = (batch(simd, first), batch(simd, second), pose.as_daffine3());
    let (rotation, translation) = (pose.matrix3.to_cols_array_2d(), pose.translation.into());
    let verdict = sift_triangles(&first.corners, &second.corners, &rotation, translation, 1);
    let ((first, first_magnitude), (second, second_magnitude)) = (first.part(0), second.part(0));
    let second = second.transformed(&precise.matrix3.to_cols_array_2d());
    let second = second.relative_to(V3::splat(simd, -precise.translation));
    (verdict, triangles_touch::<S>(&first, &second, first_magnitude + second_magnitude, 1))
}

/// The sieve looks only for misses, so a hit counts as decided.
#[inline(always)]
fn judge_ray<S: Simd>(simd: S, origin: Vec3, direction: Vec3, corners: Corners) -> (Verdict, LaneMask) {
    let triangle = batch(simd, corners).corners;
    let apart = plainly_passes(V3::splat(simd, direction), &Wedge::new(&triangle, V3::splat(simd, origin)));
    let (origin, direction) = (V3::splat(simd, origin.as_dvec3()), V3::splat(simd, direction.as_dvec3()));
    let hit = bits(cross_triangle::<S>(origin, direction, &triangle.part(0)).hit);
    (Verdict { touching: hit, apart }, hit)
}

/// The same for the sieve of packed leaves. It also holds the test of one triangle to that of a batch, bit for bit.
#[inline(always)]
fn judge_sheared<S: Simd>(simd: S, origin: Vec3, direction: Vec3, corners: Corners) -> (Verdict, LaneMask) {
    let ray = Line { origin: origin.into(), direction: direction.into() };
    let apart = !ShearedRay::new(ray).sift(simd, &[0, 1, 2].map(|axis| corners.map(|corner| [corner[axis]; WIDTH]))).0;
    let (origin, direction) = (V3::splat(simd, origin.as_dvec3()), V3::splat(simd, direction.as_dvec3()));
    let among = cross_triangle::<S>(origin, direction, &batch(simd, corners).corners.part(0));
    let (alone, hit) = (cross_one_triangle(simd, ray, corners), bits(among.hit) & 1);
    assert_eq!(bits(alone.hit) & 1, hit);
    assert!(hit == 0 || alone.places().lane(0).map(f64::to_bits) == among.places().lane(0).map(f64::to_bits));
    (Verdict { touching: hit, apart }, hit)
}

/// `judge` is given a figure's seed vectors, its place and size, and a triangle.
fn check(name: &str, judge: impl Fn(&[Vec3; 4], Quat, Vec3, f32, Corners) -> (Verdict, LaneMask)) {
    const TRIALS: usize = 4000;
    let (mut dice, mut decided) = (Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha)), 0);
    for trial in 0..TRIALS {
        let size = if trial % 4 == 0 { dice.power_of_ten(-20.0, 14.0) } else { dice.power_of_ten(-4.0, 5.0) };
        let (seeds, rotation) = ([(); 4].map(|()| dice.vector() * size), dice.rotation());
        let (place, heading) = (dice.vector() * size * dice.power_of_ten(-2.0, 3.5), dice.vector());
        let triangle_size = size * dice.power_of_ten(-2.0, 2.0);
        let corners = dice.triangle(triangle_size);
        let (mut near, mut far) = (0.0, 5.0 * (size + triangle_size));
        for step in 0..28 {
            let distance = (near + far) / 2.0;
            let moved = corners.map(|corner| corner + heading * distance + place);
            let (verdict, touches) = judge(&seeds, rotation, place, size, moved);
            assert_eq!((verdict.touching & !touches | verdict.apart & touches) & 1, 0, "{name} {trial}: {moved:?}");
            *(if touches & 1 != 0 { &mut near } else { &mut far }) = distance;
            decided += usize::from(step == 2 && verdict.undecided(1) == 0);
        }
    }
    assert!(decided > TRIALS * 2 / 3, "{name}: only {decided} were decided");
}

#[test]
fn sieves_agree_with_doubles_and_decide_most_cases() {
    for level in SimdLevel::available() {
        level.force().unwrap();
        for margin in [DOUBLE_SLACK as f32, FLOAT_SLACK / 4.0] {
            check("sphere", |_, _, place, size, corners| {
                judge(&SphereProbe::new(&Sphere::new(place, size)), margin, corners)
            });
            check("capsule", |[axis, radius, ..], _, place, _, corners| {
                judge(&CapsuleProbe::new(&Capsule::new(place - axis, place + axis, radius.x.abs())), margin, corners)
            });
            check("aabb", |[extents, ..], _, place, _, corners| {
                judge(&AabbProbe::new(&Aabb::from_center_extents(place, extents.abs())), margin, corners)
            });
            check("obb", |[extents, ..], rotation, place, _, corners| {
                judge(&ObbProbe::new(&Obb::new(place, extents.abs(), Mat3::from_quat(rotation))), margin, corners)
            });
            check("planes", |normals, _, place, size, corners| {
                let planes = normals.map(|normal| normal / size).map(|n| Plane::new(n, -n.dot(place) - size));
                PlanesProbe::with(BASELINE, &planes, None, false, |probe| judge(&probe, margin, corners))
            });
        }
        check(
            "ray",
            |&[back, ..], _, place, _, corners| dispatch!(simd => judge_ray(simd, place - back * 30.0, back, corners)),
        );
        for distance in [0.5, 30.0, 3000.0] {
            check(
                "sheared",
                |&[back, ..], _, place, _, corners| dispatch!(simd => judge_sheared(simd, place - back * distance, back, corners)),
            );
        }
        check("pair", |&[a, b, shift, _], rotation, place, _, corners| {
            let pose = Affine3A::from_rotation_translation(rotation, place + shift);
            let around_place = [a, b, -a - b].map(|corner| corner - rotation.inverse() * shift);
            let (mut verdict, touches) = dispatch!(simd => judge_pair(simd, corners, around_place, &pose));
            let in_lanes = |[a, b, c]: Corners| {
                let [a, b, c] = [a, b, c].map(|corner| f32x4::load_array(BASELINE, corner.extend(0.0).into()));
                transpose_four(a, b, c, c)
            };
            let placed = in_lanes(around_place.map(|corner| pose.transform_point3(corner)));
            let position = (in_lanes(around_place).abs() + placed.abs()).sum().reduce_max();
            verdict.touching |= LaneMask::from(plainly_pierce(in_lanes(corners), placed, position));
            (verdict, touches)
        });
    }
}
