//! Reads a terrain file into arrays, with y up, for the Python constructors to build from; and saves a grid.

use std::path::PathBuf;

use groundline::io::{self, ByteOrder, Content, Encoding, Format, Note, OptionName, Options, UpAxis};
use groundline_formats::Heightmap;
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::axes::Up;
use crate::builders::With;
use crate::errors::{choose, exception, with_python_option};
use crate::ground::Handle;
use crate::map::MapFrame;
use crate::memory;

#[derive(FromPyObject)]
pub enum Source<'py> {
    File(PathBuf),
    /// Heights, a geotransform and a coordinate system.
    Array(PyReadonlyArray2<'py, f32>, [f64; 6], String),
    Tiles(Vec<PathBuf>),
}

/// The options of the library's reader, in its axes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions<'py> {
    spacing: Option<[f32; 2]>,
    origin: Option<[f32; 3]>,
    height_scale: Option<f32>,
    flip_rows: Option<bool>,
    nodata: Option<f64>,
    #[pyo3(default)]
    compact: bool,
    #[pyo3(default)]
    format: Option<String>,
    #[pyo3(default)]
    file_up: Option<Bound<'py, PyAny>>,
    #[pyo3(default)]
    mirror: bool,
    #[pyo3(default)]
    scale: Option<[f64; 3]>,
    #[pyo3(default)]
    offset: Option<[f64; 3]>,
    #[pyo3(default)]
    floor_objects_containing: Vec<String>,
    #[pyo3(default)]
    height_range: Option<[f32; 2]>,
    #[pyo3(default)]
    encoding: Option<Bound<'py, PyAny>>,
    #[pyo3(default)]
    size: Option<[usize; 2]>,
    #[pyo3(default)]
    byte_order: Option<Bound<'py, PyAny>>,
    #[pyo3(default)]
    max_samples: Option<u64>,
    #[pyo3(default)]
    max_triangles: Option<u64>,
    #[pyo3(default)]
    max_depth: Option<usize>,
    #[pyo3(default)]
    max_bytes: Option<u64>,
}

const UP_AXES: [(&str, UpAxis); 2] = [("y", UpAxis::Y), ("z", UpAxis::Z)];
const BYTE_ORDERS: [(&str, ByteOrder); 2] = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];

fn format(extension: &str) -> PyResult<Format> {
    Format::from_extension(extension).ok_or_else(|| {
        PyValueError::new_err(format!(
            "format must be the extension of a terrain file, such as 'tif' or 'obj', not '{extension}'"
        ))
    })
}

fn encoding(given: &Bound<'_, PyAny>) -> PyResult<Encoding> {
    given
        .extract()
        .map(Encoding::Band)
        .or_else(|_| choose("encoding, if not a band's number,", given, &Encoding::NAMED))
}

/// What a caller with z up expects of a format, unless the options say otherwise.
#[derive(Clone, Copy, Default, PartialEq)]
struct Defaults {
    /// OBJ and PLY name no up axis, so they keep their coordinates.
    file_up: Option<UpAxis>,
    /// A picture or a map starts with its top row, which belongs at the far end of y. An array with no map
    /// starts at the origin.
    flip_rows: bool,
    offset: Option<[f64; 3]>,
}

impl Defaults {
    fn new(format: Format, has_map: bool, up: Up) -> Self {
        if up == Up::Y {
            return Self::default();
        }
        Self {
            file_up: matches!(format, Format::Obj | Format::Ply).then_some(UpAxis::Z),
            flip_rows: !format.is_mesh() && (has_map || format != Format::Npy),
            offset: None,
        }
    }
}

fn options(given: &ReadOptions<'_>, defaults: Defaults) -> PyResult<Options> {
    let file_up = given.file_up.as_ref().map(|name| choose("file_up", name, &UP_AXES));
    let byte_order = given.byte_order.as_ref().map(|name| choose("byte_order", name, &BYTE_ORDERS));
    Ok((given.floor_objects_containing.iter())
        .fold(Options::new(), Options::floor_objects_containing)
        .with(given.format.as_deref().map(format).transpose()?, Options::format)
        .with(file_up.transpose()?.or(defaults.file_up), Options::up)
        .compact(given.compact)
        .mirror_z(given.mirror)
        .with(given.scale, Options::scale)
        .with(given.offset.or(defaults.offset), Options::offset)
        .with(given.spacing, |options, [x, z]| options.spacing(x, z))
        .with(given.origin, Options::origin)
        .with(given.height_scale, Options::height_scale)
        .with(given.height_range, |options, [low, high]| options.height_range(low, high))
        .flip_rows(given.flip_rows.unwrap_or(defaults.flip_rows))
        .with(given.encoding.as_ref().map(encoding).transpose()?, Options::encoding)
        .with(given.nodata, Options::nodata)
        .with(given.size, |options, [columns, rows]| options.size(columns, rows))
        .with(byte_order.transpose()?, Options::byte_order)
        .with(given.max_samples, Options::max_samples)
        .with(given.max_triangles, Options::max_triangles)
        .with(given.max_depth, Options::max_depth)
        .with(given.max_bytes, Options::max_bytes))
}

