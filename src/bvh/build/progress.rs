//! Telling the caller how far a build has come, and letting it cancel.

use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

type Callback<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// Work is counted in passes over a primitive.
pub(super) const PASSES_TO_SORT: usize = 2;
pub(super) const PASSES_TO_SPLIT: usize = 6;
/// All of them, with one for dealing it to its part and one for the final refit.
const PASSES: usize = 1 + PASSES_TO_SORT + PASSES_TO_SPLIT + 1;

pub(super) struct Progress<'a> {
    callback: Option<Callback<'a>>,
    total: usize,
    /// The work done, or nothing once cancelled. The lock keeps calls in order, and one at a time.
    done: Mutex<Option<usize>>,
}

impl<'a> Progress<'a> {
    pub fn new(callback: Option<Callback<'a>>, primitive_count: usize) -> Result<Self> {
        let progress = Self { callback, total: primitive_count * PASSES, done: Mutex::new(Some(0)) };
        progress.advance(0)?;
        Ok(progress)
    }

    pub fn advance(&self, work: usize) -> Result<()> {
        let Some(callback) = self.callback else { return Ok(()) };
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done =
            done.map(|done| (done + work).min(self.total)).filter(|&done| callback(done as f32 / self.total as f32));
        done.map(drop).ok_or(Error::Cancelled)
    }

    pub fn finish(&self) -> Result<()> {
        self.advance(self.total)
    }
}
