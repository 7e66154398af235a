//! Fetching triangles, one at a time.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::format::{INDEX_NONE, INDEX_U16, INDEX_U32, VERTEX_F32};
use super::{Callback, Mesh};
use crate::error::Stop;
use crate::simd::prefetch;
use crate::{Error, List, Result};

/// A mesh that has been checked, and may be read.
///
/// Indices are checked at each read, since the caller may change them between calls. A bad one gives a NaN corner.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(super) &'a Mesh<'a>);

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(mesh: &'a Mesh<'a>) -> Result<Self> {
        mesh.check()?;
        Ok(Self(mesh))
    }

    #[inline(always)]
    pub fn mesh(self) -> &'a Mesh<'a> {
        self.0
    }

    /// Whether it has an array of indices.
    #[inline(always)]
    pub fn is_indexed(self) -> bool {
        self.0.has_vertices() && self.0.index_format != INDEX_NONE
    }

    /// Refuses a mesh in which a triangle names a vertex that does not exist.
    pub fn check_indices(self) -> Result<()> {
        self.check_indices_in(0..self.0.triangle_count)
    }

    /// The same for some triangles, which must exist.
    pub fn check_indices_in(self, triangles: Range<u32>) -> Result<()> {
        match (self.0.has_vertices(), self.0.index_format) {
            (false, _) => Ok(()),
            (true, INDEX_U32) => self.check_indices_of(INDEX_U32, triangles),
            (true, index_format) => self.check_indices_of(index_format, triangles),
        }
    }

    #[inline(always)]
    fn check_indices_of(self, index_format: u32, triangles: Range<u32>) -> Result<()> {
        let vertex_count = self.0.vertex_count;
        for triangle in triangles {
            let [a, b, c] = self.indices(index_format, triangle);
            let index = a.max(b).max(c);
            if index >= vertex_count {
                return Err(Error::IndexOutOfRange { triangle, index, vertex_count });
            }
        }
        Ok(())
    }

    /// The mesh as plain vertices and indices. If it has no array of known length, each corner is a vertex.
    pub fn copy(self) -> Result<(List<Vec3>, List<[u32; 3]>)> {
        let (mesh, count) = (self.0, self.0.triangle_count());
        if count > 0 && mesh.has_vertices() && mesh.vertex_count != super::UNKNOWN_COUNT {
            let vertices = List::from_fn(mesh.vertex_count as usize, |index| self.vertex(index as u32))?;
            return Ok((vertices, List::from_fn(count, |id| self.indices(mesh.index_format, id as u32))?));
        }
        let mut vertices = List::with_capacity(3 * count)?;
        for id in 0..mesh.triangle_count {
            vertices.extend_from_slice(&self.triangle(id)?)?;
        }
        Ok((vertices, List::from_fn(count, |id| [0, 1, 2].map(|corner| 3 * id as u32 + corner))?))
    }

    /// The corners of a triangle, which must exist.
    #[inline(always)]
    pub fn triangle(self, id: u32) -> Result<[Vec3; 3], Stop> {
        if let Some(callback) = self.0.callback {
            let mut corners = [Vec3::NAN; 3];
            assert!(id < self.0.triangle_count);
            // SAFETY: that was just checked.
            return unsafe { self.ask(callback, &[id], &mut corners) }.map(|()| corners);
        }
        if let Some(packed) = self.as_packed() {
            return Ok(packed.triangle(id));
        }
        let [a, b, c] = self.indices(self.0.index_format, id);
        Ok([self.vertex(a), self.vertex(b), self.vertex(c)])
    }

    /// One corner of a triangle, which must exist.
    #[inline(always)]
    pub fn corner(self, id: u32, corner: usize) -> Result<Vec3, Stop> {
        match self.0.has_vertices() {
            false => Ok(self.triangle(id)?[corner]),
            true => Ok(self.vertex(self.indices(self.0.index_format, id)[corner])),
        }
    }

    /// Starts to load the indices of all these triangles, and then their vertices, so that the cache misses overlap.
    #[inline(never)]
    pub fn prefetch(self, ids: &[u32]) {
        self.prefetch_indices(ids);
        self.prefetch_vertices(ids);
    }

    #[inline(always)]
    pub fn prefetch_indices(self, ids: &[u32]) {
        if self.is_indexed() {
            ids.iter().for_each(|&id| prefetch(self.triangle_address(id)));
        }
    }

    /// It waits for their indices.
    #[inline(always)]
    pub fn prefetch_vertices(self, ids: &[u32]) {
        let corners = |index_format: u32| {
            for &id in ids {
                self.indices(index_format, id).into_iter().for_each(|index| prefetch(self.vertex_address(index)));
            }
        };
        match (self.0.has_vertices(), self.0.index_format) {
            (false, _) => {}
            (true, INDEX_U32) => corners(INDEX_U32),
            (true, index_format) => corners(index_format),
        }
    }

    /// # Safety
    /// The triangles must exist.
    #[inline(always)]
    pub(super) unsafe fn ask(self, callback: Callback, ids: &[u32], corners: &mut [Vec3]) -> Result<(), Stop> {
        assert!(corners.len() >= 3 * ids.len());
        // SAFETY: the caller vouches for the triangles, and there is room for their corners.
        unsafe { self.ask_into(callback, ids, corners.as_mut_ptr()) }
    }

    /// # Safety
    /// The triangles must exist, and `corners` have room for theirs. It need not be initialised.
    #[inline(always)]
    pub(super) unsafe fn ask_into(self, callback: Callback, ids: &[u32], corners: *mut Vec3) -> Result<(), Stop> {
        // SAFETY: the caller vouches for both.
        let answered = unsafe { callback(ids.as_ptr(), ids.len(), corners, self.0.user_data) };
        if answered { Ok(()) } else { Err(Stop::Cancelled) }
    }

    #[inline(always)]
    pub(super) fn triangle_address(self, id: u32) -> *const u8 {
        self.0.triangles.wrapping_add((id as usize).wrapping_mul(self.0.triangle_stride as usize))
    }

    #[inline(always)]
    pub(super) fn vertex_address(self, index: u32) -> *const u8 {
        self.0.vertices.wrapping_add((index as usize).wrapping_mul(self.0.vertex_stride as usize))
    }

    /// `index_format` is the mesh's own. It is an argument so that a caller who knows it can make it a constant.
    #[inline(always)]
    pub(super) fn indices(self, index_format: u32, id: u32) -> [u32; 3] {
        assert!(id < self.0.triangle_count);
        // SAFETY: that was just checked.
        unsafe { self.indices_unchecked(index_format, id) }
    }

    /// # Safety
    /// The triangle must exist.
    #[inline(always)]
    unsafe fn indices_unchecked(self, index_format: u32, id: u32) -> [u32; 3] {
        let address = self.triangle_address(id);
        match index_format {
            // SAFETY: the mesh was checked to have an array of this format.
            INDEX_U32 => unsafe { address.cast::<[u32; 3]>().read_unaligned() },
            // SAFETY: as above.
            INDEX_U16 => unsafe { address.cast::<[u16; 3]>().read_unaligned() }.map(u32::from),
            _ => [0, 1, 2].map(|corner| id.wrapping_mul(3).wrapping_add(corner)),
        }
    }

    #[inline(always)]
    fn vertex(self, index: u32) -> Vec3 {
        let mesh = self.0;
        if index >= mesh.vertex_count {
            return Vec3::NAN;
        }
        // SAFETY: the vertex exists, and the mesh was checked to have an array of this format.
        unsafe {
            let address = self.vertex_address(index);
            match mesh.vertex_format {
                VERTEX_F32 => address.cast::<Vec3>().read_unaligned(),
                _ => address.cast::<DVec3>().read_unaligned().as_vec3(),
            }
        }
    }
}
