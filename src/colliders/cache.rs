//! A volume query's result, kept so that the next query can reuse it.

use glam::{Mat3, Mat3A, Vec3, Vec3A};

use crate::geometry::FLOAT_SLACK;
use crate::{Aabb, Capsule, List, Obb, Sphere};

/// The triangles that a volume touched. With temporal coherence, keep one for each couple of volume and mesh.
///
/// It never loses a contact: it notices another model, a refit, another kind of volume, and a volume that has grown.
// The layout is that of `opc_volume_cache`.
#[derive(Debug)]
#[repr(C)]
pub struct VolumeCache {
    fat_coefficient: f32,
    /// The volume that `touched` is the answer for, in the mesh's frame.
    fat: Words,
    /// The kind of that volume, and whether it was padded.
    kind: u32,
    /// The length that `touched` had then. C callers can change the list.
    count: u32,
    /// The revision of the tree that it was found in, or 0 if there is no such volume.
    revision: u64,
    reserved: [u64; 2],
    touched: List<u32>,
}

type Words = [f32; 15];

impl Default for VolumeCache {
    fn default() -> Self {
        Self::new()
    }
}

impl VolumeCache {
    /// An empty cache, with a fat coefficient of 1.1.
    pub const fn new() -> Self {
        Self::with_fat_coefficient(1.1)
    }

    /// An empty cache whose volumes are enlarged by this factor, which counts as 1 if it is less.
    ///
    /// As in OPCODE it multiplies the extents of a box, and the squared radius of a sphere or a capsule.
    pub const fn with_fat_coefficient(fat_coefficient: f32) -> Self {
        Self { fat_coefficient, fat: [0.0; 15], kind: 0, count: 0, revision: 0, reserved: [0; 2], touched: List::new() }
    }

    /// The triangles that the last query found.
    #[inline]
    pub fn touched(&self) -> &[u32] {
        &self.touched
    }

    /// Forgets the last query, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.forget_volume();
        self.touched.clear();
    }

    #[inline(always)]
    pub(super) fn touched_mut(&mut self) -> &mut List<u32> {
        &mut self.touched
    }

    #[inline(always)]
    pub(crate) fn forget_volume(&mut self) {
        self.revision = 0;
    }

    #[inline(always)]
    pub(super) fn fat_coefficient(&self) -> f32 {
        if self.fat_coefficient > 1.0 { self.fat_coefficient.min(f32::MAX) } else { 1.0 }
    }

    #[inline(always)]
    fn kind<V: Fattened>(exact: bool) -> u32 {
        V::KIND << 1 | u32::from(exact)
    }

    /// Whether the list has every triangle that `volume` touches.
    #[inline(always)]
    pub(super) fn covers<V: Fattened>(&self, volume: &V, revision: u64, exact: bool) -> bool {
        (self.revision, self.kind, self.count as usize) == (revision, Self::kind::<V>(exact), self.touched.len())
            && volume.is_inside(&V::from_words(&self.fat))
    }

    #[inline(always)]
    pub(super) fn remember<V: Fattened>(&mut self, fat: &V, revision: u64, exact: bool) {
        (self.revision, self.kind, self.count) = (revision, Self::kind::<V>(exact), self.touched.len() as u32);
        fat.write_words(&mut self.fat);
    }
}

/// A volume that a cache can hold. Its words are its fields, in order.
pub(super) trait Fattened: Copy {
    const KIND: u32;

    fn fattened(&self, coefficient: f32) -> Self;

    /// Whether it is a valid volume, and surely inside `fat`.
    fn is_inside(&self, fat: &Self) -> bool;

    fn write_words(&self, words: &mut Words);

    fn from_words(words: &Words) -> Self;
}

/// Whether a ball that is `offset` from the centre of a fat one is inside it.
#[inline(always)]
fn ball_is_inside(offset: Vec3, radius: f32, fat_radius: f32) -> bool {
    let room = fat_radius * (1.0 - FLOAT_SLACK) - radius;
    radius >= 0.0 && offset.length_squared() < room * room.abs()
}

impl Fattened for Sphere {
    const KIND: u32 = 1;

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self::new(self.center, self.radius * coefficient.sqrt())
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        ball_is_inside(self.center - fat.center, self.radius, fat.radius)
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.center.extend(self.radius).write_to_slice(words);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), words[3])
    }
}

impl Fattened for Capsule {
    const KIND: u32 = 2;

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self { radius: self.radius * coefficient.sqrt(), ..*self }
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        ball_is_inside(self.start - fat.start, self.radius, fat.radius)
            && ball_is_inside(self.end - fat.end, self.radius, fat.radius)
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.start.write_to_slice(words);
        self.end.extend(self.radius).write_to_slice(&mut words[3..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]), words[6])
    }
}

impl Fattened for Aabb {
    const KIND: u32 = 3;

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        let growth = self.extents() * (coefficient - 1.0);
        let growth = Vec3::select(growth.is_finite_mask(), growth, Vec3::ZERO);
        Self::new(self.min - growth, self.max + growth)
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        fat.contains(self) && !self.is_empty()
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.min.write_to_slice(words);
        self.max.write_to_slice(&mut words[3..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]))
    }
}

impl Fattened for Obb {
    const KIND: u32 = 4;

    #[inline(always)]
    fn fattened(&self, coefficient: f32) -> Self {
        Self { extents: self.extents * coefficient, ..*self }
    }

    #[inline(always)]
    fn is_inside(&self, fat: &Self) -> bool {
        let to_fat = Mat3A::from(fat.rotation).transpose();
        let offset = to_fat * Vec3A::from(self.center - fat.center);
        let reach = (to_fat * Mat3A::from(self.rotation)).abs() * Vec3A::from(self.extents);
        self.extents.cmpge(Vec3::ZERO).all()
            && (offset.abs() + reach + self.straying()).cmplt(Vec3A::from(fat.extents) * (1.0 - FLOAT_SLACK)).all()
    }

    #[inline(always)]
    fn write_words(&self, words: &mut Words) {
        self.center.write_to_slice(words);
        self.extents.write_to_slice(&mut words[3..]);
        self.rotation.write_cols_to_slice(&mut words[6..]);
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        Self::new(Vec3::from_slice(words), Vec3::from_slice(&words[3..]), Mat3::from_cols_slice(&words[6..]))
    }
}
