//! Where the values of a caller's map lie.

use std::ops::Range;

use crate::grid::Axis;
use crate::{Error, HeightGrid};

/// A lattice of points in plan, each of which stands for the cell around it. A map on it has a value for each, x fastest.
/// It need not match any grid: fog of war is usually coarser.
#[derive(Clone, Copy, Debug)]
pub struct Raster {
    pub(super) axes: [Axis; 2],
}

impl Raster {
    /// So many columns along x and rows along z, from the x and z of the first point.
    ///
    /// # Errors
    /// A size, origin or spacing that a [`HeightGrid`] would refuse.
    pub fn new(
        size: [usize; 2],
        origin: impl Into<[f32; 2]>,
        spacing: impl Into<[f32; 2]>,
    ) -> Result<Self, Error> {
        Ok(Self { axes: Axis::both(size, origin.into(), spacing.into())? })
    }

    /// A point on each of a grid's samples.
    pub fn of_samples(grid: &HeightGrid) -> Self {
        Self { axes: [grid.x, grid.z] }
    }

    /// A point in the middle of each of a grid's cells.
    ///
    /// # Errors
    /// A grid that is one cell wide.
    pub fn of_cells(grid: &HeightGrid) -> Result<Self, Error> {
        let axes = grid.axes();
        Self::new(
            axes.map(|axis| axis.samples - 1),
            axes.map(|axis| axis.origin + 0.5 * axis.spacing),
            grid.spacing(),
        )
    }

    /// The count of points along x.
    pub fn columns(&self) -> usize {
        self.axes[0].samples
    }

    /// The count of points along z.
    pub fn rows(&self) -> usize {
        self.axes[1].samples
    }

    /// The length of a map on it.
    pub fn count(&self) -> usize {
        self.columns() * self.rows()
    }

    /// The x and z of a point.
    pub fn position(&self, column: usize, row: usize) -> [f32; 2] {
        [self.axes[0].line(column), self.axes[1].line(row)]
    }

    /// The index in a map of the cell that holds a place, unless that is off the raster.
    pub fn index_at(&self, x: f32, z: f32) -> Option<usize> {
        self.place([x, z])?;
        Some(self.axes[1].nearest_line(z) * self.columns() + self.axes[0].nearest_line(x))
    }

    /// A place as a column and a row with fractions, unless it is off the raster.
    pub(super) fn place(&self, point: [f32; 2]) -> Option<[f32; 2]> {
        let place = [0, 1].map(|axis| (point[axis] - self.axes[axis].origin) / self.axes[axis].spacing);
        (0..2)
            .all(|axis| (-0.501..=self.axes[axis].samples as f32 - 0.499).contains(&place[axis]))
            .then_some(place)
    }

    /// The columns and rows of at least the points that are within a cell of a rectangle, and of no more than two.
    pub(super) fn near(&self, min: [f32; 2], max: [f32; 2]) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let Axis { origin, spacing, samples, .. } = self.axes[axis];
            let line = |at: f32, more: f32| (((at - origin) / spacing + more) as usize).min(samples);
            line(min[axis], -0.01)..line(max[axis], 2.01)
        })
    }
}
