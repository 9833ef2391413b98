//! Changes to a rectangle of a grid. Each is checked whole before anything is written.

use std::ops::Range;

use super::rectangle::{CellBounds, Rectangle, places};
use super::storage::{CUT, ENCLOSED, HeightGrid};
use crate::Error;
use crate::simd::has_room;

/// A change that a grid has accepted, and so cannot fail on it.
pub(crate) enum Edit<'a> {
    Heights(Rectangle, &'a [f32]),
    Cuts(Rectangle, &'a [bool]),
    Materials(Rectangle, &'a [u8]),
}

impl HeightGrid {
    /// Replaces a rectangle of samples, at a cost that follows the rectangle. Nothing is allocated, but for a
    /// compact grid's first hole.
    ///
    /// `heights` run x fastest, and are as [`stored_height`](Self::stored_height) gives them: the builder's
    /// scale, origin and order are not applied. NaN makes a hole, and a number fills one. A compact
    /// grid rounds each to its nearest level.
    ///
    /// ```
    /// use groundline::{Ground, HeightGrid};
    ///
    /// let mut grid = HeightGrid::builder(9, 9).build(&[0.0; 81])?;
    /// grid.set_heights(4..6, 2..3, &[-1.0, -2.0])?;
    /// assert_eq!(grid.height_at(4.5, 2.0), Some(-1.5));
    /// # Ok::<(), groundline::Error>(())
    /// ```
    ///
    /// # Errors
    /// A range that runs backwards or off the grid; a slice of the wrong length; a height that the builder
    /// would refuse, such as one outside the levels of a compact grid.
    pub fn set_heights(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        heights: &[f32],
    ) -> Result<(), Error> {
        self.accept_heights([columns, rows], heights).map(|edit| self.apply(edit))
    }

    /// Makes holes of a rectangle's cells where `cut` is true, and restores the others, at a cost that
    /// follows the rectangle. `cut` runs x fastest. Nothing is allocated, but the first time on a compact grid.
    ///
    /// # Errors
    /// A range that runs backwards or off the grid's `columns - 1` by `rows - 1` cells; a slice of the wrong
    /// length.
    pub fn set_cut_cells(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        cut: &[bool],
    ) -> Result<(), Error> {
        self.accept_cuts([columns, rows], cut).map(|edit| self.apply(edit))
    }

    /// Replaces the materials of a rectangle's cells, x fastest. A grid that had none takes a byte a cell for them.
    ///
    /// # Errors
    /// As for [`set_cut_cells`](Self::set_cut_cells); too little memory.
    pub fn set_materials(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        materials: &[u8],
    ) -> Result<(), Error> {
        self.accept_materials([columns, rows], materials).map(|edit| self.apply(edit))
    }

    pub(crate) fn accept_heights<'a>(
        &self,
        samples: Rectangle,
        heights: &'a [f32],
    ) -> Result<Edit<'a>, Error> {
        self.check_samples(&samples, heights.len())?;
        places(&samples)
            .zip(heights)
            .try_for_each(|(sample, &height)| self.check_height(sample.into(), height))?;
        self.check_room(self.samples.lacks_holes() && heights.iter().any(|height| height.is_nan()), 3)?;
        Ok(Edit::Heights(samples, heights))
    }

    pub(crate) fn accept_cuts<'a>(&self, cells: Rectangle, cut: &'a [bool]) -> Result<Edit<'a>, Error> {
        self.check_cells(&cells, "cut cells", cut.len())?;
        self.check_room(self.cuts.memory_bytes() == 0, 1)?;
        Ok(Edit::Cuts(cells, cut))
    }

    pub(crate) fn accept_materials<'a>(
        &self,
        cells: Rectangle,
        materials: &'a [u8],
    ) -> Result<Edit<'a>, Error> {
        self.check_cells(&cells, "materials", materials.len())?;
        self.check_room(self.materials.is_empty(), 1)?;
        Ok(Edit::Materials(cells, materials))
    }

    /// Refuses an edit that `grows` the grid, if there are not so many free bytes for each sample.
    fn check_room(&self, grows: bool, bytes: usize) -> Result<(), Error> {
        if grows && !has_room(self.columns() * self.rows() * bytes) {
            return Err(Error::no_memory("the grid's size", [self.columns(), self.rows()]));
        }
        Ok(())
    }

    pub(crate) fn apply(&mut self, edit: Edit<'_>) {
        let had_holes = self.has_holes();
        let [columns, rows] = match edit {
            Edit::Heights(_, []) | Edit::Cuts(_, []) | Edit::Materials(_, []) => return,
            Edit::Materials(cells, materials) => {
                let width = self.columns() - 1;
                self.materials.resize(width * (self.rows() - 1), 0);
                let cells = places(&cells).zip(materials);
                return cells
                    .for_each(|((column, row), &material)| self.materials[row * width + column] = material);
            }
            Edit::Heights(samples, heights) => {
                self.write_heights(&samples, heights);
                samples
            }
            Edit::Cuts(cells, cut) => {
                let [columns, rows] = &cells;
                self.write_cuts(&cells, |column, row| {
                    cut[(row - rows.start) * columns.len() + column - columns.start]
                });
                cells
            }
        };
        // A hole can leave the samples around it with no ground.
        let rim = usize::from(had_holes || self.has_holes());
        let widened =
            |range: Range<usize>, count: usize| range.start.saturating_sub(rim)..count.min(range.end + rim);
        self.refresh_pyramid(widened(columns, self.columns()), widened(rows, self.rows()));
    }

    fn write_heights(&mut self, [columns, rows]: &Rectangle, heights: &[f32]) {
        for (row, heights) in rows.clone().zip(heights.chunks(columns.len())) {
            if self.nan_samples > 0 {
                self.nan_samples -=
                    columns.clone().filter(|&column| self.height(column, row).is_nan()).count();
            }
            self.samples.set_run(columns.start, row, heights);
        }
        self.nan_samples += heights.iter().filter(|height| height.is_nan()).count();
    }

    /// Cuts or restores a rectangle of cells, and updates [`ENCLOSED`] in every cell that this can affect.
    pub(super) fn write_cuts(&mut self, cells: &Rectangle, is_cut: impl Fn(usize, usize) -> bool) {
        let width = self.columns();
        self.cuts.grow(width * (self.rows() - 1));
        for (column, row) in places(cells) {
            let (was_cut, cut) = (self.is_cut(column, row), is_cut(column, row));
            self.cut_cells = self.cut_cells + usize::from(cut) - usize::from(was_cut);
            self.cuts.set(row * width + column, if cut { CUT } else { 0 });
            if cut {
                self.cut_bounds = Some(CellBounds::grown(self.cut_bounds, column, row));
            }
        }
        self.cut_bounds.take_if(|_| self.cut_cells == 0);
        let affected = [(&cells[0], width), (&cells[1], self.rows())];
        for (column, row) in
            places(&affected.map(|(cells, samples)| cells.start..(samples - 1).min(cells.end + 1)))
        {
            if self.is_cut(column, row) {
                let mut around =
                    places(&[column.saturating_sub(1)..column + 1, row.saturating_sub(1)..row + 1]);
                let enclosed = around.all(|(column, row)| self.is_cut(column, row));
                self.cuts.set(row * width + column, if enclosed { CUT | ENCLOSED } else { CUT });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::HeightGrid;

    /// Holes decide which kernel runs, and no answer shows that.
    #[test]
    fn filling_the_last_hole_leaves_none() {
        let mut grid =
            HeightGrid::builder(3, 3).cut_cells(&[true, false, false, false]).build(&[f32::NAN; 9]).unwrap();
        grid.set_heights(0..3, 2..3, &[f32::NAN; 3]).unwrap();
        grid.set_cut_cells(0..2, 0..1, &[true; 2]).unwrap();
        assert_eq!((grid.nan_samples, grid.cut_cells), (9, 2));
        grid.set_heights(0..3, 0..3, &[1.0; 9]).unwrap();
        assert!(grid.has_holes());
        grid.set_cut_cells(0..2, 0..2, &[false; 4]).unwrap();
        assert!(!grid.has_holes());
    }
}
