//! The distance between two meshes.

use glam::DVec3;

use super::{Best, DistanceCollider, Found, Measured, Nearest, measured};
use crate::bvh::{NearestPairs, PairQuery, TreePair, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, DOUBLE_SLACK, FLOAT_SLACK, Triangle, each_part, nearest_of_triangles};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, Result};

impl DistanceCollider {
    pub(crate) fn measure_meshes(&self, first: &Body, second: &Body, takes_any: bool) -> Result<Measured> {
        first.check_pose()?;
        second.check_pose()?;
        let frame = first.frame_of(second);
        let mut search = Search {
            triangles: [first.triangles()?, second.triangles()?],
            rotation: frame.matrix3.to_cols_array_2d(),
            rough_rotation: frame.matrix3.as_mat3().to_cols_array_2d(),
            translation: frame.translation,
            best: Best::new(self.max_distance, 0.0, takes_any)?,
        };
        let pair = TreePair::new([first.bvh, second.bvh], &frame, [first.scale.copied(), second.scale.copied()]);
        let mut visits = Visits::default();
        Stop::settle(pair.walk_nearest(&mut search, &mut visits))?;

        let nearest = search.best.found.map(|Found { points, triangles, distance }| Nearest {
            distance: distance as f32,
            points: [points[0], points[usize::from(distance > 0.0)]].map(|point| first.point_to_world(point)),
            triangles,
            materials: [first.material(triangles[0]), second.material(triangles[1])],
        });
        Ok(measured(nearest, visits))
    }
}

/// Measures in the first mesh's frame.
struct Search<'a> {
    triangles: [Triangles<'a>; 2],
    rotation: [[f64; 3]; 3],
    rough_rotation: [[f32; 3]; 3],
    translation: DVec3,
    best: Best,
}

impl Search<'_> {
    /// The second mesh's triangles in the first one's frame, in floats.
    #[inline(always)]
    fn roughly_placed<S: Simd>(&self, simd: S, second: &Batch<S>) -> Triangle<f32x8<S>> {
        second.corners.transformed(&self.rough_rotation).relative_to(V3::splat(simd, -self.translation.as_vec3()))
    }

    /// A bound on the rounding of a triangle's height in floats.
    #[inline(always)]
    fn rounding<S: Simd>(&self, batch: &Batch<S>) -> f32x8<S> {
        (batch.magnitude + self.translation.abs().max_element() as f32) * (4.0 * FLOAT_SLACK)
    }

    /// The pairs that are too far apart along the line between their middles.
    #[inline(always)]
    fn beyond_best<S: Simd>(&self, simd: S, [first, second]: &[Batch<S>; 2]) -> LaneMask {
        let reach = self.rounding(first) + self.rounding(second) + self.best.bound;
        let (first, second) = (first.corners, self.roughly_placed(simd, second));
        let line = (second.a + second.b + second.c) - (first.a + first.b + first.c);
        let gap = second.along(line).min_element() - first.along(line).max_element();
        bits(gap.simd_gt(reach * (line.length_squared() + f32::MIN_POSITIVE).sqrt()))
    }

    #[inline(always)]
    fn test_batch<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        let batches = [self.triangles[0].batch(simd, ids[0], lanes)?, self.triangles[1].batch(simd, ids[1], lanes)?];
        let present = batches[0].present & batches[1].present;
        if present & !self.beyond_best(simd, &batches) == 0 {
            return Ok(());
        }
        for part in each_part::<S>(present) {
            let ((first, first_magnitude), (second, second_magnitude)) = (batches[0].part(part), batches[1].part(part));
            let second = second.transformed(&self.rotation).relative_to(V3::splat(simd, -self.translation));
            let (pairs, rounding) =
                (nearest_of_triangles::<S>(&first, &second), (first_magnitude + second_magnitude) * DOUBLE_SLACK);
            self.best.offer(&pairs, rounding, present >> part, |lane| ids.map(|ids| ids[(part + lane) % WIDTH]))?;
        }
        Ok(())
    }
}

impl NearestPairs for Search<'_> {
    const MEASURES: bool = true;

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.best.bound
    }

    /// Heights along the best pair's line. Boxes stand off a slanting surface by their own size, so they let through
    /// many pairs around the nearest. Across that line the triangles themselves stand off by much less.
    #[inline(always)]
    fn leaf_heights<S: Simd>(
        &self,
        simd: S,
        ids: [u32x8<S>; 2],
        lanes: [LaneMask; 2],
    ) -> Result<Option<[f32x8<S>; 2]>, Stop> {
        let Some(Found { points: [from, to], .. }) = self.best.found else { return Ok(None) };
        // A leaf's absent lanes name no triangle, so they read triangle 0.
        let named = |side: usize| std::array::from_fn(|lane| ids[side][lane] * (lanes[side] >> lane & 1));
        let first = self.triangles[0].batch(simd, &named(0), lanes[0])?;
        let second = self.triangles[1].batch(simd, &named(1), lanes[1])?;
        let line = V3::splat(simd, (to - from).normalize_or_zero().as_vec3());
        let tops = first.corners.along(line).max_element() + self.rounding(&first);
        Ok(Some([tops, self.roughly_placed(simd, &second).along(line).min_element() - self.rounding(&second)]))
    }
}

impl PairQuery for Search<'_> {
    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        outlined!(simd, self.test_batch(simd, ids, lanes))
    }
}
