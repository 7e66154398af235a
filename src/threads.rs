//! Threads, for callers who ask for them.

use std::thread::{Builder, JoinHandle};

use crate::{Error, List, Result};

/// A pool of threads for building models and for batches of queries. Results never depend on it.
///
/// The library starts no other threads. Dropping the pool waits for these to end.
#[derive(Debug)]
pub struct Threads {
    // Fields are dropped in order: the pool tells its threads to end, and then they are waited for.
    pool: rayon::ThreadPool,
    _workers: List<Worker>,
}

/// A thread that is waited for. Rayon leaves its own to end later, when the host may have unloaded the library.
#[derive(Debug)]
struct Worker(Option<JoinHandle<()>>);

impl Drop for Worker {
    fn drop(&mut self) {
        // Rayon hands a task's panic to its caller, so a thread has none to report.
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Threads {
    /// The largest pool.
    pub const MAX: usize = 1024;

    /// Starts `count` threads, or one for each core if that is 0.
    pub fn new(count: usize) -> Result<Self> {
        Error::unless_within("threads", count, Self::MAX)?;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(Self::MAX);
        let count = if count == 0 { cores() } else { count };
        let mut workers = List::from_fn(count, |_| Worker(None))?;
        let start = |thread: rayon::ThreadBuilder| {
            let worker = &mut workers[thread.index()];
            Builder::new().spawn(|| thread.run()).map(|handle| worker.0 = Some(handle))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(start).build();
        let pool = pool.map_err(|_| Error::invalid("the number of threads", "is more than the system would start"))?;
        Ok(Self { pool, _workers: workers })
    }

    /// The number of threads.
    pub fn count(&self) -> usize {
        self.pool.current_num_threads()
    }
}

/// Runs a task of many steps on one of the threads, if there are any. The others then stay awake between its steps.
pub(crate) fn within<R: Send>(threads: Option<&Threads>, task: impl FnOnce() -> R + Send) -> R {
    match threads {
        Some(threads) => threads.pool.install(task),
        None => task(),
    }
}

/// Runs both tasks, side by side if there are threads.
#[inline]
pub(crate) fn join<A: Send, B: Send>(
    threads: Option<&Threads>,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    match threads {
        Some(threads) => threads.pool.join(first, second),
        None => (first(), second()),
    }
}

/// What became of some work that was offered to the other threads.
pub(crate) enum Offer<T, R> {
    /// None was idle, and here is its input again.
    Declined(T),
    Done(R),
}

/// Runs `own`, during which an idle thread may run `work` on `input`.
#[inline]
pub(crate) fn offer<A: Send, T: Send, R: Send>(
    threads: Option<&Threads>,
    own: impl FnOnce() -> A + Send,
    input: T,
    work: impl FnOnce(T) -> R + Send,
) -> (A, Offer<T, R>) {
    let Some(threads) = threads else { return (own(), Offer::Declined(input)) };
    let other =
        |task: rayon::FnContext| if task.migrated() { Offer::Done(work(input)) } else { Offer::Declined(input) };
    threads.pool.install(|| rayon::join_context(|_| own(), other))
}

/// Things that can be cut in two at an index: a mutable slice, or a pair of such things of equal length.
pub(crate) trait Divisible: Sized + Send {
    fn len(&self) -> usize;
    fn divide(self, at: usize) -> (Self, Self);
}

impl<T: Send> Divisible for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn divide(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<A: Divisible, B: Divisible> Divisible for (A, B) {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn divide(self, at: usize) -> (Self, Self) {
        let (first, second) = (self.0.divide(at), self.1.divide(at));
        ((first.0, second.0), (first.1, second.1))
    }
}

/// Calls `work` with runs of `items` and the index of each run's start. With threads, a run has at most `grain` items.
///
/// The error returned is that of the earliest run that failed.
pub(crate) fn for_each_run<D: Divisible>(
    threads: Option<&Threads>,
    items: D,
    grain: usize,
    work: &(dyn Fn(usize, D) -> Result<()> + Sync),
) -> Result<()> {
    fn halve<D: Divisible>(
        threads: Option<&Threads>,
        (start, items): (usize, D),
        grain: usize,
        work: &(dyn Fn(usize, D) -> Result<()> + Sync),
    ) -> Result<()> {
        if threads.is_none() || items.len() <= grain {
            return work(start, items);
        }
        let middle = items.len().div_ceil(grain) / 2 * grain;
        let (first, second) = items.divide(middle);
        let (first, second) = join(
            threads,
            || halve(threads, (start, first), grain, work),
            || halve(threads, (start + middle, second), grain, work),
        );
        first.and(second)
    }
    halve(threads, (0, items), grain, work)
}
