//! Reads and writes rectangles of a grid. Their values come in the library's order, x fastest.

use std::ops::Range;

use groundline::{HeightGrid, Region};
use numpy::PyReadonlyArray2;
use numpy::prelude::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::builders::With;
use crate::errors::exception;
use crate::ground::{Handle, Shape};
use crate::memory;
use crate::output::borrow;
use crate::terrain::{layer_id, own_bytes};

/// The start and the end of some rows or columns.
pub type Span = (usize, usize);

/// Fills the `heights` of some rows and columns of samples, and the `cut` and `materials` of the cells between them,
/// as far as `out` has these.
#[pyfunction]
pub fn read_patch(handle: &Handle, rows: Span, columns: Span, out: &Bound<'_, PyDict>) -> PyResult<()> {
    let (grid, [columns, rows]) =
        (handle.grid()?, handle.up.plan([columns, rows]).map(|(start, end)| start..end));
    let cells = |samples: &Range<usize>| samples.start..samples.end - 1;
    borrow!(out: heights.values, cut.values, materials.values);
    let read = out.py().detach(|| {
        if !cut.is_empty() {
            grid.read_cut_cells(cells(&columns), cells(&rows), cut)?;
        }
        if !materials.is_empty() {
            grid.read_materials(cells(&columns), cells(&rows), materials)?;
        }
        if heights.is_empty() { Ok(()) } else { grid.read_heights(columns, rows, heights) }
    });
    read.map_err(|error| exception(error, handle.up))
}

/// Defines an edit of a grid, or of the grid of a terrain's layer, from the caller's row and column.
macro_rules! edits {
    ($($name:ident: $value:ty),*) => {$(
        #[pyfunction]
        pub fn $name(
            handle: &Handle,
            layer: Option<i32>,
            row: usize,
            column: usize,
            values: PyReadonlyArray2<'_, $value>,
        ) -> PyResult<()> {
            let [column, row] = handle.up.plan([column, row]);
            let (columns, rows) = (column..column + values.shape()[1], row..row + values.shape()[0]);
            let values = values.as_slice()?;
            let edited = match (&mut handle.lock().shape, layer) {
                (Shape::Grid(grid), None) => {
                    memory::make_mut(grid, HeightGrid::memory_bytes)?.$name(columns, rows, values)
                }
                (Shape::Terrain(terrain), Some(layer)) => {
                    let layer = layer_id(terrain, layer)?;
                    memory::make_mut(terrain, own_bytes)?.$name(layer, columns, rows, values)
                }
                _ => return Err(PyTypeError::new_err("expected a grid, or a terrain and a layer")),
            };
            edited.map_err(|error| exception(error, handle.up))
        }
    )*};
}
edits!(set_heights: f32, set_cut_cells: bool, set_materials: u8);

/// Each layer that an edit between two corners may change, with its grid as it is now, and its rows and columns there.
#[pyfunction]
pub fn samples_in(
    handle: &Handle,
    corners: [[f64; 2]; 2],
    mask: Option<u32>,
) -> PyResult<Vec<(i32, Handle, Span, Span)>> {
    let ground = handle.snapshot();
    let Shape::Terrain(terrain) = &ground.shape else {
        return Err(PyTypeError::new_err("expected a terrain"));
    };
    let [low, high] = corners.map(|corner| ground.site.local_in_plan(corner));
    let found = terrain.samples_in(Region::new(low, high).with(mask, Region::masked));
    let listed =
        found.map_err(|error| exception(error, handle.up))?.into_iter().filter_map(|(layer, samples)| {
            let grid = Handle::new(Shape::Grid(terrain.layer(layer).ok()?.grid()?.clone()), ground.site);
            let [columns, rows] = handle.up.plan(samples).map(|samples| (samples.start, samples.end));
            Some((layer.number().cast_signed(), grid, rows, columns))
        });
    Ok(listed.collect())
}