fn texts(notes: &[Note], up: Up) -> Vec<String> {
    let text = |note: &Note| match (note.option(), up) {
        // The rest tells how the file was turned to y up, which `load` undoes.
        (Some(OptionName::Up), Up::Z) => note.to_string().replace(", so (x, y, z) became (x, z, -y)", ""),
        _ => note.to_string(),
    };
    notes.iter().map(|note| with_python_option(text(note), note.option())).collect()
}

/// A dict of the file's notes, with either its objects, or its heights and their place.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    source: Source<'py>,
    given: ReadOptions<'py>,
    up: Up,
) -> PyResult<Bound<'py, PyDict>> {
    let read = |defaults| {
        let options = options(&given, defaults)?;
        let file = match &source {
            Source::File(path) => py.detach(|| io::read(path, &options)),
            Source::Tiles(paths) => py.detach(|| io::read_tiles(paths, &options)),
            Source::Array(heights, geotransform, system) => {
                let values = memory::collect("heights", heights.as_array().into_iter().copied())?;
                let columns = heights.shape()[1];
                py.detach(|| io::read_array(values, columns, *geotransform, system, &options))
            }
        };
        file.map_err(|error| exception(error, Up::Y))
    };
    // The content decides the format, so a file with a misleading extension is read twice.
    let path = if let Source::File(path) = &source { Some(path) } else { None };
    let extension = given.format.as_deref().or_else(|| path?.extension()?.to_str());
    let guess = Defaults::new(extension.and_then(Format::from_extension).unwrap_or(Format::Tiff), false, up);
    let mut file = read(guess)?;
    let defaults = Defaults::new(file.format(), file.map().is_some(), up);
    if defaults != guess {
        file = read(defaults)?;
    }
    // Python moves a far mesh by an anchor of its own.
    if file.mesh().is_some_and(|mesh| mesh.map().is_some()) {
        file = read(Defaults { offset: Some([0.0; 3]), ..defaults })?;
    }
    let found = PyDict::new(py);
    found.set_item("warnings", texts(file.warnings(), up))?;
    found.set_item("assumptions", texts(file.assumptions(), up))?;
    match file.into_content() {
        Content::Heights(heights) => {
            found.set_item("spacing", heights.spacing())?;
            let ([x, y, z], [by_x, by_z]) = (heights.origin().map(f64::from), heights.anchor());
            found.set_item("origin", [x + by_x, y, z + by_z])?;
            found.set_item("map", heights.map().map(MapFrame))?;
            found.set_item("has_own_coordinates", heights.has_own_coordinates())?;
            let is_known = |name: &&str| io::SURFACES.iter().any(|(known, _)| known == name);
            found.set_item("surface", heights.surface_name().filter(is_known))?;
            found.set_item("compact", heights.own_levels())?;
            let shape = [heights.rows(), heights.columns()];
            found.set_item("heights", heights.into_values().into_pyarray(py).reshape(shape)?)?;
        }
        Content::Mesh(mesh) => {
            let objects = mesh.objects().iter().map(|object| {
                let vertices =
                    memory::collect("coordinates", object.positions().as_flattened().iter().copied())?;
                let faces = memory::collect("indices", object.triangles().as_flattened().iter().copied())?;
                Ok((object.name(), vertices.into_pyarray(py), faces.into_pyarray(py)))
            });
            found.set_item("objects", objects.collect::<PyResult<Vec<_>>>()?)?;
        }
        _ => return Err(PyValueError::new_err("the file is not a mesh or a heightmap")),
    }
    Ok(found)
}

/// The file has the caller's columns and rows, and `surface` is in their terms.
#[pyfunction]
pub fn save(
    py: Python<'_>,
    handle: &Handle,
    path: PathBuf,
    surface: &str,
    map: Option<&MapFrame>,
) -> PyResult<()> {
    let (grid, up, anchor) = (handle.grid()?, handle.up, handle.snapshot().site.anchor);
    let saved = py.detach(|| {
        let [x, _, z] = grid.origin();
        let heightmap = Heightmap {
            size: up.plan([grid.columns(), grid.rows()]),
            row: &|row, heights| {
                for (column, height) in heights.iter_mut().enumerate() {
                    let [column, row] = up.plan([column, row]);
                    *height = grid.stored_height(column, row).unwrap_or(f32::NAN);
                }
            },
            spacing: up.plan(grid.spacing()),
            origin: up.plan([x, z]),
            surface,
            map: map.map(|map| &map.0),
        };
        heightmap.save_from(&path, up.plan(anchor), up == Up::Z)
    });
    saved.map(drop).map_err(|error| exception(error.into(), Up::Y))
}
