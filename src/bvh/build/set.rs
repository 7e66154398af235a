//! Splitting sorted primitives in two while keeping them sorted.

use super::sort::Entry;
use super::split::Split;
use crate::simd::*;
use crate::threads::{Threads, join};

/// On each axis, what each primitive was sorted by.
pub(super) type Keys<'a> = [&'a [u32]; 3];

/// Some primitives, in order along each axis, and two words of working room for each.
pub(super) struct Set<'a> {
    pub orders: [&'a mut [u32]; 3],
    pub spare: &'a mut [Entry],
}

impl Set<'_> {
    pub fn len(&self) -> usize {
        self.spare.len()
    }

    pub fn borrow(&mut self) -> Set<'_> {
        Set { orders: self.orders.each_mut().map(|order| &mut **order), spare: self.spare }
    }

    /// Moves one side of a split to the front of each order.
    #[inline(always)]
    pub fn reorder<S: Simd>(&mut self, simd: S, Split { axis, at }: Split, keys: &Keys) {
        if at.max(self.len() - at) > WIDTH {
            let pivot = Pivot::at(keys[axis], self.orders[axis][at]);
            for other in [(axis + 1) % 3, (axis + 2) % 3] {
                pivot.partition(simd, self.orders[other], self.spare.as_flattened_mut());
            }
        } else if axis > 0 {
            // A leaf needs only the first order.
            let [first, others @ ..] = &mut self.orders;
            first.copy_from_slice(others[axis - 1]);
        }
    }

    /// The same for a large set, with a thread for each of the two orders that change.
    #[inline(never)]
    pub fn reorder_side_by_side(&mut self, threads: &Threads, Split { axis, at }: Split, keys: &Keys) {
        let (pivot, count) = (Pivot::at(keys[axis], self.orders[axis][at]), self.len());
        let reorder = |order: &mut [u32], spare: &mut [u32]| dispatch!(simd => pivot.partition(simd, order, spare));
        let [x, y, z] = &mut self.orders;
        let (one, other) = if axis == 0 { (y, z) } else { (x, if axis == 1 { z } else { y }) };
        let spare = self.spare.as_flattened_mut().split_at_mut(count);
        join(Some(threads), || reorder(one, spare.0), || reorder(other, spare.1));
    }

    #[inline(always)]
    pub fn split_at(&mut self, at: usize) -> (Set<'_>, Set<'_>) {
        let ([x, y, z], spare) = (&mut self.orders, self.spare.split_at_mut(at));
        let (x, y, z) = (x.split_at_mut(at), y.split_at_mut(at), z.split_at_mut(at));
        (Set { orders: [x.0, y.0, z.0], spare: spare.0 }, Set { orders: [x.1, y.1, z.1], spare: spare.1 })
    }
}

/// Tells the primitives that come before a key and a number, along an axis.
#[derive(Clone, Copy)]
pub(super) struct Pivot<'a> {
    pub keys: &'a [u32],
    pub key: u32,
    pub id: u32,
}

impl<'a> Pivot<'a> {
    #[inline(always)]
    fn at(keys: &'a [u32], id: u32) -> Self {
        Self { keys, key: keys[id as usize], id }
    }

    /// Moves those to the front, keeping the order on each side. Returns their number.
    #[inline(always)]
    pub fn partition<S: Simd>(self, simd: S, order: &mut [u32], spare: &mut [u32]) -> usize {
        let (key, mut firsts, mut index) = (self.key, 0, 0);
        while let Some(batch) = order[index..].first_chunk() {
            let (ids, keys) = (u32x8::load_array_ref(simd, batch), look_up(simd, self.keys, batch));
            // A lower number wins a tie.
            let limits = i32x8::splat(simd, key as i32) - ((ids - self.id).cast_signed() >> 31);
            let lanes = bits(u32x8::from_fn(simd, |lane| *keys[lane]).cast_signed().simd_lt(limits));
            order[firsts..][..WIDTH].copy_from_slice(&compress(ids, lanes));
            spare[index - firsts..][..WIDTH].copy_from_slice(&compress(ids, !lanes));
            (firsts, index) = (firsts + count_lanes(simd, lanes), index + WIDTH);
        }
        for index in index..order.len() {
            let id = order[index];
            (order[firsts], spare[index - firsts]) = (id, id);
            firsts += usize::from(self.keys[id as usize] < key + u32::from(id < self.id));
        }
        let rest = &mut order[firsts..];
        rest.copy_from_slice(&spare[..rest.len()]);
        firsts
    }
}
