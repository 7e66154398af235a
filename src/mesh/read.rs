//! Fetching triangles, one or eight at a time.

use glam::{DVec3, Vec3};

use super::format::{INDEX_NONE, INDEX_U16, INDEX_U32, VERTEX_F32};
use super::{Callback, Mesh};
use crate::error::Stop;
use crate::geometry::Triangle;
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
        let usual = mesh.callback.is_none() && mesh.vertex_format == VERTEX_F32 && mesh.index_format == INDEX_U32;
        if usual && let Some(corners) = self.gather_whole::<S, false>(simd, INDEX_U32, ids) {
            return Ok(corners);
        }
        // Out of line, so that each query holds only the usual way.
        outlined!(simd, self.gather_unusual(simd, ids, lanes))
    }

    #[inline(always)]
    fn gather_unusual<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mesh = self.0;
        let gathered = match (mesh.callback, mesh.index_format, mesh.vertex_format) {
            (Some(_), ..) | (_, INDEX_U32, VERTEX_F32) => None,
            (_, INDEX_U16, VERTEX_F32) => self.gather_whole::<S, false>(simd, INDEX_U16, ids),
            (_, _, VERTEX_F32) => self.gather_whole::<S, false>(simd, INDEX_NONE, ids),
            (_, index_format, _) => self.gather_whole::<S, true>(simd, index_format, ids),
        };
        if let Some(corners) = gathered { Ok(corners) } else { self.gather_singly(simd, ids, lanes) }
    }

    /// Loads each vertex whole, with the coordinate after it. Gives up if one is the last in its array, or past it.
    #[inline(always)]
    fn gather_whole<S: Simd, const DOUBLES: bool>(
        self,
        simd: S,
        index_format: u32,
        ids: &[u32; WIDTH],
    ) -> Option<Triangle<f32x8<S>>> {
        if !self.are_followed(simd, index_format, ids) {
            return None;
        }
        let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
        for (lane, &id) in ids.iter().enumerate() {
            // SAFETY: the triangle exists. Another vertex follows each of its own, so a fourth coordinate is still
            // inside the array.
            unsafe {
                for (corner, index) in self.indices_unchecked(index_format, id).into_iter().enumerate() {
                    let address = self.vertex_address(index);
                    points[corner][lane] = match DOUBLES {
                        true => address.cast::<[f64; 4]>().read_unaligned().map(|value| value as f32),
                        false => address.cast::<[f32; 4]>().read_unaligned(),
                    }
                    .simd_into(simd);
                }
            }
        }
        Some(transpose_corners(simd, &points))
    }

    /// How many vertices are known to have another after them. An unknown count wraps round to none.
    #[inline(always)]
    fn followed_vertices(self) -> u32 {
        self.0.vertex_count.wrapping_add(1).saturating_sub(2)
    }

    /// Whether all the triangles and all their vertices exist, and none is the last in its array.
    ///
    /// One test for the whole batch takes a fraction of the instructions of one for each index.
    #[inline(always)]
    fn are_followed<S: Simd>(self, simd: S, index_format: u32, ids: &[u32; WIDTH]) -> bool {
        let mesh = self.0;
        let followed = self.followed_vertices();
        let lanes = u32x8::load_array_ref(simd, ids);
        if index_format == INDEX_NONE {
            return lanes.simd_lt(mesh.triangle_count.min(followed / 3)).all_true();
        }
        if lanes.simd_ge(mesh.triangle_count.saturating_sub(1)).any_true() {
            return false;
        }
        let mut highest = u32x4::splat(simd, 0);
        for &id in ids {
            let address = self.triangle_address(id);
            // SAFETY: another triangle follows this one, so a fourth index is still inside the array.
            highest = highest.max(unsafe {
                match index_format {
                    INDEX_U32 => address.cast::<[u32; 4]>().read_unaligned(),
                    _ => address.cast::<[u16; 4]>().read_unaligned().map(u32::from),
                }
            });
        }
        bits(highest.simd_ge(followed)) & first_lanes(3) == 0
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
        let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
        for (lane, triangle) in triangles.iter().enumerate() {
            for (corner, points) in points.iter_mut().enumerate() {
                let (point, next) = (triangle[corner], triangle[corner + 1]);
                points[lane] = [point.x, point.y, point.z, next.x].simd_into(simd);
            }
        }
        Ok(transpose_corners(simd, &points))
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
    /// A triangle's corners in four lanes, the last a repeat, if they are finite and need no more than a few loads.
    #[inline(always)]
    pub(crate) fn corners_at_hand(&self, id: u32) -> Option<V3<f32x4<Baseline>>> {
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

#[inline(always)]
fn transpose_corners<S: Simd>(simd: S, [a, b, c]: &[[f32x4<S>; WIDTH]; 3]) -> Triangle<f32x8<S>> {
    Triangle { a: transpose(simd, a), b: transpose(simd, b), c: transpose(simd, c) }
}
