//! Several rays in one walk. They need not be alike: what they share is the waiting, for loads and for branches.

use std::marker::PhantomData;

use super::leg::Leg;
use super::ray_hits::{ExactHits, HitRules};
use super::ray_members::{Applicants, Member, Members};
use super::ray_mesh::RayMesh;
use super::slabs::Slabs;
use crate::RayHit;
use crate::bvh::{BoxTest, Bvh, MAX_BATCHES, MEMBER_BITS, Node, Query, Visits, walk_together};
use crate::error::{Flow, Stop};
use crate::geometry::{Wedge, cross_triangle, plainly_passes, widen_point};
use crate::memory::{Places, Stack, places};
use crate::mesh::PackedLeaf;
use crate::model::Read;
use crate::simd::*;

/// A party does not visit nearer boxes first. Where rays meet so many that each needs more nodes than this for a leg,
/// it pays to cast them alone.
const MAX_NODES_PER_RAY: usize = 48;

/// The most triangles that wait for the test in doubles.
const MAX_LIKELY: usize = 2 * (MAX_BATCHES + 1) * WIDTH;

/// The batches of those that are tested together, in parts of at least two lanes. More would take too much stack.
const CROSSED_BATCHES: usize = 3;

/// Rays in the frame of a mesh. Each walks a [`Leg`] at a time, and once it has its answer another takes its place.
///
/// A hit does not shorten a leg. When it is found depends on the sieve, and the walk must be the same at every level.
pub(super) struct Party<'a, R> {
    members: &'a mut Members,
    mesh: R,
    rules: HitRules,
    max_boxes: usize,
    /// The triangles that the sieve let through.
    likely: Queue<'a, 1, MAX_LIKELY>,
}

impl<R: RayMesh> Party<'_, R> {
    /// Finds the nearest hit of each ray. Returns how many of the first it has done: it stops at one that is at
    /// fault, and gives up where parties do not pay, or the mesh is scaled or is one leaf.
    ///
    /// Its frame is large, and must be gone before the rest are cast alone.
    #[inline(never)]
    pub fn cast(
        bvh: &Bvh,
        (rules, mesh): (HitRules, R),
        mut applicants: Applicants,
        hits: &mut [RayHit],
        visits: &mut Visits,
    ) -> Result<usize, Stop> {
        if mesh.scale().is_some() || bvh.root().is_leaf() {
            return Ok(0);
        }
        let (members, mut rows) = (&mut Members::none(), storage());
        let mut party = Party { members, mesh, rules, max_boxes: 0, likely: Queue::new(&mut rows) };
        loop {
            dispatch!(simd => party.regroup(simd, bvh, &mut applicants, hits))?;
            let present = party.members.present;
            if present == 0 {
                return Ok(applicants.admitted);
            }
            party.max_boxes = visits.boxes + MAX_NODES_PER_RAY * WIDTH * present.count_ones() as usize;
            match walk_together(bvh, present, &mut party, visits) {
                Err(Stop::Satisfied) => return Ok(party.members.lowest_number()),
                flow => flow?,
            }
        }
    }

    /// Ends a leg. Those who have no farther to go make way for new rays.
    #[inline(always)]
    fn regroup<S: Simd>(&mut self, simd: S, bvh: &Bvh, applicants: &mut Applicants, hits: &mut [RayHit]) -> Flow {
        self.test_likely(simd)?;
        self.members.end_leg(self.rules, hits);
        self.members.admit::<S, R>(simd, applicants, bvh, self.rules);
        Ok(())
    }

    /// Only a third of the triangles whose boxes a ray meets are hit, so a sieve pays where batches are full.
    #[inline(always)]
    fn read_and_sift<S: Simd>(&mut self, simd: S, batches: Batches) -> Flow {
        let mut read_places = places();
        let read = read_triangles::<S, MAX_BATCHES>(simd, &self.mesh, batches, &mut read_places)?;
        let mut likely = self.likely.lend();
        for (tickets, (corners, lanes)) in batches.ids.iter().zip(&*read) {
            let [origins, directions] = self.members.rays(simd, tickets);
            let passed = plainly_passes(directions, &Wedge::new(corners, origins));
            likely.push_lanes([u32x8::load_array_ref(simd, tickets)], lanes & !passed);
        }
        Ok(())
    }

    /// It is too small a share of a walk to repay 512 bits.
    #[inline(always)]
    fn test_likely<S: Simd>(&mut self, simd: S) -> Flow {
        aside!(simd, self.cross_likely(simd))
    }

    /// Reading, testing and keeping go in loops of their own, so that the processor overlaps their turns.
    #[inline(always)]
    fn cross_likely<S: Simd>(&mut self, simd: S) -> Flow {
        for batches in self.likely.take().groups(CROSSED_BATCHES) {
            let (mut read_places, mut crossed_places) = (places(), places());
            let mut crossed = Stack::<_, { CROSSED_BATCHES * WIDTH / 2 }>::new(&mut crossed_places);
            let read = read_triangles::<S, CROSSED_BATCHES>(simd, &self.mesh, batches, &mut read_places)?;
            for (tickets, (corners, lanes)) in batches.ids.iter().zip(&*read) {
                let [origins, directions] = self.members.rays(simd, tickets);
                for first in (0..WIDTH).step_by(<Doubles<S>>::LEN) {
                    let (origins, directions) = (widen_point(&origins, first), widen_point(&directions, first));
                    let crossing = cross_triangle::<S>(origins, directions, &corners.part(first));
                    let is_read = S::mask64s::from_bitmask(simd, (lanes >> first).into());
                    crossed.push(ExactHits::new(simd, &crossing).only(simd, self.rules.hits(&crossing) & is_read));
                }
            }
            let members = &mut *self.members;
            let parts = batches.ids.as_flattened().chunks_exact(<Doubles<S>>::LEN);
            for (tickets, hits) in parts.zip(&*crossed) {
                for (lane, &ticket) in tickets.iter().enumerate() {
                    let hit = hits.get(lane, self.mesh.id(ticket >> MEMBER_BITS));
                    members.hit_mut(ticket).keep_nearer(hit);
                }
            }
        }
        Ok(())
    }
}

