//! One mesh against another.

use glam::{DVec3, Vec3};

use super::report::{Quota, Report};
use crate::bvh::{AllPairs, NearestPairs, PairQuery, TreePair, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Corners, FLOAT_SLACK, Hulls, each_part, plainly_pierce, sift_triangles, triangles_touch};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, List, Result};

/// Finds the pairs of triangles in which two meshes touch. It holds only settings, which start as OPCODE's.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TreeCollider {
    first_contact: bool,
    max_results: usize,
}

impl Default for TreeCollider {
    fn default() -> Self {
        Self::new()
    }
}

impl TreeCollider {
    /// A collider that finds every pair.
    #[inline]
    pub const fn new() -> Self {
        Self { first_contact: false, max_results: usize::MAX }
    }

    /// Whether to stop at the first pair found.
    #[inline]
    pub const fn first_contact(self, first_contact: bool) -> Self {
        Self { first_contact, ..self }
    }

    /// Stops after this many pairs, of which there can be as many as the product of the meshes' sizes. See
    /// [`Report::truncated`].
    #[inline]
    pub const fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Replaces the contents of `pairs` with those that touch: a triangle of `first`, and one of `second`.
    #[inline]
    pub fn collide(&self, first: &Body, second: &Body, pairs: &mut List<[u32; 2]>) -> Result<Report> {
        self.collide_cached(first, second, None, pairs)
    }

    /// The same. For the first contact the pair in `cache` is tried first, and the one that is found is stored there.
    /// Any pair will do to begin with.
    pub fn collide_cached(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        self.collide_inline(first, second, cache, pairs)
    }

    /// For the C interface. Inlined, a cache hit keeps its arguments in registers.
    #[inline(always)]
    pub(crate) fn collide_inline(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        pairs.clear();
        first.check_pose()?;
        second.check_pose()?;
        match cache.as_deref() {
            Some(&ids) if self.recalls(first, second, ids) => pairs.push(ids).map(|()| Report::from_cache(1, 1)),
            _ => self.search(first, second, cache, pairs),
        }
    }

    /// Whether a cached pair is plainly the answer.
    #[inline(always)]
    fn recalls(&self, first: &Body, second: &Body, ids: [u32; 2]) -> bool {
        self.first_contact
            && self.max_results > 0
            && in_world(first, ids[0])
                .zip(in_world(second, ids[1]))
                .is_some_and(|(first, second)| plainly_pierce(first.0, second.0, (first.1 + second.1).reduce_max()))
    }

    #[inline(never)]
    fn search(
        &self,
        first: &Body,
        second: &Body,
        cache: Option<&mut [u32; 2]>,
        pairs: &mut List<[u32; 2]>,
    ) -> Result<Report> {
        let (trees, frame) = ([first.bvh, second.bvh], first.frame_of(second));
        let test = TriangleTest {
            triangles: [first.triangles()?, second.triangles()?],
            rotation: frame.matrix3.to_cols_array_2d(),
            translation: frame.translation,
            in_floats: (frame.matrix3.as_mat3().to_cols_array_2d(), frame.translation.as_vec3()),
        };
        let (quota, mut visits) = (Quota::new(self.first_contact, self.max_results), Visits::default());
        let cache = cache.filter(|_| self.first_contact && quota.keeps(1));
        if let Some(&ids) = cache.as_deref()
            && (0..2).all(|side| (ids[side] as usize) < trees[side].primitive_count())
        {
            visits.triangles += 1;
            if dispatch!(simd => test.retest(simd, ids))? {
                pairs.push(ids)?;
                return Ok(Report::from_cache(1, 1));
            }
        }

        let pair = TreePair::new(trees, &frame, [first.scale.copied(), second.scale.copied()]);
        let mut search = Search { test: &test, quota, pairs };
        let flow = match self.first_contact {
            true => pair.walk_nearest(&mut search, &mut visits),
            false => pair.walk_all(&mut search, &mut visits),
        };
        let report = quota.settle(flow, pairs, visits)?;
        if let (Some(cache), Some(&found)) = (cache, pairs.first()) {
            *cache = found;
        }
        Ok(report)
    }
}

