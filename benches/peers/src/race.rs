//! Checking and timing the contenders of one row.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::common::queries::{BATCH_COUNT, BATCH_LEN};
use rivals::timed;

use crate::Outcome;
use crate::answers::{Answers, Match};
use crate::contender::{Contender, Goal};
use crate::options::Options;
use crate::report::{Row, Timing};

/// A turn lasts this long for each standard batch's worth of lanes. That is several batches of a fast
/// contender, which warms the caches and lets the scheduler spread its threads over the cores.
const TURN: Duration = Duration::from_millis(40);

/// A call that is this much slower than its peer's best after two rounds gets no more turns.
const HOPELESS: f64 = 1.3;

/// The share of lanes that may differ: random points do land on edges, and some lines graze the ground.
const ALLOWED_SHARE: f64 = 0.002;

/// Answers the batch of the given number.
type Run<'a, Out> = Box<dyn FnMut(usize, &mut Out) + 'a>;

struct Entry<'a, Out> {
    timing: Timing,
    run: Run<'a, Out>,
    is_checked: bool,
}

pub struct Race<'a, Out> {
    options: &'a Options,
    name: String,
    batch_len: usize,
    on_edges: bool,
    entries: Vec<Entry<'a, Out>>,
}

impl<'a, Out: Answers> Race<'a, Out> {
    pub fn new(options: &'a Options, name: &str, batch_len: usize) -> Self {
        Self { options, name: name.to_owned(), batch_len, on_edges: false, entries: Vec::new() }
    }

    /// Says that many points lie on edges, where peers may leak or pick either face.
    pub fn expect_edges(&mut self) {
        self.on_edges = true;
    }

    /// Adds one way to do the work. Its answers must agree with those of the first one added.
    pub fn enter(&mut self, who: Contender, call: &str, run: impl FnMut(usize, &mut Out) + 'a) {
        self.push(who, call, Box::new(run), true);
    }

    /// Adds a yardstick that answers a different question.
    pub fn enter_unchecked(&mut self, who: Contender, call: &str, run: impl FnMut(usize, &mut Out) + 'a) {
        self.push(who, call, Box::new(run), false);
    }

    fn push(&mut self, who: Contender, call: &str, run: Run<'a, Out>, is_checked: bool) {
        if self.options.wants(who) {
            let timing = Timing { who, call: call.to_owned(), nanoseconds: f64::INFINITY };
            self.entries.push(Entry { timing, run, is_checked });
        }
    }

    pub fn run(mut self, goals: &[Goal]) -> Outcome<Row> {
        println!("{}", self.name);
        self.check()?;
        let mut out = Out::with_len(self.batch_len);
        let turn = TURN * self.batch_len.div_ceil(BATCH_LEN) as u32;
        // One counter for all, so that nobody gets the cache lines that the last contender just fetched.
        let mut batches = (0..BATCH_COUNT).cycle();
        for round in 0..self.options.rounds() {
            let timings: Vec<Timing> = self.entries.iter().map(|entry| entry.timing.clone()).collect();
            for Entry { timing, run, .. } in &mut self.entries {
                let beats = |other: &Timing| other.nanoseconds * HOPELESS < timing.nanoseconds;
                if round >= 2 && timings.iter().any(|other| other.who == timing.who && beats(other)) {
                    continue;
                }
                let start = Instant::now();
                for batch in batches.by_ref().take_while(|_| start.elapsed() < turn) {
                    let ((), time) = timed(|| run(batch, black_box(&mut out)));
                    timing.record(time, self.batch_len);
                }
            }
        }
        Ok(Row::new(self.name, self.entries.into_iter().map(|entry| entry.timing).collect(), goals))
    }

    fn check(&mut self) -> Outcome {
        let mut first = None;
        for entry in self.entries.iter_mut().filter(|entry| entry.is_checked) {
            let (Timing { who, call, .. }, mut out) = (&entry.timing, Out::with_len(self.batch_len));
            (entry.run)(0, &mut out);
            let Some((first_who, expected)) = &first else {
                first = Some((*who, out));
                continue;
            };
            let count =
                |kind| (0..self.batch_len).filter(|&lane| out.compare(expected, lane) == kind).count();
            let [other_face, fell, different] =
                [Match::OtherFace, Match::FellThrough, Match::Different].map(count);
            if other_face + fell + different == 0 {
                continue;
            }
            let message = format!(
                "{who} {call}: of {} answers, {fell} fall through, {other_face} are on another face and \
                 {different} differ otherwise from {first_who}",
                self.batch_len
            );
            let wrong = if self.on_edges { different } else { other_face + fell + different };
            if who.backend().is_some() || wrong as f64 > ALLOWED_SHARE * self.batch_len as f64 {
                return Err(format!("{}: {message}", self.name).into());
            }
            println!("    {message}");
        }
        Ok(())
    }
}
