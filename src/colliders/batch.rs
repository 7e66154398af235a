//! Many queries in one call, on the caller's thread or on a pool.

use std::sync::{Mutex, PoisonError};

use super::ray_hits::HitRules;
use super::ray_members::Applicants;
use super::ray_mesh::{PackedTriangles, RayMeshOf};
use super::ray_party::Party;
use crate::bvh::{PARTY_SIZE, Visits};
use crate::threads::for_each_run;
use crate::{Body, Error, List, Ray, RayCollider, RayHit, Report, Result, Threads, Volume, VolumeCollider};

/// The queries that are handed to a thread at a time. No run depends on another, so threads change no result.
const RUN: usize = 256;

/// The same for rays that are cast in a party. It has more, since the party thins out at the end of each run.
const CAST_RUN: usize = 16 * PARTY_SIZE;

/// The most queries in a batch.
pub const MAX_BATCH: usize = u32::MAX as usize;

/// A mesh with a callback is only read on the caller's thread.
fn usable<'a>(threads: Option<&'a Threads>, body: &Body, count: usize) -> Result<Option<&'a Threads>> {
    Error::unless_within("queries", count, MAX_BATCH)?;
    body.check_pose()?;
    body.triangles()?;
    Ok(threads.filter(|_| !body.mesh.has_callback()))
}

impl RayCollider {
    /// [`cast`](Self::cast) for each ray, and faster. A ray that hits nothing gets [`RayHit::MISS`].
    ///
    /// There must be as many `hits` as `rays`. To give each ray a length of its own, scale its direction and set a
    /// maximum distance of 1. The report counts the rays that hit. If one ray is refused, so is the batch.
    pub fn cast_batch(
        &self,
        rays: &[Ray],
        body: &Body,
        threads: Option<&Threads>,
        hits: &mut [RayHit],
    ) -> Result<Report> {
        Error::unless_count("places for hits", rays.len(), hits.len())?;
        let (threads, rules) = (usable(threads, body, rays.len())?, HitRules::new(self, body)?);
        let total = Mutex::new(Report::default());
        let outcome = for_each_run(threads, &mut *hits, CAST_RUN, &|start, hits| {
            let mut report = Report::default();
            for (start, hits) in (start..).step_by(CAST_RUN).zip(hits.chunks_mut(CAST_RUN)) {
                report = report.and(self.cast_run(&rays[start..][..hits.len()], start, body, rules, hits)?);
            }
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            *total = total.and(report);
            Ok(())
        });
        outcome.inspect_err(|_| hits.fill(RayHit::MISS))?;
        Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Casts rays in a party, until one is at fault or it gives up. The rest are likely to meet as much, and go alone.
    fn cast_run(
        &self,
        rays: &[Ray],
        start: usize,
        body: &Body,
        rules: HitRules,
        hits: &mut [RayHit],
    ) -> Result<Report> {
        let (applicants, mut visits) = (Applicants::new(rays, body.pose), Visits::default());
        let done = if body.shows_packed_leaves() {
            Party::cast(body.bvh, (rules, PackedTriangles::of(body)?), applicants, hits, &mut visits)?
        } else {
            Party::cast(body.bvh, (rules, body.triangles()?), applicants, hits, &mut visits)?
        };
        let mut report = Report { box_tests: visits.boxes, triangle_tests: visits.triangles, ..Report::default() };
        for (index, (ray, place)) in (start + done..).zip(rays[done..].iter().zip(&mut hits[done..])) {
            ray.check().map_err(|error| error.in_batch(index))?;
            report = report.and(self.cast_into(ray, body, place)?);
        }
        Ok(Report { results: hits.iter().filter(|hit| hit.triangle != RayHit::MISS.triangle).count(), ..report })
    }

    /// [`collide`](Self::collide) for each ray. Those of ray `i` are `hits[ends[i - 1]..ends[i]]`, from 0 for the first.
    ///
    /// There must be as many `ends` as `rays`. The cap on results is for each ray. If one is refused, so is the batch.
    pub fn collide_batch(
        &self,
        rays: &[Ray],
        body: &Body,
        threads: Option<&Threads>,
        hits: &mut List<RayHit>,
        ends: &mut [usize],
    ) -> Result<Report> {
        list_each(rays.len(), body, threads, hits, ends, &|index, hits| {
            self.collide_with(&rays[index], body, None, &mut |hit| hits.push(hit))
        })
    }
}

impl VolumeCollider {
    /// [`collide`](Self::collide) for each volume, without temporal coherence. The triangles of volume `i` are
    /// `touched[ends[i - 1]..ends[i]]`, from 0 for the first.
    ///
    /// There must be as many `ends` as `volumes`. The cap on results is for each volume. If one is refused, so is the
    /// batch.
    pub fn collide_batch<'a, V: Copy + Sync + Into<Volume<'a>>>(
        &self,
        volumes: &[V],
        body: &Body,
        threads: Option<&Threads>,
        touched: &mut List<u32>,
        ends: &mut [usize],
    ) -> Result<Report> {
        self.collide_each(volumes.len(), &|index| volumes[index].into(), body, threads, touched, ends)
    }

    pub(crate) fn collide_each<'a>(
        &self,
        count: usize,
        volume: &(dyn Fn(usize) -> Volume<'a> + Sync),
        body: &Body,
        threads: Option<&Threads>,
        touched: &mut List<u32>,
        ends: &mut [usize],
    ) -> Result<Report> {
        list_each(count, body, threads, touched, ends, &|index, touched| self.append(&volume(index), body, touched))
    }
}

/// Runs a query of a batch, given its number, and appends what it finds.
type Append<'a, T> = &'a (dyn Fn(usize, &mut List<T>) -> Result<Report> + Sync);

fn list_each<T: Copy + Send>(
    count: usize,
    body: &Body,
    threads: Option<&Threads>,
    results: &mut List<T>,
    ends: &mut [usize],
    append: Append<T>,
) -> Result<Report> {
    results.clear();
    let outcome = Error::unless_count("ends", count, ends.len()).and_then(|()| match usable(threads, body, count)? {
        Some(threads) if count > RUN => list_side_by_side(threads, results, ends, append),
        _ => list_run(0, results, ends, append),
    });
    outcome.inspect_err(|_| {
        results.clear();
        ends.fill(0);
    })
}

fn list_run<T>(start: usize, results: &mut List<T>, ends: &mut [usize], append: Append<T>) -> Result<Report> {
    let mut report = Report::default();
    for (index, end) in (start..).zip(ends) {
        report = report.and(append(index, results).map_err(|error| error.in_batch(index))?);
        *end = results.len();
    }
    Ok(report)
}

/// Each run fills a list of its own, and they are then joined in order.
fn list_side_by_side<T: Copy + Send>(
    threads: &Threads,
    results: &mut List<T>,
    ends: &mut [usize],
    append: Append<T>,
) -> Result<Report> {
    let mut runs = List::with_capacity(ends.len().div_ceil(RUN))?;
    ends.chunks_mut(RUN).try_for_each(|ends| runs.push((ends, List::new(), Report::default())))?;
    for_each_run(Some(threads), &mut runs[..], 1, &|run, runs| {
        let (ends, found, report) = &mut runs[0];
        list_run(run * RUN, found, ends, append).map(|run_report| *report = run_report)
    })?;

    results.reserve(runs.iter().map(|(_, found, _)| found.len()).sum())?;
    runs.iter_mut().try_fold(Report::default(), |total, (ends, found, report)| {
        ends.iter_mut().for_each(|end| *end += results.len());
        results.extend_from_slice(found).map(|()| total.and(*report))
    })
}