/// A triangle's corners in world space, and for each a bound on the numbers that it was computed from.
#[inline(always)]
fn in_world(body: &Body, id: u32) -> Option<(Corners, f32x4<Baseline>)> {
    let corners = body.corners_at_hand(id)?;
    let Some(pose) = body.pose else { return Some((corners, f32x4::splat(BASELINE, 0.0))) };
    let placed = corners.transformed(&pose.matrix3.to_cols_array_2d()) + V3::splat(BASELINE, pose.translation);
    Some((placed, (corners.abs() + placed.abs()).sum()))
}

/// Tests triangles in the first mesh's frame.
struct TriangleTest<'a> {
    triangles: [Triangles<'a>; 2],
    rotation: [[f64; 3]; 3],
    translation: DVec3,
    in_floats: ([[f32; 3]; 3], Vec3),
}

impl TriangleTest<'_> {
    #[inline(always)]
    fn retest<S: Simd>(&self, simd: S, ids: [u32; 2]) -> Result<bool, Stop> {
        let (first, second) = (self.triangles[0].single(simd, ids[0])?, self.triangles[1].single(simd, ids[1])?);
        Ok(self.touching(simd, &first, &second) != 0)
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Result<LaneMask, Stop> {
        let (first, second) =
            (self.triangles[0].batch(simd, ids[0], lanes)?, self.triangles[1].batch(simd, ids[1], lanes)?);
        Ok(self.touching(simd, &first, &second))
    }

    /// The same, but only the close cases are tested in doubles.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Result<LaneMask, Stop> {
        let (first, second) =
            (self.triangles[0].batch(simd, ids[0], lanes)?, self.triangles[1].batch(simd, ids[1], lanes)?);
        let (lanes, (rotation, translation)) = (first.lanes & second.lanes, &self.in_floats);
        let verdict = sift_triangles(&first.corners, &second.corners, rotation, *translation, lanes);
        match verdict.undecided(lanes) {
            0 => Ok(verdict.touching & lanes),
            close => Ok(verdict.touching & lanes | outlined!(simd, self.test(simd, ids, close))?),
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

struct Search<'a> {
    test: &'a TriangleTest<'a>,
    quota: Quota,
    pairs: &'a mut List<[u32; 2]>,
}

impl NearestPairs for Search<'_> {
    #[inline(always)]
    fn bound(&self) -> f32 {
        0.0
    }
}

impl AllPairs for Search<'_> {
    #[inline(always)]
    fn hulls<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Result<Hulls, Stop> {
        let (batch, (rotation, translation)) = (self.test.triangles[1].batch(simd, ids, lanes)?, &self.test.in_floats);
        let placed = batch.corners.loosely_placed(rotation, *translation);
        // The second term keeps it a normal float.
        let rounding = (batch.magnitude + translation.abs().max_element()).mul_add(FLOAT_SLACK, 1e-30);
        Ok(Hulls::new(&placed, rounding, batch.present))
    }
}

impl PairQuery for Search<'_> {
    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        let test = self.test;
        let touching = outlined!(simd, test.sift(simd, ids, lanes))?;
        let mut packed = [[0; 2]; WIDTH];
        let columns = [
            compress(u32x8::load_array_ref(simd, ids[0]), touching),
            compress(u32x8::load_array_ref(simd, ids[1]), touching),
        ];
        for (lane, pair) in packed.iter_mut().enumerate() {
            *pair = [columns[0][lane], columns[1][lane]];
        }
        self.pairs.extend_from_prefix(&[packed], count_lanes(simd, touching))?;
        self.quota.allows_more(self.pairs.len())
    }
}
