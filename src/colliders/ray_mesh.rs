//! Where a ray reads its triangles: from a body's mesh, or straight from a packed model's leaves.

use glam::Vec3;

use super::ray_goals::{Goal, Progress};
use super::ray_hits::HitRules;
use crate::bvh::Bvh;
use crate::error::Flow;
use crate::geometry::{Line, ShearedRay, cross_one_triangle, cross_triangle};
use crate::memory::Stack;
use crate::mesh::PackedLeaf;
use crate::model::{Read, Triangles};
use crate::simd::*;
use crate::{Body, Result};

/// It knows each triangle by a key, which is what the walk finds for it.
pub(super) trait RayMesh: Copy {
    /// Whether the walk sifts a leaf's triangles, instead of testing their boxes.
    const IS_PACKED: bool;

    /// What the walk needs of a ray to sift for it.
    #[inline(always)]
    fn sheared(ray: Line) -> ShearedRay {
        if Self::IS_PACKED { ShearedRay::new(ray) } else { ShearedRay::UNUSED }
    }

    fn scale(&self) -> Option<&Vec3>;

    /// The number of the triangle that has a key.
    fn id(&self, key: u32) -> u32;

    /// How many triangles [`Self::cross`] takes.
    fn batch_size<S: Simd>() -> usize;

    /// Tests the triangles in the given lanes, and shows the hits to a search.
    fn cross<S: Simd>(
        &self,
        simd: S,
        ray: (Line, &HitRules),
        keys: (&[u32; WIDTH], LaneMask),
        progress: &mut Progress<impl Goal>,
    ) -> Flow;

    /// Reads up to `N` batches.
    fn read_each<S: Simd, const N: usize>(&self, simd: S, keys: Batches, all: &mut Stack<Read<S>, N>) -> Flow;

    /// Starts to load triangles that will soon be read.
    #[inline(always)]
    fn prefetch(&self, _keys: &[u32]) {}
}

pub(super) trait RayMeshOf<'a>: RayMesh {
    /// Checks as much of the body's mesh as it reads.
    fn of(body: &Body<'a>) -> Result<Self>;
}

impl<'a> RayMeshOf<'a> for Triangles<'a> {
    #[inline(always)]
    fn of(body: &Body<'a>) -> Result<Self> {
        body.triangles()
    }
}

/// Keys are the triangles' numbers.
impl RayMesh for Triangles<'_> {
    const IS_PACKED: bool = false;

    #[inline(always)]
    fn scale(&self) -> Option<&Vec3> {
        self.scale
    }

    #[inline(always)]
    fn id(&self, key: u32) -> u32 {
        key
    }

    /// A ray seldom comes near enough triangles to fill eight lanes.
    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        <Doubles<S>>::LEN.min(4)
    }

    #[inline(always)]
    fn cross<S: Simd>(
        &self,
        simd: S,
        (ray, rules): (Line, &HitRules),
        (ids, lanes): (&[u32; WIDTH], LaneMask),
        progress: &mut Progress<impl Goal>,
    ) -> Flow {
        narrowly!(simd => {
            // A triangle that is not finite fails the test by itself.
            let (triangle, lanes) = self.part(simd, ids, lanes)?;
            let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
            let crossing = cross_triangle(V3::splat(simd, origin), V3::splat(simd, direction), &triangle);
            progress.take_hits(simd, rules, &crossing, lanes, |lane| ids[lane])
        })
    }

    #[inline(always)]
    fn read_each<S: Simd, const N: usize>(&self, simd: S, ids: Batches, all: &mut Stack<Read<S>, N>) -> Flow {
        Triangles::read_each(self, simd, ids, all)
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        Triangles::prefetch(self, ids);
    }
}

/// The copy that a packed model holds.
#[derive(Clone, Copy)]
pub(super) struct PackedTriangles<'a> {
    bvh: &'a Bvh,
    leaves: &'a [PackedLeaf],
}

impl<'a> RayMeshOf<'a> for PackedTriangles<'a> {
    #[inline(always)]
    fn of(body: &Body<'a>) -> Result<Self> {
        debug_assert!(body.shows_packed_leaves());
        body.check_counts().map(|()| Self { bvh: body.bvh, leaves: body.bvh.packed_leaves() })
    }
}

/// Keys are slots.
impl RayMesh for PackedTriangles<'_> {
    const IS_PACKED: bool = true;

    #[inline(always)]
    fn scale(&self) -> Option<&Vec3> {
        None
    }

    #[inline(always)]
    fn id(&self, slot: u32) -> u32 {
        self.bvh.triangle_in(slot)
    }

    /// The sieve leaves little more than the hits.
    #[inline(always)]
    fn batch_size<S: Simd>() -> usize {
        1
    }

    #[inline(always)]
    fn cross<S: Simd>(
        &self,
        simd: S,
        (ray, rules): (Line, &HitRules),
        (&[slot, ..], lanes): (&[u32; WIDTH], LaneMask),
        progress: &mut Progress<impl Goal>,
    ) -> Flow {
        debug_assert_eq!(lanes, 1);
        let crossing = cross_one_triangle(simd, ray, PackedLeaf::triangle(self.leaves, slot));
        progress.take_hits(BASELINE, rules, &crossing, 1, |_| self.id(slot))
    }

    #[inline(always)]
    fn read_each<S: Simd, const N: usize>(&self, simd: S, slots: Batches, all: &mut Stack<Read<S>, N>) -> Flow {
        for (index, batch) in slots.ids.iter().enumerate() {
            all.push((PackedLeaf::gather(simd, self.leaves, batch), slots.lanes(index)));
        }
        Ok(())
    }
}
