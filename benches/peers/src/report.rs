//! The results, and their Markdown tables.

use std::time::Duration;

use crate::contender::{Contender, Goal};

#[derive(Clone)]
pub struct Timing {
    pub who: Contender,
    pub call: String,
    /// The best time for one query, or for one triangle of a build.
    pub nanoseconds: f64,
}

impl Timing {
    pub fn record(&mut self, time: Duration, items: usize) {
        self.nanoseconds = self.nanoseconds.min(time.as_secs_f64() * 1e9 / items as f64);
    }
}

/// One kind of work, with each contender's best call.
pub struct Row {
    pub name: String,
    pub timings: Vec<Timing>,
    goals: Vec<Goal>,
}

impl Row {
    /// Prints every call's time, and keeps the best of each contender.
    pub fn new(name: String, calls: Vec<Timing>, goals: &[Goal]) -> Self {
        let mut timings: Vec<Timing> = Vec::new();
        for call in calls {
            println!("{:>12.2} ns  {} {}", call.nanoseconds, call.who, call.call);
            match timings.iter_mut().find(|best| best.who == call.who) {
                Some(best) if call.nanoseconds < best.nanoseconds => *best = call,
                Some(_) => {}
                None => timings.push(call),
            }
        }
        Self { name, timings, goals: goals.to_vec() }
    }

    /// A table line for each back end against each peer.
    fn lines(&self) -> Vec<Vec<String>> {
        let mut lines = Vec::new();
        for (ours, backend) in self.timings.iter().filter_map(|ours| Some((ours, ours.who.backend()?))) {
            let is_peer = |who| match who {
                Contender::Groundline(_) => false,
                Contender::OneThread(other) => other == backend,
                _ => true,
            };
            let timed = self.timings.iter().map(|timing| timing.who);
            let not_run = self.goals.iter().map(|goal| goal.peer).filter(|&who| self.timing(who).is_none());
            for who in timed.chain(not_run).filter(|&who| is_peer(who)) {
                let mut line = vec![self.name.clone(), backend.to_string(), figure(ours.nanoseconds)];
                let ratio = self.timing(who).map(|peer| peer.nanoseconds / ours.nanoseconds);
                line.extend(match self.timing(who) {
                    Some(peer) if peer.call.is_empty() => [who.to_string(), figure(peer.nanoseconds)],
                    Some(peer) => [format!("{who} ({})", peer.call), figure(peer.nanoseconds)],
                    None => [who.to_string(), String::new()],
                });
                line.push(ratio.map(figure).unwrap_or_default());
                line.extend(match self.goals.iter().find(|goal| goal.peer == who) {
                    Some(goal) => goal.scaled(backend).map(|wanted| verdict(ratio, wanted)),
                    None => Default::default(),
                });
                lines.push(line);
            }
        }
        lines
    }

    fn timing(&self, who: Contender) -> Option<&Timing> {
        self.timings.iter().find(|timing| timing.who == who)
    }
}

fn verdict(ratio: Option<f64>, wanted: f64) -> String {
    let word = ratio.map_or("not run", |ratio| if ratio >= wanted { "met" } else { "MISSED" });
    format!("{} {word}", figure(wanted))
}

/// About three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

/// What one library's structure over one scene costs.
pub struct Cost {
    pub scene: String,
    pub structure: String,
    pub build_time: Duration,
    /// For a sample of a grid or a triangle of a mesh.
    pub bytes_each: f64,
    pub byte_limit: Option<f64>,
    /// How many points on shared edges and vertices were missed, and how many were tried.
    pub leaks: Option<[usize; 2]>,
}

impl Cost {
    fn line(&self) -> Vec<String> {
        vec![
            self.scene.clone(),
            self.structure.clone(),
            figure(self.build_time.as_secs_f64() * 1e3),
            figure(self.bytes_each),
            (self.byte_limit)
                .map(|limit| format!("{limit} {}", if self.bytes_each <= limit { "met" } else { "MISSED" }))
                .unwrap_or_default(),
            self.leaks.map(|[missed, tried]| format!("{missed} of {tried}")).unwrap_or_default(),
        ]
    }
}

#[derive(Default)]
pub struct Report {
    pub rows: Vec<Row>,
    pub costs: Vec<Cost>,
}

impl Report {
    pub fn markdown(&self) -> String {
        let times = table(
            &["work", "back end", ">ns", "against", ">ns", ">ratio", ">floor", ">target"],
            self.rows.iter().flat_map(Row::lines).collect(),
        );
        let costs = table(
            &["scene", "structure", ">build, ms", ">bytes a sample or triangle", ">limit", ">leaks"],
            self.costs.iter().map(Cost::line).collect(),
        );
        format!("{times}\n{costs}")
    }
}

/// A padded table. A heading that starts with `>` aligns its column to the right.
fn table(headings: &[&str], mut lines: Vec<Vec<String>>) -> String {
    lines.insert(0, headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect());
    lines.insert(1, vec!["---".to_owned(); headings.len()]);
    for (column, heading) in headings.iter().enumerate() {
        let width = lines.iter().map(|line| line[column].len()).max().unwrap_or_default();
        let is_right = heading.starts_with('>');
        for cell in lines.iter_mut().map(|line| &mut line[column]) {
            *cell = if is_right { format!("{cell:>width$}") } else { format!("{cell:<width$}") };
        }
        lines[1][column] = "-".repeat(width - 1) + if is_right { ":" } else { "-" };
    }
    lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect()
}
