//! Fetching triangles into lanes.

use std::mem::MaybeUninit;

use glam::Vec3;

use super::format::{INDEX_NONE, INDEX_U16, INDEX_U32, VERTEX_F32};
use super::load::*;
use super::{Mesh, Reader};
use crate::error::{Flow, Stop};
use crate::geometry::{Corners, Triangle};
use crate::memory::{Stack, places};
use crate::simd::*;

/// Where [`Doubles`] hold less than a batch, they hold no more than this.
const MAX_FEW: usize = WIDTH / 2;

impl Reader<'_> {
    /// Reads the triangles in the given lanes of `ids`. The other lanes must name triangles too.
    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mesh = self.0;
        let gathered = match (mesh.callback, mesh.vertex_format, mesh.index_format) {
            (None, VERTEX_F32, INDEX_U32) => self.gather_whole::<S, false>(simd, INDEX_U32, ids),
            _ => None,
        };
        if let Some(corners) = gathered { Ok(corners) } else { self.gather_apart(simd, ids, lanes) }
    }

    /// The same for as many triangles as [`Doubles`] hold, in the first lanes. It is done sooner than a whole batch,
    /// since no offset goes through a vector.
    #[inline(always)]
    pub fn gather_few<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        if const { <Doubles<S>>::LEN == WIDTH } {
            self.gather(simd, ids, lanes)
        } else {
            let (mesh, few) = (self.0, &ids[..<Doubles<S>>::LEN]);
            let gathered = match (mesh.callback, mesh.vertex_format, mesh.index_format) {
                (None, VERTEX_F32, INDEX_U32) => self.load_few::<S, false>(simd, INDEX_U32, few),
                (None, VERTEX_F32, INDEX_NONE) => self.load_unindexed(simd, few).map(
                    #[inline(always)]
                    |points| transpose_few(&points),
                ),
                (None, VERTEX_F32, INDEX_U16) => self.load_few::<S, false>(simd, INDEX_U16, few),
                (None, _, INDEX_U32) => self.load_few::<S, true>(simd, INDEX_U32, few),
                (Some(callback), ..) => {
                    unlikely();
                    Some(transpose_few(&self.ask_for_lanes::<S, { points_for(MAX_FEW) }>(simd, callback, ids, lanes)?))
                }
                _ => None,
            };
            if let Some(corners) = gathered { Ok(corners) } else { self.gather_apart(simd, ids, lanes) }
        }
    }

    /// Out of line, so that each query holds only the usual way. The corners are not returned, which would copy them.
    #[inline(always)]
    fn gather_apart<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mut place = MaybeUninit::uninit();
        let place = &mut place;
        let [a, b, c] = aside!(simd, move {
            let (Triangle { a, b, c }, place) = (self.gather_unusual(simd, ids, lanes)?, place);
            Ok::<_, Stop>(&*place.write([Stored3::new(a), Stored3::new(b), Stored3::new(c)]))
        })?;
        Ok(Triangle { a: a.load(simd), b: b.load(simd), c: c.load(simd) })
    }

    /// Gives up unless the triangles and their vertices exist, and none is the last in its array.
    #[inline(always)]
    fn load_few<S: Simd, const DOUBLES: bool>(
        self,
        simd: S,
        index_format: u32,
        ids: &[u32],
    ) -> Option<Triangle<f32x8<S>>> {
        let (mut highest, last) = (u32x4::splat(simd, 0), self.0.triangle_count.saturating_sub(1));
        for &id in ids {
            if id >= last {
                return None;
            }
            // SAFETY: another triangle follows it.
            highest = highest.max(unsafe { self.four_indices(simd, index_format, id) });
        }
        if bits(highest.simd_ge(self.followed_vertices())) & 0b111 != 0 {
            return None;
        }
        let mut points = [[f32x4::splat(simd, 0.0); WIDTH]; 3];
        for (corner, points) in points.iter_mut().enumerate() {
            for (point, &id) in points.iter_mut().zip(ids) {
                // SAFETY: the triangle exists, and its indices name vertices that another follows.
                *point = unsafe {
                    load_whole::<S, DOUBLES>(simd, self.vertex_address(self.one_index(index_format, id, corner)))
                };
            }
        }
        Some(transpose_few(&points))
    }

    /// # Safety
    /// The mesh must have indices, the triangle exist, and `corner` be less than 3.
    #[inline(always)]
    unsafe fn one_index(self, index_format: u32, id: u32, corner: usize) -> u32 {
        #[derive(Clone, Copy)]
        #[repr(C, packed)]
        struct Unaligned<T>(T);

        let address = self.triangle_address(id);
        // SAFETY: the mesh was checked to have an array of this format.
        unsafe {
            match index_format {
                INDEX_U16 => load_alone(&*address.cast::<Unaligned<u16>>().add(corner)).0.into(),
                _ => load_alone(&*address.cast::<Unaligned<u32>>().add(corner)).0,
            }
        }
    }

    /// [`Self::gather`] for any mesh and any triangles, though slowly for the usual ones.
    #[inline(always)]
    fn gather_unusual<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        if let Some(packed) = self.as_packed() {
            return Ok(packed.gather(simd, ids));
        }
        let mesh = self.0;
        let gathered = match (mesh.callback, mesh.vertex_format, mesh.index_format) {
            (None, VERTEX_F32, INDEX_U16) => self.gather_whole::<S, false>(simd, INDEX_U16, ids),
            (None, VERTEX_F32, INDEX_NONE) => self.load_unindexed(simd, ids).map(
                #[inline(always)]
                |points| transpose_corners(simd, &points),
            ),
            (Some(callback), ..) => Some(transpose_corners(
                simd,
                &self.ask_for_lanes::<S, { points_for(WIDTH) }>(simd, callback, ids, lanes)?,
            )),
            (_, VERTEX_F32, _) => None,
            (_, _, index_format) => self.gather_whole::<S, true>(simd, index_format, ids),
        };
        if let Some(corners) = gathered { Ok(corners) } else { self.gather_singly(simd, ids, lanes) }
    }

    /// For floats without indices. Gives up if a vertex is the last in its array, or past it.
    #[inline(always)]
    fn load_unindexed<S: Simd>(self, simd: S, ids: &[u32]) -> Option<Points<S>> {
        let followed_triangles = self.0.triangle_count.min(self.followed_vertices() / 3);
        let (mut firsts, stride) = ([self.0.vertices; WIDTH], self.0.vertex_stride as usize);
        for (first, &id) in firsts.iter_mut().zip(ids) {
            if id >= followed_triangles {
                return None;
            }
            *first = first.wrapping_add(id as usize * (3 * stride));
        }
        // SAFETY: each triangle's vertices exist, and another follows them. So do the first's, which fills any other lanes.
        Some(unsafe { load_corners(simd, firsts, stride) })
    }

    /// Loads each vertex whole, with the coordinate after it. Gives up if one is the last in its array, or past it.
    #[inline(always)]
    fn gather_whole<S: Simd, const DOUBLES: bool>(
        self,
        simd: S,
        index_format: u32,
        ids: &[u32; WIDTH],
    ) -> Option<Triangle<f32x8<S>>> {
        // SAFETY: another vertex follows the one at each offset, so a fourth coordinate is still inside the array.
        Some(unsafe { load_at::<S, DOUBLES>(simd, self.0.vertices, &self.vertex_offsets(simd, index_format, ids)?) })
    }

    /// [`Self::gather`] for up to `N` batches, each of which is given to `take` with its index.
    ///
    /// All are located before any is loaded: the processor overlaps the turns of short loops better than a long one's.
    #[inline(always)]
    pub fn gather_each<S: Simd, const N: usize>(
        self,
        simd: S,
        batches: &[[u32; WIDTH]],
        lanes: impl Fn(usize) -> LaneMask,
        take: impl FnMut(usize, Triangle<f32x8<S>>),
    ) -> Flow {
        let (mut offset_places, mut answers) = (places(), MaybeUninit::uninit());
        let mut offsets = Stack::<_, N>::new(&mut offset_places);
        let located = match self.0.callback {
            None => self.locate_each(simd, batches, &mut offsets),
            Some(callback) => self.ask_for_each(simd, callback, (batches, &lanes), (&mut answers, &mut offsets))?,
        };
        // SAFETY: they were made together, and the answers are still there.
        unsafe { self.load_each(simd, (batches, lanes), (located, &offsets), take) }
    }

    /// The same for whole batches of a mesh that has no callback, which takes less stack.
    #[inline(always)]
    pub fn gather_each_from_arrays<S: Simd, const N: usize>(
        self,
        simd: S,
        batches: &[[u32; WIDTH]],
        take: impl FnMut(usize, Triangle<f32x8<S>>),
    ) -> Flow {
        let mut offset_places = places();
        let mut offsets = Stack::<_, N>::new(&mut offset_places);
        let located = self.locate_each(simd, batches, &mut offsets);
        // SAFETY: they were made together.
        unsafe { self.load_each(simd, (batches, |_| first_lanes(WIDTH)), (located, &offsets), take) }
    }

    /// # Safety
    /// Each batch that was located must have four initialised coordinates at each of its corners' offsets.
    #[inline(always)]
    unsafe fn load_each<S: Simd>(
        self,
        simd: S,
        (batches, lanes): (&[[u32; WIDTH]], impl Fn(usize) -> LaneMask),
        (located, offsets): (Located, &[Offsets]),
        mut take: impl FnMut(usize, Triangle<f32x8<S>>),
    ) -> Flow {
        for (index, ids) in batches.iter().enumerate() {
            let corners = if located.batches >> index & 1 == 0 {
                self.gather_apart(simd, ids, lanes(index))?
            } else if located.vertex_format == VERTEX_F32 {
                // SAFETY: the caller vouches for it.
                unsafe { load_at::<S, false>(simd, located.vertices, &offsets[index]) }
            } else {
                // SAFETY: as above.
                unsafe { load_at::<S, true>(simd, located.vertices, &offsets[index]) }
            };
            take(index, corners);
        }
        Ok(())
    }

    #[inline(always)]
    fn locate_each<S: Simd, const N: usize>(
        self,
        simd: S,
        batches: &[[u32; WIDTH]],
        offsets: &mut Stack<Offsets, N>,
    ) -> Located {
        let batches = match (self.0.callback, self.0.index_format) {
            (None, INDEX_U32) => self.locate(simd, INDEX_U32, batches, offsets),
            (None, INDEX_U16) => self.locate(simd, INDEX_U16, batches, offsets),
            _ => 0,
        };
        Located { vertices: self.0.vertices, vertex_format: self.0.vertex_format, batches }
    }

    /// Pushes each batch's [`Self::vertex_offsets`], and returns a bit for each that has any.
    #[inline(always)]
    fn locate<S: Simd, const N: usize>(
        self,
        simd: S,
        index_format: u32,
        batches: &[[u32; WIDTH]],
        offsets: &mut Stack<Offsets, N>,
    ) -> u32 {
        const { assert!(N <= u32::BITS as usize) };
        let mut located = 0;
        for (index, ids) in batches.iter().enumerate() {
            let Some(found) = self.vertex_offsets(simd, index_format, ids) else {
                // Zeros that the compiler knew of would be stored 512 bits at a time.
                offsets.push([load_alone(&u32x8::splat(simd, 0)).into(); 4]);
                continue;
            };
            offsets.push(found);
            located |= 1 << index;
        }
        located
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
    fn vertex_offsets<S: Simd>(self, simd: S, index_format: u32, ids: &[u32; WIDTH]) -> Option<Offsets> {
        // No vertices, or an unknown number, overflow like too many.
        let (mesh, followed) = (self.0, self.0.vertex_count.wrapping_sub(1));
        let beyond = u32x8::load_array_ref(simd, ids).simd_ge(mesh.triangle_count.saturating_sub(1));
        if followed.checked_mul(mesh.vertex_stride).is_none() || beyond.any_true() {
            return None;
        }
        let mut pairs = [u32x8::splat(simd, 0); 4];
        for (pair, ids) in pairs.iter_mut().zip(ids.chunks_exact(2)) {
            let (first, second) = (load_alone(&ids[0]), load_alone(&ids[1]));
            // SAFETY: another triangle follows each of these.
            let (first, second) = unsafe {
                (self.four_indices(simd, index_format, first), self.four_indices(simd, index_format, second))
            };
            *pair = first.combine(second);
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
    unsafe fn four_indices<S: Simd>(self, simd: S, index_format: u32, id: u32) -> u32x4<S> {
        let address = self.triangle_address(id);
        match index_format {
            // SAFETY: the mesh was checked to have an array of this format, and the next triangle covers the fourth.
            INDEX_U32 => unsafe { address.cast::<[u32; 4]>().read_unaligned() }.simd_into(simd),
            INDEX_U16 => {
                // SAFETY: as above.
                let four = unsafe { address.cast::<u64>().read_unaligned() };
                // From an array, the compiler would widen each index alone.
                simd.widen_u16x8(u64x2::load_array(simd, [four, 0]).bitcast()).0
            }
            _ => [0, 1, 2, 3].map(|corner| id.wrapping_mul(3).wrapping_add(corner)).simd_into(simd),
        }
    }

    #[inline(always)]
    fn gather_singly<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Triangle<f32x8<S>>, Stop> {
        let mut points = [Vec3::ZERO; points_for(WIDTH)];
        for lane in each_lane(lanes) {
            points[3 * lane..][..3].copy_from_slice(&self.triangle(ids[lane])?);
        }
        Ok(transpose_corners(simd, &load_triples(simd, &points)))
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
