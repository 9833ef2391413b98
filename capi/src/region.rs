//! Edits and height ranges over a rectangle of a terrain.

use std::ffi::c_void;

use groundline::Region;

use crate::ground::{Kind, groundline_ground};
use crate::pointers::{Out, descriptor};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};
use crate::terrain::terrain_mut;

/// A rectangle of the world, its edges included, and the grids under it. Meshes play no part. An edit reaches
/// disabled grids too, so that tiles still meet when they are enabled.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_region {
    struct_size: usize,
    /// The least x and z.
    min: [f32; 2],
    /// The greatest x and z.
    max: [f32; 2],
    /// If not 0, only the layers whose masks share a bit with it. A sample on the seam with another layer keeps its
    /// height.
    mask: u32,
}

/// Gives a sample's new height in the world, or NaN for a hole. Equal arguments must give equal heights, since
/// tiles that share a sample each ask for it. It must not use the terrain, throw or `longjmp`.
pub type groundline_height_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, x: f32, z: f32, old: f32) -> f32>;

/// Gives nonzero if the cell with this centre is to be a hole. It must not use the terrain, throw or `longjmp`.
pub type groundline_cut_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, x: f32, z: f32, was_cut: u8) -> u8>;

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
        let (ground, region, low, high) = unsafe {
            let ground = groundline_ground::shared("terrain", terrain)?;
            (ground, read_region(region)?, Out::new("low", low)?, Out::new("high", high)?)
        };
        let Kind::Terrain(terrain) = &ground.kind else { return Err(ground.kind.is_not("a terrain")) };
        let range = terrain.height_range(region)?.unwrap_or([f32::NAN; 2]);
        low.set(range[0]);
        high.set(range[1]);
        Ok(())
    })
}
