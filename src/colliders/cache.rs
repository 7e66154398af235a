//! A volume query's result, kept so that the next query can reuse it.

use super::solid::{Solid, Words};
use crate::List;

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
    pub(crate) fn touched_mut(&mut self) -> &mut List<u32> {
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
    fn kind<V: Solid>(exact: bool) -> u32 {
        V::KIND << 1 | u32::from(exact)
    }

    /// Whether the list has every triangle that `volume` touches.
    #[inline(always)]
    pub(super) fn covers<V: Solid>(&self, volume: &V, revision: u64, exact: bool) -> bool {
        (self.revision, self.kind, self.count as usize) == (revision, Self::kind::<V>(exact), self.touched.len())
            && volume.is_inside(&V::from_words(&self.fat))
    }

    /// Stores the volume that is about to be searched for. It counts only once it is [remembered](Self::remember).
    #[inline(always)]
    pub(super) fn note(&mut self, fat: &impl Solid) {
        fat.write_words(&mut self.fat);
    }

    #[inline(always)]
    pub(super) fn remember<V: Solid>(&mut self, revision: u64, exact: bool) {
        (self.revision, self.kind, self.count) = (revision, Self::kind::<V>(exact), self.touched.len() as u32);
    }
}
