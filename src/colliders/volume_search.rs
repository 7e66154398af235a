//! Searching a mesh for the triangles that a prepared volume touches.

use super::report::Quota;
use crate::List;
use crate::bvh::{Bvh, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Probe, each_part};
use crate::model::Triangles;
use crate::simd::*;

pub(super) struct Search<'a, P> {
    pub probe: &'a P,
    pub bvh: &'a Bvh,
    pub triangles: Triangles<'a>,
    /// The volume grows by this share of each triangle's largest coordinate.
    pub margin: f64,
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
    fn record_below<S: Simd>(&mut self, simd: S, branch: &Node, lanes: LaneMask) -> Flow {
        let bvh = self.bvh;
        bvh.for_each_below(simd, branch, lanes, &mut |ids: u32x8<S>, present| {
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
    fn test_branch<S: Simd>(&mut self, simd: S, branch: &Node) -> Result<(LaneMask, f32x8<S>), Stop> {
        let (near, inside) = self.probe.classify(simd, &branch.scaled_boxes(simd, self.triangles.scale));
        let whole = inside & branch.child_lanes(simd);
        if whole != 0 {
            outlined!(simd, self.record_below(simd, branch, whole))?;
            return Ok((near & !whole, f32x8::splat(simd, 0.0)));
        }
        Ok((near, f32x8::splat(simd, 0.0)))
    }

    /// A triangle whose box is inside the volume is recorded without being read.
    #[inline(always)]
    fn test_leaf<S: Simd>(&mut self, simd: S, leaf: &Node, present: LaneMask) -> Result<LaneMask, Stop> {
        let present = self.triangles.admitted(&leaf.links(simd).to_array(), present);
        let (near, inside) = self.probe.classify(simd, &leaf.scaled_boxes(simd, self.triangles.scale));
        self.record(leaf.links(simd), inside & present)?;
        Ok(near & !inside & present)
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        if !self.quota.is_first_contact() {
            self.triangles.prefetch(ids);
        }
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let touching = self.touching(simd, &self.triangles.batch(simd, ids, lanes)?);
        self.record(u32x8::load_array_ref(simd, ids), touching)
    }
}
