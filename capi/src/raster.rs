//! Rasters, and the maps of passages and the air surfaces that are made on them.

use std::sync::Arc;

use groundline::{AirSurface, Passability, Raster};

use crate::ground::{Kind, groundline_ground};
use crate::pointers::{Out, array_mut, descriptor, groundline_optional};
use crate::region::{groundline_rectangle, groundline_region};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

/// The values of a map of passages: whether a unit can be in a cell, or the first reason why not.
pub mod passage {
    use groundline::Passage;

    /// It can.
    pub const GROUNDLINE_PASSAGE_OPEN: u8 = 0;
    /// Some of the cell is a hole, or off the map.
    pub const GROUNDLINE_PASSAGE_NO_GROUND: u8 = 1;
    /// Some of it is too far under the water.
    pub const GROUNDLINE_PASSAGE_DEEP: u8 = 2;
    /// Some of it is too steep.
    pub const GROUNDLINE_PASSAGE_STEEP: u8 = 3;
    /// A prop stands in it.
    pub const GROUNDLINE_PASSAGE_BLOCKED: u8 = 4;
    /// It is the edge of a floor that an open cell beside it is too far below.
    pub const GROUNDLINE_PASSAGE_LEDGE: u8 = 5;

    const _: () = assert!(
        GROUNDLINE_PASSAGE_OPEN == Passage::Open as u8
            && GROUNDLINE_PASSAGE_NO_GROUND == Passage::NoGround as u8
            && GROUNDLINE_PASSAGE_DEEP == Passage::Deep as u8
            && GROUNDLINE_PASSAGE_STEEP == Passage::Steep as u8
            && GROUNDLINE_PASSAGE_BLOCKED == Passage::Blocked as u8
            && GROUNDLINE_PASSAGE_LEDGE == Passage::Ledge as u8
    );
}

/// A lattice of points in plan, each of which stands for the cell around it. It need not match any grid. A map on it
/// has `columns * rows` values, x fastest.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_raster {
    struct_size: usize,
    /// At least 2 each.
    columns: usize,
    rows: usize,
    /// The distance between points along x and z. It is required.
    spacing: [f32; 2],
    /// The x and z of the first point.
    origin: [f32; 2],
}

pub(crate) unsafe fn read_raster(given: *const groundline_raster) -> Result<Raster> {
    // SAFETY: the C contract.
    let given = unsafe { descriptor("raster", given) }?;
    Ok(Raster::new([given.columns, given.rows], given.origin, given.spacing)?)
}

/// What a kind of unit can cross.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_passability {
    struct_size: usize,
    /// The steepest ground that it climbs, in radians; the highest ledge; and its headroom, which is above that.
    max_slope: f32,
    step: f32,
    height: f32,
    /// The height of the sea; `{1, 0}` for one at 0. Default: none. If it is a layer, leave that out with `mask`.
    water_level: groundline_optional,
    /// How deep it wades.
    water_depth: f32,
    /// If not 0, only the terrain's layers whose masks share a bit with it.
    mask: u32,
}

/// Writes a GROUNDLINE_PASSAGE_ constant for each cell of a raster to `map`, for a path finder. If `changed` is not
/// null, it only brings the map up to date after a change to the ground there. `written` may be null; it gets the
/// cells that were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_fill_passages(
    ground: *const groundline_ground,
    unit: *const groundline_passability,
    raster: *const groundline_raster,
    changed: *const groundline_region,
    map: *mut u8,
    written: *mut groundline_rectangle,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, unit, raster, changed, map, written) = unsafe {
            let (ground, raster) = (groundline_ground::shared("ground", ground)?, read_raster(raster)?);
            let changed = (!changed.is_null()).then(|| descriptor("changed", changed)).transpose()?;
            let (unit, written) = (descriptor("unit", unit)?, Out::optional("written", written)?);
            (ground, unit, raster, changed, array_mut("map", map, raster.count())?, written)
        };
        if changed.is_some_and(|region| region.mask != 0) {
            return Err(GROUNDLINE_ERROR_SETTING.because("`changed` has a mask; give it to `unit`"));
        }
        let rules = Passability::new(unit.max_slope, unit.step, unit.height);
        let rules = unit.water_level.apply(rules, |rules, level| rules.water(level, unit.water_depth));
        let cells = ground.masked(unit.mask, |ground| match changed {
            Some(region) => Ok(rules.refill(ground, raster, [region.min, region.max], map)?),
            None => Ok(rules.fill(ground, raster, map).map(|()| [0..raster.columns(), 0..raster.rows()])?),
        })?;
        written.set(cells.into());
        Ok(())
    })
}

/// Makes a smooth grid on a raster that is nowhere less than `clearance` above the ground, props included, for
/// aircraft and cameras. It starts to rise about twice `radius` from a hill. `mask` is as in a query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_air_surface(
    ground: *const groundline_ground,
    mask: u32,
    raster: *const groundline_raster,
    radius: f32,
    clearance: f32,
    grid: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, raster, out) = unsafe {
            (groundline_ground::shared("ground", ground)?, read_raster(raster)?, Out::new("grid", grid)?)
        };
        let air = ground.masked(mask, |ground| {
            Ok(AirSurface::new(radius).clearance(clearance).build(ground, raster)?)
        })?;
        out.set(groundline_ground::new(Kind::Grid(Arc::new(air))).into_handle());
        Ok(())
    })
}
