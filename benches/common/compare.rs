//! Times a piece of work beside a plainer one, and prints their ratio as a row of a Markdown table.
//!
//! The two sides take turns in one process and each keeps its best time, so a busy machine moves the ratio
//! far less than it moves the times. Criterion cannot interleave two functions, which is why it is not used.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::common::queries::BATCH_COUNT;

/// How long a side keeps its turn: enough batches to win the caches back from the other side.
const TURN: Duration = Duration::from_millis(8);
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 32;
/// A slow row stops after this long, once it has had [`MIN_ROUNDS`].
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// The highest ratio that is acceptable, and the ratio that tuning aims for.
#[derive(Clone, Copy)]
pub struct Goal {
    floor: f64,
    target: f64,
}

pub const fn goal(floor: f64, target: f64) -> Option<Goal> {
    Some(Goal { floor, target })
}

/// Nanoseconds an item: for the plain side, then for the work that the row is about.
pub type Times = [f64; 2];

/// Times the two sides of a row.
#[derive(Clone, Copy)]
pub struct Timer {
    /// Runs each side once, only to show that it works.
    once: bool,
}

impl Timer {
    /// Calls `run(side, batch)`, which handles `items` items. Side 0 is the plain one.
    pub fn turns(self, items: usize, mut run: impl FnMut(usize, usize)) -> Times {
        let mut best = [f64::INFINITY; 2];
        // One counter for both sides, so that neither gets the cache lines that the other just fetched.
        let mut batches = (0..BATCH_COUNT).cycle();
        let row_start = Instant::now();
        for round in 1..=MAX_ROUNDS {
            for (side, best) in best.iter_mut().enumerate() {
                let turn_start = Instant::now();
                for batch in batches.by_ref() {
                    let start = Instant::now();
                    run(side, batch);
                    *best = best.min(start.elapsed().as_secs_f64() * 1e9 / items as f64);
                    if self.once || turn_start.elapsed() >= TURN {
                        break;
                    }
                }
            }
            if self.once || (round >= MIN_ROUNDS && row_start.elapsed() >= TIME_LIMIT) {
                break;
            }
        }
        best
    }
}

/// The rows of one benchmark.
pub struct Table {
    filters: Vec<String>,
    timer: Timer,
    rows_run: usize,
}

impl Table {
    /// Reads `[--test] [NAME...]`. With names, only the rows that contain one of them are run.
    pub fn from_arguments() -> Self {
        let (flags, filters): (Vec<_>, Vec<_>) =
            std::env::args().skip(1).partition(|word| word.starts_with('-'));
        // `cargo bench` passes `--bench`, and `cargo test --benches` does not.
        let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
        let once = has("--test") || !has("--bench");
        println!("| work | beside | work, ns | beside, ns | ratio | floor | target | floor met |");
        println!("|---|---|--:|--:|--:|--:|--:|---|");
        Self { filters, timer: Timer { once }, rows_run: 0 }
    }

    /// `measure` builds its own scenes, so that a row which is filtered out costs nothing.
    pub fn row(
        &mut self,
        work: &str,
        beside: &str,
        goal: Option<Goal>,
        measure: impl FnOnce(Timer) -> Times,
    ) {
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| work.contains(filter)) {
            return;
        }
        self.rows_run += 1;
        let [plain, time] = measure(self.timer);
        let ratio = time / plain;
        let verdict = goal.map_or("| |".to_owned(), |Goal { floor, target }| {
            let met = match (self.timer.once, ratio <= floor) {
                (true, _) => "not judged",
                (false, true) => "yes",
                (false, false) => "NO",
            };
            format!("{floor} | {target} | {met}")
        });
        println!("| {work} | {beside} | {time:.2} | {plain:.2} | {ratio:.2} | {verdict} |");
    }

    /// Fails if the filters matched nothing. A missed floor is only printed, since machines differ.
    pub fn finish(self) -> ExitCode {
        if self.rows_run == 0 {
            eprintln!("No row's name contains any of {:?}.", self.filters);
            return ExitCode::FAILURE;
        }
        ExitCode::SUCCESS
    }
}
