//! What a query says about itself, and the limit on its results.

use crate::List;
use crate::bvh::{EARLY_BREADTH, Visits};
use crate::error::{Flow, Stop};
use crate::simd::unlikely;

/// What a query found, and the work that it took. Only the work may differ between SIMD levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of hits, triangles or pairs.
    pub results: usize,
    /// There were more than the collider's `max_results`, and the rest were left out.
    pub truncated: bool,
    /// The answer came from the cache, without a search.
    pub temporal_hit: bool,
    /// The number of boxes, or pairs of boxes, tested.
    pub box_tests: usize,
    /// The number of triangles, or pairs of triangles, tested. A ray counts all that it had lined up when it stopped,
    /// and tests a packed model's eight at a time.
    pub triangle_tests: usize,
}

impl Report {
    /// Whether anything touches.
    #[inline]
    pub fn contact(&self) -> bool {
        self.results > 0 || self.truncated
    }

    /// The report of two queries together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            results: self.results + other.results,
            truncated: self.truncated || other.truncated,
            temporal_hit: false,
            box_tests: self.box_tests + other.box_tests,
            triangle_tests: self.triangle_tests + other.triangle_tests,
        }
    }

    #[inline(always)]
    pub(super) fn of_search(found: usize, max_results: usize, visits: Visits) -> Self {
        let report =
            Self { results: found, box_tests: visits.boxes, triangle_tests: visits.triangles, ..Self::default() };
        if found > max_results {
            unlikely();
            return Self { results: max_results, truncated: true, ..report };
        }
        report
    }

    #[inline(always)]
    pub(crate) fn from_cache(results: usize, triangle_tests: usize) -> Self {
        Self { results, temporal_hit: true, triangle_tests, ..Self::default() }
    }
}

/// How many results a search collects.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    first_contact: bool,
    max_results: usize,
    /// One more than the cap is sought, to learn whether the cap left anything out.
    stop_at: usize,
    /// The length of the list before the search began.
    kept: usize,
}

impl Quota {
    #[inline(always)]
    pub fn new(first_contact: bool, max_results: usize) -> Self {
        Self {
            first_contact,
            max_results,
            kept: 0,
            stop_at: if first_contact { 1 } else { max_results.saturating_add(1) },
        }
    }

    /// The same, for a search that appends to `kept` results.
    #[inline(always)]
    pub fn after(self, kept: usize) -> Self {
        Self { kept, stop_at: self.stop_at.saturating_add(kept), ..self }
    }

    #[inline(always)]
    pub fn is_first_contact(&self) -> bool {
        self.first_contact
    }

    /// See [`Query::breadth`](crate::bvh::Query::breadth).
    #[inline(always)]
    pub fn breadth(&self) -> usize {
        if self.first_contact { EARLY_BREADTH } else { usize::MAX }
    }

    /// Whether to look for more, after finding that many.
    #[inline(always)]
    pub fn allows_more(&self, found: usize) -> Flow {
        if found < self.stop_at { Ok(()) } else { Err(Stop::Satisfied) }
    }

    /// How many more to look for, after finding that many.
    #[inline(always)]
    pub fn room(&self, found: usize) -> usize {
        self.stop_at - found
    }

    /// Whether the result that brings the count to `found` is within the cap.
    #[inline(always)]
    pub fn keeps(&self, found: usize) -> bool {
        found <= self.max_results
    }

    /// The report of a search that found that many.
    #[inline(always)]
    pub fn report(&self, found: usize, visits: Visits) -> Report {
        Report::of_search(found.min(self.stop_at) - self.kept, self.max_results, visits)
    }

    /// Ends a search into a list: cuts the list to the quota, or empties it if the search failed.
    #[inline(always)]
    pub fn settle<T>(&self, flow: Flow, list: &mut List<T>, visits: Visits) -> crate::Result<Report> {
        let report = Stop::settle(flow).map(|()| self.report(list.len(), visits));
        list.truncate(report.map_or(0, |report| self.kept + report.results));
        report
    }
}
