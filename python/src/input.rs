//! Reads arrays of any strides a block at a time, so that none is ever copied whole.

use std::array;
use std::ops::Range;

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

    /// A block as plain slices, which a grid answers fastest. A part that is not contiguous is gathered.
    pub fn slices(&mut self, lanes: Range<usize>) -> [&[f32]; N] {
        if let Some(packed) = self.rows.to_slice().filter(|_| N > 1) {
            deinterleave(&packed.as_chunks().0[lanes], &mut self.staging);
            return self.order.map(|part| &self.staging[part][..]);
        }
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
}

/// One pass with a constant stride, which the compiler does in vectors.
fn deinterleave<const N: usize>(vectors: &[[f32; N]], columns: &mut [Vec<f32>; N]) {
    let mut columns = columns.each_mut().map(|column| {
        column.resize(vectors.len(), 0.0);
        &mut column[..vectors.len()]
    });
    for (lane, vector) in vectors.iter().enumerate() {
        columns.iter_mut().zip(vector).for_each(|(column, &part)| column[lane] = part);
    }
}
