//! Copies of a rectangle of a grid, in the form that its edits take.

use std::ops::Range;

use super::rectangle::{Rectangle, check_rectangle, places};
use super::storage::HeightGrid;
use crate::Error;
use crate::simd::NAN;

impl HeightGrid {
    /// Fills `heights` as [`set_heights`](Self::set_heights) takes them, which then restores the same ground.
    ///
    /// # Errors
    /// A range that runs backwards or off the grid; a slice of the wrong length.
    pub fn read_heights(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        heights: &mut [f32],
    ) -> Result<(), Error> {
        let samples = [columns, rows];
        self.check_samples(&samples, heights.len())?;
        fill(&samples, heights, |column, row| self.stored_height(column, row).unwrap_or(NAN));
        Ok(())
    }

    /// Fills `cut` as [`set_cut_cells`](Self::set_cut_cells) takes it.
    ///
    /// # Errors
    /// A range that runs backwards or off the grid's cells; a slice of the wrong length.
    pub fn read_cut_cells(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        cut: &mut [bool],
    ) -> Result<(), Error> {
        let cells = [columns, rows];
        self.check_cells(&cells, "cut cells", cut.len())?;
        fill(&cells, cut, |column, row| self.is_cut(column, row));
        Ok(())
    }

    /// Fills `materials` as [`set_materials`](Self::set_materials) takes them; with 0 if the grid has none.
    ///
    /// # Errors
    /// As for [`read_cut_cells`](Self::read_cut_cells).
    pub fn read_materials(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        materials: &mut [u8],
    ) -> Result<(), Error> {
        let cells = [columns, rows];
        self.check_cells(&cells, "materials", materials.len())?;
        fill(&cells, materials, |column, row| self.material(column, row).unwrap_or(0));
        Ok(())
    }

    /// Refuses a rectangle of samples that is off the grid, or that has not `len` of them.
    pub(super) fn check_samples(&self, samples: &Rectangle, len: usize) -> Result<(), Error> {
        check_rectangle(samples, [self.columns(), self.rows()], ["columns", "rows"])?;
        Error::check_length("heights", len, samples[0].len() * samples[1].len())
    }

    /// The same for cells.
    pub(super) fn check_cells(&self, cells: &Rectangle, what: &'static str, len: usize) -> Result<(), Error> {
        check_rectangle(cells, [self.columns() - 1, self.rows() - 1], ["cell columns", "cell rows"])?;
        Error::check_length(what, len, cells[0].len() * cells[1].len())
    }
}

fn fill<T>(rectangle: &Rectangle, values: &mut [T], value: impl Fn(usize, usize) -> T) {
    places(rectangle).zip(values).for_each(|((column, row), slot)| *slot = value(column, row));
}
