//! A stack that leaves its rows where they fall, as a [`Level`] does, and for the same reason.

use std::mem::MaybeUninit;

use super::*;

/// The memory of a [`Pile`].
pub(crate) struct PileRows<const ROWS: usize> {
    top: Storage<1, LEVEL_ROWS>,
    buried: Storage<1, ROWS>,
}

impl<const ROWS: usize> PileRows<ROWS> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { top: storage(), buried: storage() }
    }
}

/// Eight items, those of them that are to wait, and those that are finds.
pub(crate) type Fork<S> = (u32x8<S>, [LaneMask; 2]);

/// Up to `ROWS` items. The latest groups of eight stay whole, with a bit for each item that waits.
///
/// It grows towards the first row, because on Zen the lowest bit of a word is found sooner than the highest.
pub(crate) struct Pile<'a, const ROWS: usize> {
    /// The rows that wait are initialised, and so are the finds.
    top: &'a mut [MaybeUninit<u32>; LEVEL_ROWS],
    waiting: u64,
    /// Rows that do not wait their turn, but halt the pile until they are taken.
    finds: u64,
    /// Those below the top, on the rare occasions that it has filled up.
    buried: Queue<'a, 1, ROWS>,
}

impl<'a, const ROWS: usize> Pile<'a, ROWS> {
    #[inline(always)]
    pub fn new(PileRows { top, buried }: &'a mut PileRows<ROWS>) -> Self {
        Self { top: &mut top.0[0], waiting: 0, finds: 0, buried: Queue::new(buried) }
    }

    /// Whether nothing waits. There may still be finds.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiting == 0 && self.buried.is_empty()
    }

    /// Gives an empty pile its first items.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, group: Fork<S>) {
        debug_assert!(self.is_empty() && self.finds == 0);
        // SAFETY: it is the last group.
        unsafe { self.write(LEVEL_ROWS - WIDTH, group) };
    }

    /// Replaces the top item with a group, and the next too unless that is buried. Returns false if there is none, or
    /// if there are finds.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, mut open: impl FnMut(u32) -> Fork<S>) -> bool {
        if self.finds != 0 {
            return false;
        }
        if self.waiting == 0 {
            let Some([item]) = self.buried.pop() else { return false };
            unlikely();
            (self.top[0], self.waiting) = (MaybeUninit::new(item), 1);
        }
        let Some(first) = self.pop() else { return false };
        let mut end = LEVEL_ROWS;
        if let Some(second) = self.pop() {
            end = self.make_room() - WIDTH;
            // SAFETY: there is room for two groups.
            unsafe { self.write(end, open(second)) };
        }
        // SAFETY: as above, or the top is empty.
        unsafe { self.write(end - WIDTH, open(first)) };
        true
    }

    /// The topmost comes first.
    #[inline(always)]
    pub fn take_finds(&mut self) -> Finds<'_> {
        Finds { top: self.top, set: std::mem::take(&mut self.finds) }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        let row = take_lowest(&mut self.waiting)?;
        // SAFETY: the row was waiting.
        Some(unsafe { self.top[row].assume_init() })
    }

    /// Returns the end of two free groups, before all that wait.
    #[inline(always)]
    fn make_room(&mut self) -> usize {
        let end = self.waiting.trailing_zeros() as usize & !(WIDTH - 1);
        if end >= 2 * WIDTH {
            return end;
        }
        unlikely();
        for height in each_bit(std::mem::take(&mut self.waiting).reverse_bits()) {
            // SAFETY: the row was waiting.
            self.buried.push([unsafe { self.top[LEVEL_ROWS - 1 - height].assume_init() }]);
        }
        LEVEL_ROWS
    }

    /// # Safety
    /// The rows from `first` on must have room for it.
    #[inline(always)]
    unsafe fn write<S: Simd>(&mut self, first: usize, (items, [waiting, finds]): Fork<S>) {
        // SAFETY: the caller vouches for it.
        unsafe { self.top.as_mut_ptr().add(first).cast::<[u32; WIDTH]>().write(items.to_array()) };
        self.waiting |= u64::from(waiting as u8) << first;
        self.finds |= u64::from(finds as u8) << first;
    }
}

/// The finds that were taken from a [`Pile`].
#[derive(Clone)]
pub(crate) struct Finds<'a> {
    top: &'a [MaybeUninit<u32>; LEVEL_ROWS],
    /// Rows that are initialised.
    set: u64,
}

impl Iterator for Finds<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        // SAFETY: the row was in the set.
        take_lowest(&mut self.set).map(|row| unsafe { self.top[row].assume_init() })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.set.count_ones() as usize, Some(self.set.count_ones() as usize))
    }
}

impl ExactSizeIterator for Finds<'_> {}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers_from(first: u32) -> u32x8<Baseline> {
        u32x8::from_fn(BASELINE, |lane| first + lane as u32)
    }

    #[test]
    fn finds_halt_it_until_they_are_taken() {
        let mut rows = PileRows::<64>::new();
        let mut pile = Pile::new(&mut rows);
        pile.begin((numbers_from(1), [0b111, 0b1000]));
        let fork = |item| (numbers_from(10 * item), [0, 0b1000_0010]);
        for expected in [&[4][..], &[11, 17, 21, 27], &[31, 37]] {
            assert!(!pile.advance(fork));
            let finds = pile.take_finds();
            assert_eq!((finds.len(), &finds.collect::<Vec<_>>()[..]), (expected.len(), expected));
            assert_eq!(pile.advance(fork), expected[0] != 31);
        }
    }

    #[test]
    fn it_is_a_stack_even_when_its_top_fills_up() {
        let (mut rows, mut stack) = (PileRows::<1024>::new(), vec![1, 0]);
        let mut pile = Pile::new(&mut rows);
        let group = |first, lanes| (numbers_from(first), [lanes, 0]);
        pile.begin(group(0, 0b11));
        let (mut groups, mut most_buried) = (1_u32, 0);
        while !stack.is_empty() {
            assert!(!pile.is_empty());
            let (mut opened, mut added, at_hand) = (vec![], vec![], stack.len() - pile.buried.len());
            assert!(pile.advance(|item| {
                // It grows and shrinks by turns.
                let lanes = if groups % 200 < 40 && groups < 2000 { groups.wrapping_mul(0x9e37_79b9) >> 24 } else { 0 };
                opened.push(item);
                added.extend((0..8).rev().filter(|lane| lanes >> lane & 1 != 0).map(|lane| 8 * groups + lane));
                groups += 1;
                group(8 * (groups - 1), lanes)
            }));
            assert_eq!(opened, stack.split_off(stack.len() - at_hand.clamp(1, 2)));
            stack.append(&mut added);
            most_buried = most_buried.max(pile.buried.len());
        }
        assert!(pile.is_empty() && !pile.advance(|_| group(0, 0)));
        assert!(most_buried > LEVEL_ROWS, "{most_buried}");
    }
}
