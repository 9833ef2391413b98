//! Builds meshes.

use std::sync::Arc;

use groundline::{TriangleMesh, TriangleMeshBuilder, Winding};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::anchor::Site;
use crate::builders::With;
use crate::errors::{choose, exception};
use crate::ground::{Handle, Shape};
use crate::memory;

/// A name, vertices that have lost the anchor, and faces.
type Object<'py> = (String, PyReadonlyArray2<'py, f32>, PyReadonlyArray2<'py, u32>);

/// The Python class of the same name.
#[derive(FromPyObject)]
pub struct MeshSettings<'py> {
    objects: Vec<Object<'py>>,
    materials: Option<PyReadonlyArray1<'py, u8>>,
    floor_objects_containing: Vec<String>,
    floor_max_slope: Option<f32>,
    floor_winding: Bound<'py, PyAny>,
}

const WINDINGS: [(&str, Winding); 4] = [
    ("auto", Winding::Auto),
    ("either", Winding::Either),
    ("counterclockwise", Winding::CounterClockwise),
    ("clockwise", Winding::Clockwise),
];

#[pyfunction]
pub fn mesh(py: Python<'_>, settings: MeshSettings<'_>, site: &Site) -> PyResult<Handle> {
    let (up, mut positions) = (site.up, Vec::new());
    for (_, vertices, _) in &settings.objects {
        let given = vertices.as_slice()?.as_chunks().0;
        positions.push(memory::collect("vertices", given.iter().map(|&at| up.to_library(at)))?);
    }
    let materials = settings.materials.as_ref().map(|materials| materials.as_slice());
    let mut builder = TriangleMesh::builder()
        .floor_winding(choose("floor_winding", &settings.floor_winding, &WINDINGS)?)
        .with(settings.floor_max_slope, TriangleMeshBuilder::floor_max_slope)
        .with(materials.transpose()?, TriangleMeshBuilder::materials);
    for ((name, _, faces), positions) in settings.objects.iter().zip(&positions) {
        builder = builder.object(name, positions, faces.as_slice()?.as_chunks().0);
    }
    for text in &settings.floor_objects_containing {
        builder = builder.floor_objects_containing(text);
    }
    let mesh = py.detach(|| builder.build()).map_err(|error| exception(error, up))?;
    Ok(Handle::new(Shape::Mesh(Arc::new(mesh)), *site))
}
