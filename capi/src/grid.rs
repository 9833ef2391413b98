//! Building a height grid, and editing it by columns and rows.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use groundline::{Diagonal, HeightGrid, LayerId, Outside, SampleOrder, Surface, Terrain};

use crate::ground::{Kind, groundline_ground, layer_id};
use crate::pointers::{Out, array, flags, groundline_optional, grown_descriptor, optional_array, room};
use crate::region::groundline_rectangle;
use crate::result::groundline_result::{self, *};
use crate::result::{Failure, Result, guard};

/// One curved patch a cell.
pub const GROUNDLINE_SURFACE_BILINEAR: u32 = 0;
/// Two triangles a cell, split by the main diagonal, from (x, z) to (x + 1, z + 1).
pub const GROUNDLINE_SURFACE_MAIN: u32 = 1;
/// Two triangles a cell, split by the other diagonal.
pub const GROUNDLINE_SURFACE_ANTI: u32 = 2;
/// Main where column + row is even, and anti elsewhere.
pub const GROUNDLINE_SURFACE_CHECKERBOARD: u32 = 3;
/// Anti where column + row is even.
pub const GROUNDLINE_SURFACE_CHECKERBOARD_ANTI: u32 = 4;
/// Main on even rows.
pub const GROUNDLINE_SURFACE_ROWS: u32 = 5;
/// Anti on even rows.
pub const GROUNDLINE_SURFACE_ROWS_ANTI: u32 = 6;
/// Main on even columns.
pub const GROUNDLINE_SURFACE_COLUMNS: u32 = 7;
/// Anti on even columns.
pub const GROUNDLINE_SURFACE_COLUMNS_ANTI: u32 = 8;

/// There is no ground beyond a grid's border.
pub const GROUNDLINE_OUTSIDE_MISS: u32 = 0;
/// Height queries find the border's heights, for ever. Rays do not.
pub const GROUNDLINE_OUTSIDE_CLAMP: u32 = 1;

/// A sample's index is `row * columns + column`.
pub const GROUNDLINE_ORDER_X_FASTEST: u32 = 0;
/// A sample's index is `column * rows + row`.
pub const GROUNDLINE_ORDER_Z_FASTEST: u32 = 1;

/// Heights on a regular lattice, with columns along +x and rows along +z.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_grid_desc {
    struct_size: usize,
    /// The counts of samples, not cells: at least 2 each.
    columns: usize,
    rows: usize,
    /// `columns * rows` samples, in which NaN is a hole. Give either this or `heights_u16`.
    heights: *const f32,
    heights_u16: *const u16,
    /// The distance between samples along x and z. It is required.
    spacing: [f32; 2],
    /// Where sample (0, 0) with value 0 lies.
    origin: [f32; 3],
    /// Multiplies the samples. Default 1.
    height_scale: groundline_optional,
    /// A GROUNDLINE_SURFACE_ constant. Choose what your renderer draws.
    surface: u32,
    /// A GROUNDLINE_OUTSIDE_ constant.
    outside: u32,
    /// A GROUNDLINE_ORDER_ constant, for the samples and the three arrays below.
    order: u32,
    /// Null, or a byte a cell, in place of `surface`: nonzero for the main diagonal, and 0 for the other.
    cell_diagonals: *const u8,
    /// Null, or a byte a cell: nonzero makes it a hole.
    cut_cells: *const u8,
    /// Null, or a byte a cell, for queries to report.
    materials: *const u8,
    /// Nonzero stores each height as one of 65,536 levels, in a third of the memory. `heights_u16` are kept as they
    /// are, and `heights` are rounded to levels that span them. An edit must keep within the levels.
    compact: u8,
    /// Unless all zeros, makes it compact with the levels `k * scale + offset`. Give all tiles of a world the same.
    compact_levels: [f32; 2],
}

/// The `sizeof` in version 0.1.0.
const SIZE_WITHOUT_LEVELS: usize = offset_of!(groundline_grid_desc, compact);

