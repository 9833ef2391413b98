//! `--nearest`: a grid's nearest sample in place of interpolation.

use groundline::HeightGrid;

/// Moves each point onto its nearest sample, and gives that sample's height unless it is a hole. A sample stands
/// for the cell around it, so the grid reaches half a cell beyond its border; a point further out stays out.
pub fn snap(grid: &HeightGrid, x: &mut [f32], z: &mut [f32]) -> Vec<Option<f32>> {
    let ([origin_x, _, origin_z], [across, down]) = (grid.origin(), grid.spacing());
    let onto_line = |at: &mut f32, origin: f32, spacing: f32, count: usize| {
        let line = ((f64::from(*at) - f64::from(origin)) / f64::from(spacing) + 0.5).floor();
        (0.0..count as f64).contains(&line).then(|| {
            *at = origin + line as f32 * spacing;
            line as usize
        })
    };
    let height = |(x, z)| {
        let (column, row) =
            (onto_line(x, origin_x, across, grid.columns()), onto_line(z, origin_z, down, grid.rows()));
        grid.stored_height(column?, row?)
    };
    x.iter_mut().zip(z).map(height).collect()
}
