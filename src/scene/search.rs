//! What all queries of a scene share: choosing instances, and merging what each one answers.

use std::ops::Deref;

use super::Scene;
use crate::broadphase::{ALL_CATEGORIES, DynamicTree, Handle, Object, Search};
use crate::{AsBody, Body, List, MaterialFilter, Report, Result};

/// Which instances and triangles a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter<'a> {
    /// An instance must have one of these category bits.
    pub mask: u64,
    /// An instance to leave out, such as the one that is asking.
    pub ignored: Option<Handle>,
    /// The materials that count, in place of any set that a model's body has.
    pub materials: Option<&'a MaterialFilter>,
}

impl Filter<'_> {
    /// Everything.
    pub const ALL: Self = Self::mask(ALL_CATEGORIES);

    /// The instances that have one of these category bits.
    pub const fn mask(mask: u64) -> Self {
        Self { mask, ignored: None, materials: None }
    }
}

/// A result, and the instance that it is on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Found<T> {
    /// The instance's handle and user data.
    pub instance: Object,
    /// What the query found there, in world space.
    pub hit: T,
}

/// The results of a query, which read as a slice, and the memory that it works in. Reuse one, and queries stop
/// allocating. A query that fails leaves it empty.
#[derive(Debug)]
#[repr(C)]
pub struct Findings<T> {
    pub(crate) all: List<Found<T>>,
    of_one_instance: List<T>,
}

impl<T> Default for Findings<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Findings<T> {
    type Target = [Found<T>];

    fn deref(&self) -> &[Found<T>] {
        &self.all
    }
}

impl<T> Findings<T> {
    /// No results, and no memory yet.
    pub const fn new() -> Self {
        Self { all: List::new(), of_one_instance: List::new() }
    }

    /// Holds just the result of a query that has at most one.
    pub(super) fn keep(&mut self, best: Result<Best<T>>, max_results: usize) -> Result<Report> {
        self.all.clear();
        let (found, mut report) = best?;
        match found {
            Some(_) if max_results == 0 => (report.results, report.truncated) = (0, true),
            Some(found) => self.all.push(found)?,
            None => {}
        }
        Ok(report)
    }
}

/// At most one result, and the work that it took.
pub(crate) type Best<T> = (Option<Found<T>>, Report);

/// Is shown each instance whose box a query meets.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Object) -> Search;

impl<M: AsBody> Scene<M> {
    /// Runs `query` on each instance that `walk` meets and the filter lets through, and sums up the work.
    fn search(
        &self,
        filter: Filter,
        walk: impl FnOnce(&DynamicTree, Visit) -> Result<()>,
        mut query: impl FnMut(Object, &Body) -> Result<(Report, Search)>,
    ) -> Result<Report> {
        let (mut total, mut outcome) = (Report::default(), Ok(()));
        walk(&self.tree, &mut |instance| {
            if filter.ignored == Some(instance.handle) {
                return Search::Continue;
            }
            let filtered =
                self.body(instance.handle).map(|body| filter.materials.map_or(body, |set| body.filtered(set)));
            match filtered.and_then(|body| query(instance, &body)) {
                Ok((report, next)) => {
                    total.box_tests += report.box_tests;
                    total.triangle_tests += report.triangle_tests;
                    total.truncated |= report.truncated;
                    next
                }
                Err(error) => {
                    outcome = Err(error);
                    Search::Stop
                }
            }
        })?;
        outcome.map(|()| total)
    }

    /// Finds one result. `improve` is given the best so far, and returns only a better one. `next` tells what is left
    /// to search after that.
    pub(super) fn find_best<T>(
        &self,
        filter: Filter,
        walk: impl FnOnce(&DynamicTree, Visit) -> Result<()>,
        improve: impl Fn(&Body, Option<&T>) -> Result<(Option<T>, Report)>,
        next: impl Fn(&T) -> Search,
    ) -> Result<Best<T>> {
        let mut best: Option<Found<T>> = None;
        let report = self.search(filter, walk, |instance, body| {
            let (better, report) = improve(body, best.as_ref().map(|found| &found.hit))?;
            Ok((report, better.map_or(Search::Continue, |hit| next(&best.insert(Found { instance, hit }).hit))))
        })?;
        let results = usize::from(best.is_some());
        Ok((best, Report { results, ..report }))
    }

    /// Replaces the findings with the results of one instance after another, until `is_last` holds for the report of
    /// one. `collide` is given the number found so far, and an empty list to fill.
    pub(super) fn find_all<T: Copy>(
        &self,
        filter: Filter,
        walk: impl FnOnce(&DynamicTree, Visit) -> Result<()>,
        collide: impl Fn(&Body, usize, &mut List<T>) -> Result<Report>,
        is_last: impl Fn(&Report) -> bool,
        Findings { all, of_one_instance }: &mut Findings<T>,
    ) -> Result<Report> {
        all.clear();
        let report = self.search(filter, walk, |instance, body| {
            of_one_instance.clear();
            let report = collide(body, all.len(), of_one_instance)?;
            all.reserve(of_one_instance.len())?;
            of_one_instance.iter().try_for_each(|&hit| all.push(Found { instance, hit }))?;
            Ok((report, if is_last(&report) { Search::Stop } else { Search::Continue }))
        });
        report.map(|report| Report { results: all.len(), ..report }).inspect_err(|_| all.clear())
    }
}

/// Runs a query that gives at most one result to a function, and returns that result.
pub(super) fn catch_one<T>(
    query: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<Report>,
) -> Result<(Option<T>, Report)> {
    let mut caught = None;
    let report = query(&mut |hit| {
        caught = Some(hit);
        Ok(())
    })?;
    Ok((caught, report))
}
