//! The places in a [`Party`](super::ray_party::Party), and the rays that have them.

use std::hint::select_unpredictable;

use glam::{Affine3A, Vec3A, Vec4};

use super::leg::Leg;
use super::ray_hits::{ExactHit, HitRules};
use super::ray_mesh::RayMesh;
use super::slabs::Slabs;
use crate::bvh::{Bvh, PARTY_SIZE, Rulers};
use crate::geometry::{Frame, Line, ShearedRay};
use crate::simd::*;
use crate::{Ray, RayHit};

/// A ray in the frame of the mesh.
#[derive(Clone, Copy)]
#[repr(C, align(256))]
pub(super) struct Member {
    pub slabs: Slabs,
    /// Its place in the party, and the set of that alone. Each is broadcast straight from memory.
    pub place: u32,
    pub alone: u32,
    /// The number of its ray.
    number: usize,
    direction: Vec4,
    pub hit: ExactHit,
    /// It is set only for a packed model.
    pub sheared: ShearedRay,
}

pub(super) struct Members {
    each: [Member; PARTY_SIZE],
    /// The ends of each one's [`Leg`], which are apart so that eight can be cut at a time.
    starts: [f32; PARTY_SIZE],
    ends: [f32; PARTY_SIZE],
    /// A bit for each place that is taken.
    pub present: u32,
    /// Whether all are [alike](Rulers::are_like), as the rays of a camera or a scanner mostly are. That includes whoever
    /// last had each vacant place, so any place can stand for all.
    pub are_alike: bool,
}

/// Rays in the world, of which the first have had a place.
#[derive(Clone, Copy)]
pub(super) struct Applicants<'a> {
    rays: &'a [Ray],
    pub admitted: usize,
    frame: Option<Frame>,
}

impl<'a> Applicants<'a> {
    /// The pose must have been checked.
    pub fn new(rays: &'a [Ray], pose: Option<&Affine3A>) -> Self {
        Self { rays, admitted: 0, frame: pose.map(Frame::of) }
    }
}

impl Members {
    /// Inlined, it would leave a second copy in the frame for the whole walk.
    #[inline(never)]
    pub fn none() -> Self {
        let vacancy = |place: usize| Member {
            slabs: Slabs::thin(Line { origin: Vec3A::ZERO, direction: Vec3A::X }),
            place: place as u32,
            alone: 1 << place,
            number: 0,
            direction: Vec4::X,
            hit: ExactHit::MISS,
            sheared: ShearedRay::UNUSED,
        };
        let zeros = [0.0; PARTY_SIZE];
        Self { each: std::array::from_fn(vacancy), starts: zeros, ends: zeros, present: 0, are_alike: false }
    }

    /// The one whom a ticket is for. A place will do for a ticket.
    #[inline(always)]
    pub fn get(&self, ticket: u32) -> (&Member, Leg) {
        let place = ticket as usize % PARTY_SIZE;
        (&self.each[place], Leg { start: self.starts[place], end: self.ends[place] })
    }

    #[inline(always)]
    pub fn hit_mut(&mut self, ticket: u32) -> &mut ExactHit {
        &mut self.each[ticket as usize % PARTY_SIZE].hit
    }

