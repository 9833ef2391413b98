//! Changes to a rectangle of a grid. Each is checked whole before anything is written.

use std::ops::Range;

use super::storage::{CUT, HeightGrid};
use crate::Error;

/// The columns and the rows of some samples or cells.
pub(crate) type Rectangle = [Range<usize>; 2];

/// A change that a grid has accepted, and so cannot fail on it.
pub(crate) enum Edit<'a> {
    Heights(Rectangle, &'a [f32]),
    Cuts(Rectangle, &'a [bool]),
}

/// Refuses a rectangle that runs backwards or beyond `counts`. `names` are for the error.
pub(super) fn check_rectangle(
    rectangle: &Rectangle,
    counts: [usize; 2],
    names: [&'static str; 2],
) -> Result<(), Error> {
    for ((range, count), name) in rectangle.iter().zip(counts).zip(names) {
        if range.start > range.end || range.end > count {
            return Err(Error::setting(name, range, format!("a range within 0..{count}")));
        }
    }
    Ok(())
}

/// Every column and row, x fastest.
fn places([columns, rows]: &Rectangle) -> impl Iterator<Item = (usize, usize)> {
    rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)))
}

impl HeightGrid {
    /// Replaces a rectangle of samples, at a cost that follows the rectangle. Nothing is allocated.
    ///
    /// `heights` run x fastest, and are as [`stored_height`](Self::stored_height) gives them: the builder's
    /// scale, origin and order are not applied. NaN makes a hole, and a number fills one.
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
    /// would refuse.
    pub fn set_heights(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        heights: &[f32],
    ) -> Result<(), Error> {
        self.accept_heights([columns, rows], heights).map(|edit| self.apply(edit))
    }

    /// Makes holes of a rectangle's cells where `cut` is true, and restores the others, at a cost that follows
    /// the rectangle. `cut` runs x fastest. Nothing is allocated.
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

    pub(crate) fn accept_heights<'a>(
        &self,
        samples: Rectangle,
        heights: &'a [f32],
    ) -> Result<Edit<'a>, Error> {
        check_rectangle(&samples, [self.columns(), self.rows()], ["columns", "rows"])?;
        Error::check_length("heights", heights.len(), samples[0].len() * samples[1].len())?;
        let limit = self.height_limit();
        if let Some(at) = heights.iter().position(|height| height.abs() > limit) {
            let (column, row) =
                (samples[0].start + at % samples[0].len(), samples[1].start + at / samples[0].len());
            return Err(Error::Height { column, row, value: heights[at], limit });
        }
        Ok(Edit::Heights(samples, heights))
    }

    pub(crate) fn accept_cuts<'a>(&self, cells: Rectangle, cut: &'a [bool]) -> Result<Edit<'a>, Error> {
        check_rectangle(&cells, [self.columns() - 1, self.rows() - 1], ["cell columns", "cell rows"])?;
        Error::check_length("cut cells", cut.len(), cells[0].len() * cells[1].len())?;
        Ok(Edit::Cuts(cells, cut))
    }

    pub(crate) fn apply(&mut self, edit: Edit<'_>) {
        let [columns, rows] = match edit {
            Edit::Heights(_, []) | Edit::Cuts(_, []) => return,
            Edit::Heights(samples, heights) => {
                places(&samples)
                    .zip(heights)
                    .for_each(|((column, row), &height)| self.store(column, row, height));
                samples
            }
            Edit::Cuts(cells, cut) => {
                places(&cells).zip(cut).for_each(|((column, row), &on)| self.set_flag(column, row, CUT, on));
                cells
            }
        };
        // A hole can leave the samples around it with no ground.
        let rim = usize::from(self.may_have_holes);
        let widened =
            |range: Range<usize>, count: usize| range.start.saturating_sub(rim)..count.min(range.end + rim);
        self.refresh_pyramid(widened(columns, self.columns()), widened(rows, self.rows()));
    }

    /// Writes both copies of a sample.
    #[inline]
    fn store(&mut self, column: usize, row: usize, height: f32) {
        let (at, height) = (row * self.columns() + column, height + 0.0);
        if let Some(pair) = self.pairs.get_mut(at) {
            pair[0] = height;
        }
        if let Some(before) = at.checked_sub(self.columns()) {
            self.pairs[before][1] = height;
        }
        self.may_have_holes |= height.is_nan();
    }
}
