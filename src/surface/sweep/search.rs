//! The walk of a sweep, which is the same for every shape.

use glam::DVec3;

use super::path::{Impact, Path};
use super::{SweepCollider, SweepHit, SweepMode};
use crate::bvh::{BoxTest, Node, Query, Visits, walk};
use crate::colliders::Slabs;
use crate::error::{Flow, Stop};
use crate::geometry::{Triangle, each_part};
use crate::simd::*;

/// The times at which a shape may meet the triangles of a part of a batch, in the shape's frame.
pub(super) struct Candidates<S: Simd> {
    pub lanes: LaneMask,
    pub time: Doubles<S>,
    pub normal: V3<Doubles<S>>,
    pub point: V3<Doubles<S>>,
    /// No overlap at the start is deeper than this.
    pub max_depth: Doubles<S>,
    /// Whatever else [`Mover::impact`] needs to know.
    pub detail: Doubles<S>,
}

/// One lane of [`Candidates`].
pub(super) struct Candidate {
    pub triangle: u32,
    pub time: f64,
    pub normal: DVec3,
    pub point: DVec3,
    pub detail: f64,
}

/// What differs between shapes.
pub(super) trait Mover {
    /// Those of `lanes` in which the shape starts in overlap, or runs into the triangle no later than `limit`.
    fn candidates<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle<Doubles<S>>,
        lanes: LaneMask,
        limit: f64,
    ) -> Candidates<S>;

    /// Tells an overlap from a touch, and finds the way out of it.
    fn impact(&self, candidate: &Candidate) -> Result<Option<Impact>, Stop>;

    /// The point of contact, for a shape that works it out only for the impacts that are reported.
    fn point(&self, impact: &Impact) -> Result<DVec3, Stop> {
        Ok(impact.point)
    }
}

pub(super) fn run<M: Mover>(
    collider: &SweepCollider,
    path: &Path,
    mover: &M,
    keep: &mut dyn FnMut(SweepHit) -> Flow,
    visits: &mut Visits,
) -> Flow {
    // This takes in every time that is rounded down to the maximum.
    let limit = f64::from(collider.max_time.min(1.0).next_up()).next_down().min(1.0);
    let mut search =
        Search { path, mover, slabs: path.slabs(), mode: collider.mode, limit, bound: 0.0, closest: None, keep };
    search.shorten(limit);
    walk(path.frame.body.bvh, &mut search, visits)?;
    search.closest.map_or(Ok(()), |impact| search.report(&impact))
}

struct Search<'a, M> {
    path: &'a Path<'a>,
    mover: &'a M,
    slabs: Slabs,
    mode: SweepMode,
    /// The last time that counts, and the same in the units of the slabs.
    limit: f64,
    bound: f32,
    closest: Option<Impact>,
    keep: &'a mut dyn FnMut(SweepHit) -> Flow,
}

impl<M: Mover> Search<'_, M> {
    #[inline(always)]
    fn shorten(&mut self, limit: f64) {
        (self.limit, self.bound) = (limit, self.slabs.bound((limit * self.path.speed) as f32));
    }

    fn report(&mut self, impact: &Impact) -> Flow {
        (self.keep)(self.path.report(&Impact { point: self.mover.point(impact)?, ..*impact }))
    }

    #[inline(never)]
    fn consider(&mut self, candidate: &Candidate) -> Flow {
        let Some(impact) = self.mover.impact(candidate)? else { return Ok(()) };
        // Of equals the lowest triangle wins, so the order of the search does not show.
        let rank = |impact: &Impact| (impact.time, -impact.depth, impact.triangle);
        if self.closest.is_some_and(|closest| rank(&closest) < rank(&impact)) {
            return Ok(());
        }
        let Some(impact) = self.path.judge(impact)? else { return Ok(()) };
        if self.mode != SweepMode::Closest {
            return self.report(&impact);
        }
        self.closest = Some(impact);
        self.shorten(impact.time);
        Ok(())
    }

    #[inline(always)]
    fn test_batch<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.path.frame.triangles.batch(simd, ids, lanes)?;
        for first in each_part::<S>(batch.present) {
            let lanes = (batch.present >> first) & first_lanes(<Doubles<S>>::LEN);
            let found =
                self.mover.candidates(simd, &self.path.frame.place(simd, &batch.part(first).0), lanes, self.limit);
            for lane in each_lane(found.lanes) {
                let (triangle, time, detail) = (ids[(first + lane) % WIDTH], found.time[lane], found.detail[lane]);
                let is_shallower = self.closest.is_some_and(|closest| found.max_depth[lane] < closest.depth);
                if time <= self.limit && !is_shallower {
                    let (normal, point) = (found.normal.lane(lane).into(), found.point.lane(lane).into());
                    self.consider(&Candidate { triangle, time, normal, point, detail })?;
                }
            }
        }
        Ok(())
    }
}

impl<M: Mover> Query for Search<'_, M> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if self.mode == SweepMode::All { usize::MAX } else { 4 }
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        &*self
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.test_batch(simd, ids, lanes)
    }
}

impl<M: Mover> BoxTest for &Search<'_, M> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.slabs.test(simd, node, self.bound)
    }

    #[inline(always)]
    fn bound(&self) -> f32 {
        self.bound
    }
}