    /// The origins and the directions of those whom some tickets are for.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, simd: S, tickets: &[u32; WIDTH]) -> [V3<f32x8<S>>; 2] {
        let ray = |(member, _): (&Member, Leg)| (member.slabs.ruler.origin, member.direction);
        transpose_pairs(simd, |lane| ray(self.get(tickets[lane])))
    }

    pub fn lowest_number(&self) -> usize {
        each_bit(self.present).map(|place| self.each[place].number).min().unwrap_or(0)
    }

    /// Writes down each one's hit so far, and moves it on to its next leg. Those who have no farther to go leave.
    #[inline(always)]
    pub fn end_leg(&mut self, rules: HitRules, hits: &mut [RayHit]) {
        let mut staying = 0;
        for place in each_bit(self.present) {
            let (Member { slabs, alone, number, hit, .. }, leg) = self.get(place as u32);
            let rest = leg.rest(slabs.bound(rules.reach(hit)));
            hits[*number] = (*hit).into();
            staying |= select_unpredictable(rest.has_length(), *alone, 0);
            self.set_leg(place, rest);
        }
        self.present = staying;
    }

    /// Fills the vacancies, unless the applicants run out or one is at fault.
    #[inline(always)]
    pub fn admit<S: Simd, R: RayMesh>(&mut self, simd: S, applicants: &mut Applicants, tree: &Bvh, rules: HitRules) {
        let reach = rules.reach(&ExactHit::MISS);
        let (Applicants { rays, mut admitted, frame }, mut vacancies) = (*applicants, !self.present);
        while vacancies != 0
            && let Some(given) = rays.get(admitted).map(Line::from)
            && given.check().is_ok()
        {
            let ray = if let Some(frame) = &frame { given.within(frame) } else { given };
            let (slabs, place) = (Slabs::thin(ray), vacancies.trailing_zeros() as usize);
            self.set_leg(place, Leg::up_to(slabs.bound(reach)));
            let member = &mut self.each[place];
            (member.slabs, member.direction) = (slabs, Vec4::from((ray.direction, 0.0)));
            (member.number, member.hit) = (admitted, ExactHit::MISS);
            if R::IS_PACKED {
                member.sheared = ShearedRay::new(ray);
            }
            (vacancies, admitted) = (vacancies & (vacancies - 1), admitted + 1);
        }
        if admitted > applicants.admitted {
            self.line_up(simd, tree, !vacancies & !self.present);
        }
        (self.present, applicants.admitted) = (!vacancies, admitted);
    }

    /// Cuts the newcomers' legs, and sees whether all are alike. Both take a fraction of the time in lanes.
    #[inline(always)]
    fn line_up<S: Simd>(&mut self, simd: S, tree: &Bvh, newcomers: u32) {
        let (groups, mut are_alike) = (self.each.as_chunks::<WIDTH>().0, true);
        for (index, (group, ends)) in groups.iter().zip(self.ends.as_chunks_mut().0).enumerate() {
            let rulers = Rulers::of(simd, group.each_ref().map(|member| &member.slabs.ruler));
            let (is_new, bounds) =
                (mask32x8::from_bitmask(simd, (newcomers >> (index * WIDTH)).into()), f32x8::load_array(simd, *ends));
            *ends = is_new.select(Leg::first_ends(&rulers, tree, bounds), bounds).into();
            are_alike = are_alike && rulers.are_like(&self.each[0].slabs.ruler);
        }
        self.are_alike = are_alike;
    }

    #[inline(always)]
    fn set_leg(&mut self, place: usize, Leg { start, end }: Leg) {
        (self.starts[place], self.ends[place]) = (start, end);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::model::Triangles;
    use crate::{Body, Mesh, Model, RayCollider};

    /// No answer would show it if they were never taken to be.
    #[test]
    fn members_are_alike_until_one_starts_elsewhere_or_turns_back() {
        let corners = |_| [Vec3::X, Vec3::Y, Vec3::Z];
        let mesh = Mesh::from_fn(1, &corners);
        let model = Model::new(&mesh).unwrap();
        let rules = HitRules::new(&RayCollider::default(), &Body::new(&model, &mesh)).unwrap();
        let are_alike = |rays: &[Ray]| {
            let mut members = Members::none();
            members.admit::<_, Triangles>(BASELINE, &mut Applicants::new(rays, None), model.bvh(), rules);
            members.are_alike
        };
        let fan: [Ray; PARTY_SIZE] = std::array::from_fn(|step| Ray::new(Vec3::ONE, Vec3::new(step as f32, -1.0, 2.0)));
        assert!(are_alike(&fan));
        for (place, axis) in (0..PARTY_SIZE).zip((0..3).cycle()) {
            let (mut moved, mut turned) = (fan, fan);
            moved[place].origin[axis] = 1_f32.next_up();
            turned[place].direction[axis] *= -1.0;
            assert!(!are_alike(&moved) && !are_alike(&turned), "{place}");
        }
    }
}
