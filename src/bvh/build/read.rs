//! Reading the primitives' boxes.

use std::sync::{Mutex, PoisonError};

use super::{Bounds, GRAIN, Progress};
use crate::bvh::primitives::{GROUP, Primitives};
use crate::geometry::Boxes;
use crate::memory::{Blank, fill_in_runs};
use crate::simd::*;
use crate::threads::Threads;
use crate::{Aabb, List, Result};

/// Returns each one's box, and the box around all.
pub(super) fn read_boxes<'a>(
    primitives: impl Primitives,
    ids: &[u32],
    room: Blank<'a, Bounds>,
    threads: Option<&Threads>,
) -> Result<(&'a [Bounds], Aabb)> {
    let whole = Mutex::new(Bounds::EMPTY);
    let bounds = fill_in_runs(threads, (room, Bounds::EMPTY), GRAIN, |start, run| {
        let union = dispatch!(simd => read_run(simd, primitives, &ids[start..][..run.len()], run))?;
        let mut whole = whole.lock().unwrap_or_else(PoisonError::into_inner);
        *whole = whole.with(BASELINE, &union);
        Ok(())
    })?;
    Ok((bounds, whole.into_inner().unwrap_or_else(PoisonError::into_inner).to_aabb()))
}

/// The boxes of all, each read once on the caller's thread.
pub(super) fn copy_boxes(primitives: impl Primitives, progress: &Progress) -> Result<List<Aabb>> {
    let (count, mut room) = (primitives.count(), List::with_capacity(GRAIN)?);
    let (mut ids, mut copies) = (List::from_fn(GRAIN, |id| id as u32)?, List::with_capacity(count)?);
    while copies.len() < count {
        ids.truncate(count - copies.len());
        let (bounds, _) = read_boxes(primitives, &ids, &mut room.spare()[..ids.len()], None)?;
        bounds.iter().try_for_each(|bounds| copies.push(bounds.to_aabb()))?;
        ids.iter_mut().for_each(|id| *id += GRAIN as u32);
        // A callback may be slow, so the caller gets a chance to cancel.
        progress.advance(0)?;
    }
    Ok(copies)
}

#[inline(always)]
fn read_run<S: Simd>(simd: S, primitives: impl Primitives, ids: &[u32], run: &mut [Bounds]) -> Result<Bounds> {
    let mut union = Bounds::EMPTY;
    let mut read = [Boxes::splat(simd, &Aabb::EMPTY); GROUP];
    for (wanted, group) in ids.chunks(GROUP * WIDTH).zip(run.chunks_mut(GROUP * WIDTH)) {
        let mut ids = [[wanted[0]; WIDTH]; GROUP];
        ids.as_flattened_mut()[..wanted.len()].copy_from_slice(wanted);
        let usual = primitives.usual_boxes(simd, &ids[..group.len().div_ceil(WIDTH)], &mut read);
        for (index, (batch, boxes)) in group.chunks_mut(WIDTH).zip(&mut read).enumerate() {
            if usual >> index & 1 == 0 {
                *boxes = read_with_care(simd, primitives, &ids[index], first_lanes(batch.len()))?;
            }
            let all = Bounds::scatter(boxes);
            match batch.first_chunk_mut() {
                Some(whole) => *whole = all,
                None => batch.copy_from_slice(&all[..batch.len()]),
            }
            union = union.with(simd, &Bounds::around_all(simd, all.each_ref()));
        }
    }
    Ok(union)
}

/// Reads a batch, and refuses a primitive that is at fault.
#[inline(always)]
fn read_with_care<S: Simd>(
    simd: S,
    primitives: impl Primitives,
    ids: &[u32; WIDTH],
    lanes: LaneMask,
) -> Result<Boxes<S>> {
    let (boxes, present) = primitives.boxes(simd, ids, lanes)?;
    for lane in each_lane(lanes & !present) {
        primitives.check(ids[lane]..ids[lane] + 1)?;
    }
    Ok(boxes)
}
