//! Several rays in one walk. They need not be alike: what they share is the waiting, for loads and for branches.

use glam::{Vec3, Vec3A, Vec4};

use super::ray_hits::{ExactHit, HitRules};
use super::slabs::Slabs;
use crate::bvh::{BoxTest, Bvh, Ids, Node, Query, Visits, walk};
use crate::error::{Flow, Stop};
use crate::geometry::{Line, Wedge, cross_triangle, plainly_passes, widen_point};
use crate::model::Triangles;
use crate::simd::*;
use crate::{MAX_TRIANGLES, RayHit};

/// The most rays in a party.
pub(super) const PARTY_SIZE: usize = 1 << MEMBER_BITS;

/// A ticket is the number of a node or a triangle, above this many bits that say whom it is for.
const MEMBER_BITS: u32 = 5;
const _: () = assert!(MAX_TRIANGLES <= 1 << (u32::BITS - MEMBER_BITS));

/// A party does not visit nearer boxes first. Where rays meet so many that each needs more nodes than this, it pays to
/// cast them alone.
const MAX_NODES_PER_RAY: usize = 48;

/// The most triangles that wait for the test in doubles.
const MAX_LIKELY: usize = 16 * WIDTH;

/// Rays in the frame of a mesh. It serves for one party after another.
///
/// A hit does not shorten its ray. When it is found depends on the sieve, and the walk must be the same at every level.
pub(super) struct Party<'a> {
    members: [Member; PARTY_SIZE],
    size: usize,
    triangles: Triangles<'a>,
    rules: HitRules,
    max_boxes: usize,
    /// The triangles that the sieve let through.
    likely: Queue<'a, 1, MAX_LIKELY>,
}

#[derive(Clone, Copy)]
#[repr(C, align(256))]
struct Member {
    slabs: Slabs,
    origin: Vec3A,
    direction: Vec3A,
    hit: ExactHit,
    /// How far a hit could be, in the units of the slabs.
    bound: f32,
}

impl Member {
    #[inline(always)]
    fn new(Line { origin, direction }: Line, rules: &HitRules) -> Self {
        let slabs = Slabs::new(origin, direction, None, Vec3::ZERO);
        Self { slabs, origin, direction, hit: ExactHit::MISS, bound: slabs.bound(rules.reach(&ExactHit::MISS)) }
    }
}

impl<'a> Party<'a> {
    #[inline(always)]
    pub fn new(triangles: Triangles<'a>, rules: HitRules, rows: &'a mut Storage<1, MAX_LIKELY>) -> Self {
        let members = [Member::new(Line { origin: Vec3A::ZERO, direction: Vec3A::X }, &rules); PARTY_SIZE];
        Self { members, size: 0, triangles, rules, max_boxes: 0, likely: Queue::new(rows) }
    }

    /// Finds the nearest hit of each ray. Returns false if they must be cast alone, since it gave up or the mesh is
    /// scaled or tiny.
    #[inline(always)]
    pub fn cast(
        &mut self,
        bvh: &Bvh,
        rays: impl Iterator<Item = Line>,
        hits: &mut [RayHit],
        visits: &mut Visits,
    ) -> Result<bool, Stop> {
        if self.triangles.scale.is_some() || bvh.root().is_leaf() {
            return Ok(false);
        }
        for (member, ray) in self.members.iter_mut().zip(rays) {
            *member = Member::new(ray, &self.rules);
        }
        (self.size, self.max_boxes) = (hits.len(), visits.boxes + MAX_NODES_PER_RAY * WIDTH * hits.len());
        let flow = walk(bvh, self, visits).and_then(|()| dispatch!(simd => self.test_likely(simd)));
        hits.iter_mut().zip(&self.members).for_each(|(hit, member)| *hit = member.hit.into());
        if flow == Err(Stop::Satisfied) { Ok(false) } else { flow.map(|()| true) }
    }

