//! Starting to load a group of triangles without waiting for their indices.

use super::{Mesh, Reader};
use crate::simd::*;

/// Vertices that between them share a cache line, or at least a page, with most of those of a group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Hint([u32; 4]);

impl Reader<'_> {
    /// The least and the greatest vertex of some triangles, which must exist, and the nearest to two points between.
    #[inline(always)]
    pub fn hint<S: Simd>(self, simd: S, ids: &[u32; WIDTH]) -> Hint {
        let mut corners = [[0; WIDTH]; 3];
        for (lane, &id) in ids.iter().enumerate() {
            [corners[0][lane], corners[1][lane], corners[2][lane]] = self.indices(self.0.index_format, id);
        }
        let [a, b, c] = corners;
        let all = V3 { x: u32x8::load_array(simd, a), y: b.simd_into(simd), z: c.simd_into(simd) };
        let (least, greatest) = (first_from(all, 0), all.x.max(all.y).max(all.z).reduce_max());
        let third = (greatest - least) / 3;
        Hint([least, first_from(all, least + third), first_from(all, least + 2 * third), greatest])
    }
}

/// The least of some numbers that is at least `start`. There must be one.
#[inline(always)]
fn first_from<S: Simd>(V3 { x, y, z }: V3<u32x8<S>>, start: u32) -> u32 {
    start + (x - start).min(y - start).min(z - start).reduce_min()
}

impl Mesh<'_> {
    /// Starts to load most of a group of triangles. Nothing that it names need exist, nor the mesh be valid.
    #[inline(always)]
    pub(crate) fn take_hint(&self, ids: &[u32; WIDTH], hint: Option<&Hint>) {
        let mesh = Reader(self);
        if mesh.is_indexed() {
            [ids[0], ids[3], ids[7]].into_iter().for_each(|id| prefetch(mesh.triangle_address(id)));
            hint.into_iter().flat_map(|hint| hint.0).for_each(|index| prefetch(mesh.vertex_address(index)));
        } else if self.has_vertices() {
            ids.iter().for_each(|&id| prefetch(mesh.vertex_address(3 * id + 1)));
        }
    }
}
