//! Any mesh, sampled on a lattice.

use super::floors::{floors, no_floors};
use super::samples::{DEFAULT_MAX_SAMPLES, check_samples, line};
use super::{Conversion, deviation};
use crate::simd::table;
use crate::{Error, Ground, HeightGrid, Output, Outside, Probes, Surface, TriangleMesh};

/// Samples the top of any mesh into a grid, and measures the worst error in height.
///
/// The grid starts at the floors' least x and z and covers them, so it may reach up to a cell further.
/// A sample with no floor under it is a hole.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Bake {
    spacing: [f32; 2],
    surface: Surface,
    outside: Outside,
    max_samples: u64,
}

impl Bake {
    /// A bake with this distance between samples along x and along z.
    pub fn new(spacing_x: f32, spacing_z: f32) -> Self {
        let spacing = [spacing_x, spacing_z];
        Self { spacing, surface: Surface::Bilinear, outside: Outside::Miss, max_samples: DEFAULT_MAX_SAMPLES }
    }

    /// The grid's surface, for which the error is measured. Default: [`Surface::Bilinear`].
    pub fn surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// What the grid answers beyond its border. Default: [`Outside::Miss`].
    pub fn outside(self, outside: Outside) -> Self {
        Self { outside, ..self }
    }

    /// The most samples in the grid. Default: 16385 x 16385.
    pub fn max_samples(self, max_samples: u64) -> Self {
        Self { max_samples, ..self }
    }

    /// Makes the grid.
    ///
    /// # Errors
    /// [`Error::Setting`] if the mesh has no floor, or the spacing is not positive, gives too many samples
    /// for the limit or the memory,
    /// or is so coarse that no cell has ground.
    pub fn convert(&self, mesh: &TriangleMesh) -> Result<Conversion, Error> {
        if !self.spacing.iter().all(|spacing| spacing.is_finite() && *spacing > 0.0) {
            return Err(Error::setting("spacing", self.spacing, "finite and positive"));
        }
        let corners = floors(mesh).flat_map(|(_, corners)| corners).map(|[x, _, z]| ([x, z], [x, z]));
        let (low, high) = corners
            .reduce(|(low, high), (at, _)| {
                let least = |axis: usize| if at[axis] < low[axis] { at[axis] } else { low[axis] };
                let most = |axis: usize| if at[axis] > high[axis] { at[axis] } else { high[axis] };
                ([0, 1].map(least), [0, 1].map(most))
            })
            .ok_or_else(no_floors)?;
        let count = |axis: usize| lines_to_cover(low[axis], high[axis], self.spacing[axis]);
        let [columns, rows] = check_samples(count(0), count(1), self.max_samples)?;

        // The last line may lie beyond the mesh. It takes the border's heights, so that no strip is lost.
        let probe = |axis: usize, index| line(low[axis], self.spacing[axis], index).min(high[axis]);
        let mut heights = table(0.0, [columns, rows])?;
        let (mut x, mut z) = (table(0.0, [columns, 1])?, table(0.0, [columns, 1])?);
        (0..columns).for_each(|column| x[column] = probe(0, column));
        for (row, heights) in heights.chunks_mut(columns).enumerate() {
            z.fill(probe(1, row));
            mesh.sample(Probes::new(&x, &z), Output::new().height(heights))?;
        }
        let grid = HeightGrid::builder(columns, rows)
            .spacing(self.spacing[0], self.spacing[1])
            .origin([low[0], 0.0, low[1]])
            .surface(self.surface)
            .outside(self.outside)
            .build(&heights)?;
        let worst = deviation::measure(mesh, &grid)?;
        if !worst.has_common_ground {
            return Err(Error::setting("spacing", self.spacing, "fine enough for a cell to fit on the mesh"));
        }
        Ok(Conversion { grid, worst })
    }
}

fn lines_to_cover(low: f32, high: f32, spacing: f32) -> u64 {
    let cells = ((f64::from(high) - f64::from(low)) / f64::from(spacing)).floor() as u64;
    let reaches = cells > 0 && line(low, spacing, cells as usize) >= high;
    cells.saturating_add(if reaches { 1 } else { 2 })
}
