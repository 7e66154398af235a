//! What the benchmarks of mesh queries share: their scenes, their queries and their clock.

pub mod parry;
pub mod queries;
pub mod scenes;

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Nanoseconds for each item, in the fastest of several passes: the least disturbed one on a shared machine.
pub fn time_each<Item, Answer>(items: &[Item], mut query: impl FnMut(&Item) -> Answer) -> f64 {
    let (mut best, mut spent, mut passes) = (Duration::MAX, Duration::ZERO, 0);
    while spent < Duration::from_millis(30) || (passes < 3 && spent < Duration::from_millis(300)) {
        let start = Instant::now();
        items.iter().for_each(|item| drop(black_box(query(item))));
        let took = start.elapsed();
        (best, spent, passes) = (best.min(took), spent + took, passes + 1);
    }
    best.as_secs_f64() * 1e9 / items.len() as f64
}

/// The mean that suits ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
