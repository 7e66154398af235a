//! Several rays in one walk. They need not be alike: what they share is the waiting, for loads and for branches.

use glam::Vec3;

use super::ray::HitRules;
use super::slabs::Slabs;
use crate::bvh::{Bvh, Node, Party, Visits, walk_together};
use crate::error::{Flow, Stop};
use crate::geometry::{cross_triangle, each_part, widen_point};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Ray, RayHit};

/// The most rays in a party.
pub(super) const PARTY_SIZE: usize = 8;

/// A party does not visit nearer boxes first. Where rays meet so many that each needs more leaves than this, it pays to
/// cast them alone.
const MAX_LEAVES_PER_RAY: usize = 24;

/// Finds the nearest hit of each ray, in the mesh's frame. Returns false if it gave up, and they must be cast alone.
pub(super) fn cast_together(
    bvh: &Bvh,
    triangles: Triangles,
    rules: HitRules,
    rays: &[Ray; PARTY_SIZE],
    hits: &mut [RayHit; PARTY_SIZE],
    visits: &mut Visits,
) -> Result<bool, Stop> {
    *hits = [RayHit::MISS; PARTY_SIZE];
    let mut members = rays.each_ref().map(|ray| Member::new(ray, &triangles, &rules));
    let mut party =
        Rays { members: &mut members, triangles, rules, hits, leaves_left: MAX_LEAVES_PER_RAY * PARTY_SIZE };
    let flow = dispatch!(simd => walk_together(simd, bvh, &mut party, visits));
    if flow == Err(Stop::Satisfied) { Ok(false) } else { flow.map(|()| true) }
}

struct Member {
    origin: [f32; 4],
    direction: [f32; 4],
    slabs: Slabs,
    bound: f32,
    nearest: f64,
}

impl Member {
    #[inline(always)]
    fn new(ray: &Ray, triangles: &Triangles, rules: &HitRules) -> Self {
        let slabs = Slabs::new(ray, triangles.scale, Vec3::ZERO);
        let (origin, direction) = (ray.origin.extend(0.0).into(), ray.direction.extend(0.0).into());
        Self { origin, direction, bound: slabs.bound(rules.limit as f32), slabs, nearest: rules.limit }
    }
}

struct Rays<'a> {
    members: &'a mut [Member; PARTY_SIZE],
    triangles: Triangles<'a>,
    rules: HitRules,
    hits: &'a mut [RayHit; PARTY_SIZE],
    leaves_left: usize,
}

impl Rays<'_> {
    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, member: u32, node: &Node) -> LaneMask {
        let member = &self.members[member as usize % PARTY_SIZE];
        member.slabs.test(simd, node, member.bound).0
    }
}

impl Party for Rays<'_> {
    #[inline(always)]
    fn size(&self) -> usize {
        PARTY_SIZE
    }

    #[inline(always)]
    fn breadth(&self) -> usize {
        usize::MAX
    }

    #[inline(always)]
    fn test_branch<S: Simd>(
        &mut self,
        simd: S,
        member: u32,
        branch: &Node,
        _: bool,
    ) -> Result<(LaneMask, u32x8<S>), Stop> {
        Ok((self.test_boxes(simd, member, branch), u32x8::splat(simd, member)))
    }

    #[inline(always)]
    fn test_leaf<S: Simd>(
        &mut self,
        simd: S,
        member: u32,
        leaf: &Node,
        present: LaneMask,
    ) -> Result<(LaneMask, LaneMask), Stop> {
        self.leaves_left = self.leaves_left.checked_sub(1).ok_or(Stop::Satisfied)?;
        Ok((self.test_boxes(simd, member, leaf) & present, 0))
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.triangles.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(
        &mut self,
        simd: S,
        members: &[u32; WIDTH],
        ids: &[u32; WIDTH],
        lanes: LaneMask,
    ) -> Flow {
        let batch = self.triangles.batch(simd, ids, lanes)?;
        let [mut origins, mut directions] = [[f32x4::splat(simd, 0.0); WIDTH]; 2];
        for (lane, &member) in members.iter().enumerate() {
            let member = &self.members[member as usize % PARTY_SIZE];
            (origins[lane], directions[lane]) = (member.origin.simd_into(simd), member.direction.simd_into(simd));
        }
        let (origins, directions) = (transpose(simd, &origins), transpose(simd, &directions));

        for first in each_part::<S>(batch.lanes) {
            let (origins, directions) = (widen_point(&origins, first), widen_point(&directions, first));
            let crossing = cross_triangle::<S>(origins, directions, &batch.part(first).0);
            for lane in each_lane(self.rules.hits(&crossing) & batch.lanes >> first) {
                let (index, id) = (members[(first + lane) % WIDTH] as usize % PARTY_SIZE, ids[(first + lane) % WIDTH]);
                let (member, distance) = (&mut self.members[index], crossing.distance[lane]);
                let (hit, is_nearer) = (RayHit::new(&crossing, lane, id), distance < member.nearest);
                *std::hint::select_unpredictable(is_nearer, &mut self.hits[index], &mut { hit }) = hit;
                member.nearest = member.nearest.min(distance);
                member.bound = member.slabs.bound(member.nearest as f32);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn still_needs(&self, _: u32) -> bool {
        true
    }
}
