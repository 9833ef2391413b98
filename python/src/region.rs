//! Edits over a region of a terrain.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use groundline::Region;
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::anchor::{global, local};
use crate::builders::With;
use crate::errors::exception;
use crate::ground::{Handle, State};
use crate::memory;
use crate::terrain::change;

/// The library refuses this height, and then changes nothing. It is the only way to call an edit off.
const REFUSED: f32 = f32::INFINITY;

/// The library asks for one sample's new height at a time, and NumPy wants them all at once. So a first pass
/// changes nothing and lists the samples, `new_heights` answers for the list, and a second pass looks them up.
#[pyfunction]
pub fn edit_heights(
    handle: &Handle,
    corners: [[f64; 2]; 2],
    mask: Option<u32>,
    new_heights: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let (py, up, corners) = (new_heights.py(), handle.up, corners.map(|corner| handle.up.plan(corner)));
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
    let key = |x: f32, z: f32, old: f32| [x, z, old].map(f32::to_bits);

    // A sample that tiles share is listed once, so that even a random edit keeps their borders equal.
    let (listed, is_full) = (RefCell::new((HashMap::new(), Vec::new(), Vec::new())), Cell::new(false));
    let list = |x, z, old| {
        let (places, points, heights) = &mut *listed.borrow_mut();
        if is_full.get()
            || places.try_reserve(1).and(points.try_reserve(2)).and(heights.try_reserve(1)).is_err()
        {
            is_full.set(true);
            return old;
        }
        places.entry(key(x, z, old)).or_insert_with(|| {
            points.extend(up.plan([global(x, anchor[0]), global(z, anchor[1])]));
            heights.push(old);
            heights.len() - 1
        });
        old
    };
    change(handle, |world| world.terrain.edit_heights(region, list).map_err(|error| exception(error, up)))?;
    let (places, points, heights) = listed.into_inner();
    if is_full.get() {
        return Err(memory::exhausted("samples or more", heights.len() + 1));
    }

    let points = points.into_pyarray(py).reshape([heights.len(), 2])?;
    let new: PyReadonlyArray1<'_, f32> = new_heights.call1((points, heights.into_pyarray(py)))?.extract()?;
    let (new, is_stale) = (new.as_array(), Cell::new(false));
    let look_up = |x, z, old| match places.get(&key(x, z, old)) {
        Some(&place) => new[place],
        None => {
            is_stale.set(true);
            REFUSED
        }
    };
    match change(handle, |world| {
        Ok((*world.anchor == anchor).then(|| world.terrain.edit_heights(region, look_up)))
    })? {
        Some(edited) if !is_stale.get() => edited.map_err(|error| exception(error, up)),
        _ => Err(PyRuntimeError::new_err(
            "the region changed while its new heights were being worked out, so this edit was not made",
        )),
    }
}
