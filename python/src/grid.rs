//! Builds, reads and edits grids. With z up, the caller's rows are the library's columns.

use std::sync::Arc;

use groundline::{Diagonal, HeightGrid, HeightGridBuilder, Outside, SampleOrder, Surface};
use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::anchor::{Site, local};
use crate::axes::Up;
use crate::builders::With;
use crate::errors::{choose, exception};
use crate::ground::{Handle, Shape};
use crate::memory;
use crate::terrain::{layer_id, own_bytes};

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct GridSettings<'py> {
    spacing: [f32; 2],
    origin: [f64; 3],
    surface: Bound<'py, PyAny>,
    outside: Bound<'py, PyAny>,
    diagonals: Option<PyReadonlyArray2<'py, bool>>,
    cut: Option<PyReadonlyArray2<'py, bool>>,
    materials: Option<PyReadonlyArray2<'py, u8>>,
}

fn surface(name: &Bound<'_, PyAny>, up: Up) -> PyResult<Surface> {
    let [columns, rows] = up.plan([Diagonal::Columns, Diagonal::Rows]);
    let [columns_anti, rows_anti] = up.plan([Diagonal::ColumnsAnti, Diagonal::RowsAnti]);
    let surfaces = [
        ("bilinear", Surface::Bilinear),
        ("main", Surface::Triangles(Diagonal::Main)),
        ("anti", Surface::Triangles(Diagonal::Anti)),
        ("checkerboard", Surface::Triangles(Diagonal::Checkerboard)),
        ("checkerboard-anti", Surface::Triangles(Diagonal::CheckerboardAnti)),
        ("rows", Surface::Triangles(rows)),
        ("rows-anti", Surface::Triangles(rows_anti)),
        ("columns", Surface::Triangles(columns)),
        ("columns-anti", Surface::Triangles(columns_anti)),
        ("per-cell", Surface::Triangles(Diagonal::PerCell)),
    ];
    choose("surface", name, &surfaces)
}

#[pyfunction]
pub fn grid(heights: PyReadonlyArray2<'_, f32>, settings: GridSettings<'_>, site: &Site) -> PyResult<Handle> {
    let (up, shift) = (site.up, site.shift());
    let [columns, rows] = up.plan([heights.shape()[1], heights.shape()[0]]);
    let [spacing_x, spacing_z] = up.plan(settings.spacing);
    let [diagonals, cut] =
        [&settings.diagonals, &settings.cut].map(|cells| cells.as_ref().map(|cells| cells.as_slice()));
    let materials = settings.materials.as_ref().map(|cells| cells.as_slice());
    let builder = HeightGrid::builder(columns, rows)
        .order(if up == Up::Y { SampleOrder::XFastest } else { SampleOrder::ZFastest })
        .spacing(spacing_x, spacing_z)
        .origin(up.to_library([0, 1, 2].map(|axis| local(settings.origin[axis], shift[axis]))))
        .surface(surface(&settings.surface, up)?)
        .outside(choose("outside", &settings.outside, &[("miss", Outside::Miss), ("clamp", Outside::Clamp)])?)
        .with(diagonals.transpose()?, HeightGridBuilder::cell_diagonals)
        .with(cut.transpose()?, HeightGridBuilder::cut_cells)
        .with(materials.transpose()?, HeightGridBuilder::materials);
    let values = heights.as_slice()?;
    let grid = heights.py().detach(|| builder.build(values)).map_err(|error| exception(error, up))?;
    Ok(Handle::new(Shape::Grid(Arc::new(grid)), *site))
}

#[pyfunction]
pub fn grid_heights(py: Python<'_>, handle: &Handle, mut out: PyReadwriteArray2<'_, f32>) -> PyResult<()> {
    let (grid, columns) = (handle.grid()?, out.shape()[1]);
    let rows = out.as_slice_mut()?.chunks_mut(columns);
    py.detach(|| {
        for (row, heights) in rows.enumerate() {
            for (column, height) in heights.iter_mut().enumerate() {
                *height = sample(&grid, handle.up, [column, row]);
            }
        }
    });
    Ok(())
}

/// The height at the caller's column and row, or NaN.
#[inline]
pub fn sample(grid: &HeightGrid, up: Up, at: [usize; 2]) -> f32 {
    let [column, row] = up.plan(at);
    grid.stored_height(column, row).unwrap_or(f32::NAN)
}

/// Edits a grid, or the grid of a terrain's layer. The patch is known to fit.
#[pyfunction]
pub fn set_heights(
    handle: &Handle,
    layer: Option<i32>,
    row: usize,
    column: usize,
    patch: PyReadonlyArray2<'_, f32>,
) -> PyResult<()> {
    let patch = patch.as_array();
    let [columns, rows] = handle.up.plan([column..column + patch.ncols(), row..row + patch.nrows()]);
    let heights =
        memory::collect("heights", if handle.up == Up::Y { patch } else { patch.t() }.iter().copied())?;
    let edited = match (&mut handle.lock().shape, layer) {
        (Shape::Grid(grid), None) => {
            memory::make_mut(grid, HeightGrid::memory_bytes)?.set_heights(columns, rows, &heights)
        }
        (Shape::Terrain(terrain), Some(layer)) => {
            let layer = layer_id(terrain, layer)?;
            memory::make_mut(terrain, own_bytes)?.set_heights(layer, columns, rows, &heights)
        }
        _ => return Err(PyTypeError::new_err("expected a grid, or a terrain and a layer")),
    };
    edited.map_err(|error| exception(error, handle.up))
}
