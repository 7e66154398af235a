//! The cap on a list of pairs: n boxes in one heap make n²/2 of them.

use crate::{Error, List, Result};

/// Whether a list holds every pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// It does.
    Complete,
    /// There are more pairs than the caller allowed, and the list holds that many.
    Truncated,
}

/// Why a search for pairs ended early.
pub(super) enum Halt {
    Full,
    OutOfMemory,
}

/// The number of pairs that may still be listed.
pub(super) struct Allowance(pub usize);

impl Allowance {
    #[inline(always)]
    pub fn push<T>(&mut self, list: &mut List<T>, pair: T) -> Result<(), Halt> {
        self.0 = self.0.checked_sub(1).ok_or(Halt::Full)?;
        list.push(pair).map_err(|_| Halt::OutOfMemory)
    }
}

impl Listing {
    pub(super) fn of(search: Result<(), Halt>) -> Result<Self> {
        match search {
            Ok(()) => Ok(Self::Complete),
            Err(Halt::Full) => Ok(Self::Truncated),
            Err(Halt::OutOfMemory) => Err(Error::OutOfMemory),
        }
    }

    /// Lets `search` append up to `max_pairs` to `list`, and takes them back if it fails.
    pub(super) fn append<T>(
        list: &mut List<T>,
        max_pairs: usize,
        search: impl FnOnce(&mut Allowance, &mut List<T>) -> Result<(), Halt>,
    ) -> Result<Self> {
        let before = list.len();
        Self::of(search(&mut Allowance(max_pairs), list)).inspect_err(|_| list.truncate(before))
    }
}
