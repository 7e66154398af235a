//! Searching a mesh for the triangles that a prepared volume touches.

use super::report::Quota;
use crate::List;
use crate::bvh::{Bvh, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Doubt, Probe, each_part};
use crate::model::Triangles;
use crate::simd::*;

pub(super) struct Search<'a, P> {
    pub probe: &'a P,
    pub bvh: &'a Bvh,
    pub triangles: Triangles<'a>,
    /// The volume grows by this share of each triangle's largest coordinate.
    pub margin: f64,
    /// The same, for the sieve.
    pub doubt: Doubt,
    pub quota: Quota,
    pub touched: &'a mut List<u32>,
}

impl<P: Probe> Search<'_, P> {
    #[inline(always)]
    pub fn run(&mut self, visits: &mut Visits) -> Flow {
        dispatch!(simd => walk(simd, self.bvh, self, visits))
    }

    /// Whether the volume touches one triangle, which must exist.
    pub fn touches(&self, id: u32) -> Result<bool, Stop> {
        dispatch!(simd => Ok(self.touching(simd, &self.triangles.single(simd, id)?) != 0))
    }

    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, batch: &Batch<S>) -> LaneMask {
        let mut touching = 0;
        for first in each_part::<S>(batch.present) {
            let (triangle, magnitude) = batch.part(first);
            let part = self.probe.touches(simd, &triangle, magnitude * self.margin);
            touching |= (part & first_lanes(<Doubles<S>>::LEN)) << first;
        }
        touching & batch.present
    }

    #[inline(always)]
    fn record_below<S: Simd>(&mut self, simd: S, links: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let bvh = self.bvh;
        bvh.for_each_below(simd, links, lanes, &mut |ids: u32x8<S>, present| {
            self.record(ids, self.triangles.admitted(&ids, present))
        })
    }

    #[inline(always)]
    fn record<S: Simd>(&mut self, ids: u32x8<S>, lanes: LaneMask) -> Flow {
        append_lanes(self.touched, ids, lanes)?;
        self.quota.allows_more(self.touched.len())
    }
}

impl<P: Probe> Query for Search<'_, P> {
    const ORDERED: bool = false;
    const ACCEPTS: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if self.quota.is_first_contact() { 8 } else { usize::MAX }
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        (self.probe.may_touch(simd, &node.scaled_boxes(simd, self.triangles.scale)), f32x8::splat(simd, 0.0))
    }

    /// A subtree whose box is inside the volume is recorded without another test.
    #[inline(always)]
    fn test_branch<S: Simd>(&mut self, simd: S, branch: &Node, is_narrow: bool) -> Result<(LaneMask, f32x8<S>), Stop> {
        let boxes = branch.scaled_boxes(simd, self.triangles.scale);
        if is_narrow {
            return Ok((self.probe.glance(simd, &boxes), f32x8::splat(simd, 0.0)));
        }
        let (near, inside) = self.probe.classify(simd, &boxes);
        let whole = inside & branch.child_lanes(simd);
        if whole != 0 {
            let links = branch.words();
            outlined!(simd, self.record_below(simd, links, whole))?;
            return Ok((near & !whole, f32x8::splat(simd, 0.0)));
        }
        Ok((near, f32x8::splat(simd, 0.0)))
    }

    /// A triangle whose box is inside the volume is recorded without being read.
    #[inline(always)]
    fn test_leaf<S: Simd>(&self, simd: S, leaf: &Node, present: LaneMask) -> (LaneMask, LaneMask) {
        let (near, inside) = self.probe.classify(simd, &leaf.scaled_boxes(simd, self.triangles.scale));
        (near & !inside & present, inside & present)
    }

    #[inline(always)]
    fn accept<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.record(u32x8::load_array_ref(simd, ids), self.triangles.admitted(ids, lanes))
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        if !self.quota.is_first_contact() {
            self.triangles.prefetch(ids);
        }
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let batch = self.triangles.batch(simd, ids, lanes)?;
        let verdict = self.probe.sift(simd, &batch.corners, self.doubt);
        let (mut touching, close) = (verdict.touching & batch.lanes, verdict.undecided(batch.lanes));
        if close != 0 {
            // They are read again, so that the usual way need not keep them.
            touching |= outlined!(simd, Ok::<_, Stop>(self.touching(simd, &self.triangles.batch(simd, ids, close)?)))?;
        }
        self.record(u32x8::load_array_ref(simd, ids), touching)
    }
}
