//! Loading a ground from files or an array on a map, and saving one.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;
use std::path::Path;
use std::sync::Arc;

use groundline::Winding;
use groundline::io::{self, ByteOrder, Encoding, FileData, Format, Options, UpAxis};

use crate::ground::{Kind, groundline_ground};
use crate::pointers::{
    Out, array, collect, descriptor, groundline_optional, grown_descriptor, optional_array, text, texts,
};
use crate::result::groundline_result::{self, *};
use crate::result::{Failure, Result, c_string, guard};
use crate::{grid, mesh};

/// Z for .3ds and STL, and else y.
pub const GROUNDLINE_UP_DEFAULT: u32 = 0;
/// A mesh file's coordinates stay as they are.
pub const GROUNDLINE_UP_Y: u32 = 1;
/// A mesh file's (x, y, z) becomes (x, z, -y).
pub const GROUNDLINE_UP_Z: u32 = 2;

/// Grey, or the first band. A colour picture is an error.
pub const GROUNDLINE_ENCODING_DEFAULT: u32 = 0;
/// Mapbox Terrain-RGB.
pub const GROUNDLINE_ENCODING_TERRAIN_RGB: u32 = 1;
/// Terrarium.
pub const GROUNDLINE_ENCODING_TERRARIUM: u32 = 2;
/// The red channel.
pub const GROUNDLINE_ENCODING_RED: u32 = 3;
/// The green channel.
pub const GROUNDLINE_ENCODING_GREEN: u32 = 4;
/// The blue channel.
pub const GROUNDLINE_ENCODING_BLUE: u32 = 5;
/// The alpha channel.
pub const GROUNDLINE_ENCODING_ALPHA: u32 = 6;
/// The channel or band that `band` names.
pub const GROUNDLINE_ENCODING_BAND: u32 = 7;

/// Big for .hgt, and else the order that gives far smoother ground.
pub const GROUNDLINE_BYTE_ORDER_DEFAULT: u32 = 0;
/// Lowest byte first.
pub const GROUNDLINE_BYTE_ORDER_LITTLE: u32 = 1;
/// Highest byte first.
pub const GROUNDLINE_BYTE_ORDER_BIG: u32 = 2;

/// How to read a file. docs/files.md describes each option under the same name. One that is all zeros is left
/// at its default; any other that does not apply to the file is an error.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_load_options {
    struct_size: usize,
    /// Null, or the extension of the format to read it as, such as "r16".
    format: *const c_char,

    /// Meshes: a GROUNDLINE_UP_ constant.
    up: u32,
    /// Meshes: nonzero negates z.
    mirror_z: u8,
    /// Meshes: multiplies x, y and z.
    scale: [f64; 3],
    /// Meshes: is added before rounding to `float`.
    offset: [f64; 3],
    /// Meshes: if there are any of these texts, only objects whose name contains one are floors.
    floor_objects_containing: *const *const c_char,
    floor_text_count: usize,

    /// Heightmaps: the distance between samples along x and z.
    spacing: [f32; 2],
    /// Heightmaps: where the first sample lies if its height is 0.
    origin: [f32; 3],
    /// Heightmaps: multiplies the stored values, in place of the file's own scale.
    height_scale: groundline_optional,
    /// Heightmaps: the heights of black and of white, in place of a scale.
    height_range: [f32; 2],
    /// Heightmaps: nonzero puts the last row at the origin.
    flip_rows: u8,
    /// Heightmaps: a GROUNDLINE_SURFACE_ constant. At 0, a file that groundline saved keeps its own.
    surface: u32,
    /// Heightmaps: a GROUNDLINE_OUTSIDE_ constant.
    outside: u32,
    /// Heightmaps: a GROUNDLINE_ENCODING_ constant.
    encoding: u32,
    /// For GROUNDLINE_ENCODING_BAND: which, counted from 1.
    band: u16,
    /// Heightmaps: null, or a stored value that is a hole.
    nodata: *const f64,
    /// Heightmaps with no header: the columns and rows.
    size: [usize; 2],
    /// Heightmaps with no header: a GROUNDLINE_BYTE_ORDER_ constant.
    byte_order: u32,

    /// Limits, to lower for files from strangers.
    max_samples: u64,
    max_triangles: u64,
    max_bytes: u64,
    max_depth: usize,

    /// Meshes: a GROUNDLINE_WINDING_ constant.
    floor_winding: u32,
    /// Heightmaps: nonzero makes the grid compact. A file of whole numbers that fit in 16 bits keeps its own levels.
    compact: u8,
}

/// The `sizeof` in version 0.1.0.
const SIZE_WITHOUT_WINDING: usize = offset_of!(groundline_load_options, floor_winding)
    .next_multiple_of(align_of::<groundline_load_options>());

