//! Rectangles of samples or cells.

use std::ops::Range;

use crate::Error;
use crate::simd::Ints;

/// The columns and the rows of some samples or cells.
pub(crate) type Rectangle = [Range<usize>; 2];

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
pub(crate) fn places([columns, rows]: &Rectangle) -> impl Iterator<Item = (usize, usize)> + use<> {
    let columns = columns.clone();
    rows.clone().flat_map(move |row| columns.clone().map(move |column| (column, row)))
}

/// The least and the greatest column and row of some cells.
#[derive(Clone, Copy)]
pub(super) struct CellBounds([[u32; 2]; 2]);

impl CellBounds {
    /// `bounds`, grown to hold one more cell.
    pub(super) fn grown(bounds: Option<Self>, column: usize, row: usize) -> Self {
        let cell = [column as u32, row as u32];
        let Self([least, greatest]) = bounds.unwrap_or(Self([cell; 2]));
        Self([
            [0, 1].map(|axis| least[axis].min(cell[axis])),
            [0, 1].map(|axis| greatest[axis].max(cell[axis])),
        ])
    }

    #[inline(always)]
    pub(super) fn contain<I: Ints>(self, column: I, row: I) -> I::M {
        // A number below the least wraps round, so one unsigned comparison tests both ends.
        let Self([least, greatest]) = self;
        let (column, row) = (column - least[0], row - least[1]);
        column.at_most(greatest[0] - least[0]).eq(column) & row.at_most(greatest[1] - least[1]).eq(row)
    }
}
