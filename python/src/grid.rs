//! Builds grids. With z up, the caller's rows are the library's columns.

use std::sync::Arc;

use groundline::{Diagonal, HeightGrid, HeightGridBuilder, Outside, SampleOrder, Surface};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::anchor::{Site, local};
use crate::axes::Up;
use crate::builders::With;
use crate::errors::{choose, exception};
use crate::ground::{Handle, Shape};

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
    compact: bool,
    levels: Option<[f32; 2]>,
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
        .compact(settings.compact)
        .with(settings.levels, |builder, [scale, offset]| builder.compact_levels(scale, offset))
        .with(diagonals.transpose()?, HeightGridBuilder::cell_diagonals)
        .with(cut.transpose()?, HeightGridBuilder::cut_cells)
        .with(materials.transpose()?, HeightGridBuilder::materials);
    let values = heights.as_slice()?;
    let grid = heights.py().detach(|| builder.build(values)).map_err(|error| exception(error, up))?;
    Ok(Handle::new(Shape::Grid(Arc::new(grid)), *site))
}

#[pyfunction]
pub fn compact_levels(handle: &Handle) -> PyResult<Option<(f32, f32)>> {
    Ok(handle.grid()?.compact_levels().map(|[scale, offset]| (scale, offset)))
}