/// The triangles that some tickets are for.
#[inline(always)]
fn read_triangles<'a, S: Simd, const N: usize>(
    simd: S,
    mesh: &impl RayMesh,
    tickets: Batches,
    read_places: &'a mut Places<Read<S>, N>,
) -> Result<Stack<'a, Read<S>, N>, Stop> {
    let mut id_places = places::<_, N>();
    let (mut ids, mut read) = (Stack::new(&mut id_places), Stack::new(read_places));
    for tickets in tickets.ids {
        ids.push((u32x8::load_array_ref(simd, tickets) >> MEMBER_BITS).to_array());
    }
    mesh.read_each(simd, Batches { ids: &ids, ..tickets }, &mut read)?;
    Ok(read)
}

impl<R: RayMesh> Query for Party<'_, R> {
    const IS_PARTY: bool = true;
    const READS_AHEAD: bool = true;

    #[inline(always)]
    fn box_test(&mut self) -> impl BoxTest {
        let (member, leg) = self.members.get(0);
        Turn::<R> { members: self.members, member, leg, mesh: PhantomData }
    }

    #[inline(always)]
    fn afford(&self, boxes: usize) -> Flow {
        if boxes <= self.max_boxes { Ok(()) } else { Err(Stop::Satisfied) }
    }

    #[inline(always)]
    fn test_triangles<S: Simd>(&mut self, simd: S, tickets: &[u32; WIDTH], lanes: LaneMask) -> Flow {
        self.test_batches(simd, Batches { ids: std::slice::from_ref(tickets), count: count_lanes(simd, lanes) })
    }

    #[inline(always)]
    fn test_batches<S: Simd>(&mut self, simd: S, batches: Batches) -> Flow {
        if const { R::IS_PACKED } {
            for (index, tickets) in batches.ids.iter().enumerate() {
                self.likely.push_lanes([u32x8::load_array_ref(simd, tickets)], batches.lanes(index));
            }
        } else {
            self.read_and_sift(simd, batches)?;
        }
        if self.likely.has_room_for(MAX_BATCHES + 1) { Ok(()) } else { self.test_likely(simd) }
    }
}

/// The test of boxes, for one member at a time.
struct Turn<'a, R> {
    members: &'a Members,
    member: &'a Member,
    leg: Leg,
    mesh: PhantomData<R>,
}

impl<R: RayMesh> BoxTest for Turn<'_, R> {
    const IS_PACKED: bool = R::IS_PACKED;

    #[inline(always)]
    fn tickets<S: Simd>(&self, links: u32x8<S>) -> u32x8<S> {
        links << MEMBER_BITS | self.member.place
    }

    #[inline(always)]
    fn index(ticket: u32) -> usize {
        (ticket >> MEMBER_BITS) as usize
    }

    #[inline(always)]
    fn turn_to(&mut self, ticket: u32) {
        (self.member, self.leg) = self.members.get(ticket);
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, node: &Node) -> (LaneMask, f32x8<S>) {
        let (met, entry) = self.member.slabs.test_thin(simd, node, &self.leg);
        (bits(met), entry)
    }

    #[inline(always)]
    fn sift_leaf<S: Simd>(&self, simd: S, leaf: &PackedLeaf) -> (LaneMask, LaneMask) {
        self.member.sheared.sift(simd, &leaf.0)
    }

    #[inline(always)]
    fn test_for_crowd<S: Simd>(&self, simd: S, branch: &Node, members: u32) -> u32x8<S> {
        if self.members.are_alike {
            let faces = self.member.slabs.ruler.offsets_from_faces(simd, branch);
            self.sets(
                simd,
                members,
                #[inline(always)]
                |slabs, leg| slabs.test_faces(simd, &faces, leg),
            )
        } else {
            self.sets(
                simd,
                members,
                #[inline(always)]
                |slabs, leg| slabs.test_thin(simd, branch, leg).0,
            )
        }
    }
}

impl<R> Turn<'_, R> {
    /// In each lane, the set of those `members` who pass a test.
    #[inline(always)]
    fn sets<S: Simd>(&self, simd: S, members: u32, test: impl Fn(&Slabs, &Leg) -> mask32x8<S>) -> u32x8<S> {
        let mut sets = u32x8::splat(simd, 0);
        for place in each_bit(members) {
            let (Member { slabs, alone, .. }, leg) = self.members.get(place as u32);
            sets |= test(slabs, &leg).select(u32x8::splat(simd, *alone), u32x8::splat(simd, 0));
        }
        sets
    }
}
