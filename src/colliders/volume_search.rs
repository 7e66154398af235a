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
    pub triangles: Triangles<'a>,
    /// The volume grows by this share of each triangle's largest coordinate.
    pub margin: f64,
    pub quota: Quota,
    pub touched: &'a mut List<u32>,
}

impl<P: Probe> Search<'_, P> {
    pub fn run(mut self, bvh: &Bvh, visits: &mut Visits) -> Flow {
        dispatch!(simd => walk(simd, bvh, &mut self, visits))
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
    fn record<S: Simd>(&mut self, ids: u32x8<S>, lanes: LaneMask) -> Flow {
        append_lanes(self.touched, ids, lanes)?;
        self.quota.allows_more(self.touched.len())
    }
}

impl<P: Probe> Query for Search<'_, P> {
    const ORDERED: bool = false;

    #[inline(always)]
    fn breadth(&self) -> usize {
        if self.quota.is_first_contact() { 4 } else { usize::MAX }
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        (self.probe.may_touch(simd, &node.scaled_boxes(simd, self.triangles.scale)), f32x8::splat(simd, 0.0))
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
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        let touching = self.touching(simd, &self.triangles.batch(simd, ids, lanes)?);
        self.record(u32x8::load_array_ref(simd, ids), touching)
    }
}
