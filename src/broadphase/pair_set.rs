//! A sorted set of pairs: OPCODE's `SAP_PairData`.

use crate::{Error, List, Result};

/// Edits wait until there are this many more of them than pairs, which spreads the cost of a merge.
const SPARE_EDITS: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Edit {
    pair: [u32; 2],
    /// The edit's position in time, doubled, plus one if it adds the pair.
    order_and_kind: usize,
}

/// A set of unordered pairs of the numbers below some count.
#[derive(Debug, Default)]
pub struct PairSet {
    id_count: u32,
    sorted: List<[u32; 2]>,
    edits: List<Edit>,
    /// The target of a merge, kept for its memory.
    merged: List<[u32; 2]>,
}

impl PairSet {
    /// An empty set, for numbers below `id_count`.
    pub fn new(id_count: u32) -> Self {
        Self { id_count, ..Self::default() }
    }

    /// Adds a pair, unless it is there already.
    pub fn insert(&mut self, a: u32, b: u32) -> Result<()> {
        self.edit(a, b, true)
    }

    /// Removes a pair, if it is there.
    pub fn remove(&mut self, a: u32, b: u32) -> Result<()> {
        self.edit(a, b, false)
    }

    /// The pairs in sorted order, each with its lower number first.
    pub fn pairs(&mut self) -> Result<&[[u32; 2]]> {
        self.merge()?;
        Ok(&self.sorted)
    }

    fn edit(&mut self, a: u32, b: u32, adds: bool) -> Result<()> {
        Error::unless(a.max(b) < self.id_count, "the pair", "names an object that does not exist")?;
        if self.edits.len() > self.sorted.len() + SPARE_EDITS {
            self.merge()?;
        }
        self.edits.push(Edit { pair: [a.min(b), a.max(b)], order_and_kind: 2 * self.edits.len() + usize::from(adds) })
    }

    fn merge(&mut self) -> Result<()> {
        if self.edits.is_empty() {
            return Ok(());
        }
        let key = |[a, b]: [u32; 2]| u64::from(a) << 32 | u64::from(b);
        self.merged.clear();
        self.merged.reserve(self.sorted.len() + self.edits.len())?;
        self.edits.sort_unstable_by_key(|edit| (key(edit.pair), edit.order_and_kind));
        let mut rest = &self.sorted[..];
        for last in self.edits.chunk_by(|a, b| a.pair == b.pair).filter_map(<[Edit]>::last) {
            let (before, after) = rest.split_at(rest.iter().take_while(|&&pair| key(pair) < key(last.pair)).count());
            self.merged.extend_from_slice(before)?;
            if last.order_and_kind % 2 == 1 {
                self.merged.push(last.pair)?;
            }
            rest = after.strip_prefix(&[last.pair]).unwrap_or(after);
        }
        self.merged.extend_from_slice(rest)?;
        std::mem::swap(&mut self.sorted, &mut self.merged);
        self.edits.clear();
        Ok(())
    }
}
