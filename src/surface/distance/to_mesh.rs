//! The distance between two meshes.

use glam::DVec3;

use super::{Best, DistanceCollider, Found, Measured, Nearest, measured};
use crate::bvh::{PairFrames, PairQuery, Visits, walk_pair};
use crate::error::{Flow, Stop};
use crate::geometry::{DOUBLE_SLACK, each_part, nearest_of_triangles};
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
            translation: frame.translation,
            best: Best::new(self.max_distance, 0.0, takes_any)?,
        };
        let frames = PairFrames::new(&frame, [first.scale.copied(), second.scale.copied()]);
        let mut visits = Visits::default();
        Stop::settle(dispatch!(simd => walk_pair(simd, [first.bvh, second.bvh], &frames, &mut search, &mut visits)))?;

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
    translation: DVec3,
    best: Best,
}

impl Search<'_> {
    #[inline(always)]
    fn test_batch<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        let batches = [self.triangles[0].batch(simd, ids[0], lanes)?, self.triangles[1].batch(simd, ids[1], lanes)?];
        let present = batches[0].present & batches[1].present;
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

impl PairQuery for Search<'_> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.best.bound
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: [&[u32; WIDTH]; 2], lanes: LaneMask) -> Flow {
        outlined!(simd, self.test_batch(simd, ids, lanes))
    }
}