pub(crate) fn surface(value: u32) -> Result<Surface> {
    Ok(Surface::Triangles(match value {
        GROUNDLINE_SURFACE_BILINEAR => return Ok(Surface::Bilinear),
        GROUNDLINE_SURFACE_MAIN => Diagonal::Main,
        GROUNDLINE_SURFACE_ANTI => Diagonal::Anti,
        GROUNDLINE_SURFACE_CHECKERBOARD => Diagonal::Checkerboard,
        GROUNDLINE_SURFACE_CHECKERBOARD_ANTI => Diagonal::CheckerboardAnti,
        GROUNDLINE_SURFACE_ROWS => Diagonal::Rows,
        GROUNDLINE_SURFACE_ROWS_ANTI => Diagonal::RowsAnti,
        GROUNDLINE_SURFACE_COLUMNS => Diagonal::Columns,
        GROUNDLINE_SURFACE_COLUMNS_ANTI => Diagonal::ColumnsAnti,
        _ => return Err(Failure::unknown("surface", value, "GROUNDLINE_SURFACE_")),
    }))
}

pub(crate) fn outside(value: u32) -> Result<Outside> {
    match value {
        GROUNDLINE_OUTSIDE_MISS => Ok(Outside::Miss),
        GROUNDLINE_OUTSIDE_CLAMP => Ok(Outside::Clamp),
        _ => Err(Failure::unknown("outside", value, "GROUNDLINE_OUTSIDE_")),
    }
}

fn order(value: u32) -> Result<SampleOrder> {
    match value {
        GROUNDLINE_ORDER_X_FASTEST => Ok(SampleOrder::XFastest),
        GROUNDLINE_ORDER_Z_FASTEST => Ok(SampleOrder::ZFastest),
        _ => Err(Failure::unknown("order", value, "GROUNDLINE_ORDER_")),
    }
}

impl groundline_grid_desc {
    unsafe fn build(self) -> Result<HeightGrid> {
        let samples = self.columns.saturating_mul(self.rows);
        let cells = self.columns.saturating_sub(1).saturating_mul(self.rows.saturating_sub(1));
        // SAFETY: the C contract.
        let (floats, integers, diagonals, cut, materials) = unsafe {
            (
                optional_array("heights", self.heights, samples)?,
                optional_array("heights_u16", self.heights_u16, samples)?,
                optional_array("cell_diagonals", self.cell_diagonals, cells)?,
                optional_array("cut_cells", self.cut_cells, cells)?,
                optional_array("materials", self.materials, cells)?,
            )
        };
        let diagonals = diagonals.map(|bytes| flags("cell_diagonals", bytes)).transpose()?;
        let cut = cut.map(|bytes| flags("cut_cells", bytes)).transpose()?;

        let mut builder = HeightGrid::builder(self.columns, self.rows)
            .spacing(self.spacing[0], self.spacing[1])
            .origin(self.origin)
            .surface(surface(self.surface)?)
            .outside(outside(self.outside)?)
            .order(order(self.order)?)
            .compact(self.compact != 0);
        if self.compact_levels != [0.0; 2] {
            builder = builder.compact_levels(self.compact_levels[0], self.compact_levels[1]);
        }
        builder = self.height_scale.apply(builder, |builder, scale| builder.height_scale(scale));
        if let Some(diagonals) = &diagonals {
            builder = builder.cell_diagonals(diagonals);
        }
        if let Some(cut) = &cut {
            builder = builder.cut_cells(cut);
        }
        if let Some(materials) = materials {
            builder = builder.materials(materials);
        }
        match (floats, integers) {
            (Some(heights), None) => Ok(builder.build(heights)?),
            (None, Some(heights)) => Ok(builder.build_u16(heights)?),
            (None, None) => {
                Err(GROUNDLINE_ERROR_POINTER.because("`heights` and `heights_u16` are both null"))
            }
            _ => Err(GROUNDLINE_ERROR_SETTING.because("give `heights` or `heights_u16`, not both")),
        }
    }
}

/// Copies heights into a new grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_grid_new(
    desc: *const groundline_grid_desc,
    grid: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (out, grid) = unsafe {
            (Out::new("grid", grid)?, grown_descriptor("desc", desc, SIZE_WITHOUT_LEVELS)?.build()?)
        };
        out.set(groundline_ground::new(Kind::Grid(Arc::new(grid))).into_handle());
        Ok(())
    })
}

