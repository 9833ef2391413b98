//! Edits over a region of a terrain.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use groundline::{Error, Region, Terrain};
use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::anchor::{global, local};
use crate::builders::With;
use crate::errors::exception;
use crate::ground::{Handle, State};
use crate::memory;
use crate::terrain::change;

type Corners = [[f64; 2]; 2];
type Edit<T> = fn(&mut Terrain, Region, &dyn Fn(f32, f32, T) -> T) -> Result<(), Error>;

#[pyfunction]
pub fn edit_heights(
    handle: &Handle,
    corners: Corners,
    mask: Option<u32>,
    new: &Bound<'_, PyAny>,
) -> PyResult<()> {
    edit(handle, corners, mask, new, f32::to_bits, |terrain, region, new| terrain.edit_heights(region, new))
}

#[pyfunction]
pub fn edit_cut(
    handle: &Handle,
    corners: Corners,
    mask: Option<u32>,
    new: &Bound<'_, PyAny>,
) -> PyResult<()> {
    edit(handle, corners, mask, new, u32::from, |terrain, region, new| terrain.edit_cut_cells(region, new))
}

#[pyfunction]
pub fn edit_materials(
    handle: &Handle,
    corners: Corners,
    mask: Option<u32>,
    new: &Bound<'_, PyAny>,
) -> PyResult<()> {
    edit(handle, corners, mask, new, u32::from, |terrain, region, new| terrain.edit_materials(region, new))
}

/// The library asks for one new value at a time, and NumPy wants them all at once. So a first pass changes nothing and
/// lists the places, `new_values` answers for the list, and a last pass looks them up.
fn edit<T: Element + Copy>(
    handle: &Handle,
    corners: Corners,
    mask: Option<u32>,
    new_values: &Bound<'_, PyAny>,
    bits: fn(T) -> u32,
    apply: Edit<T>,
) -> PyResult<()> {
    let (py, up, corners) = (new_values.py(), handle.up, corners.map(|corner| handle.up.plan(corner)));
    let anchor = {
        let State { site, layout, .. } = &*handle.lock();
        let from_anchor = corners.iter().flat_map(|[x, z]| [x - site.anchor[0], z - site.anchor[1]]);
        // Disabled layers count here, since an edit reaches them.
        let is_spread = || layout.places.values().any(|place| place.is_stray(site.anchor));
        site.check_reach(from_anchor).or_else(|refusal| if is_spread() { Err(refusal) } else { Ok(()) })?;
        site.anchor
    };
    let [low, high] = corners.map(|[x, z]| [local(x, anchor[0]), local(z, anchor[1])]);
    let region = Region::new(low, high).with(mask, Region::masked);
    let key = |x: f32, z: f32, old: T| [x.to_bits(), z.to_bits(), bits(old)];

    // A sample that tiles share is listed once, so that even a random edit keeps their borders equal.
    let (listed, is_full) = (RefCell::new((HashMap::new(), Vec::new(), Vec::new())), Cell::new(false));
    let list = |x, z, old| {
        let (places, points, values) = &mut *listed.borrow_mut();
        if is_full.get()
            || places.try_reserve(1).and(points.try_reserve(2)).and(values.try_reserve(1)).is_err()
        {
            is_full.set(true);
            return old;
        }
        places.entry(key(x, z, old)).or_insert_with(|| {
            points.extend(up.plan([global(x, anchor[0]), global(z, anchor[1])]));
            values.push(old);
            values.len() - 1
        });
        old
    };
    change(handle, |world| apply(world.terrain, region, &list).map_err(|error| exception(error, up)))?;
    let (places, points, values) = listed.into_inner();
    if is_full.get() {
        return Err(memory::exhausted("samples or more", values.len() + 1));
    }

    let points = points.into_pyarray(py).reshape([values.len(), 2])?;
    let new: PyReadonlyArray1<'_, T> = new_values.call1((points, values.into_pyarray(py)))?.extract()?;
    let (new, is_stale) = (new.as_array(), Cell::new(false));
    // An edit cannot be called off, so a pass that changes nothing first checks that the list still holds.
    let check = |x, z, old| {
        is_stale.set(is_stale.get() || !places.contains_key(&key(x, z, old)));
        old
    };
    change(handle, |world| {
        apply(world.terrain, region, &check).map_err(|error| exception(error, up))?;
        if *world.anchor != anchor || is_stale.get() {
            return Err(PyRuntimeError::new_err(
                "the region changed while its new values were being worked out, so this edit was not made",
            ));
        }
        let look_up = |x, z, old| new[places[&key(x, z, old)]];
        apply(world.terrain, region, &look_up).map_err(|error| exception(error, up))
    })
}
