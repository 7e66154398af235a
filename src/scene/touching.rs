//! The pairs of instances whose triangles touch.

use std::mem::{swap, take};

use super::Scene;
use crate::broadphase::{Handle, Object, PairFilter};
use crate::{AsBody, Error, List, Report, Result, TreeCollider};

/// Two instances that touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Touch {
    /// The one with the lower [`index`](Handle::index) comes first.
    pub instances: [Object; 2],
    /// A triangle of each. The two touch.
    pub triangles: [u32; 2],
}

/// Two instances whose boxes overlap, and what their last test found.
#[derive(Clone, Copy)]
struct Couple {
    handles: [Handle; 2],
    touching: Option<[u32; 2]>,
}

/// What one listing of the pairs, which is a round, leaves for the next.
#[derive(Default)]
pub(super) struct Couples {
    round: u64,
    /// Those of the last round, sorted by their handles.
    known: List<Couple>,
    /// These two are kept for their memory.
    spare: List<Couple>,
    triangles: List<[u32; 2]>,
}

impl Couples {
    /// The number of the next round.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// Replaces the known couples with the spare list's.
    fn finish_round(&mut self) {
        swap(&mut self.known, &mut self.spare);
        self.known.sort_unstable_by_key(|couple| couple.handles);
        self.round += 1;
    }

    fn find(&self, handles: [Handle; 2]) -> Option<&Couple> {
        self.known.binary_search_by_key(&handles, |couple| couple.handles).ok().map(|place| &self.known[place])
    }
}

impl<M: AsBody> Scene<M> {
    /// Replaces the contents of `touches` with the pairs of instances whose triangles touch, sorted by their indices.
    ///
    /// The scene remembers each couple whose boxes overlap. It is not tested again until one of the two changes, and
    /// then the triangles that touched are tried first. For all of a pair's triangles, or its contacts, give each
    /// [`body`](Self::body) to a collider.
    pub fn touching_pairs(&mut self, filter: &PairFilter, touches: &mut List<Touch>) -> Result<Report> {
        touches.clear();
        let (mut met, mut triangles) = (take(&mut self.couples.spare), take(&mut self.couples.triangles));
        met.clear();
        let mut report = Report::default();
        // No error means that the list is full.
        let flow = self.tree.visit_true_pairs(filter.masks, |instances| -> Result<(), Option<Error>> {
            let couple = self.test(instances.map(|instance| instance.handle), &mut triangles, &mut report)?;
            met.push(couple)?;
            match couple.touching {
                Some(_) if touches.len() == filter.max_pairs => Err(None),
                Some(triangles) => Ok(touches.push(Touch { instances, triangles })?),
                None => Ok(()),
            }
        });
        (self.couples.spare, self.couples.triangles) = (met, triangles);
        if let Err(Some(error)) = flow {
            touches.clear();
            return Err(error);
        }
        self.couples.finish_round();
        touches.sort_unstable_by_key(|touch| touch.instances.map(|instance| instance.handle.index()));
        Ok(Report { results: touches.len(), truncated: flow.is_err(), ..report })
    }

    fn test(&self, handles: [Handle; 2], triangles: &mut List<[u32; 2]>, total: &mut Report) -> Result<Couple> {
        let known = self.couples.find(handles);
        let is_unchanged = |handle: &Handle| self.instances[handle.index()].changed_in < self.couples.round;
        if let Some(&couple) = known.filter(|_| handles.iter().all(is_unchanged)) {
            return Ok(couple);
        }
        let mut cache = known.and_then(|couple| couple.touching);
        let (first, second) = (self.body(handles[0])?, self.body(handles[1])?);
        let report =
            TreeCollider::new().first_contact(true).collide_cached(&first, &second, cache.as_mut(), triangles)?;
        total.box_tests += report.box_tests;
        total.triangle_tests += report.triangle_tests;
        Ok(Couple { handles, touching: triangles.first().copied() })
    }
}
