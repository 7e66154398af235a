//! Seeded random numbers.

use opcode::glam::{Affine3A, DMat3, DVec3, Mat3, Vec3};

/// SplitMix64.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn flip(&mut self) -> bool {
        self.bits() & 1 == 1
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point with coordinates from -1 to 1.
    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.wide_direction().as_vec3()
    }

    fn wide_direction(&mut self) -> DVec3 {
        self.in_cube().as_dvec3().normalize_or(DVec3::X)
    }

    pub fn rotation(&mut self) -> Mat3 {
        let x = self.wide_direction();
        let y = x.cross(self.wide_direction()).normalize_or(x.any_orthonormal_vector());
        DMat3::from_cols(x, y, x.cross(y)).as_mat3()
    }

    /// Any rotation, and a translation of up to `reach` along each axis.
    pub fn pose(&mut self, reach: f32) -> Affine3A {
        Affine3A::from_mat3_translation(self.rotation(), self.in_cube() * reach)
    }
}
