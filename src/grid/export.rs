//! A grid's surface as triangles.

use super::storage::HeightGrid;
use super::surface::Surface;
use crate::Error;
use crate::simd::large_vec;

type Triangles = (Vec<[f32; 3]>, Vec<[u32; 3]>);

impl HeightGrid {
    /// The surface for a renderer: positions, and triangles that run counter-clockwise seen from above.
    ///
    /// Position `row * columns + column` is that sample; a hole's is at the origin's height, and no triangle
    /// uses it. Triangles come cell by cell, so without holes they are numbered as
    /// [`Output::triangle`](crate::Output::triangle) numbers them. A bilinear patch is not flat: its cell is
    /// split along the main diagonal, and matches the queries only along the cell's sides.
    ///
    /// # Panics
    /// If there is too little memory. [`try_triangles`](Self::try_triangles) returns that as an error.
    pub fn triangles(&self) -> Triangles {
        self.try_triangles().unwrap_or_else(|error| panic!("{error}"))
    }

    /// [`triangles`](Self::triangles), which take 36 bytes a sample, for a grid that may be too large for them.
    ///
    /// # Errors
    /// Too little memory.
    pub fn try_triangles(&self) -> Result<Triangles, Error> {
        let (columns, rows) = (self.columns(), self.rows());
        let room = large_vec(columns * rows).zip(large_vec(2 * (columns - 1) * (rows - 1)));
        let (mut positions, mut triangles) =
            room.ok_or_else(|| Error::no_memory("the grid's size", [columns, rows]))?;
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
            let height = self.stored_height(column, row).unwrap_or(self.origin_y);
            positions.push([self.x.line(column), height, self.z.line(row)]);
            if column + 1 < columns && row + 1 < rows {
                let halves = self.cell_triangles(column, row).into_iter().flatten();
                triangles
                    .extend(halves.map(|half| half.map(|[column, row]| (row * columns + column) as u32)));
            }
        }
        Ok((positions, triangles))
    }

    /// The samples (column, row) of a cell's low-z triangle and of its other one, where they are ground.
    pub(crate) fn cell_triangles(&self, column: usize, row: usize) -> [Option<[[usize; 2]; 3]>; 2] {
        let [c00, c01, c10, c11] =
            [[column, row], [column, row + 1], [column + 1, row], [column + 1, row + 1]];
        let halves = halves([[c00, c01], [c10, c11]], self.is_main(column, row));
        let solid =
            |samples: &[[usize; 2]]| samples.iter().all(|&[column, row]| !self.height(column, row).is_nan());
        let gone =
            self.is_cut(column, row) || (self.surface == Surface::Bilinear && !solid(&[c00, c01, c10, c11]));
        halves.map(|half| (!gone && solid(&half)).then_some(half))
    }
}

/// A cell's low-z triangle and its other one, from its corners by x and then by z.
#[inline(always)]
pub(crate) fn halves<T: Copy>([[c00, c01], [c10, c11]]: [[T; 2]; 2], main: bool) -> [[T; 3]; 2] {
    if main { [[c00, c11, c10], [c00, c01, c11]] } else { [[c00, c01, c10], [c10, c01, c11]] }
}
