//! A terrain's layers, and edits over a region. Python knows a layer by its number, as an `i32`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use groundline::{Layer, LayerId, Placement, Region, SharedGround, Terrain};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::axes::Up;
use crate::builders::With;
use crate::errors::exception;
use crate::ground::{Handle, Shape};

/// `change` must not call into Python, as the terrain is locked meanwhile.
fn change<T>(handle: &Handle, change: impl FnOnce(&mut Terrain) -> PyResult<T>) -> PyResult<T> {
    match &mut *handle.lock() {
        Shape::Terrain(terrain) => change(Arc::make_mut(terrain)),
        _ => Err(PyTypeError::new_err("expected a terrain")),
    }
}

fn find(terrain: &Terrain, number: i32) -> PyResult<&Layer> {
    terrain.layer_numbered(number.cast_unsigned()).ok_or_else(|| {
        PyValueError::new_err(format!("the terrain has no layer {number}: it was removed, or never added"))
    })
}

pub fn layer_id(terrain: &Terrain, number: i32) -> PyResult<LayerId> {
    find(terrain, number).map(Layer::id)
}

#[pyfunction]
pub fn terrain(up: Up) -> Handle {
    Handle::new(Shape::Terrain(Arc::default()), up)
}

#[pyfunction]
pub fn add_layer(
    handle: &Handle,
    ground: &Handle,
    name: String,
    offset: [f32; 3],
    yaw: f32,
    scale: f32,
    mask: u32,
) -> PyResult<i32> {
    let ground: SharedGround = match ground.snapshot() {
        Shape::Grid(grid) => grid.into(),
        Shape::Mesh(mesh) => mesh.into(),
        Shape::Terrain(_) => return Err(PyTypeError::new_err("expected a grid or a mesh")),
    };
    let placement = Placement::new(handle.up.to_library(offset)).yaw(yaw).scale(scale);
    change(handle, |terrain| {
        let refusal = |error| exception(error, handle.up);
        let layer = terrain.add(name, ground, placement).map_err(refusal)?;
        terrain.set_mask(layer, mask).map_err(refusal)?;
        Ok(layer.number().cast_signed())
    })
}

#[pyfunction]
pub fn remove_layer(handle: &Handle, layer: i32) -> PyResult<()> {
    change(handle, |terrain| {
        terrain.remove(layer_id(terrain, layer)?).map(drop).map_err(|error| exception(error, handle.up))
    })
}

#[pyfunction]
pub fn update_layer(
    handle: &Handle,
    layer: i32,
    offset: Option<[f32; 3]>,
    yaw: Option<f32>,
    scale: Option<f32>,
    mask: Option<u32>,
    enabled: Option<bool>,
) -> PyResult<()> {
    change(handle, |terrain| {
        let old = find(terrain, layer)?;
        let placement = Placement::new(offset.map_or(old.offset(), |offset| handle.up.to_library(offset)))
            .yaw(yaw.unwrap_or(old.yaw()))
            .scale(scale.unwrap_or(old.scale()));
        let (layer, mask, enabled) =
            (old.id(), mask.unwrap_or(old.mask()), enabled.unwrap_or(old.is_enabled()));
        // Only the placement can be refused, so it goes first.
        terrain
            .set_placement(layer, placement)
            .and_then(|()| terrain.set_mask(layer, mask))
            .and_then(|()| terrain.set_enabled(layer, enabled))
            .map_err(|error| exception(error, handle.up))
    })
}

/// A layer's number; its name, offset, yaw, scale, mask and whether it is enabled; and if it is a grid, an
/// address that is equal for layers that share one, and the grid.
type Listed = (i32, (String, [f32; 3], f32, f32, u32, bool), Option<(usize, Handle)>);

#[pyfunction]
pub fn layers(handle: &Handle) -> PyResult<Vec<Listed>> {
    let Shape::Terrain(terrain) = handle.snapshot() else {
        return Err(PyTypeError::new_err("expected a terrain"));
    };
    let list = |layer: &Layer| {
        let (name, offset) = (layer.name().to_owned(), handle.up.to_caller(layer.offset()));
        let grid = (layer.grid())
            .map(|grid| (Arc::as_ptr(grid).addr(), Handle::new(Shape::Grid(Arc::clone(grid)), handle.up)));
        let settings = (name, offset, layer.yaw(), layer.scale(), layer.mask(), layer.is_enabled());
        (layer.id().number().cast_signed(), settings, grid)
    };
    Ok(terrain.layers().map(list).collect())
}

/// The library asks for one sample's new height at a time, and NumPy wants them all at once. So a first pass
/// changes nothing and lists the samples, `new_heights` answers for the list, and a second pass looks them up.
#[pyfunction]
pub fn edit_heights(
    handle: &Handle,
    corners: [[f32; 2]; 2],
    mask: Option<u32>,
    new_heights: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (py, up) = (new_heights.py(), handle.up);
    let region = Region::new(up.plan(corners[0]), up.plan(corners[1])).with(mask, Region::masked);
    let key = |x: f32, z: f32, old: f32| [x, z, old].map(f32::to_bits);

    // A sample that tiles share is listed once, so that even a random edit keeps their borders equal.
    let listed = RefCell::new((HashMap::new(), Vec::new(), Vec::new()));
    let list = |x, z, old| {
        let (places, points, heights) = &mut *listed.borrow_mut();
        places.entry(key(x, z, old)).or_insert_with(|| {
            points.extend(up.plan([x, z]));
            heights.push(old);
            heights.len() - 1
        });
        old
    };
    change(handle, |terrain| terrain.edit_heights(region, list).map_err(|error| exception(error, up)))?;
    let (places, points, heights) = listed.into_inner();

    let points = points.into_pyarray(py).reshape([heights.len(), 2])?;
    let new: PyReadonlyArray1<'_, f32> = new_heights.call1((points, heights.into_pyarray(py)))?.extract()?;
    let (new, is_stale) = (new.as_array(), Cell::new(false));
    let look_up = |x, z, old| match places.get(&key(x, z, old)) {
        Some(&place) => new[place],
        None => {
            // The library refuses infinity, and then changes nothing.
            is_stale.set(true);
            f32::INFINITY
        }
    };
    match change(handle, |terrain| Ok(terrain.edit_heights(region, look_up)))? {
        _ if is_stale.get() => Err(PyRuntimeError::new_err(
            "the region changed while its new heights were being worked out, so this edit was not made",
        )),
        edited => edited.map_err(|error| exception(error, up)),
    }
}
