//! Copies of a rectangle of a grid, in the form that its edits take.

use std::ops::Range;

use bytemuck::Pod;
use groundline::{Error, HeightGrid};

use crate::ground::{Kind, groundline_ground, layer_id};
use crate::pointers::{Out, array_mut, room};
use crate::region::groundline_rectangle;
use crate::result::{Result, groundline_result, guard};

/// A grid, with GROUNDLINE_NO_INDEX as `layer`, or the grid of a terrain's layer.
unsafe fn grid_of<'a>(ground: *const groundline_ground, layer: u32) -> Result<&'a HeightGrid> {
    // SAFETY: the C contract.
    match &unsafe { groundline_ground::shared("ground", ground) }?.kind {
        kind @ Kind::Grid(grid) => kind.check_no_layer(layer).map(|()| &**grid),
        Kind::Terrain(terrain) => {
            let grid = terrain.layer(layer_id(terrain, layer)?)?.grid().map(|grid| &**grid);
            grid.ok_or_else(|| {
                groundline_result::GROUNDLINE_ERROR_KIND.because(format!("layer {layer} is no grid"))
            })
        }
        other => Err(other.is_not("a grid or a terrain")),
    }
}

unsafe fn read<T: Pod>(
    ground: *const groundline_ground,
    layer: u32,
    part: groundline_rectangle,
    (name, values): (&str, *mut T),
    fill: impl FnOnce(&HeightGrid, Range<usize>, Range<usize>, &mut [T]) -> std::result::Result<(), Error>,
) -> Result {
    // SAFETY: the C contract.
    let (grid, values) = unsafe { (grid_of(ground, layer)?, array_mut(name, values, part.count())?) };
    let [columns, rows] = part.ranges();
    Ok(fill(grid, columns, rows, values)?)
}

/// Fills `heights` with a rectangle of samples, as `groundline_set_heights` takes them to restore the same ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_read_heights(
    ground: *const groundline_ground,
    layer: u32,
    samples: groundline_rectangle,
    heights: *mut f32,
) -> groundline_result {
    // SAFETY: the C contract.
    guard(|| unsafe { read(ground, layer, samples, ("heights", heights), HeightGrid::read_heights) })
}

/// The same for `groundline_set_cut_cells`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_read_cut_cells(
    ground: *const groundline_ground,
    layer: u32,
    cells: groundline_rectangle,
    cut: *mut u8,
) -> groundline_result {
    guard(|| {
        // The caller's bytes may hold anything, so they cannot be lent as bools.
        let mut flags = room("cut", cells.count())?;
        let fill = |grid: &HeightGrid, columns, rows, cut: &mut [u8]| {
            flags.resize(cut.len(), false);
            grid.read_cut_cells(columns, rows, &mut flags)
                .map(|()| cut.copy_from_slice(bytemuck::cast_slice(&flags)))
        };
        // SAFETY: the C contract.
        unsafe { read(ground, layer, cells, ("cut", cut), fill) }
    })
}

/// The same for `groundline_set_materials`. A grid that has none gives zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_read_materials(
    ground: *const groundline_ground,
    layer: u32,
    cells: groundline_rectangle,
    materials: *mut u8,
) -> groundline_result {
    // SAFETY: the C contract.
    guard(|| unsafe { read(ground, layer, cells, ("materials", materials), HeightGrid::read_materials) })
}

/// Gives the scale and the offset of a compact grid's levels, or zeros if it is not compact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_compact_levels(
    ground: *const groundline_ground,
    layer: u32,
    levels: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (grid, out) = unsafe { (grid_of(ground, layer)?, Out::new("levels", levels.cast())?) };
        out.set(grid.compact_levels().unwrap_or([0.0; 2]));
        Ok(())
    })
}
