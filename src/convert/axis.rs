//! Finds the evenly spaced lines that most vertices lie on, along one axis.
//!
//! Every estimate is a median or a majority, so that a stray vertex is named rather than fitted.

use super::samples::line;

pub(super) struct Axis {
    pub origin: f32,
    pub spacing: f32,
    pub count: u64,
    /// How far from its line a vertex may be.
    slack: f64,
}

/// A coordinate, how many vertices have it, and the line that it is taken to be on.
#[derive(Clone, Copy)]
struct Mark {
    value: f64,
    votes: usize,
    line: f64,
}

impl Axis {
    /// `coordinates` has one for each vertex, and `widths` the extent of each triangle. Neither is empty.
    pub fn fit(mut coordinates: Vec<f32>, widths: Vec<f64>, tolerance: f32) -> Self {
        coordinates.sort_unstable_by(f32::total_cmp);
        let marks: Vec<_> = (coordinates.chunk_by(|a, b| a == b))
            .map(|run| Mark { value: run[0].into(), votes: run.len(), line: 0.0 })
            .collect();
        let width = median(widths);
        let lines = find_lines(&marks, width);
        let pairs = lines.iter().zip(&lines[(lines.len() / 2).max(1)..]);
        let slopes: Vec<_> = pairs.map(|(a, b)| (b.value - a.value) / (b.line - a.line)).collect();
        let spacing = if slopes.is_empty() { width } else { median(slopes) };
        let start = median(lines.iter().map(|mark| mark.value - mark.line * spacing).collect());

        let farthest = lines.iter().fold(0.0_f64, |most, mark| most.max(mark.value.abs()));
        let rounding = 4.0 * f64::from(f32::EPSILON) * farthest;
        let slack = (f64::from(tolerance) * spacing).max(rounding).min(spacing / 4.0);
        let is_straight = |mark: &&Mark| (start + mark.line * spacing - mark.value).abs() <= slack;
        let straight: Vec<Mark> = lines.iter().filter(is_straight).copied().collect();
        let straight = if straight.is_empty() { &lines } else { &straight };
        let (first, last) = (straight[0], straight[straight.len() - 1]);
        let cells = last.line - first.line;
        let spacing = if cells > 0.0 { (last.value - first.value) / cells } else { spacing };
        let spacing = best_spacing(straight, spacing as f32);
        Self { origin: first.value as f32, spacing, count: (cells as u64).saturating_add(1), slack }
    }

    pub fn line(&self, index: u64) -> f32 {
        line(self.origin, self.spacing, index as usize)
    }

    /// The line that `coordinate` is on, or else the place of the nearest one.
    pub fn index_of(&self, coordinate: f32) -> Result<u64, f32> {
        let cells = (f64::from(coordinate) - f64::from(self.origin)) / f64::from(self.spacing);
        let index = (cells.round() as u64).min(self.count - 1);
        let nearest = self.line(index);
        if (f64::from(coordinate) - f64::from(nearest)).abs() <= self.slack {
            Ok(index)
        } else {
            Err(nearest)
        }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = (values.len() - 1) / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// The most popular mark of each line, in order. Counting from line to line keeps an error in `width` from
/// adding up.
fn find_lines(marks: &[Mark], width: f64) -> Vec<Mark> {
    let anchor = (0..marks.len()).rev().max_by_key(|&index| marks[index].votes).unwrap_or(0);
    let follow = |lines: &mut Vec<Mark>, mark: &Mark| {
        let newest = lines.len() - 1;
        let last = lines[newest];
        let cells = (mark.value - last.value) / width;
        if (cells - cells.round()).abs() > 0.25 {
            return;
        }
        let mark = Mark { line: last.line + cells.round(), ..*mark };
        if mark.line != last.line {
            lines.push(mark);
        } else if mark.votes > last.votes {
            lines[newest] = mark;
        }
    };
    let mut lines = vec![marks[anchor]];
    marks[..anchor].iter().rev().for_each(|mark| follow(&mut lines, mark));
    lines.reverse();
    marks[anchor + 1..].iter().for_each(|mark| follow(&mut lines, mark));
    lines
}

/// The spacing near `estimate` whose `f32` lines match best. Of equals, the one with the fewest digits.
fn best_spacing(lines: &[Mark], estimate: f32) -> f32 {
    let first = lines[0];
    let overshoots = |spacing: f32| {
        let placed = move |mark: &Mark| line(first.value as f32, spacing, (mark.line - first.line) as usize);
        lines.iter().map(move |mark| f64::from(placed(mark)) - mark.value)
    };
    let misfit = |spacing: f32| overshoots(spacing).fold(0.0_f64, |worst, by| worst.max(by.abs()));
    let rounded = (0..8).filter_map(|digits| format!("{estimate:.digits$e}").parse().ok());
    let mut best =
        rounded.chain([estimate]).min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(estimate);

    // Lines move one way as the spacing grows, so bisection finds the least spacing that leaves none short.
    let falls_short = |spacing: f32| overshoots(spacing).any(|by| by < 0.0);
    let (mut low, mut high) = ((estimate * 0.75).to_bits(), (estimate * 1.25).to_bits());
    while low < high {
        let middle = low + (high - low) / 2;
        if falls_short(f32::from_bits(middle)) { low = middle + 1 } else { high = middle }
    }
    if misfit(f32::from_bits(low)) == 0.0 && misfit(best) > 0.0 {
        best = f32::from_bits(low);
    }
    best
}
