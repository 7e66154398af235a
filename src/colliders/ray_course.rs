//! Taking one ray through a mesh, a leg at a time.

use std::marker::PhantomData;

use super::leg::Leg;
use super::ray_goals::{EveryHit, Goal, OneHit, Progress};
use super::ray_hits::ExactHit;
use super::ray_mesh::{PackedTriangles, RayMeshOf};
use super::ray_search::{Search, Segment};
use super::ray_way as way;
use super::slabs::Slabs;
use crate::bvh::{Intent, Outset, OutsetRows, Visits};
use crate::error::{Flow, Stop};
use crate::geometry::Line;
use crate::model::Triangles;
use crate::simd::*;
use crate::{Body, RayCollider, RayHit, Report, Result};

/// What a search found, and the triangle of its closest hit, or of its first.
type Outcome = Result<(Report, Option<u32>)>;

impl RayCollider {
    /// The C interface has its own copies, in which the arguments and the report stay in registers.
    #[inline(always)]
    pub(crate) fn search<S: Simd, const WAY: u8, const PACKED: bool>(
        &self,
        simd: S,
        ray: Line,
        body: &Body,
        on_hit: impl FnMut(RayHit) -> Flow,
    ) -> Outcome {
        if const { !PACKED } {
            Course::<Triangles>::new(self, ray, body).find::<S, WAY>(simd, on_hit)
        } else {
            Course::<PackedTriangles>::new(self, ray, body).find::<S, WAY>(simd, on_hit)
        }
    }
}

/// A ray that is ready for the boxes, and has not been checked.
struct Course<'a, R> {
    collider: &'a RayCollider,
    body: &'a Body<'a>,
    given: Line,
    /// In the frame of the mesh.
    ray: Line,
    /// These two serve only a body that is not scaled.
    slabs: Slabs,
    bound: f32,
    mesh: PhantomData<R>,
}

impl<'a, R: RayMeshOf<'a>> Course<'a, R> {
    #[inline(always)]
    fn new(collider: &'a RayCollider, given: Line, body: &'a Body) -> Self {
        let ray = given.local_to(body.pose);
        let slabs = Slabs::thin(ray);
        Self { collider, body, given, ray, slabs, bound: slabs.bound(collider.max_distance), mesh: PhantomData }
    }

    #[inline(always)]
    fn find<S: Simd, const WAY: u8>(&self, simd: S, on_hit: impl FnMut(RayHit) -> Flow) -> Outcome {
        if const { WAY == way::ALL } {
            self.find_all(simd, on_hit)
        } else if const { WAY == way::FIRST } {
            self.find_one::<S, false, false>(simd, on_hit)
        } else if const { WAY == way::CLOSEST } {
            self.find_one::<S, true, false>(simd, on_hit)
        } else {
            debug_assert_eq!(WAY, way::CLOSEST_IN_HALVES);
            self.find_one::<S, true, true>(simd, on_hit)
        }
    }

    #[inline(always)]
    fn find_all<S: Simd>(&self, simd: S, on_hit: impl FnMut(RayHit) -> Flow) -> Outcome {
        let max_results = self.collider.max_results;
        self.pursue::<S, _, false>(
            simd,
            EveryHit { on_hit, max_results, offered: 0 },
            #[inline(always)]
            |goal, visits| Ok((Report::of_search(goal.offered, max_results, visits), None)),
        )
    }

    #[inline(always)]
    fn find_one<S: Simd, const IS_CLOSEST: bool, const HALVES: bool>(
        &self,
        simd: S,
        mut on_hit: impl FnMut(RayHit) -> Flow,
    ) -> Outcome {
        let max_results = self.collider.max_results;
        self.pursue::<S, _, HALVES>(
            simd,
            OneHit::<IS_CLOSEST>(ExactHit::MISS),
            #[inline(always)]
            |OneHit(hit), visits| {
                let hit = hit.is_hit().then(|| RayHit::from(hit));
                if let Some(hit) = hit.filter(|_| max_results > 0) {
                    Stop::settle(on_hit(hit))?;
                }
                Ok((Report::of_search(hit.is_some().into(), max_results, visits), hit.map(|hit| hit.triangle)))
            },
        )
    }

    /// Walks each leg, and gives the goal to `conclude`. If it were returned in a `Result`, the compiler would take it
    /// apart into bytes.
    ///
    /// Each arm prepares for itself, so that the short one can keep everything in registers. Nor is the second leg a
    /// turn of a loop, or the compiler would prepare for it before the first.
    #[inline(always)]
    fn pursue<S: Simd, G: Goal, const HALVES: bool>(
        &self,
        simd: S,
        goal: G,
        conclude: impl FnOnce(G, Visits) -> Outcome,
    ) -> Outcome {
        let may_halve = HALVES && self.body.scale.is_none();
        let leg = if may_halve { Leg::first(&self.slabs, self.body.bvh, self.bound) } else { Leg::WHOLE };
        let first = if may_halve { leg } else { Leg::up_to(self.bound) };
        let (mut rows, progress) = (OutsetRows::new(), Progress::new(goal, leg));
        let Progress { goal, visits, .. } = 'searched: {
            let (mut walk, progress) = match self.set_out(simd, first, &mut rows) {
                Outset::Long(walk) => (walk, progress),
                Outset::Short(walk) => {
                    let mut search = self.check(progress)?;
                    search.finish_leg(simd, walk)?;
                    if const { !HALVES } || !self.next_leg(&mut search) {
                        break 'searched search.progress;
                    }
                    match self.set_out(simd, search.progress.leg, &mut rows) {
                        Outset::Long(walk) => (walk, search.progress),
                        Outset::Short(walk) => {
                            search.finish_leg(simd, walk)?;
                            break 'searched search.progress;
                        }
                    }
                }
            };
            let mut search = self.check(progress)?;
            loop {
                search.run_leg(&mut walk)?;
                if !may_halve || !self.next_leg(&mut search) {
                    break search.progress;
                }
            }
        };
        conclude(goal, visits)
    }

    #[inline(always)]
    fn set_out<'b, S: Simd, G: Goal>(
        &'b self,
        simd: S,
        leg: Leg,
        rows: &'b mut OutsetRows,
    ) -> Outset<'b, Search<G, R>, Segment<R>> {
        let test = self.body.scale.is_none().then_some(Segment::new(self.ray, self.slabs, leg));
        let intent = Intent { test, breadth: G::MODE.breadth(), room: 0, mesh: Some(self.body.mesh) };
        Outset::new(simd, self.body.bvh, intent, rows)
    }

    #[inline(always)]
    fn check<G>(&self, progress: Progress<G>) -> Result<Search<G, R>> {
        let (rules, mesh) = self.collider.check(self.given, self.body)?;
        Ok(Search { ray: self.ray, mesh, rules, progress })
    }

    /// Moves a search on to what is left of the ray, and tells whether there is any.
    #[inline(always)]
    fn next_leg<G: Goal>(&self, search: &mut Search<G, R>) -> bool {
        search.progress.leg = search.progress.leg.rest(search.bound(&self.slabs));
        search.progress.leg.has_length()
    }
}
