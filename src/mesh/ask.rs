//! Fetching triangles into lanes from a callback, which writes their corners to a buffer.

use std::mem::MaybeUninit;

use glam::Vec3;

use super::format::VERTEX_F32;
use super::load::{Located, Offsets, Points, load_triples};
use super::{Callback, Reader};
use crate::error::Stop;
use crate::memory::Stack;
use crate::simd::*;

/// Room for the corners of `N` batches.
#[repr(C)]
pub(super) struct Answers<const N: usize> {
    corners: [[[Vec3; 3]; WIDTH]; N],
    /// A float is written after the last corner, so that it can be loaded as four. If all are used, it goes here.
    spare: f32,
}

impl Reader<'_> {
    /// Asks for the triangles in the given lanes, which are among the first `POINTS / 3`. Other lanes hold zeros.
    #[inline(always)]
    pub(super) fn ask_for_lanes<S: Simd, const POINTS: usize>(
        self,
        simd: S,
        callback: Callback,
        ids: &[u32; WIDTH],
        lanes: LaneMask,
    ) -> Result<Points<S>, Stop> {
        let mut corners = [Vec3::ZERO; POINTS];
        self.assert_exist(simd, ids, lanes);
        for run in each_run(lanes) {
            // SAFETY: the triangles were just checked.
            unsafe { self.ask(callback, &ids[run.clone()], &mut corners[3 * run.start..]) }?;
        }
        Ok(load_triples(simd, &corners))
    }

    /// Asks for the triangles of up to `N` batches in one call, and only once for neighbours that are the same.
    ///
    /// It locates each batch that has any lanes in the answers, where every corner then has a fourth coordinate.
    #[inline(always)]
    pub(super) fn ask_for_each<S: Simd, const N: usize>(
        self,
        simd: S,
        callback: Callback,
        (batches, lanes): (&[[u32; WIDTH]], impl Fn(usize) -> LaneMask),
        (answers, offsets): (&mut MaybeUninit<Answers<N>>, &mut Stack<Offsets, N>),
    ) -> Result<Located, Stop> {
        let (mut wanted, mut count, mut answered) = ([[0; WIDTH]; N], 0, 0);
        for (index, ids) in batches.iter().enumerate() {
            let lanes = lanes(index) & first_lanes(WIDTH);
            self.assert_exist(simd, ids, lanes);
            let before = u32x8::from_fn(simd, |lane| ids[lane.saturating_sub(1)]);
            let ids = u32x8::load_array_ref(simd, ids);
            let repeats = bits(ids.simd_eq(before)) & lanes << 1;
            let new = lanes & !repeats;
            wanted.as_flattened_mut()[count..][..WIDTH].copy_from_slice(&compress(ids, new));
            offsets.push(offsets_in_answers(simd, count, new));
            (count, answered) = (count + count_lanes(simd, new), answered | u32::from(lanes != 0) << index);
        }
        let corners = answers.as_mut_ptr().cast::<Vec3>();
        if count > 0 {
            // SAFETY: the triangles were checked. The answers have room for all that are wanted, and a float after.
            unsafe {
                corners.add(3 * count).cast::<f32>().write(0.0);
                self.ask_into(callback, &wanted.as_flattened()[..count], corners)?;
            }
        }
        Ok(Located { vertices: corners.cast(), vertex_format: VERTEX_F32, batches: answered })
    }

    #[inline(always)]
    fn assert_exist<S: Simd>(self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) {
        assert!(bits(u32x8::load_array_ref(simd, ids).simd_ge(self.0.triangle_count)) & lanes == 0);
    }
}

/// For a batch whose `new` lanes are answered in turn, after `earlier` triangles. Any other lane gets the answer of the
/// last new one before it, or else of the first.
#[inline(always)]
fn offsets_in_answers<S: Simd>(simd: S, earlier: usize, new: LaneMask) -> Offsets {
    const POINT: u32 = size_of::<Vec3>() as u32;
    // The first new lane is not counted, so that ranks start at zero.
    let ranks = counts_up_to(new & new.wrapping_sub(1));
    let shifts = u32x8::from_fn(simd, |word| word as u32 / 4 * u8::BITS);
    let starts = u32x8::from_fn(simd, |word| word as u32 % 4 * POINT) + 3 * POINT * earlier as u32;
    let mut offsets = [[0; WIDTH]; 4];
    for (pair, offsets) in offsets.iter_mut().enumerate() {
        let ranks = u32x8::splat(simd, (ranks >> (16 * pair)) as u32) >> shifts & 0xff;
        *offsets = (starts + ranks * (3 * POINT)).into();
    }
    offsets
}

/// A byte for each lane, which counts the set's lanes up to and including it.
#[inline(always)]
fn counts_up_to(lanes: LaneMask) -> u64 {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    // Each byte keeps its own lane's bit, which is carried to its top. A product then sums the bytes below each.
    let own_bits = (u64::from(lanes as u8) * EACH_BYTE) & 0x8040_2010_0804_0201;
    (((own_bits + 0x7f * EACH_BYTE) >> 7) & EACH_BYTE).wrapping_mul(EACH_BYTE)
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Mesh;

    #[test]
    fn every_set_of_lanes_gets_its_triangles_and_asks_for_no_others() {
        let corners = |id: u32| [0.0, 10.0, 20.0].map(|start| Vec3::new(0.0, 1.0, 2.0) + start + 100.0 * id as f32);
        let asked = Mutex::new(vec![]);
        let fetch = |id| {
            asked.lock().unwrap().push(id);
            corners(id)
        };
        let mesh = Mesh::from_fn(9, &fetch);
        let (reader, batches) =
            (Reader::new(&mesh).unwrap(), [[0, 1, 2, 3, 4, 5, 6, 7], [7, 7, 3, 3, 3, 8, 7, 7], [2; 8]]);
        for set in 0..1 << WIDTH {
            let lanes = |index: usize| set >> index;
            let mut taken = vec![];
            dispatch!(simd => reader.gather_each::<_, 3>(simd, &batches, lanes, |_, triangle| {
                taken.push([triangle.a, triangle.b, triangle.c].map(|it| [it.x, it.y, it.z].map(|row| row.to_array())));
            }))
            .unwrap();
            let mut wanted = vec![];
            for (index, ids) in batches.iter().enumerate() {
                for lane in each_lane(lanes(index)) {
                    assert_eq!(taken[index].map(|rows| Vec3::from(rows.map(|row| row[lane]))), corners(ids[lane]));
                }
                wanted.extend(each_run(lanes(index)).flat_map(|run| ids[run].chunk_by(u32::eq).map(|same| same[0])));
            }
            assert_eq!(std::mem::take(&mut *asked.lock().unwrap()), wanted, "{set:b}");
        }
    }
}
