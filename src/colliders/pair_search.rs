//! What the walks of two trees ask of the collider of two meshes.

use glam::{DAffine3, DVec3, Vec3};

use super::report::Quota;
use crate::List;
use crate::bvh::{AllPairs, NearestPairs, PairQuery};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, FLOAT_SLACK, Hulls, each_part, sift_triangles, triangles_touch};
use crate::memory::{Stack, places};
use crate::mesh::Reader;
use crate::model::{Read, Triangles};
use crate::simd::*;

/// Tests triangles in the first mesh's frame.
pub(super) struct TriangleTest<'a> {
    triangles: [Triangles<'a>; 2],
    rotation: [[f64; 3]; 3],
    translation: DVec3,
    in_floats: ([[f32; 3]; 3], Vec3),
}

impl<'a> TriangleTest<'a> {
    #[inline(always)]
    pub fn new(triangles: [Triangles<'a>; 2], second_to_first: &DAffine3) -> Self {
        let DAffine3 { matrix3, translation } = *second_to_first;
        let in_floats = (matrix3.as_mat3().to_cols_array_2d(), translation.as_vec3());
        Self { triangles, rotation: matrix3.to_cols_array_2d(), translation, in_floats }
    }

    #[inline(always)]
    pub fn retest<S: Simd>(&self, simd: S, ids: [u32; 2]) -> Result<bool, Stop> {
        narrowly!(simd => {
            let (first, second) = (self.triangles[0].single(simd, ids[0])?, self.triangles[1].single(simd, ids[1])?);
            Ok(self.touching(simd, &first, &second) != 0)
        })
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Result<LaneMask, Stop> {
        let (first, second) =
            (self.triangles[0].batch(simd, ids[0], lanes)?, self.triangles[1].batch(simd, ids[1], lanes)?);
        Ok(self.touching(simd, &first, &second))
    }

    /// The same, but only the close cases are tested in doubles.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        [first, second]: [&Read<S>; 2],
        ids: [&[u32; WIDTH]; 2],
    ) -> Result<LaneMask, Stop> {
        let (lanes, (rotation, translation)) = (first.1 & second.1, &self.in_floats);
        let verdict = sift_triangles(&first.0, &second.0, rotation, *translation, lanes);
        match verdict.undecided(lanes) {
            0 => Ok(verdict.touching & lanes),
            close => Ok(verdict.touching & lanes | aside!(simd, move self.test(simd, ids, close))?),
        }
    }

    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, first: &Batch<S>, second: &Batch<S>) -> LaneMask {
        let (present, mut touching) = (first.present & second.present, 0);
        for lane in each_part::<S>(present) {
            let ((first, first_magnitude), (second, second_magnitude)) = (first.part(lane), second.part(lane));
            let second = second.transformed(&self.rotation).relative_to(V3::splat(simd, -self.translation));
            let lanes = (present >> lane) & first_lanes(<Doubles<S>>::LEN);
            touching |= triangles_touch::<S>(&first, &second, first_magnitude + second_magnitude, lanes) << lane;
        }
        touching
    }
}

pub(super) struct Search<'a> {
    pub test: &'a TriangleTest<'a>,
    pub quota: Quota,
    pub pairs: &'a mut List<[u32; 2]>,
}

impl NearestPairs for Search<'_> {
    #[inline(always)]
    fn bound(&self) -> f32 {
        0.0
    }
}

impl PairQuery for Search<'_> {
    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        let test = self.test;
        let touching = outlined!(simd, move {
            let first = test.triangles[0].read(simd, ids[0], lanes)?;
            let second = test.triangles[1].read(simd, ids[1], lanes)?;
            test.sift(simd, [&first, &second], ids)
        })?;
        self.keep(simd, ids, touching)
    }
}

impl Search<'_> {
    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], touching: LaneMask) -> Flow {
        let firsts = u32x8::load_array(simd, compress(u32x8::load_array_ref(simd, ids[0]), touching));
        let seconds = u32x8::load_array(simd, compress(u32x8::load_array_ref(simd, ids[1]), touching));
        let halves = [in_pairs(firsts.zip_low(seconds)), in_pairs(firsts.zip_high(seconds))];
        self.pairs.extend_from_prefix(&halves, count_lanes(simd, touching))?;
        self.quota.allows_more(self.pairs.len())
    }
}

#[inline(always)]
fn in_pairs<S: Simd>(ids: u32x8<S>) -> [[u32; 2]; WIDTH / 2] {
    std::array::from_fn(|pair| [ids[2 * pair], ids[2 * pair + 1]])
}

const BATCHES: usize = 4;

impl AllPairs for Search<'_> {
    const BATCHES: usize = BATCHES;

    #[inline(always)]
    fn second_reader(&self) -> Reader<'_> {
        self.test.triangles[1].reader
    }

    /// Reading and testing go in loops of their own, so that the processor overlaps their turns.
    #[inline(always)]
    fn test_batches<S: Simd>(&mut self, simd: S, ids: [&[[u32; WIDTH]]; 2], count: usize) -> Flow {
        let (test, mut first_places, mut second_places) = (self.test, places(), places());
        let (mut firsts, mut seconds) = (Stack::new(&mut first_places), Stack::new(&mut second_places));
        test.triangles[0].read_each::<S, BATCHES>(simd, Batches { ids: ids[0], count }, &mut firsts)?;
        test.triangles[1].read_each::<S, BATCHES>(simd, Batches { ids: ids[1], count }, &mut seconds)?;
        for ((first, second), ids) in firsts.iter().zip(&*seconds).zip(ids[0].iter().zip(ids[1])) {
            let touching = test.sift(simd, [first, second], ids.into())?;
            self.keep(simd, ids.into(), touching)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn hulls<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Hulls, Stop> {
        let test = self.test;
        let (batch, (rotation, translation)) = (test.triangles[1].batch(simd, ids, lanes)?, &test.in_floats);
        let placed = batch.corners.loosely_placed(rotation, *translation);
        // The second term keeps it a normal float.
        let rounding = (batch.magnitude + translation.abs().max_element()).mul_add(FLOAT_SLACK, 1e-30);
        Ok(Hulls::new(&placed, rounding, *ids, batch.present))
    }
}
