//! Finds the evenly spaced lines on which a list of rounded coordinates lies.

use crate::context::{Parsed, malformed};

/// How far a point may be from its line, in cells. Coordinates are often printed with few decimals.
const TOLERANCE: f64 = 0.1;

pub(super) struct Lines {
    pub first: f64,
    pub last: f64,
    pub step: f64,
    pub count: usize,
}

impl Lines {
    /// `coordinates` must be finite.
    pub fn fit(mut coordinates: Vec<f64>) -> Parsed<Self> {
        coordinates.dedup();
        coordinates.sort_unstable_by(f64::total_cmp);
        let (first, last) = (coordinates[0], coordinates[coordinates.len() - 1]);
        // Values that differ only by the noise of their arithmetic are one line.
        coordinates.dedup_by(|next, line| *next - *line <= 1e-7 * (last - first));
        let Some(mut step) = coordinates.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min) else {
            return Err(malformed("a heightmap needs 2 x 2 samples, but the points lie on one line"));
        };
        // The least gap is a rounded step, whose error would add up over a long axis. So it is refined line by line.
        let mut index = 0.0;
        for pair in coordinates.windows(2) {
            index += ((pair[1] - pair[0]) / step).round().max(1.0);
            step = (pair[1] - first) / index;
        }
        Ok(Self { first, last, step, count: (index as usize).saturating_add(1) })
    }

    /// `None` between lines.
    pub fn index(&self, coordinate: f64) -> Option<usize> {
        let place = (coordinate - self.first) / self.step;
        ((place - place.round()).abs() <= TOLERANCE).then(|| (place.round() as usize).min(self.count - 1))
    }
}