/// Calls a builder's method, unless the value is all zeros.
fn unless_zero<T: Default + PartialEq>(
    options: Options,
    value: T,
    set: impl FnOnce(Options, T) -> Options,
) -> Options {
    if value == T::default() { options } else { set(options, value) }
}

impl groundline_load_options {
    fn choices(&self, options: Options) -> Result<Options> {
        let options = match self.up {
            GROUNDLINE_UP_DEFAULT => options,
            GROUNDLINE_UP_Y => options.up(UpAxis::Y),
            GROUNDLINE_UP_Z => options.up(UpAxis::Z),
            other => return Err(Failure::unknown("up", other, "GROUNDLINE_UP_")),
        };
        let options = match self.byte_order {
            GROUNDLINE_BYTE_ORDER_DEFAULT => options,
            GROUNDLINE_BYTE_ORDER_LITTLE => options.byte_order(ByteOrder::Little),
            GROUNDLINE_BYTE_ORDER_BIG => options.byte_order(ByteOrder::Big),
            other => return Err(Failure::unknown("byte_order", other, "GROUNDLINE_BYTE_ORDER_")),
        };
        let options = match self.encoding {
            GROUNDLINE_ENCODING_BAND => options.encoding(Encoding::Band(self.band)),
            _ if self.band != 0 => {
                return Err(
                    GROUNDLINE_ERROR_SETTING.because("`band` needs GROUNDLINE_ENCODING_BAND as `encoding`")
                );
            }
            GROUNDLINE_ENCODING_DEFAULT => options,
            GROUNDLINE_ENCODING_TERRAIN_RGB => options.encoding(Encoding::TerrainRgb),
            GROUNDLINE_ENCODING_TERRARIUM => options.encoding(Encoding::Terrarium),
            GROUNDLINE_ENCODING_RED => options.encoding(Encoding::Red),
            GROUNDLINE_ENCODING_GREEN => options.encoding(Encoding::Green),
            GROUNDLINE_ENCODING_BLUE => options.encoding(Encoding::Blue),
            GROUNDLINE_ENCODING_ALPHA => options.encoding(Encoding::Alpha),
            other => return Err(Failure::unknown("encoding", other, "GROUNDLINE_ENCODING_")),
        };
        let options = unless_zero(options, grid::surface(self.surface)?, Options::surface);
        Ok(unless_zero(options, grid::outside(self.outside)?, Options::outside))
    }

    fn numbers(&self) -> Options {
        let mut options = Options::new()
            .mirror_z(self.mirror_z != 0)
            .flip_rows(self.flip_rows != 0)
            .compact(self.compact != 0);
        options = unless_zero(options, self.scale, Options::scale);
        options = unless_zero(options, self.offset, Options::offset);
        options = unless_zero(options, self.spacing, |options, [x, z]| options.spacing(x, z));
        options = unless_zero(options, self.origin, Options::origin);
        options = self.height_scale.apply(options, Options::height_scale);
        options =
            unless_zero(options, self.height_range, |options, [low, high]| options.height_range(low, high));
        options = unless_zero(options, self.size, |options, [columns, rows]| options.size(columns, rows));
        options = unless_zero(options, self.max_samples, Options::max_samples);
        options = unless_zero(options, self.max_triangles, Options::max_triangles);
        options = unless_zero(options, self.max_bytes, Options::max_bytes);
        unless_zero(options, self.max_depth, Options::max_depth)
    }
}

unsafe fn read_options(given: *const groundline_load_options) -> Result<(Options, Winding)> {
    if given.is_null() {
        return Ok(Default::default());
    }
    // SAFETY: the C contract.
    let (given, format, floors, nodata) = unsafe {
        let given = grown_descriptor("options", given, SIZE_WITHOUT_WINDING)?;
        (
            given,
            (!given.format.is_null()).then(|| text("format", given.format)).transpose()?,
            texts("floor_objects_containing", given.floor_objects_containing, given.floor_text_count)?,
            optional_array("nodata", given.nodata, 1)?,
        )
    };
    let mut options = floors.into_iter().fold(given.numbers(), Options::floor_objects_containing);
    if let Some(&[nodata]) = nodata {
        options = options.nodata(nodata);
    }
    if let Some(extension) = format {
        options = options.format(Format::from_extension(extension).ok_or_else(|| {
            GROUNDLINE_ERROR_SETTING
                .because(format!("`format` is {extension:?}, which is no known extension"))
        })?);
    }
    Ok((given.choices(options)?, mesh::winding(given.floor_winding)?))
}

unsafe fn read_path<'a>(name: &str, path: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    // SAFETY: the C contract.
    let path = unsafe { crate::pointers::bytes_of_text(name, path) }
        .map(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes);
    #[cfg(not(unix))]
    // SAFETY: the C contract.
    let path = unsafe { text(name, path) };
    path.map(Path::new)
}

