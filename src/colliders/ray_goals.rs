//! What a search does with a ray's hits, in each [`RayMode`].

use super::leg::Leg;
use super::ray_hits::{ExactHit, ExactHits, HitRules};
use crate::bvh::Visits;
use crate::error::{Flow, Stop};
use crate::geometry::Crossing;
use crate::simd::*;
use crate::{RayHit, RayMode};

pub(super) trait Goal {
    const MODE: RayMode;

    fn take(&mut self, hit: ExactHit) -> Flow;

    /// The hit beyond which no other matters.
    #[inline(always)]
    fn nearest(&self) -> ExactHit {
        ExactHit::MISS
    }
}

/// How far a search has come.
pub(super) struct Progress<G> {
    pub goal: G,
    pub leg: Leg,
    pub visits: Visits,
}

impl<G: Goal> Progress<G> {
    #[inline(always)]
    pub fn new(goal: G, leg: Leg) -> Self {
        Self { goal, leg, visits: Visits::default() }
    }

    /// Shows the goal each hit among the given lanes. `id_in` tells a lane's triangle.
    #[inline(always)]
    pub fn take_hits<S: Simd>(
        &mut self,
        simd: S,
        rules: &HitRules,
        crossing: &Crossing<S>,
        lanes: LaneMask,
        id_in: impl Fn(usize) -> u32,
    ) -> Flow {
        let hits = bits(rules.hits(crossing)) & lanes;
        if hits != 0 {
            let all = ExactHits::new(simd, crossing);
            for lane in each_lane(hits) {
                self.goal.take(all.get(lane, id_in(lane)))?;
            }
        }
        Ok(())
    }
}

/// Holds the closest hit, or else the first, until the search ends.
pub(super) struct OneHit<const IS_CLOSEST: bool>(pub ExactHit);

impl<const IS_CLOSEST: bool> Goal for OneHit<IS_CLOSEST> {
    const MODE: RayMode = if IS_CLOSEST { RayMode::Closest } else { RayMode::First };

    #[inline(always)]
    fn take(&mut self, hit: ExactHit) -> Flow {
        if !IS_CLOSEST {
            self.0 = hit;
            return Err(Stop::Satisfied);
        }
        self.0.keep_nearer(hit);
        Ok(())
    }

    #[inline(always)]
    fn nearest(&self) -> ExactHit {
        self.0
    }
}

/// Passes each hit on to the caller, while it is within the cap. One beyond that ends the search.
pub(super) struct EveryHit<F> {
    pub on_hit: F,
    pub max_results: usize,
    pub offered: usize,
}

impl<F: FnMut(RayHit) -> Flow> Goal for EveryHit<F> {
    const MODE: RayMode = RayMode::All;

    #[inline(always)]
    fn take(&mut self, hit: ExactHit) -> Flow {
        self.offered += 1;
        if self.offered <= self.max_results { (self.on_hit)(hit.into()) } else { Err(Stop::Satisfied) }
    }
}
