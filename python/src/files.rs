//! Reads a terrain file into arrays, with y up, for the Python constructors to build from.

use std::path::PathBuf;

use groundline::io::{self, ByteOrder, Content, Encoding, Format, Note, OptionName, Options, UpAxis};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::axes::Up;
use crate::builders::With;
use crate::errors::{choose, exception, with_python_option};
use crate::map::MapFrame;
use crate::memory;

/// The options of the library's reader, in its axes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions<'py> {
    format: Option<String>,
    file_up: Option<Bound<'py, PyAny>>,
    mirror: bool,
    scale: Option<[f64; 3]>,
    offset: Option<[f64; 3]>,
    floor_objects_containing: Vec<String>,
    spacing: Option<[f32; 2]>,
    origin: Option<[f32; 3]>,
    height_scale: Option<f32>,
    height_range: Option<[f32; 2]>,
    flip_rows: Option<bool>,
    encoding: Option<Bound<'py, PyAny>>,
    nodata: Option<f64>,
    size: Option<[usize; 2]>,
    byte_order: Option<Bound<'py, PyAny>>,
    max_samples: Option<u64>,
    max_triangles: Option<u64>,
    max_depth: Option<usize>,
    max_bytes: Option<u64>,
}

const UP_AXES: [(&str, UpAxis); 2] = [("y", UpAxis::Y), ("z", UpAxis::Z)];
const BYTE_ORDERS: [(&str, ByteOrder); 2] = [("little", ByteOrder::Little), ("big", ByteOrder::Big)];
const ENCODINGS: [(&str, Encoding); 6] = [
    ("terrain-rgb", Encoding::TerrainRgb),
    ("terrarium", Encoding::Terrarium),
    ("red", Encoding::Red),
    ("green", Encoding::Green),
    ("blue", Encoding::Blue),
    ("alpha", Encoding::Alpha),
];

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
        .or_else(|_| choose("encoding, if not a band's number,", given, &ENCODINGS))
}

/// What a caller with z up expects of a format, unless the options say otherwise.
#[derive(Clone, Copy, Default, PartialEq)]
struct Defaults {
    /// OBJ and PLY name no up axis, so they keep their coordinates.
    file_up: Option<UpAxis>,
    /// A picture or a map starts with its top row, which belongs at the far end of y. An array starts at the origin.
    flip_rows: bool,
    offset: Option<[f64; 3]>,
}

impl Defaults {
    fn new(format: Option<Format>, up: Up) -> Self {
        format.filter(|_| up == Up::Z).map_or_else(Self::default, |format| Self {
            file_up: matches!(format, Format::Obj | Format::Ply).then_some(UpAxis::Z),
            flip_rows: !format.is_mesh() && format != Format::Npy,
            offset: None,
        })
    }
}

fn options(given: &ReadOptions<'_>, defaults: Defaults) -> PyResult<Options> {
    let file_up = given.file_up.as_ref().map(|name| choose("file_up", name, &UP_AXES));
    let byte_order = given.byte_order.as_ref().map(|name| choose("byte_order", name, &BYTE_ORDERS));
    Ok((given.floor_objects_containing.iter())
        .fold(Options::new(), Options::floor_objects_containing)
        .with(given.format.as_deref().map(format).transpose()?, Options::format)
        .with(file_up.transpose()?.or(defaults.file_up), Options::up)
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
    path: PathBuf,
    given: ReadOptions<'py>,
    up: Up,
) -> PyResult<Bound<'py, PyDict>> {
    let read = |defaults| {
        let options = options(&given, defaults)?;
        py.detach(|| io::read(&path, &options)).map_err(|error| exception(error, Up::Y))
    };
    // The content decides the format, so a file with a misleading extension is read twice.
    let extension = given.format.as_deref().or_else(|| path.extension()?.to_str());
    let guess = Defaults::new(extension.and_then(Format::from_extension), up);
    let mut file = read(guess)?;
    let defaults = Defaults::new(Some(file.format()), up);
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
            found.set_item("origin", heights.origin())?;
            found.set_item("map", heights.map().map(MapFrame))?;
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
        _ => return Err(PyValueError::new_err(format!("{}: not a mesh or a heightmap", path.display()))),
    }
    Ok(found)
}