fn handle(file: FileData, winding: Winding) -> Result<*mut groundline_ground> {
    let lines: Vec<_> = file.warnings().iter().map(|warning| format!("{warning}\n")).collect();
    let map = file.map();
    let kind = match (file.mesh(), winding) {
        (Some(_), Winding::Auto) => file.build()?.into_mesh().map(Arc::new).map(Kind::Mesh),
        (Some(mesh), _) => Some(Kind::Mesh(Arc::new(mesh.builder().floor_winding(winding).build()?))),
        (None, Winding::Auto) => file.build()?.into_grid().map(Arc::new).map(Kind::Grid),
        (None, _) => return Err(GROUNDLINE_ERROR_FILE.because("`floor_winding` is only for meshes")),
    };
    let kind = kind.expect("a file is a grid or a mesh");
    Ok(groundline_ground { kind, map, warnings: c_string(&lines.concat()) }.into_handle())
}

/// Reads a heightmap or a mesh file into a new grid or mesh. A folder or a .vrt gives one grid of all its tiles.
/// `options` may be null. On Windows the path is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_load(
    path: *const c_char,
    options: *const groundline_load_options,
    ground: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (path, (options, winding), out) =
            unsafe { (read_path("path", path)?, read_options(options)?, Out::new("ground", ground)?) };
        out.set(handle(io::read(path, &options)?, winding)?);
        Ok(())
    })
}

/// `groundline_load` for a file in memory. Its `name` goes into messages, and its extension tells the format if
/// the content does not. No other file is opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_load_bytes(
    bytes: *const c_void,
    length: usize,
    name: *const c_char,
    options: *const groundline_load_options,
    ground: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (bytes, name, (options, winding), out) = unsafe {
            let bytes = array("bytes", bytes.cast(), length)?;
            (bytes, read_path("name", name)?, read_options(options)?, Out::new("ground", ground)?)
        };
        out.set(handle(io::read_bytes(bytes, name, &options)?, winding)?);
        Ok(())
    })
}

/// `groundline_load` for `count` heightmaps on one lattice, which become one grid with one map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_load_tiles(
    paths: *const *const c_char,
    count: usize,
    options: *const groundline_load_options,
    ground: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract covers the array, each string in it, and the rest.
        let (paths, (options, winding), out) = unsafe {
            let paths =
                collect("paths", array("paths", paths, count)?.iter().map(|&path| read_path("paths", path)))?;
            (paths, read_options(options)?, Out::new("ground", ground)?)
        };
        out.set(handle(io::read_tiles(paths, &options)?, winding)?);
        Ok(())
    })
}

/// Heights of your own, and their place on a map.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_array_desc {
    struct_size: usize,
    columns: usize,
    rows: usize,
    /// `columns * rows` samples, row by row. NaN is a hole.
    heights: *const f32,
    /// GDAL's six numbers: the easting of the first pixel's corner, its steps by column and by row, and then those
    /// three of the northing.
    geotransform: [f64; 6],
    /// The coordinate system: a code such as "EPSG:32632", well-known text, or a PROJ string.
    system: *const c_char,
}

/// `groundline_load` for an array, which is treated as a GeoTIFF's: it comes out in metres, and has a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_load_array(
    desc: *const groundline_array_desc,
    options: *const groundline_load_options,
    ground: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (desc, heights, system, (options, winding), out) = unsafe {
            let desc = descriptor("desc", desc)?;
            let heights = array("heights", desc.heights, desc.columns.saturating_mul(desc.rows))?;
            (desc, heights, text("system", desc.system)?, read_options(options)?, Out::new("ground", ground)?)
        };
        let heights = collect("heights", heights.iter().copied().map(Ok))?;
        out.set(handle(
            io::read_array(heights, desc.columns, desc.geotransform, system, &options)?,
            winding,
        )?);
        Ok(())
    })
}

/// Saves a grid, with its map if it has one, as a heightmap that `groundline_load` and GDAL read as the same ground.
/// A ".tif" or ".r32" is exact, and a ".png", ".r16" or ".raw" has 16 bits; all but ".tif" get GDAL's sidecars. Cut
/// cells, materials and a diagonal for each cell are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_save(
    grid: *const groundline_ground,
    path: *const c_char,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, path) = unsafe { (groundline_ground::shared("grid", grid)?, read_path("path", path)?) };
        let Kind::Grid(grid) = &ground.kind else { return Err(ground.kind.is_not("a grid")) };
        io::save(path, grid, ground.map.as_ref())?;
        Ok(())
    })
}

/// Gives what may make a loaded ground differ from what its file's author meant, a line each: show these. The text
/// is empty if there is nothing, and lasts until the ground is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_warnings(
    ground: *const groundline_ground,
    warnings: *mut *const c_char,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, out) =
            unsafe { (groundline_ground::shared("ground", ground)?, Out::new("warnings", warnings)?) };
        out.set(ground.warnings.as_ptr());
        Ok(())
    })
}
