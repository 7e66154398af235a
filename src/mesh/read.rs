//! Fetching triangles, one or eight at a time.

use glam::{DVec3, Vec3};

use super::format::{INDEX_NONE, INDEX_U16, INDEX_U32, VERTEX_F32};
use super::{Callback, Mesh};
use crate::error::Stop;
use crate::geometry::{Corners, Triangle};
use crate::simd::*;
use crate::{Error, List, Result};

/// A mesh that has been checked, and may be read.
///
/// Indices are checked at each read, since the caller may change them at any time. A bad one gives a NaN corner.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(&'a Mesh<'a>);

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

    /// Refuses a mesh in which a triangle names a vertex that does not exist.
    pub fn check_indices(self) -> Result<()> {
        let vertex_count = self.0.vertex_count;
        for triangle in 0..if self.0.has_callback() { 0 } else { self.0.triangle_count } {
            let [a, b, c] = self.indices(self.0.index_format, triangle);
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
        if count > 0 && !mesh.has_callback() && mesh.vertex_count != super::UNKNOWN_COUNT {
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
            let mut corners = [Vec3::NAN; 4];
            self.ask(callback, id, &mut corners)?;
            return Ok([corners[0], corners[1], corners[2]]);
        }
        let [a, b, c] = self.indices(self.0.index_format, id);
        Ok([self.vertex(a), self.vertex(b), self.vertex(c)])
    }

    /// One corner of a triangle, which must exist.
    #[inline(always)]
    pub fn corner(self, id: u32, corner: usize) -> Result<Vec3, Stop> {
        match self.0.callback {
            Some(_) => Ok(self.triangle(id)?[corner]),
            None => Ok(self.vertex(self.indices(self.0.index_format, id)[corner])),
        }
    }

    /// Reads the triangles in the given lanes of `ids`. The other lanes must name triangles too.
    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mesh = self.0;
        let gathered = match (mesh.callback, mesh.vertex_format, mesh.index_format) {
            (None, VERTEX_F32, INDEX_U32) => self.gather_whole::<S, false>(simd, INDEX_U32, ids),
            (None, VERTEX_F32, INDEX_NONE) => self.gather_unindexed(simd, ids),
            _ => None,
        };
        // Out of line, so that each query holds only the usual ways.
        if let Some(corners) = gathered { Ok(corners) } else { outlined!(simd, self.gather_unusual(simd, ids, lanes)) }
    }

    #[inline(always)]
    fn gather_unusual<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mesh = self.0;
        let gathered = match (mesh.callback, mesh.vertex_format, mesh.index_format) {
            (None, VERTEX_F32, INDEX_U16) => self.gather_whole::<S, false>(simd, INDEX_U16, ids),
            (Some(_), ..) | (_, VERTEX_F32, _) => None,
            (_, _, index_format) => self.gather_whole::<S, true>(simd, index_format, ids),
        };
        if let Some(corners) = gathered { Ok(corners) } else { self.gather_singly(simd, ids, lanes) }
    }

    /// For floats without indices. Gives up if a vertex is the last in its array, or past it.
    #[inline(always)]
    fn gather_unindexed<S: Simd>(self, simd: S, ids: &[u32; WIDTH]) -> Option<Triangle<f32x8<S>>> {
        let followed_triangles = self.0.triangle_count.min(self.followed_vertices() / 3);
        if u32x8::load_array_ref(simd, ids).simd_ge(followed_triangles).any_true() {
            return None;
        }
        let mut firsts = [self.0.vertices; WIDTH];
        for (first, &id) in firsts.iter_mut().zip(ids) {
            *first = self.vertex_address(3 * id);
        }
        // SAFETY: each triangle's vertices exist, and another follows them.
        Some(unsafe { load_corners(simd, firsts, self.0.vertex_stride as usize) })
    }

    /// Loads each vertex whole, with the coordinate after it. Gives up if one is the last in its array, or past it.
    #[inline(always)]
    fn gather_whole<S: Simd, const DOUBLES: bool>(
        self,
        simd: S,
        index_format: u32,
        ids: &[u32; WIDTH],
    ) -> Option<Triangle<f32x8<S>>> {
        let offsets = self.vertex_offsets(simd, index_format, ids)?;
        let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
        for (lane, offsets) in offsets.as_flattened().chunks_exact(4).enumerate() {
            for (points, offset) in points.iter_mut().zip(offsets) {
                // SAFETY: the offset is a reference; a volatile read is one load, where extracting a lane is two steps.
                // Another vertex follows the one there, so a fourth coordinate is still inside the array.
                points[lane] = unsafe {
                    let address = self.0.vertices.add(std::ptr::read_volatile(offset) as usize);
                    match DOUBLES {
                        true => address.cast::<[f64; 4]>().read_unaligned().map(|value| value as f32),
                        false => address.cast::<[f32; 4]>().read_unaligned(),
                    }
                }
                .simd_into(simd);
            }
        }
        Some(transpose_corners(simd, &points))
    }

    /// How many vertices are known to have another after them. An unknown count wraps round to none.
    #[inline(always)]
    fn followed_vertices(self) -> u32 {
        self.0.vertex_count.wrapping_add(1).saturating_sub(2)
    }

    /// Where each triangle's corners are in the vertex array, in bytes, with an arbitrary fourth word. It gives up unless
    /// all the triangles and all their vertices exist, none is the last in its array, and the offsets fit 32 bits.
    ///
    /// One test for the whole batch takes a fraction of the instructions of one for each index.
    #[inline(always)]
    fn vertex_offsets<S: Simd>(self, simd: S, index_format: u32, ids: &[u32; WIDTH]) -> Option<[[u32; WIDTH]; 4]> {
        let (mesh, followed) = (self.0, self.followed_vertices());
        let beyond = u32x8::load_array_ref(simd, ids).simd_ge(mesh.triangle_count.saturating_sub(1));
        if followed.checked_mul(mesh.vertex_stride).is_none() || beyond.any_true() {
            return None;
        }
        let mut pairs = [u32x8::splat(simd, 0); 4];
        for (pair, ids) in pairs.iter_mut().zip(ids.chunks_exact(2)) {
            // SAFETY: another triangle follows each of these. A volatile read is one load, as above.
            let (first, second) = unsafe {
                let (first, second) = (std::ptr::read_volatile(&ids[0]), std::ptr::read_volatile(&ids[1]));
                (self.four_indices(index_format, first), self.four_indices(index_format, second))
            };
            *pair = u32x4::load_array(simd, first).combine(u32x4::load_array(simd, second));
        }
        let highest = pairs[0].max(pairs[1]).max(pairs[2].max(pairs[3]));
        if bits(highest.simd_ge(followed)) & 0b0111_0111 != 0 {
            return None;
        }
        let stride = mesh.vertex_stride;
        Some([
            (pairs[0] * stride).into(),
            (pairs[1] * stride).into(),
            (pairs[2] * stride).into(),
            (pairs[3] * stride).into(),
        ])
    }

    /// A triangle's indices, and whatever comes after them.
    ///
    /// # Safety
    /// The next triangle must exist.
    #[inline(always)]
    unsafe fn four_indices(self, index_format: u32, id: u32) -> [u32; 4] {
        let address = self.triangle_address(id);
        match index_format {
            // SAFETY: the mesh was checked to have an array of this format, and the next triangle covers the fourth.
            INDEX_U32 => unsafe { address.cast::<[u32; 4]>().read_unaligned() },
            // SAFETY: as above.
            INDEX_U16 => unsafe { address.cast::<[u16; 4]>().read_unaligned() }.map(u32::from),
            _ => [0, 1, 2, 3].map(|corner| id.wrapping_mul(3).wrapping_add(corner)),
        }
    }

    /// Starts to load the indices of all these triangles, and then their vertices, so that the cache misses overlap.
    #[inline(never)]
    pub fn prefetch(self, ids: &[u32]) {
        let mesh = self.0;
        if mesh.has_callback() {
            return;
        }
        if mesh.index_format != INDEX_NONE {
            ids.iter().for_each(|&id| prefetch(self.triangle_address(id)));
        }
        let corners = |index_format: u32| {
            for &id in ids {
                self.indices(index_format, id).into_iter().for_each(|index| prefetch(self.vertex_address(index)));
            }
        };
        if mesh.index_format == INDEX_U32 { corners(INDEX_U32) } else { corners(mesh.index_format) }
    }

    #[inline(always)]
    fn gather_singly<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        // The fourth point lets the third be loaded as four floats.
        let mut triangles = [[Vec3::ZERO; 4]; WIDTH];
        for lane in each_lane(lanes) {
            match self.0.callback {
                Some(callback) => self.ask(callback, ids[lane], &mut triangles[lane])?,
                None => triangles[lane][..3].copy_from_slice(&self.triangle(ids[lane])?),
            }
        }
        let firsts = std::array::from_fn(|lane| triangles[lane].as_ptr().cast());
        // SAFETY: each has four points.
        Ok(unsafe { load_corners(simd, firsts, size_of::<Vec3>()) })
    }

    #[inline(always)]
    fn ask(self, callback: Callback, id: u32, corners: &mut [Vec3; 4]) -> Result<(), Stop> {
        assert!(id < self.0.triangle_count);
        // SAFETY: the triangle exists, and there is room for its corners.
        if unsafe { callback(id, corners.as_mut_ptr(), self.0.user_data) } { Ok(()) } else { Err(Stop::Cancelled) }
    }

    #[inline(always)]
    fn triangle_address(self, id: u32) -> *const u8 {
        self.0.triangles.wrapping_add((id as usize).wrapping_mul(self.0.triangle_stride as usize))
    }

    #[inline(always)]
    fn vertex_address(self, index: u32) -> *const u8 {
        self.0.vertices.wrapping_add((index as usize).wrapping_mul(self.0.vertex_stride as usize))
    }

    /// `index_format` is the mesh's own. It is an argument so that a caller who knows it can make it a constant.
    #[inline(always)]
    fn indices(self, index_format: u32, id: u32) -> [u32; 3] {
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

impl Mesh<'_> {
    /// A triangle's corners, if they are finite and need no more than a few loads.
    #[inline(always)]
    pub(crate) fn corners_at_hand(&self, id: u32) -> Option<Corners> {
        if !self.is_usual() || self.has_callback() || id >= self.triangle_count {
            return None;
        }
        let reader = Reader(self);
        let [a, b, c] = reader.indices(INDEX_U32, id);
        if a.max(b).max(c) >= reader.followed_vertices() {
            return None;
        }
        // SAFETY: another vertex follows each of these, so a fourth coordinate is still inside the array.
        let load = |index: u32| unsafe { reader.vertex_address(index).cast::<[f32; 4]>().read_unaligned() };
        let [a, b, c] = [load(a), load(b), load(c)].map(|point| f32x4::load_array(BASELINE, point));
        let corners = transpose_four(a, b, c, c);
        corners.abs().sum().simd_lt(f32::INFINITY).all_true().then_some(corners)
    }
}

/// Loads triangles whose corners are `stride` bytes apart.
///
/// # Safety
/// There must be four floats at each corner.
#[inline(always)]
unsafe fn load_corners<S: Simd>(simd: S, firsts: [*const u8; WIDTH], stride: usize) -> Triangle<f32x8<S>> {
    let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
    for (lane, first) in firsts.into_iter().enumerate() {
        for (corner, points) in points.iter_mut().enumerate() {
            // SAFETY: the caller vouches for it.
            points[lane] = unsafe { first.add(corner * stride).cast::<[f32; 4]>().read_unaligned() }.simd_into(simd);
        }
    }
    transpose_corners(simd, &points)
}

#[inline(always)]
fn transpose_corners<S: Simd>(simd: S, [a, b, c]: &[[f32x4<S>; WIDTH]; 3]) -> Triangle<f32x8<S>> {
    Triangle { a: transpose(simd, a), b: transpose(simd, b), c: transpose(simd, c) }
}
