//! Reading the primitives' boxes, and seeing how finely their centres must be told apart.

use std::sync::{Mutex, PoisonError};

use super::{Bounds, GRAIN};
use crate::bvh::Primitives;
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
    for (first, batch) in (start as u32..).step_by(WIDTH).zip(run.chunks_mut(WIDTH)) {
        let ids = (u32x8::from_fn(simd, |lane| lane as u32).min(batch.len() as u32 - 1) + first).into();
        let boxes = match primitives.usual_boxes(simd, &ids) {
            Some(boxes) => boxes,
            None => {
                let (boxes, present) = primitives.boxes(simd, &ids, first_lanes(batch.len()))?;
                if present != first_lanes(batch.len()) {
                    primitives.check(first..first + batch.len() as u32)?;
                }
                boxes
            }
        };
        let all = Bounds::scatter(&boxes);
        match batch.first_chunk_mut() {
            Some(whole) => *whole = all,
            None => batch.copy_from_slice(&all[..batch.len()]),
        }
        union = union.with(simd, &Bounds::around_all(simd, all.each_ref()));
        finest = finest.min((boxes.max - boxes.min).max_element().abs());
    }
    Ok(Survey { union, finest: finest.reduce_min() })
}