/// Gives a grid's counts of samples along x and z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_grid_size(
    grid: *const groundline_ground,
    columns: *mut usize,
    rows: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, columns, rows) = unsafe {
            (groundline_ground::shared("grid", grid)?, Out::new("columns", columns)?, Out::new("rows", rows)?)
        };
        let Kind::Grid(grid) = &ground.kind else { return Err(ground.kind.is_not("a grid")) };
        columns.set(grid.columns());
        rows.set(grid.rows());
        Ok(())
    })
}

/// Replaces a rectangle of samples in a grid, with GROUNDLINE_NO_INDEX as `layer`, or in a terrain's layer.
///
/// The `columns * rows` heights run x fastest. The grid's scale and origin are not applied to them. NaN makes a
/// hole. A grid that is shared is copied on its first edit, and its other users keep the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_set_heights(
    ground: *mut groundline_ground,
    layer: u32,
    first_column: usize,
    first_row: usize,
    columns: usize,
    rows: usize,
    heights: *const f32,
) -> groundline_result {
    guard(|| {
        let rectangle = groundline_rectangle { first_column, first_row, columns, rows };
        // SAFETY: the C contract.
        unsafe {
            let heights = array("heights", heights, rectangle.count())?;
            edit(ground, layer, rectangle, heights, (HeightGrid::set_heights, Terrain::set_heights))
        }
    })
}

/// Makes holes of a rectangle's cells where `cut` is nonzero, and restores the others. The rest is as for
/// `groundline_set_heights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_set_cut_cells(
    ground: *mut groundline_ground,
    layer: u32,
    first_column: usize,
    first_row: usize,
    columns: usize,
    rows: usize,
    cut: *const u8,
) -> groundline_result {
    guard(|| {
        let rectangle = groundline_rectangle { first_column, first_row, columns, rows };
        // SAFETY: the C contract.
        unsafe {
            let cut = flags("cut", array("cut", cut, rectangle.count())?)?;
            edit(ground, layer, rectangle, &cut, (HeightGrid::set_cut_cells, Terrain::set_cut_cells))
        }
    })
}

/// Replaces the materials of a rectangle's cells. The rest is as for `groundline_set_heights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_set_materials(
    ground: *mut groundline_ground,
    layer: u32,
    first_column: usize,
    first_row: usize,
    columns: usize,
    rows: usize,
    materials: *const u8,
) -> groundline_result {
    guard(|| {
        let rectangle = groundline_rectangle { first_column, first_row, columns, rows };
        // SAFETY: the C contract.
        unsafe {
            let materials = array("materials", materials, rectangle.count())?;
            edit(ground, layer, rectangle, materials, (HeightGrid::set_materials, Terrain::set_materials))
        }
    })
}

type Edited = std::result::Result<(), groundline::Error>;
/// One edit, of a grid and of a terrain's layer.
type Setters<T> = (
    fn(&mut HeightGrid, Range<usize>, Range<usize>, &[T]) -> Edited,
    fn(&mut Terrain, LayerId, Range<usize>, Range<usize>, &[T]) -> Edited,
);

unsafe fn edit<T>(
    ground: *mut groundline_ground,
    layer: u32,
    rectangle: groundline_rectangle,
    values: &[T],
    (on_grid, on_layer): Setters<T>,
) -> Result {
    let [columns, rows] = rectangle.ranges();
    // SAFETY: the C contract.
    match &mut unsafe { groundline_ground::exclusive("ground", ground) }?.kind {
        Kind::Terrain(terrain) => {
            let layer = layer_id(terrain, layer)?;
            Ok(on_layer(terrain, layer, columns, rows, values)?)
        }
        lone => Ok(on_grid(lone_grid(lone, layer)?, columns, rows, values)?),
    }
}

fn lone_grid(kind: &mut Kind, layer: u32) -> Result<&mut HeightGrid> {
    kind.check_no_layer(layer)?;
    match kind {
        Kind::Grid(grid) => {
            // The copy of a shared grid would abort if memory ran out, so a block of its size is tried first.
            let bytes = if Arc::strong_count(grid) > 1 { grid.memory_bytes() } else { 0 };
            std::hint::black_box(room::<u8>("the copy of the shared grid", bytes)?);
            Ok(Arc::make_mut(grid))
        }
        other => Err(other.is_not("a grid or a terrain")),
    }
}
