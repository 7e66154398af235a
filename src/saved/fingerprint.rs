//! Telling one mesh from another by its triangles' corners, however they are stored.

use xxhash_rust::xxh3::Xxh3Default;

use super::words::NAN_BITS;
use crate::mesh::Reader;
use crate::{Mesh, Result};

/// The triangles that are hashed at a time. They stay in the nearest cache.
const BATCH: usize = 128;

pub(super) fn fingerprint(mesh: &Mesh) -> Result<u64> {
    let (reader, count) = (Reader::new(mesh)?, mesh.triangle_count());
    reader.check_indices()?;
    let (mut hasher, mut batch) = (Xxh3Default::new(), [[[0; 4]; 9]; BATCH]);
    for first in (0..count).step_by(BATCH) {
        let batch = &mut batch[..BATCH.min(count - first)];
        for (id, bytes) in (first as u32..).zip(&mut *batch) {
            let [a, b, c] = reader.triangle(id)?;
            *bytes = [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z].map(f32::to_le_bytes);
        }
        let coordinates = batch.as_flattened_mut();
        coordinates.iter_mut().for_each(|bytes| *bytes = canonical(u32::from_le_bytes(*bytes)).to_le_bytes());
        hasher.update(coordinates.as_flattened());
    }
    Ok(hasher.digest())
}

/// Hides what depends on the host: the sign of a zero, which NaN it is, and whether subnormals are flushed.
#[inline(always)]
fn canonical(bits: u32) -> u32 {
    let magnitude = (bits & !(1 << 31)) as i32;
    let bits = if magnitude < f32::MIN_POSITIVE.to_bits() as i32 { 0 } else { bits };
    if magnitude > f32::INFINITY.to_bits() as i32 { NAN_BITS } else { bits }
}