    #[inline(always)]
    fn test_likely<S: Simd>(&mut self, simd: S) -> Flow {
        for ([tickets], count) in self.likely.take().batches_of(<Doubles<S>>::LEN) {
            let ids = &triangles_of(simd, tickets);
            let (triangle, lanes) = self.triangles.part(simd, ids, first_lanes(count))?;
            let [origins, directions] = rays_of(simd, &self.members, tickets);
            let (origins, directions) = (transpose_by_fours(&origins), transpose_by_fours(&directions));
            let crossing = cross_triangle::<S>(widen_point(&origins, 0), widen_point(&directions, 0), &triangle);
            let (hits, places) = (bits(self.rules.hits(&crossing)) & lanes, crossing.places());
            for lane in (0..<Doubles<S>>::LEN).filter(|lane| hits >> lane & 1 != 0) {
                let member = &mut self.members[tickets[lane] as usize % PARTY_SIZE];
                member.hit.keep_nearer(ExactHit::new::<S>(&places, lane, ids[lane]));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn triangles_of<S: Simd>(simd: S, tickets: &[u32; WIDTH]) -> [u32; WIDTH] {
    (u32x8::load_array_ref(simd, tickets) >> MEMBER_BITS).into()
}

/// The origins and the directions of those whom the tickets are for.
#[inline(always)]
fn rays_of<S: Simd>(simd: S, members: &[Member; PARTY_SIZE], tickets: &[u32; WIDTH]) -> [[f32x4<S>; WIDTH]; 2] {
    let [mut origins, mut directions] = [[f32x4::splat(simd, 0.0); WIDTH]; 2];
    for (lane, &ticket) in tickets.iter().enumerate() {
        let member = &members[ticket as usize % PARTY_SIZE];
        origins[lane] = Vec4::from((member.origin, 0.0)).to_array().simd_into(simd);
        directions[lane] = Vec4::from((member.direction, 0.0)).to_array().simd_into(simd);
    }
    [origins, directions]
}

impl Query for Party<'_> {
    const IS_PARTY: bool = true;

    #[inline(always)]
    fn members(&self) -> usize {
        self.size
    }

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        Turn { members: &self.members, member: 0 }
    }

    #[inline(always)]
    fn afford(&self, boxes: usize) -> Flow {
        if boxes <= self.max_boxes { Ok(()) } else { Err(Stop::Satisfied) }
    }

    #[inline(always)]
    fn prefetch(&self, tickets: &[u32]) {
        let mut rows = storage();
        let mut ids = Ids::new(&mut rows);
        tickets.iter().for_each(|ticket| ids.push([ticket >> MEMBER_BITS]));
        self.triangles.reader.prefetch(ids.column(0));
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, tickets: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        // Only a third of the triangles that a ray comes near are hit, so a sieve pays where batches are full.
        let batch = self.triangles.batch(simd, &triangles_of(simd, tickets), lanes)?;
        let [origins, directions] = rays_of(simd, &self.members, tickets);
        let wedge = Wedge::new(&batch.corners, transpose(simd, &origins));
        let likely = batch.lanes & !plainly_passes(transpose(simd, &directions), &wedge);
        self.likely.push_lanes([u32x8::load_array_ref(simd, tickets)], likely);
        if self.likely.has_room_for(2) { Ok(()) } else { outlined!(simd, self.test_likely(simd)) }
    }
}

/// The test of boxes, for one member at a time.
struct Turn<'a> {
    members: &'a [Member; PARTY_SIZE],
    member: u32,
}

impl BoxTest for Turn<'_> {
    #[inline(always)]
    fn tickets<S: Simd>(&self, simd: S, node: &Node) -> u32x8<S> {
        node.links(simd) << MEMBER_BITS | self.member
    }

    #[inline(always)]
    fn index(ticket: u32) -> usize {
        (ticket >> MEMBER_BITS) as usize
    }

    #[inline(always)]
    fn turn_to(&mut self, ticket: u32) {
        self.member = ticket % PARTY_SIZE as u32;
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let Member { slabs, bound, .. } = &self.members[self.member as usize];
        slabs.test_thin(simd, node, *bound)
    }
}
