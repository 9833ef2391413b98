//! A terrain's layers. Python knows a layer by its number, as an `i32`.

use std::sync::Arc;

use groundline::{Error, Layer, LayerId, SharedGround, Terrain};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::anchor::{Anchor, Site};
use crate::axes::Up;
use crate::errors::exception;
use crate::ground::{Handle, Shape, State};
use crate::layout::{Layout, Place};
use crate::memory;

/// A terrain that is locked for a change.
pub struct Locked<'a> {
    pub terrain: &'a mut Terrain,
    pub anchor: &'a mut Anchor,
    layout: &'a mut Layout,
}

/// A generous size for a copy of a terrain, which shares its grounds.
pub fn own_bytes(terrain: &Terrain) -> usize {
    terrain.layers().len() * 4 * size_of::<Layer>()
}

/// `change` must not call into Python, as the terrain is locked meanwhile.
pub fn change<T>(handle: &Handle, change: impl FnOnce(Locked<'_>) -> PyResult<T>) -> PyResult<T> {
    match &mut *handle.lock() {
        State { shape: Shape::Terrain(terrain), site, layout } => change(Locked {
            terrain: memory::make_mut(terrain, own_bytes)?,
            anchor: &mut site.anchor,
            layout,
        }),
        _ => Err(PyTypeError::new_err("expected a terrain")),
    }
}

impl Locked<'_> {
    /// Records a change that the library has accepted, and lets the anchor follow.
    fn record(&mut self, layer: LayerId, place: Option<Place>) -> Result<(), Error> {
        let anchor = self.layout.set(layer.number(), place, *self.anchor);
        self.move_anchor(anchor)
    }

    fn move_anchor(&mut self, anchor: Anchor) -> Result<(), Error> {
        if anchor != *self.anchor {
            for (&number, place) in &self.layout.places {
                let layer = self.terrain.layer_numbered(number).map_or(LayerId::NONE, Layer::id);
                self.terrain.set_placement(layer, place.placement(anchor))?;
            }
            *self.anchor = anchor;
            self.layout.recount(anchor);
        }
        Ok(())
    }
}

pub fn layer_id(terrain: &Terrain, number: i32) -> PyResult<LayerId> {
    terrain.layer_numbered(number.cast_unsigned()).map(Layer::id).ok_or_else(|| {
        PyValueError::new_err(format!("the terrain has no layer {number}: it was removed, or never added"))
    })
}

#[pyfunction]
pub fn terrain(up: Up) -> Handle {
    Handle::new(Shape::Terrain(Arc::default()), Site::new([0.0; 2], [0.0; 2], 1.0, up))
}

#[pyfunction]
pub fn add_layer(
    handle: &Handle,
    ground: &Handle,
    name: String,
    offset: [f64; 3],
    yaw: f64,
    scale: f64,
    mask: u32,
) -> PyResult<i32> {
    let ground = ground.snapshot();
    let place =
        Place { site: ground.site, offset: handle.up.to_library(offset), yaw, scale, is_enabled: true };
    let ground: SharedGround = match ground.shape {
        Shape::Grid(grid) => grid.into(),
        Shape::Mesh(mesh) => mesh.into(),
        Shape::Terrain(_) => return Err(PyTypeError::new_err("expected a grid or a mesh")),
    };
    change(handle, |mut world| {
        let refusal = |error| exception(error, handle.up);
        let layer = world.terrain.add(name, ground, place.placement(*world.anchor)).map_err(refusal)?;
        world
            .terrain
            .set_mask(layer, mask)
            .and_then(|()| world.record(layer, Some(place)))
            .map_err(refusal)?;
        Ok(layer.number().cast_signed())
    })
}

#[pyfunction]
pub fn remove_layer(handle: &Handle, layer: i32) -> PyResult<()> {
    change(handle, |mut world| {
        let layer = layer_id(world.terrain, layer)?;
        let removed = world.terrain.remove(layer).and_then(|_| world.record(layer, None));
        removed.map_err(|error| exception(error, handle.up))
    })
}

#[pyfunction]
pub fn update_layer(
    handle: &Handle,
    layer: i32,
    offset: Option<[f64; 3]>,
    yaw: Option<f64>,
    scale: Option<f64>,
    mask: Option<u32>,
    enabled: Option<bool>,
) -> PyResult<()> {
    change(handle, |mut world| {
        let layer = layer_id(world.terrain, layer)?;
        let old = world.layout.places[&layer.number()];
        let place = Place {
            site: old.site,
            offset: offset.map_or(old.offset, |offset| handle.up.to_library(offset)),
            yaw: yaw.unwrap_or(old.yaw),
            scale: scale.unwrap_or(old.scale),
            is_enabled: enabled.unwrap_or(old.is_enabled),
        };
        // Only the placement can be refused, so it goes first.
        (world.terrain.set_placement(layer, place.placement(*world.anchor)))
            .and_then(|()| mask.map_or(Ok(()), |mask| world.terrain.set_mask(layer, mask)))
            .and_then(|()| world.terrain.set_enabled(layer, place.is_enabled))
            .and_then(|()| world.record(layer, Some(place)))
            .map_err(|error| exception(error, handle.up))
    })
}

/// Gives a copy its original's anchor, which depends on the order of changes, so that both round alike.
#[pyfunction]
pub fn set_anchor(handle: &Handle, anchor: [f64; 2]) -> PyResult<()> {
    change(handle, |mut world| {
        world.move_anchor(handle.up.plan(anchor)).map_err(|error| exception(error, handle.up))
    })
}

/// A layer's number; its name, offset, yaw, scale, mask and whether it is enabled; and if it is a grid, an
/// address that is equal for layers that share one, and the grid.
type Listed = (i32, (String, [f64; 3], f64, f64, u32, bool), Option<(usize, Handle)>);

#[pyfunction]
pub fn layers(handle: &Handle) -> PyResult<Vec<Listed>> {
    let State { shape: Shape::Terrain(terrain), layout, .. } = &*handle.lock() else {
        return Err(PyTypeError::new_err("expected a terrain"));
    };
    let list = |layer: &Layer| {
        let Place { site, offset, yaw, scale, is_enabled } = layout.places[&layer.id().number()];
        let grid = layer
            .grid()
            .map(|grid| (Arc::as_ptr(grid).addr(), Handle::new(Shape::Grid(Arc::clone(grid)), site)));
        let settings =
            (layer.name().to_owned(), handle.up.to_caller(offset), yaw, scale, layer.mask(), is_enabled);
        (layer.id().number().cast_signed(), settings, grid)
    };
    memory::collect("layers", terrain.layers().map(list))
}
