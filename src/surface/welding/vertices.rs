//! Finding the vertices that share a position.

use glam::{DVec3, Vec3};

use crate::{List, Result};

/// The side of a grid cell, in tolerances. A wider cell holds more points, and a narrower one needs more of its
/// neighbours searched.
const CELL: f64 = 8.0;

/// Shifts the grid by this share of a cell, so that the round numbers of a level are not on its walls.
const GRID_SHIFT: f64 = 0.381_966;

/// Adding this rounds a double to a whole number, without the call that `floor` is on older processors.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The number of points remembered apart from the table.
const RECENT: usize = 256;

/// Leaves one point for each position, in order of appearance, and renumbers the triangles' corners to match.
pub(super) fn merge(points: &mut List<Vec3>, triangles: &mut [[u32; 3]], tolerance: f32) -> Result<()> {
    let mut table = Table::new(points.len())?;
    let mut renumbered = List::filled(points.len(), 0)?;
    let mut kept = 0;
    // Split vertices mostly repeat a recent one. Finding those here spares a cache miss in the large table.
    let mut recent = [(Vec3::NAN, 0); RECENT];
    for (index, number) in renumbered.iter_mut().enumerate() {
        // Adding zero gives every zero the same bits.
        let point = points[index] + 0.0;
        let [x, y, z] = point.to_array().map(f32::to_bits);
        let hash = (x ^ y.rotate_left(11) ^ z.rotate_left(22)).wrapping_mul(0x9e37_79b9);
        let seen = &mut recent[(hash >> (u32::BITS - RECENT.ilog2())) as usize];
        if seen.0 == point {
            *number = seen.1;
            continue;
        }
        *number = match (point.is_finite(), tolerance > 0.0) {
            (false, _) => kept,
            (true, false) => table.find_equal(points, point, kept),
            (true, true) => table.find_near(points, point.as_dvec3(), tolerance.into(), kept),
        };
        *seen = (point, *number);
        if *number == kept {
            points[kept as usize] = point;
            kept += 1;
        }
    }
    points.truncate(kept as usize);
    triangles.as_flattened_mut().iter_mut().for_each(|index| *index = renumbered[*index as usize]);
    Ok(())
}

/// A hash table of the points kept so far, with linear probing. It is never more than half full.
struct Table {
    slots: List<u32>,
    shift: u32,
}

impl Table {
    const EMPTY: u32 = u32::MAX;

    fn new(points: usize) -> Result<Self> {
        let size = (2 * points).next_power_of_two().max(2);
        Ok(Self { slots: List::filled(size, Self::EMPTY)?, shift: u64::BITS - size.ilog2() })
    }

    #[inline(always)]
    fn first_slot(&self, key: DVec3) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u64| {
            let word = hash ^ word;
            (word ^ word >> 32).wrapping_mul(GOLDEN_RATIO)
        };
        (key.to_array().map(f64::to_bits).into_iter().fold(0, mix) >> self.shift) as usize
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        (slot + 1) & (self.slots.len() - 1)
    }

    /// The number of the equal point under a key, or else the slot for it.
    #[inline(always)]
    fn probe(&self, points: &[Vec3], key: DVec3, point: Vec3) -> Result<u32, usize> {
        let mut slot = self.first_slot(key);
        while self.slots[slot] != Self::EMPTY {
            if points[self.slots[slot] as usize] == point {
                return Ok(self.slots[slot]);
            }
            slot = self.next_slot(slot);
        }
        Err(slot)
    }

    /// The number of the equal point. If there is none, this one is entered as `fresh`.
    #[inline(always)]
    fn find_equal(&mut self, points: &[Vec3], point: Vec3, fresh: u32) -> u32 {
        self.probe(points, point.as_dvec3(), point).unwrap_or_else(|slot| {
            self.slots[slot] = fresh;
            fresh
        })
    }

    /// The number of the earliest point within the tolerance. If there is none, this one is entered as `fresh`.
    ///
    /// Kept points are more than a tolerance apart, so a cell holds a bounded number of them.
    #[inline(always)]
    fn find_near(&mut self, points: &[Vec3], point: DVec3, tolerance: f64, fresh: u32) -> u32 {
        let cell_of = |point: DVec3| point * (CELL * tolerance).recip() + GRID_SHIFT + ROUNDER;
        // A kept point has no earlier one within the tolerance, so an exact copy of it need look no further.
        let free_slot = match self.probe(points, cell_of(point), point.as_vec3()) {
            Ok(equal) => return equal,
            Err(slot) => slot,
        };
        let (low, high) = (cell_of(point - tolerance), cell_of(point + tolerance));
        let straddled = low.cmpne(high).bitmask();
        let mut found = fresh;
        // Counts down through the subsets of the axes on which the tolerance reaches into a second cell.
        let mut axes = straddled;
        loop {
            let upper = glam::BVec3::new(axes & 1 != 0, axes & 2 != 0, axes & 4 != 0);
            let mut slot = self.first_slot(DVec3::select(upper, high, low));
            while self.slots[slot] != Self::EMPTY {
                let other = self.slots[slot];
                if points[other as usize].as_dvec3().distance_squared(point) <= tolerance * tolerance {
                    found = found.min(other);
                }
                slot = self.next_slot(slot);
            }
            if axes == 0 {
                break;
            }
            axes = (axes - 1) & straddled;
        }
        if found == fresh {
            self.slots[free_slot] = fresh;
        }
        found
    }
}
