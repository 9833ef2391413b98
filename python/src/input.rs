//! Reads arrays of any strides a block at a time, so that none is ever copied whole.

use std::array;
use std::ops::Range;

use groundline::Column;
use numpy::ndarray::{ArrayView2, ArrayViewMut1, Axis, Slice};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::anchor::local;
use crate::axes::Up;

/// Enough lanes to hide the cost of a call into the library, and few enough to stay in the cache.
const BLOCK: usize = 4096;

/// One row for each unit.
pub type Rows<'py> = PyReadonlyArray2<'py, f32>;

/// A setting for all units, and one for each unit in its place.
pub type Amount<'py> = (f32, Option<Rows<'py>>);

/// An empty batch has one empty block, so that the library still checks its settings.
pub fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.max(1)).step_by(BLOCK).map(move |start| start..len.min(start + BLOCK))
}

/// Rows of positions, which alone may be f64.
pub enum Positions<'py> {
    Single(Rows<'py>),
    Double(PyReadonlyArray2<'py, f64>),
}

/// A derived one would build an exception for each variant that it passes over.
impl<'py> FromPyObject<'_, 'py> for Positions<'py> {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if array.is_instance_of::<PyArray2<f32>>() {
            return Ok(Self::Single(array.extract()?));
        }
        Ok(Self::Double(array.extract()?))
    }
}

impl Positions<'_> {
    pub fn input<const N: usize>(&self, order: [usize; N], shift: [f64; N]) -> Input<'_, N> {
        let rows = match self {
            Self::Single(rows) => View::Single(rows.as_array()),
            Self::Double(rows) => View::Double(rows.as_array()),
        };
        Input::new(rows, order, shift)
    }

    /// The least and the greatest corner of those in f64 that are finite. Others have nothing to lose.
    pub fn extent(&self) -> [[f64; 3]; 2] {
        let Self::Double(rows) = self else { return [[0.0; 3]; 2] };
        let ranges = array::from_fn(|part| {
            let values =
                rows.as_array().index_axis_move(Axis(1), part).into_iter().filter(|at| at.is_finite());
            values.map(|&at| [at; 2]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
        });
        [0, 1].map(|end| ranges.map(|range: Option<[f64; 2]>| range.map_or(0.0, |range| range[end])))
    }
}

#[derive(Clone, Copy)]
enum View<'a> {
    Single(ArrayView2<'a, f32>),
    Double(ArrayView2<'a, f64>),
}

/// Vectors of `N` parts, which it hands out as columns in the library's coordinates.
pub struct Input<'a, const N: usize> {
    rows: View<'a>,
    /// The caller's part for each of the library's.
    order: [usize; N],
    /// What each of the caller's parts loses.
    shift: [f64; N],
    staging: [Vec<f32>; N],
}

pub fn scalars<'a>(rows: &'a Rows<'_>) -> Input<'a, 1> {
    Input::new(View::Single(rows.as_array()), [0], [0.0])
}

/// Some lanes of an optional column.
pub fn block<'a>(each: &'a mut Option<Input<'_, 1>>, lanes: &Range<usize>) -> Option<&'a [f32]> {
    each.as_mut().map(|input| input.slices(lanes.clone())[0])
}

pub fn directions<'a>(rows: &'a Rows<'_>, up: Up) -> Input<'a, 3> {
    Input::new(View::Single(rows.as_array()), up.to_library([0, 1, 2]), [0.0; 3])
}

impl<'a, const N: usize> Input<'a, N> {
    fn new(rows: View<'a>, order: [usize; N], shift: [f64; N]) -> Self {
        Self { rows, order, shift, staging: array::from_fn(|_| Vec::new()) }
    }

    pub fn len(&self) -> usize {
        match self.rows {
            View::Single(rows) => rows.nrows(),
            View::Double(rows) => rows.nrows(),
        }
    }

    /// Every coordinate, shifted but not rounded, if they are f64.
    pub fn exact_distances(&self) -> impl Iterator<Item = f64> {
        let rows = if let View::Double(rows) = self.rows { Some(rows) } else { None };
        rows.into_iter().flatten().zip(self.shift.into_iter().cycle()).map(|(&at, shift)| at - shift)
    }

    /// A block as columns. Packed rows that need no shift stay where they lie, so that the library reads them ahead of its work.
    pub fn columns(&mut self, lanes: Range<usize>) -> [Column<'_>; N] {
        if let View::Single(rows) = self.rows
            && let Some(packed) = rows.to_slice().filter(|_| self.shift == [0.0; N])
        {
            let parts = Column::<[f32; N]>::new(&packed.as_chunks().0[lanes]).parts();
            return self.order.map(|part| parts[part]);
        }
        self.slices(lanes).map(Column::new)
    }

    /// A block as plain slices. What is not such a slice already is gathered.
    pub fn slices(&mut self, lanes: Range<usize>) -> [&[f32]; N] {
        let (shift, staging) = (self.shift, &mut self.staging);
        match self.rows {
            View::Single(rows) if shift == [0.0; N] => {
                let block = rows.slice_axis_move(Axis(0), Slice::from(lanes.clone()));
                let columns = self.order.map(|part| block.index_axis_move(Axis(1), part).to_slice());
                if columns.iter().all(Option::is_some) {
                    return columns.map(Option::unwrap_or_default);
                }
                gather(rows, lanes, staging, |at, _| at);
            }
            View::Single(rows) => gather(rows, lanes, staging, |at, part| local(at, shift[part])),
            View::Double(rows) => gather(rows, lanes, staging, |at, part| local(at, shift[part])),
        }
        self.order.map(|part| &self.staging[part][..])
    }
}

/// Copies some rows into columns. `convert` takes a value and the number of its part.
fn gather<T: Copy, const N: usize>(
    rows: ArrayView2<'_, T>,
    lanes: Range<usize>,
    columns: &mut [Vec<f32>; N],
    convert: impl Fn(T, usize) -> f32,
) {
    let block = rows.slice_axis_move(Axis(0), Slice::from(lanes));
    columns.iter_mut().for_each(|column| column.resize(block.nrows(), 0.0));
    if let Some(packed) = block.to_slice() {
        // One pass with a constant stride, which the compiler does in vectors.
        let vectors = packed.as_chunks::<N>().0;
        let columns = columns.each_mut().map(|column| &mut column[..vectors.len()]);
        for (lane, vector) in vectors.iter().enumerate() {
            (0..N).for_each(|part| columns[part][lane] = convert(vector[part], part));
        }
        return;
    }
    for (part, (column, given)) in columns.iter_mut().zip(block.columns()).enumerate() {
        ArrayViewMut1::from(&mut column[..]).zip_mut_with(&given, |to, &at| *to = convert(at, part));
    }
}
