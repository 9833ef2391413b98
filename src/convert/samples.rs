//! How many samples a new grid may have, and where they lie.

use crate::Error;

pub(super) const DEFAULT_MAX_SAMPLES: u64 = 16385 * 16385;

pub(super) fn check_samples(columns: u64, rows: u64, max_samples: u64) -> Result<[usize; 2], Error> {
    let limit = max_samples.min(1 << 30);
    if columns.saturating_mul(rows) > limit {
        let size = format_args!("{columns} x {rows}");
        return Err(Error::setting("the grid's size", size, format!("at most {limit} samples")));
    }
    Ok([columns as usize, rows as usize])
}

/// Grid line `index`, as a [`HeightGrid`] places it.
pub(super) fn line(origin: f32, spacing: f32, index: usize) -> f32 {
    origin + index as f32 * spacing
}
