//! From a path or bytes to the reader of their format.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::context::{Context, Parsed, malformed, unsupported};
use super::disk::read_screened;
use super::format::HEAD;
use super::{Content, FileData, FileError, FileErrorKind, Format, Options};

/// Reads a terrain file into plain triangles or heights.
///
/// # Errors
/// If the file cannot be opened, is damaged, unsupported, ambiguous or beyond a limit, or if
/// an option does not fit it.
pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<FileData, Box<FileError>> {
    let path = path.as_ref();
    let bytes = read_screened(path, options, HEAD, |head, length| screen(head, length, path, options));
    let data = bytes.and_then(|bytes| parse(&bytes, path, true, options));
    data.map_err(|error| error.in_file(path))
}

/// Like [`read`], for a file in memory. No file is opened, so a glTF must hold its own buffers.
///
/// `name` stands in errors, gives the extension where the content does not tell the format, and gives the
/// position of an .hgt tile.
pub fn read_bytes(
    bytes: &[u8],
    name: impl AsRef<Path>,
    options: &Options,
) -> Result<FileData, Box<FileError>> {
    let name = name.as_ref();
    parse(bytes, name, false, options).map_err(|error| error.in_file(name))
}

/// Refuses a file that is beyond a limit by its `head` and its `length`, so that the rest need not be read.
fn screen(head: &[u8], length: usize, name: &Path, options: &Options) -> Parsed<()> {
    options.check_values()?;
    let context = &mut Context::new(options, name, false);
    let format = Format::detect(head, context)?;
    options.check_fit(format)?;
    match format {
        #[cfg(feature = "raw")]
        Format::Raw | Format::R8 | Format::R16 | Format::R32 => {
            super::raw::check_length(length, format, context)
        }
        #[cfg(feature = "hgt")]
        Format::Hgt => super::hgt::size(length, context).map(drop),
        #[cfg(feature = "stl")]
        Format::Stl => {
            super::stl::binary_count(head, length).map_or(Ok(()), |count| options.check_triangles(count))
        }
        // A reader checks its header against the limits first. Any other complaint is of the missing rest.
        _ if length > 64 * HEAD => match run_reader(format, head, context) {
            Err(error) if error.kind() == FileErrorKind::Limit => Err(error),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn parse(bytes: &[u8], name: &Path, on_disk: bool, options: &Options) -> Parsed<FileData> {
    options.check_values()?;
    options.check_bytes(bytes.len() as u64)?;
    let mut context = Context::new(options, name, on_disk);
    let format = Format::detect(bytes, &mut context)?;
    options.check_fit(format)?;
    let content = run_reader(format, bytes, &mut context)?;
    Ok(FileData { format, content, warnings: context.warnings, assumptions: context.assumptions })
}

#[cfg(not(feature = "_reader"))]
fn run_reader(format: Format, _: &[u8], _: &mut Context) -> Parsed<Content> {
    Err(needs_feature(format))
}

#[cfg(feature = "_reader")]
#[allow(unreachable_code, reason = "in a build with no heightmap reader")]
fn run_reader(format: Format, bytes: &[u8], context: &mut Context) -> Parsed<Content> {
    let mut raster: super::raster::Raster = match format {
        #[cfg(feature = "obj")]
        Format::Obj => return super::obj::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "x")]
        Format::DirectX => return super::x::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "3ds")]
        Format::ThreeDs => return super::three_ds::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "gltf")]
        Format::Gltf => return contained(|| super::gltf::read(bytes, context)).map(Content::Mesh),
        #[cfg(feature = "stl")]
        Format::Stl => return super::stl::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "ply")]
        Format::Ply => return contained(|| super::ply::read(bytes, context)).map(Content::Mesh),
        #[cfg(feature = "png")]
        Format::Png => contained(|| super::picture::read(bytes, format, context))?,
        #[cfg(feature = "bmp")]
        Format::Bmp => contained(|| super::picture::read(bytes, format, context))?,
        #[cfg(feature = "jpeg")]
        Format::Jpeg => contained(|| super::picture::read(bytes, format, context))?,
        #[cfg(feature = "pgm")]
        Format::Pgm => contained(|| super::picture::read(bytes, format, context))?,
        #[cfg(feature = "tga")]
        Format::Tga => contained(|| super::picture::read(bytes, format, context))?,
        #[cfg(feature = "tiff")]
        Format::Tiff => contained(|| super::tiff::read(bytes, context))?,
        #[cfg(feature = "exr")]
        Format::Exr => contained(|| super::exr::read(bytes, context))?,
        #[cfg(feature = "raw")]
        Format::Raw | Format::R8 | Format::R16 | Format::R32 => super::raw::read(bytes, format, context)?,
        #[cfg(feature = "hgt")]
        Format::Hgt => super::hgt::read(bytes, context)?,
        #[cfg(feature = "asc")]
        Format::Asc => super::asc::read(bytes, context)?,
        #[cfg(feature = "npy")]
        Format::Npy => super::npy::read(bytes, context)?,
        #[cfg(feature = "xyz")]
        Format::Xyz => super::xyz::read(bytes, context)?,
        #[allow(unreachable_patterns, reason = "reached when a reader's feature is off")]
        _ => return Err(needs_feature(format)),
    };
    if format.has_sidecars() {
        super::geo::sidecars::complete(&mut raster.transform, &mut raster.crs, context)?;
    }
    raster.finish(context)
}

fn needs_feature(format: Format) -> Box<FileError> {
    let (name, feature) = format.names();
    unsupported(format!("the file is {name}, which needs groundline's cargo feature `{feature}`"))
}

/// Turns a panic in another crate's decoder into an error.
fn contained<T>(decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(malformed("the decoder failed on damaged data")))
}
