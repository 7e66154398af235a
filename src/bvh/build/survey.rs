//! Reading the primitives' boxes, and seeing how finely their centres must be told apart.

use std::sync::{Mutex, PoisonError};

use super::{Bounds, GRAIN};
use crate::bvh::primitives::{GROUP, Primitives};
use crate::geometry::Boxes;
use crate::memory::{Blank, fill_in_runs};
use crate::simd::*;
use crate::threads::Threads;
use crate::{Aabb, Result};

/// What is known of all the boxes that are not empty.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    union: Bounds,
    /// The longest side of the smallest.
    pub finest: f32,
}

impl Survey {
    const EMPTY: Self = Self { union: Bounds::EMPTY, finest: f32::INFINITY };

    pub fn bounds(&self) -> Aabb {
        self.union.to_aabb()
    }

    fn with(&self, other: &Self) -> Self {
        Self { union: self.union.with(BASELINE, &other.union), finest: self.finest.min(other.finest) }
    }
}

pub(super) fn read_boxes<'a>(
    primitives: impl Primitives,
    room: Blank<'a, Bounds>,
    threads: Option<&Threads>,
) -> Result<(&'a [Bounds], Survey)> {
    let total = Mutex::new(Survey::EMPTY);
    let bounds = fill_in_runs(threads, (room, Bounds::EMPTY), GRAIN, |start, run| {
        let survey = dispatch!(simd => read_run(simd, primitives, start, run))?;
        let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
        *total = total.with(&survey);
        Ok(())
    })?;
    Ok((bounds, total.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

#[inline(always)]
fn read_run<S: Simd>(simd: S, primitives: impl Primitives, start: usize, run: &mut [Bounds]) -> Result<Survey> {
    let (mut union, mut finest) = (Bounds::EMPTY, f32x8::splat(simd, f32::INFINITY));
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
            finest = finest.min((boxes.max - boxes.min).max_element().abs());
        }
    }
    Ok(Survey { union, finest: finest.reduce_min() })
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
