//! Copying each leaf's triangles, for a packed model.

use super::node::ABSENT;
use super::refit::all_present;
use super::{Bvh, GridNode, MEMBER_BITS, Primitives, Stored};
use crate::mesh::{PackedLeaf, Reader};
use crate::simd::*;
use crate::threads::{Threads, join};
use crate::{Error, List, Mesh, Result};

/// A batch of rays keeps a slot and a ray's number in one word (see [`MEMBER_BITS`]). Even the largest model has fewer
/// leaves, unless a quarter of their lanes are unused.
const MAX_LEAVES: usize = (1 << (u32::BITS - MEMBER_BITS)) / WIDTH;

/// The leaves that are worth handing to another thread.
const GRAIN: usize = 128;

impl Bvh {
    /// Copies the triangles that the tree was fitted to.
    pub fn pack(&mut self, reader: Reader, threads: Option<&Threads>) -> Result<()> {
        Error::unless_within("leaves of a packed model", self.leaves.len(), MAX_LEAVES)?;
        let (leaves, threads) = (&self.leaves[..], threads.filter(|_| reader.is_shareable()));
        let copy = |start: usize, run: &mut [PackedLeaf]| copy_leaves(reader, &leaves[start..], run);
        let (slots, packed) = join(
            threads,
            || slots(leaves, reader.count()),
            || List::filled_in_runs(threads, (leaves.len(), PackedLeaf::UNUSED), GRAIN, copy),
        );
        (self.slots, self.packed) = (slots?, packed?);
        Ok(())
    }

    /// Copies them again to where they are, if it is packed.
    pub fn repack(&mut self, reader: Reader) -> Result<()> {
        // From C, a model can be refitted to its own copy.
        if reader.mesh().shows(&self.packed) {
            return Ok(());
        }
        copy_leaves(reader, &self.leaves, &mut self.packed)
    }

    /// The copy of each leaf's triangles, or nothing.
    #[inline(always)]
    pub fn packed_leaves(&self) -> &[PackedLeaf] {
        &self.packed
    }

    #[inline(always)]
    pub fn packed_mesh(&self) -> Option<Mesh<'_>> {
        (!self.packed.is_empty()).then(|| Mesh::packed(&self.packed, &self.slots))
    }

    /// The number of the triangle in a slot.
    #[inline(always)]
    pub fn triangle_in(&self, slot: u32) -> u32 {
        let leaf = self.leaves.get(slot as usize / WIDTH).expect("a slot is in a leaf");
        leaf.links[slot as usize % WIDTH] & !ABSENT
    }
}

/// The slot of each of so many triangles.
fn slots(leaves: &[GridNode], count: usize) -> Result<List<u32>> {
    let mut slots = List::filled(count, 0)?;
    for (first, leaf) in (0..).step_by(WIDTH).zip(leaves) {
        leaf.view().primitives().zip(first..).for_each(|(id, slot)| slots[id as usize] = slot);
    }
    Ok(slots)
}

fn copy_leaves(reader: Reader, leaves: &[GridNode], copies: &mut [PackedLeaf]) -> Result<()> {
    dispatch!(simd => {
        for (copy, leaf) in copies.iter_mut().zip(leaves) {
            let ids = leaf.view().named(simd);
            let used = bits(u32x8::load_array(simd, all_present(simd, &ids)).simd_lt(ABSENT));
            *copy = PackedLeaf::read(simd, reader, &ids, used)?;
        }
        Ok(())
    })
}
