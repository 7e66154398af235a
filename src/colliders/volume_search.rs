//! Searching a mesh for the triangles that a prepared volume touches.

use glam::Vec3;

use super::report::Quota;
use crate::List;
use crate::bvh::{BoxTest, Ids, MAX_BATCHES, Node, Query};
use crate::error::{Flow, Stop};
use crate::geometry::{Batch, Doubt, Probe, each_part};
use crate::memory::{Stack, places};
use crate::model::{Read, Triangles};
use crate::simd::*;

pub(super) struct Search<'a, P> {
    pub probe: &'a P,
    pub triangles: Triangles<'a>,
    /// The volume grows by this share of each triangle's largest coordinate.
    pub margin: f64,
    /// The same, for the sieve.
    pub doubt: Doubt,
    pub quota: Quota,
    pub touched: &'a mut List<u32>,
}

impl<P: Probe> Search<'_, P> {
    /// Whether the volume touches one triangle, which must exist.
    pub fn touches(&self, id: u32) -> Result<bool, Stop> {
        dispatch!(simd => self.retest(simd, id))
    }

    #[inline(always)]
    fn retest<S: Simd>(&self, simd: S, id: u32) -> Result<bool, Stop> {
        narrowly!(simd => Ok(self.touching(simd, &self.triangles.single(simd, id)?) != 0))
    }

    #[inline(always)]
    fn keep_touching<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], (corners, lanes): &Read<S>) -> Flow {
        let verdict = self.probe.sift(simd, corners, self.doubt);
        let (mut touching, close) = (verdict.touching & lanes, verdict.undecided(*lanes));
        if close != 0 {
            // They are read again, so that the usual way need not keep them.
            let search = &*self;
            touching |= aside!(simd, move {
                Ok::<_, Stop>(search.touching(simd, &search.triangles.batch(simd, ids, close)?))
            })?;
        }
        Ok(append_lanes(self.touched, u32x8::load_array_ref(simd, ids), touching)?)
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
}

impl<P: Probe> Query for Search<'_, P> {
    const ACCEPTS: bool = true;
    const READS_AHEAD: bool = true;

    #[inline(always)]
    fn breadth(&self) -> usize {
        self.quota.breadth()
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        Seeker::<P, false> { probe: self.probe, scale: self.triangles.scale }
    }

    #[inline(always)]
    fn room(&self) -> usize {
        if self.triangles.is_filtered() { usize::MAX } else { self.quota.room(self.touched.len()) }
    }

    #[inline(always)]
    fn accept<const ROWS: usize>(&mut self, ids: &Ids<ROWS>) -> Flow {
        let Search { touched, quota, triangles, .. } = self;
        match triangles.is_filtered() {
            false => ids.append_to(touched)?,
            true => record_admitted(ids.column(0), triangles, touched)?,
        }
        quota.allows_more(touched.len())
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, ids: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.keep_touching(simd, ids, &self.triangles.read(simd, ids, lanes)?)?;
        self.quota.allows_more(self.touched.len())
    }

    #[inline(always)]
    fn test_batches<S: Simd>(&mut self, simd: S, batches: Batches) -> Flow {
        let mut read_places = places();
        let mut read = Stack::<_, MAX_BATCHES>::new(&mut read_places);
        self.triangles.read_each(simd, batches, &mut read)?;
        for (ids, read) in batches.ids.iter().zip(&*read) {
            self.keep_touching(simd, ids, read)?;
        }
        self.quota.allows_more(self.touched.len())
    }
}

/// What a search needs at every node. In a `SHORT` walk the volume is small, and holds few triangles whole.
pub(super) struct Seeker<'a, P, const SHORT: bool> {
    pub probe: &'a P,
    pub scale: Option<&'a Vec3>,
}

impl<P: Probe, const SHORT: bool> BoxTest for Seeker<'_, P, SHORT> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        (self.probe.glance(simd, &node.scaled(self.scale)), f32x8::splat(simd, 0.0))
    }

    /// A subtree whose box is inside the volume is recorded without another test.
    #[inline(always)]
    fn test_among_many<S: Simd>(&self, simd: S, branch: &Node) -> (LaneMask, LaneMask) {
        self.probe.classify(simd, &branch.scaled(self.scale))
    }

    /// A triangle that its box shows to touch is recorded without being read.
    #[inline(always)]
    fn test_leaf<S: Simd>(&self, simd: S, leaf: &Node) -> (LaneMask, LaneMask) {
        let leaf = &leaf.scaled(self.scale);
        let (near, certain) =
            if SHORT { self.probe.classify_few(simd, leaf) } else { self.probe.classify_triangles(simd, leaf) };
        (near & !certain, certain)
    }
}

#[inline(never)]
fn record_admitted(ids: &[u32], triangles: &Triangles, touched: &mut List<u32>) -> Flow {
    Ok(ids.iter().filter(|&&id| triangles.admits(id)).try_for_each(|&id| touched.push(id))?)
}
