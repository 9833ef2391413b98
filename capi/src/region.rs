//! Edits, samples and height ranges over a rectangle of a terrain.

use std::ffi::c_void;
use std::ops::Range;

use groundline::Region;

use crate::ground::groundline_ground;
use crate::pointers::{List, Out, descriptor};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};
use crate::terrain::{terrain_mut, terrain_of};

/// A rectangle of the world, its edges included, and the grids under it. Meshes play no part. An edit reaches
/// disabled grids too, so that tiles still meet when they are enabled.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_region {
    struct_size: usize,
    /// The least x and z.
    pub(crate) min: [f32; 2],
    /// The greatest x and z.
    pub(crate) max: [f32; 2],
    /// If not 0, only the layers whose masks share a bit with it. A sample on the seam with another layer keeps its
    /// height.
    pub(crate) mask: u32,
}

/// Some columns and rows of a grid's samples or cells, or of a raster.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_rectangle {
    pub(crate) first_column: usize,
    pub(crate) first_row: usize,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl groundline_rectangle {
    pub(crate) fn count(self) -> usize {
        self.columns.saturating_mul(self.rows)
    }

    /// One that would overflow is off every grid, which refuses it.
    pub(crate) fn ranges(self) -> [Range<usize>; 2] {
        [(self.first_column, self.columns), (self.first_row, self.rows)]
            .map(|(first, count)| first..first.saturating_add(count))
    }
}

impl From<[Range<usize>; 2]> for groundline_rectangle {
    fn from([columns, rows]: [Range<usize>; 2]) -> Self {
        Self { first_column: columns.start, first_row: rows.start, columns: columns.len(), rows: rows.len() }
    }
}

/// A rectangle of the samples of a layer's grid. Its cells are those between them.
#[repr(C)]
pub struct groundline_patch {
    layer: u32,
    samples: groundline_rectangle,
}

/// Gives a sample's new height in the world, or NaN for a hole. A sample that tiles share is asked for once.
/// It must not use the terrain, throw or `longjmp`.
pub type groundline_height_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, x: f32, z: f32, old: f32) -> f32>;

/// Gives nonzero if the cell with this centre is to be a hole. It must not use the terrain, throw or `longjmp`.
pub type groundline_cut_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, x: f32, z: f32, was_cut: u8) -> u8>;

/// Gives the new material of the cell with this centre. It must not use the terrain, throw or `longjmp`.
pub type groundline_material_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, x: f32, z: f32, old: u8) -> u8>;

unsafe fn read_region(given: *const groundline_region) -> Result<Region> {
    // SAFETY: the C contract.
    let given = unsafe { descriptor("region", given) }?;
    let region = Region::new(given.min, given.max);
    Ok(if given.mask == 0 { region } else { region.masked(given.mask) })
}

/// Replaces the height of every sample in a region, and keeps shared borders equal. `height` is called on this
/// thread, with `context`. If any height is refused, no grid changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_edit_heights(
    terrain: *mut groundline_ground,
    region: *const groundline_region,
    height: groundline_height_fn,
    context: *mut c_void,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (terrain, region) = unsafe { (terrain_mut(terrain)?, read_region(region)?) };
        let height = height.ok_or_else(|| GROUNDLINE_ERROR_POINTER.because("`height` is null"))?;
        // SAFETY: the function's type says that it returns, and leaves the terrain alone.
        Ok(terrain.edit_heights(region, |x, z, old| unsafe { height(context, x, z, old) })?)
    })
}

/// Cuts or restores every cell whose centre is in a region. `cut` is called on this thread, with `context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_edit_cut_cells(
    terrain: *mut groundline_ground,
    region: *const groundline_region,
    cut: groundline_cut_fn,
    context: *mut c_void,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (terrain, region) = unsafe { (terrain_mut(terrain)?, read_region(region)?) };
        let cut = cut.ok_or_else(|| GROUNDLINE_ERROR_POINTER.because("`cut` is null"))?;
        // SAFETY: the function's type says that it returns, and leaves the terrain alone.
        Ok(terrain
            .edit_cut_cells(region, |x, z, was_cut| unsafe { cut(context, x, z, was_cut.into()) } != 0)?)
    })
}

/// `groundline_terrain_edit_cut_cells` for materials.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_edit_materials(
    terrain: *mut groundline_ground,
    region: *const groundline_region,
    material: groundline_material_fn,
    context: *mut c_void,
) -> groundline_result {
    guard(|| {
        let material = material.ok_or_else(|| GROUNDLINE_ERROR_POINTER.because("`material` is null"))?;
        // SAFETY: the C contract. The function's type says that it returns, and leaves the terrain alone.
        unsafe {
            Ok(terrain_mut(terrain)?
                .edit_materials(read_region(region)?, |x, z, old| material(context, x, z, old))?)
        }
    })
}

/// Lists all that an edit of a region may change, for `groundline_read_heights` and its kin: to draw, save or send.
/// `count` gets the number of patches, and the first `capacity` of them go to `patches`, in the order of their layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_samples_in(
    terrain: *const groundline_ground,
    region: *const groundline_region,
    patches: *mut groundline_patch,
    capacity: usize,
    count: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (found, mut list, count) = unsafe {
            let found = terrain_of(terrain)?.samples_in(read_region(region)?)?;
            (found, List::new("patches", patches, capacity)?, Out::new("count", count)?)
        };
        count.set(found.len());
        for (layer, samples) in found {
            list.push(groundline_patch { layer: layer.number(), samples: samples.into() });
        }
        Ok(())
    })
}

/// Gives the lowest and the highest sample of the enabled cells that a region overlaps, or NaNs if they have no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_height_range(
    terrain: *const groundline_ground,
    region: *const groundline_region,
    low: *mut f32,
    high: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (terrain, region, low, high) = unsafe {
            (terrain_of(terrain)?, read_region(region)?, Out::new("low", low)?, Out::new("high", high)?)
        };
        let range = terrain.height_range(region)?.unwrap_or([f32::NAN; 2]);
        low.set(range[0]);
        high.set(range[1]);
        Ok(())
    })
}
