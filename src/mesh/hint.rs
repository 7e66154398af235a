//! Starting to load a group of triangles without waiting for their indices.

use super::{Mesh, Reader};
use crate::simd::*;

/// Vertices that between them share a cache line, or at least a page, with most of those of a group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Hint([u32; 4]);

impl Reader<'_> {
    /// The least and the greatest vertex of some triangles, which must exist, and the nearest to two points between.
    pub fn hint(self, ids: &[u32; WIDTH]) -> Hint {
        let indices = ids.map(|id| self.indices(self.0.index_format, id));
        let all = indices.as_flattened().iter().copied();
        let (least, greatest) =
            all.clone().fold((u32::MAX, 0), |(least, most), index| (least.min(index), most.max(index)));
        let third = (greatest - least) / 3;
        let from = |start: u32| start + all.clone().fold(u32::MAX, |gap, index| gap.min(index.wrapping_sub(start)));
        Hint([least, from(least + third), from(least + 2 * third), greatest])
    }
}

impl Mesh<'_> {
    /// Starts to load most of a group of triangles. Nothing that it names need exist, nor the mesh be valid.
    #[inline(always)]
    pub(crate) fn take_hint(&self, ids: &[u32; WIDTH], hint: Option<&Hint>) {
        let mesh = Reader(self);
        if mesh.is_indexed() {
            [ids[0], ids[3], ids[7]].into_iter().for_each(|id| prefetch(mesh.triangle_address(id)));
            hint.into_iter().flat_map(|hint| hint.0).for_each(|index| prefetch(mesh.vertex_address(index)));
        } else if !self.has_callback() {
            ids.iter().for_each(|&id| prefetch(mesh.vertex_address(3 * id + 1)));
        }
    }
}
