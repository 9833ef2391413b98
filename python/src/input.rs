//! Reads arrays of any strides a block at a time, so that none is ever copied whole.

use std::array;
use std::ops::Range;

use groundline::Column;
use numpy::PyReadonlyArray2;
use numpy::ndarray::{ArrayView2, ArrayViewMut1, Axis, Slice};

use crate::axes::Up;

/// Enough lanes to hide the cost of a call into the library, and few enough to stay in the cache.
const BLOCK: usize = 4096;

/// One row for each unit.
pub type Rows<'py> = PyReadonlyArray2<'py, f32>;

/// An empty batch has one empty block, so that the library still checks its settings.
pub fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.max(1)).step_by(BLOCK).map(move |start| start..len.min(start + BLOCK))
}

/// Vectors of `N` parts, which it hands out as columns in the library's axes.
pub struct Input<'a, const N: usize> {
    rows: ArrayView2<'a, f32>,
    /// The caller's part for each of the library's.
    order: [usize; N],
    staging: [Vec<f32>; N],
}

pub fn scalars<'a>(rows: &'a Rows<'_>) -> Input<'a, 1> {
    Input::new(rows, [0])
}

pub fn in_plan<'a>(rows: &'a Rows<'_>, up: Up) -> Input<'a, 2> {
    Input::new(rows, up.plan([0, 1]))
}

pub fn in_space<'a>(rows: &'a Rows<'_>, up: Up) -> Input<'a, 3> {
    Input::new(rows, up.to_library([0, 1, 2]))
}

impl<'a, const N: usize> Input<'a, N> {
    fn new(rows: &'a Rows<'_>, order: [usize; N]) -> Self {
        Self { rows: rows.as_array(), order, staging: array::from_fn(|_| Vec::new()) }
    }

    pub fn len(&self) -> usize {
        self.rows.nrows()
    }

    /// A block as plain slices. A part that is not contiguous is gathered.
    pub fn slices(&mut self, lanes: Range<usize>) -> [&[f32]; N] {
        let (block, mut part) = (self.rows.slice_axis_move(Axis(0), Slice::from(lanes)), 0);
        self.staging.each_mut().map(|staging| {
            let column = block.index_axis_move(Axis(1), self.order[part]);
            part += 1;
            column.to_slice().unwrap_or_else(|| {
                staging.resize(column.len(), 0.0);
                ArrayViewMut1::from(&mut staging[..]).assign(&column);
                staging
            })
        })
    }

    /// A block for the queries that take strided columns, and so read packed vectors where they lie.
    pub fn columns(&mut self, lanes: Range<usize>) -> [Column<'_>; N] {
        let Some(packed) = self.rows.to_slice() else { return self.slices(lanes).map(Column::new) };
        let parts = Column::new(&packed.as_chunks::<N>().0[lanes]).parts();
        self.order.map(|part| parts[part])
    }
}
