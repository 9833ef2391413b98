//! The orientation tag of TIFF and Exif, which says on which sides the stored rows and columns start.

use super::context::{Parsed, malformed};
use super::memory;

/// The tag's value, from 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orientation(u8);

impl Default for Orientation {
    /// Rows start at the top, and columns at the left.
    fn default() -> Self {
        Self(1)
    }
}

impl Orientation {
    /// Some programs write 0 for "not stated".
    pub fn new(tag: u64) -> Parsed<Self> {
        match tag {
            0..=8 => Ok(Self((tag as u8).max(1))),
            _ => Err(malformed(format!("the orientation is {tag}, but must be from 1 to 8"))),
        }
    }

    /// A pair along the stored columns and rows, such as their counts, as it is shown.
    pub fn sides<T>(self, [across, down]: [T; 2]) -> [T; 2] {
        if self.0 > 4 { [down, across] } else { [across, down] }
    }

    /// The index of the stored pixel that is shown at `index`, in a picture that is stored with this size.
    #[inline]
    pub fn stored_index(self, index: usize, [columns, rows]: [usize; 2]) -> usize {
        if self == Self::default() {
            return index;
        }
        let [width, _] = self.sides([columns, rows]);
        let [column, row] = self.sides([index % width, index / width]);
        let column = if matches!(self.0, 2 | 3 | 7 | 8) { columns - 1 - column } else { column };
        let row = if matches!(self.0, 3 | 4 | 6 | 7) { rows - 1 - row } else { row };
        row * columns + column
    }

    /// The samples in the order in which they are shown.
    pub fn show(self, stored: &[f32], size: [usize; 2]) -> Parsed<Vec<f32>> {
        memory::collect((0..stored.len()).map(|index| stored[self.stored_index(index, size)]))
    }
}
