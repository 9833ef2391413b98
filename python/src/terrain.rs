//! A terrain's layers. Python knows a layer by its number, as an `i32`.

use std::sync::Arc;

use groundline::{Error, Layer, LayerId, SharedGround, Terrain};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::anchor::{Anchor, Site};
use crate::axes::Up;
use crate::errors::exception;
use crate::ground::{Handle, Shape, State};
use crate::layout::Layout;
use crate::memory;
use crate::place::{Place, Placements, Turn};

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
    /// Records changes that the library has accepted, and lets the anchor follow.
    fn record(&mut self, changes: impl IntoIterator<Item = (LayerId, Option<Place>)>) -> Result<(), Error> {
        let numbered = changes.into_iter().map(|(layer, place)| (layer.number(), place));
        let anchor = self.layout.set(numbered, *self.anchor);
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
    placement: Placements<'_>,
    mask: u32,
) -> PyResult<i32> {
    let ground = ground.snapshot();
    let place = placement.applied(0, Place::new(ground.site), handle.up);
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
            .and_then(|()| world.record([(layer, Some(place))]))
            .map_err(refusal)?;
        Ok(layer.number().cast_signed())
    })
}

#[pyfunction]
pub fn remove_layer(handle: &Handle, layer: i32) -> PyResult<()> {
    change(handle, |mut world| {
        let layer = layer_id(world.terrain, layer)?;
        let removed = world.terrain.remove(layer).and_then(|_| world.record([(layer, None)]));
        removed.map_err(|error| exception(error, handle.up))
    })
}

/// Changes all the layers, or none.
#[pyfunction]
pub fn update_layers(
    handle: &Handle,
    layers: PyReadonlyArray1<'_, i32>,
    placements: Placements<'_>,
    masks: Option<PyReadonlyArray1<'_, u32>>,
    enabled: Option<PyReadonlyArray1<'_, bool>>,
) -> PyResult<()> {
    let (py, layers, refusal) = (layers.py(), layers.as_slice()?, |error| exception(error, handle.up));
    let masks = masks.as_ref().map(|masks| masks.as_slice()).transpose()?;
    let enabled = enabled.as_ref().map(|enabled| enabled.as_slice()).transpose()?;
    let mut changes = memory::room("layers", layers.len())?;
    let refused = change(handle, |mut world| {
        for (row, &number) in layers.iter().enumerate() {
            let layer = layer_id(world.terrain, number)?;
            let mut place = placements.applied(row, world.layout.places[&layer.number()], handle.up);
            place.is_enabled = enabled.map_or(place.is_enabled, |enabled| enabled[row]);
            changes.push((layer, place));
        }
        // Only a placement can be refused, so they go first, and the layout still has those to go back to.
        for (row, (layer, place)) in changes.iter().enumerate() {
            if let Err(error) = world.terrain.set_placement(*layer, place.placement(*world.anchor)) {
                for (layer, _) in &changes[..row] {
                    let old = world.layout.places[&layer.number()].placement(*world.anchor);
                    world.terrain.set_placement(*layer, old).map_err(refusal)?;
                }
                return Ok(Some((layer.number(), error)));
            }
        }
        for (row, &(layer, _)) in changes.iter().enumerate() {
            masks.map_or(Ok(()), |masks| world.terrain.set_mask(layer, masks[row])).map_err(refusal)?;
            enabled
                .map_or(Ok(()), |enabled| world.terrain.set_enabled(layer, enabled[row]))
                .map_err(refusal)?;
        }
        world.record(changes.iter().map(|&(layer, place)| (layer, Some(place)))).map_err(refusal)?;
        Ok(None)
    })?;
    refused.map_or(Ok(()), |(layer, error)| {
        let error = refusal(error);
        Err(PyErr::from_type(error.get_type(py), format!("layer {layer}: {}", error.value(py))))
    })
}

/// Gives a copy its original's anchor, which depends on the order of changes, so that both round alike.
#[pyfunction]
pub fn set_anchor(handle: &Handle, anchor: [f64; 2]) -> PyResult<()> {
    change(handle, |mut world| {
        world.move_anchor(handle.up.plan(anchor)).map_err(|error| exception(error, handle.up))
    })
}

/// A layer's number; its name, mask and whether it is enabled; its offset, yaw, rotation and scales; and if it is a
/// grid, an address that is equal for layers that share one, and the grid.
type Listed =
    (i32, (String, u32, bool), ([f64; 3], Option<f64>, [f64; 4], [f64; 3]), Option<(usize, Handle)>);

#[pyfunction]
pub fn layers(handle: &Handle) -> PyResult<Vec<Listed>> {
    let State { shape: Shape::Terrain(terrain), layout, .. } = &*handle.lock() else {
        return Err(PyTypeError::new_err("expected a terrain"));
    };
    let list = |layer: &Layer| {
        let place @ Place { site, offset, turn, scales, is_enabled } = layout.places[&layer.id().number()];
        let grid = layer
            .grid()
            .map(|grid| (Arc::as_ptr(grid).addr(), Handle::new(Shape::Grid(Arc::clone(grid)), site)));
        let [x, y, z, w] = place.quaternion();
        let ([x, y, z], up) = (handle.up.to_caller([x, y, z]), handle.up);
        let yaw = if let Turn::Yaw(yaw) = turn { Some(yaw) } else { None };
        let placement = (up.to_caller(offset), yaw, [x, y, z, w], up.to_caller(scales));
        (
            layer.id().number().cast_signed(),
            (layer.name().to_owned(), layer.mask(), is_enabled),
            placement,
            grid,
        )
    };
    memory::collect("layers", terrain.layers().map(list))
}
