//! Reading the primitives' boxes, in the order of their numbers.

use std::sync::{Mutex, PoisonError};

use super::{Bounds, GRAIN};
use crate::bvh::primitives::{GROUP, Primitives};
use crate::geometry::Boxes;
use crate::memory::{Blank, fill_in_runs};
use crate::simd::*;
use crate::threads::Threads;
use crate::{Aabb, Result};

/// Returns each one's box, and the box around all.
pub(super) fn read_boxes<'a>(
    primitives: impl Primitives,
    room: Blank<'a, Bounds>,
    threads: Option<&Threads>,
) -> Result<(&'a [Bounds], Aabb)> {
    let whole = Mutex::new(Bounds::EMPTY);
    let bounds = fill_in_runs(threads, (room, Bounds::EMPTY), GRAIN, |start, run| {
        let union = dispatch!(simd => read_run(simd, primitives, start, run))?;
        let mut whole = whole.lock().unwrap_or_else(PoisonError::into_inner);
        *whole = whole.with(BASELINE, &union);
        Ok(())
    })?;
    Ok((bounds, whole.into_inner().unwrap_or_else(PoisonError::into_inner).to_aabb()))
}

#[inline(always)]
fn read_run<S: Simd>(simd: S, primitives: impl Primitives, start: usize, run: &mut [Bounds]) -> Result<Bounds> {
    let mut union = Bounds::EMPTY;
    let (mut read, last) = ([Boxes::splat(simd, &Aabb::EMPTY); GROUP], (start + run.len() - 1) as u32);
    for (first, group) in (start as u32..).step_by(GROUP * WIDTH).zip(run.chunks_mut(GROUP * WIDTH)) {
        let mut ids = [[0; WIDTH]; GROUP];
        ids.as_flattened_mut().iter_mut().zip(first..).for_each(|(place, id)| *place = id.min(last));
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

/// Reads a run of numbers, and refuses a primitive that is at fault.
#[inline(always)]
fn read_with_care<S: Simd>(
    simd: S,
    primitives: impl Primitives,
    ids: &[u32; WIDTH],
    lanes: LaneMask,
) -> Result<Boxes<S>> {
    let (boxes, present) = primitives.boxes(simd, ids, lanes)?;
    if present != lanes {
        primitives.check(ids[0]..ids[WIDTH - 1] + 1)?;
    }
    Ok(boxes)
}
