//! Several rays in one walk. They need not be alike: what they share is the waiting, for loads and for branches.

use glam::{Vec3, Vec3A, Vec4};

use super::ray_search::HitRules;
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Bvh, Node, Query, Reached, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{cross_triangle, widen_point};
use crate::model::Triangles;
use crate::simd::*;
use crate::{Ray, RayHit};

/// The most rays in a party.
pub(super) const PARTY_SIZE: usize = 32;

/// A party does not visit nearer boxes first. Where rays meet so many that each needs more nodes than this, it pays to
/// cast them alone.
const MAX_NODES_PER_RAY: usize = 48;

/// Rays in the frame of a mesh that is not scaled. It serves for one party after another.
pub(super) struct Party<'a> {
    members: [Member; PARTY_SIZE],
    size: usize,
    triangles: Triangles<'a>,
    rules: HitRules,
    max_boxes: usize,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Member {
    slabs: Slabs,
    origin: Vec3A,
    direction: Vec3A,
    hit: RayHit,
    /// The distance to the hit, or beyond which there is none, and the same for the slabs.
    limit: f64,
    bound: f32,
}

impl Member {
    #[inline(always)]
    fn new(ray: &Ray, rules: &HitRules) -> Self {
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        let slabs = Slabs::new(origin, direction, None, Vec3::ZERO);
        Self { slabs, origin, direction, hit: RayHit::MISS, limit: rules.limit, bound: slabs.bound(rules.limit as f32) }
    }
}

impl<'a> Party<'a> {
    #[inline(always)]
    pub fn new(triangles: Triangles<'a>, rules: HitRules) -> Self {
        let members = [Member::new(&Ray::new(Vec3::ZERO, Vec3::X), &rules); PARTY_SIZE];
        Self { members, size: 0, triangles, rules, max_boxes: 0 }
    }

    /// Finds the nearest hit of each ray. Returns false if it gave up, and they must be cast alone.
    #[inline(always)]
    pub fn cast(
        &mut self,
        bvh: &Bvh,
        rays: impl Iterator<Item = Ray>,
        hits: &mut [RayHit],
        visits: &mut Visits,
    ) -> Result<bool, Stop> {
        for (member, ray) in self.members.iter_mut().zip(rays) {
            *member = Member::new(&ray, &self.rules);
        }
        (self.size, self.max_boxes) = (hits.len(), visits.boxes + MAX_NODES_PER_RAY * WIDTH * hits.len());
        let flow = walk(bvh, self, visits);
        hits.iter_mut().zip(&self.members).for_each(|(hit, member)| *hit = member.hit);
        if flow == Err(Stop::Satisfied) { Ok(false) } else { flow.map(|()| true) }
    }
}

impl Query for Party<'_> {
    const IS_PARTY: bool = true;

    #[inline(always)]
    fn members(&self) -> usize {
        self.size
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        Turn { members: &self.members, member: &self.members[0] }
    }

    #[inline(always)]
    fn afford(&self, boxes: usize) -> Flow {
        if boxes <= self.max_boxes { Ok(()) } else { Err(Stop::Satisfied) }
    }

    #[inline(always)]
    fn prefetch(&self, ids: &[u32]) {
        self.triangles.prefetch(ids);
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, Reached { ids, lanes, members }: Reached) -> Flow {
        let batch = self.triangles.batch(simd, ids, lanes)?;
        let [mut origins, mut directions] = [[f32x4::splat(simd, 0.0); WIDTH]; 2];
        for (lane, &member) in members.iter().enumerate() {
            let member = &self.members[member as usize % PARTY_SIZE];
            origins[lane] = Vec4::from((member.origin, 0.0)).to_array().simd_into(simd);
            directions[lane] = Vec4::from((member.direction, 0.0)).to_array().simd_into(simd);
        }
        let (origins, directions) = (transpose(simd, &origins), transpose(simd, &directions));

        let (mut hits, mut places) = (0, [[0.0; WIDTH]; 3]);
        for first in (0..WIDTH).step_by(<Doubles<S>>::LEN) {
            let (origins, directions) = (widen_point(&origins, first), widen_point(&directions, first));
            let crossing = cross_triangle::<S>(origins, directions, &batch.corners.part(first));
            hits |= (self.rules.hits(&crossing) & first_lanes(<Doubles<S>>::LEN)) << first;
            for (place, values) in places.iter_mut().zip([crossing.distance, crossing.u, crossing.v]) {
                values.store_slice(&mut place[first..][..<Doubles<S>>::LEN]);
            }
        }
        for lane in each_lane(hits & batch.lanes) {
            let (member, [distances, u, v]) = (&mut self.members[members[lane] as usize % PARTY_SIZE], &places);
            let hit =
                RayHit { triangle: ids[lane], distance: distances[lane] as f32, u: u[lane] as f32, v: v[lane] as f32 };
            let is_nearer = distances[lane] < member.limit;
            *std::hint::select_unpredictable(is_nearer, &mut member.hit, &mut { hit }) = hit;
            member.limit = if is_nearer { distances[lane] } else { member.limit };
            member.bound = member.slabs.bound(member.limit as f32);
        }
        Ok(())
    }
}

/// The test of boxes, for one member at a time.
struct Turn<'a> {
    members: &'a [Member; PARTY_SIZE],
    member: &'a Member,
}

impl BoxTest for Turn<'_> {
    #[inline(always)]
    fn turn_to(&mut self, member: u32) {
        self.member = &self.members[member as usize % PARTY_SIZE];
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        self.member.slabs.test_thin(simd, node, self.member.bound)
    }
}
