//! Shapes and poses around a scene, the same on every run.

use opcode::glam::{Affine3A, Mat3, Vec3, vec3};
use opcode::{Capsule, Obb, Shape, Sphere};

use crate::scenes::Scene;

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn in_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)));
            if (1e-3..=1.0).contains(&point.length_squared()) {
                return point;
            }
        }
    }

    pub fn direction(&mut self) -> Vec3 {
        self.in_ball().normalize()
    }

    pub fn pose_at(&mut self, origin: Vec3) -> Affine3A {
        let x = self.direction();
        let y = std::iter::repeat_with(|| x.cross(self.direction())).find(|side| side.length() >= 0.3);
        let y = y.expect("the search is endless").normalize();
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, x.cross(y)), origin)
    }

    /// Every triangle is as likely as any other.
    pub fn near_surface(&mut self, scene: &Scene, within: f32) -> Vec3 {
        let [a, b, c] = scene.corners((self.bits() % scene.triangles.len() as u64) as usize);
        let (u, v) = (self.between(0.0, 1.0), self.between(0.0, 1.0));
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        a * (1.0 - u - v) + b * u + c * v + self.in_ball() * within
    }
}

pub struct Queries {
    /// These three are a few triangles across, and near the surface. Most of them touch it.
    pub balls: Vec<Shape>,
    pub capsules: Vec<Shape>,
    pub boxes: Vec<Shape>,
    /// Of a second copy of the scene: from deep overlap to a near miss.
    pub twin_poses: Vec<Affine3A>,
    /// Of [`Scene::prop`], grazing the surface: a body at rest.
    pub prop_poses: Vec<Affine3A>,
}

impl Queries {
    pub fn new(scene: &Scene, seed: u64) -> Self {
        let (mut random, prop_radius) = (Random::new(seed), Scene::prop().radius);
        let balls = repeated(5000, || Sphere::new(random.near_surface(scene, 4.0), random.between(1.0, 3.0)).into());
        let capsules = repeated(5000, || {
            let (center, half_axis) = (random.near_surface(scene, 4.0), random.direction() * 2.0);
            Capsule::new(center - half_axis, center + half_axis, random.between(0.7, 1.5)).into()
        });
        let boxes = repeated(5000, || {
            let center = random.near_surface(scene, 4.0);
            let extents = vec3(random.between(1.0, 3.0), random.between(1.0, 3.0), random.between(0.5, 2.0));
            Obb::new(center, extents, random.pose_at(center).matrix3.into()).into()
        });
        let twin_poses = repeated(60, || {
            let origin = random.direction() * random.between(0.3, 1.3) * scene.radius;
            random.pose_at(origin)
        });
        let prop_poses = repeated(500, || {
            let origin = random.near_surface(scene, 0.0) + random.direction() * prop_radius;
            random.pose_at(origin)
        });
        Self { balls, capsules, boxes, twin_poses, prop_poses }
    }
}

fn repeated<T>(count: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(count).collect()
}
