//! Rectangles of samples or cells.

use std::ops::Range;

use crate::Error;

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
pub(super) fn places([columns, rows]: &Rectangle) -> impl Iterator<Item = (usize, usize)> + use<> {
    let columns = columns.clone();
    rows.clone().flat_map(move |row| columns.clone().map(move |column| (column, row)))
}
