//! Edits over a region of a terrain.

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
type Edit<T> = fn(&mut Terrain, Region, &mut dyn FnMut(f32, f32, T) -> T) -> Result<(), Error>;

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
/// lists the places, `new_values` answers for the list, and a last pass takes the answers in the same order.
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

    let (mut listed, mut is_full) = (Vec::new(), false);
    let list = &mut |x, z, old| {
        is_full = is_full || listed.try_reserve(1).is_err();
        listed.extend((!is_full).then_some((x, z, old)));
        old
    };
    change(handle, |world| apply(world.terrain, region, list).map_err(|error| exception(error, up)))?;
    if is_full {
        return Err(memory::exhausted("samples or more", listed.len() + 1));
    }

    let points = listed.iter().map(|&(x, z, _)| up.plan([global(x, anchor[0]), global(z, anchor[1])]));
    let points =
        memory::collect("samples", points)?.into_flattened().into_pyarray(py).reshape([listed.len(), 2])?;
    let values = memory::collect("samples", listed.iter().map(|&(.., old)| old))?.into_pyarray(py);
    let new: PyReadonlyArray1<'_, T> = new_values.call1((points, values))?.extract()?;
    change(handle, |world| {
        // An edit cannot be called off, so a pass that changes nothing first checks that the list still holds.
        let (mut expected, mut is_stale) = (listed.iter().map(|&(x, z, old)| key(x, z, old)), false);
        let check = &mut |x, z, old| {
            is_stale |= expected.next() != Some(key(x, z, old));
            old
        };
        apply(world.terrain, region, check).map_err(|error| exception(error, up))?;
        if *world.anchor != anchor || is_stale {
            return Err(PyRuntimeError::new_err(
                "the region changed while its new values were being worked out, so this edit was not made",
            ));
        }
        let mut new = new.as_array().into_iter();
        apply(world.terrain, region, &mut |_, _, old| new.next().map_or(old, |new| *new))
            .map_err(|error| exception(error, up))
    })
}
