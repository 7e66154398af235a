//! Working memory, which is first touched by the thread that uses it. The threads then share its page faults too.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use crate::threads::{Threads, for_each_run};
use crate::{Error, List, Result};

/// Places that are yet to be filled.
pub(crate) type Blank<'a, T> = &'a mut [MaybeUninit<T>];

/// Two arrays in one block.
///
/// The C library keeps freed memory up to twice its largest block. Work that has most of its memory in one therefore
/// finds it still mapped the next time.
pub(crate) struct Room<A, B> {
    block: List<A>,
    lens: (usize, usize),
    second: PhantomData<B>,
}

impl<A: Copy, B: Copy> Room<A, B> {
    pub fn new(first_len: usize, second_len: usize) -> Result<Self> {
        const { assert!(align_of::<A>() >= align_of::<B>() && size_of::<A>() >= size_of::<B>()) };
        let more = second_len.div_ceil(size_of::<A>() / size_of::<B>());
        let block = List::with_capacity(first_len.checked_add(more).ok_or(Error::OutOfMemory)?)?;
        Ok(Self { block, lens: (first_len, second_len), second: PhantomData })
    }

    pub fn blanks(&mut self) -> (Blank<'_, A>, Blank<'_, B>) {
        let (first, rest) = self.block.spare().split_at_mut(self.lens.0);
        // SAFETY: `new` made the rest long enough and aligned enough, and a blank may hold anything.
        (first, unsafe { slice::from_raw_parts_mut(rest.as_mut_ptr().cast(), self.lens.1) })
    }
}

/// Puts `element` in every place.
#[inline(always)]
pub(crate) fn fill<T: Copy>(blank: Blank<'_, T>, element: T) -> &mut [T] {
    blank.fill(MaybeUninit::new(element));
    // SAFETY: every place was just initialised.
    unsafe { slice::from_raw_parts_mut(blank.as_mut_ptr().cast(), blank.len()) }
}

/// Fills a run of `grain` places at a time, and gives it to `work` with the index of its start.
pub(crate) fn fill_in_runs<'a, T: Copy + Send + Sync>(
    threads: Option<&Threads>,
    (blank, element): (Blank<'a, T>, T),
    grain: usize,
    work: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
) -> Result<&'a mut [T]> {
    for_each_run(threads, &mut *blank, grain, &|start, places| {
        let mut runs = (start..).step_by(grain).zip(places.chunks_mut(grain));
        runs.try_for_each(|(start, run)| work(start, fill(run, element)))
    })?;
    // SAFETY: every place was in a run, and every run was filled.
    Ok(unsafe { slice::from_raw_parts_mut(blank.as_mut_ptr().cast(), blank.len()) })
}
