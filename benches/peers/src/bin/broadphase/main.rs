//! Times a frame of the broad phase, which moves boxes and finds pairs, against Bullet and parry.
//!
//! All use the same margin, and none predicts motion. Each peer runs in both of its modes, and the faster one counts.
//! Arguments choose among the parts `bullet`, `parry` and `growth`; the default is all of them.

#[cfg(bullet)]
mod bullet;
mod ours;
mod parry;
mod world;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use opcode::Aabb;
use ours::Ours;
use parry::Parry;
use world::World;

/// Bullet's default.
const MARGIN: f32 = 0.05;

/// The numbers of boxes, and of those that move.
const CASES: [(usize, usize); 4] = [(10_000, 1_000), (10_000, 10_000), (100_000, 10_000), (100_000, 100_000)];

/// Long enough for most moving boxes to go their own length, so that no tree is still as it was built.
const WARM_FRAMES: u32 = 60;
const TIMED_FRAMES: u32 = 30;

trait Contender {
    /// Takes in the boxes, and finds their pairs.
    fn new(boxes: &[Aabb]) -> Self;

    /// Gives the first boxes new places, and finds the pairs.
    fn step(&mut self, moving: &[Aabb]);

    /// Notes what was last found, for `pairs`. This is not timed.
    fn record(&mut self) {}

    /// The pairs that the library has reported and not withdrawn, each `ordered`.
    fn pairs(&self) -> HashSet<[u32; 2]>;
}

fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

struct Run<C> {
    contender: C,
    build_ms: f64,
    frame_ms: f64,
}

/// Panics if the library has missed a true overlap by the last frame.
fn run<C: Contender>((count, moving): (usize, usize)) -> Run<C> {
    let mut world = World::new(count, moving);
    let start = Instant::now();
    let mut contender = C::new(&world.boxes);
    let build_ms = start.elapsed().as_secs_f64() * 1e3;
    contender.record();
    let mut total = Duration::ZERO;
    for frame in 0..WARM_FRAMES + TIMED_FRAMES {
        let moving = world.advance();
        let start = Instant::now();
        contender.step(moving);
        if frame >= WARM_FRAMES {
            total += start.elapsed();
        }
        contender.record();
    }
    let (reported, overlaps) = (contender.pairs(), world.true_overlaps());
    let missed = overlaps.iter().filter(|&pair| !reported.contains(pair)).count();
    assert!(missed == 0 && !overlaps.is_empty(), "{} missed {missed} overlaps", std::any::type_name::<C>());
    Run { contender, build_ms, frame_ms: total.as_secs_f64() * 1e3 / f64::from(TIMED_FRAMES) }
}

/// Prints the geometric mean, over the cases, of the peer's time over ours.
fn compare<First: Contender, Second: Contender>(peer: &str, modes: [&str; 2]) {
    let ratios = CASES.map(|case @ (count, moving)| {
        let ours = run::<Ours>(case).frame_ms;
        let (first, second) = (run::<First>(case).frame_ms, run::<Second>(case).frame_ms);
        let ratio = first.min(second) / ours;
        eprint!("{count:>7} boxes, {moving:>6} moving: ours {ours:7.3} ms a frame, ");
        eprintln!("{peer} {first:7.3} {} and {second:7.3} {}: {ratio:.2}", modes[0], modes[1]);
        ratio
    });
    println!("broadphase {peer} {:.2}", ratios.iter().product::<f64>().powf(1.0 / CASES.len() as f64));
}

fn show_growth() {
    for count in [10_000, 100_000, 1_000_000] {
        let Run { contender, build_ms, frame_ms } = run::<Ours>((count, count));
        let stats = contender.tree.stats();
        let [build, frame] = [build_ms, frame_ms].map(|ms| ms * 1e6 / count as f64);
        eprint!("{count:>7} boxes, all moving: for each box {build:4.0} ns to build, {frame:4.0} ns a frame, ");
        eprintln!("{} bytes; height {}, area ratio {:.0}", stats.used_bytes / count, stats.height, stats.area_ratio);
    }
}

fn main() {
    let parts: Vec<_> = std::env::args().skip(1).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    if wants("bullet") {
        #[cfg(bullet)]
        compare::<bullet::Bullet<false>, bullet::Bullet<true>>("bullet", ["at once", "deferred"]);
        #[cfg(not(bullet))]
        eprintln!("skipping Bullet: install it and pkg-config (on Debian, libbullet-dev and pkg-config)");
    }
    if wants("parry") {
        compare::<Parry<false>, Parry<true>>("parry", ["refitting", "reinserting"]);
    }
    if wants("growth") {
        show_growth();
    }
}
