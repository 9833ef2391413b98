//! From a path or bytes to the reader of their format.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::context::{Context, Parsed, malformed, unsupported};
use super::disk::read_file;
use super::{Content, FileData, Format, Options};
use crate::Error;

/// Reads a terrain file into plain triangles or heights.
///
/// # Errors
/// [`Error::File`] if the file cannot be opened, is damaged, unsupported, ambiguous or beyond a limit, or if
/// an option does not fit it.
pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<FileData, Error> {
    let path = path.as_ref();
    let data = read_file(path, options).and_then(|bytes| parse(&bytes, path, true, options));
    Ok(data.map_err(|error| error.in_file(path))?)
}

/// Like [`read`], for a file in memory. No file is opened, so a glTF must hold its own buffers.
///
/// `name` stands in errors, gives the extension where the content does not tell the format, and gives the
/// position of an .hgt tile.
pub fn read_bytes(bytes: &[u8], name: impl AsRef<Path>, options: &Options) -> Result<FileData, Error> {
    let name = name.as_ref();
    Ok(parse(bytes, name, false, options).map_err(|error| error.in_file(name))?)
}

fn parse(bytes: &[u8], name: &Path, on_disk: bool, options: &Options) -> Parsed<FileData> {
    options.check_values()?;
    options.check_bytes(bytes.len() as u64)?;
    let mut context = Context { options, name, on_disk, warnings: Vec::new(), assumptions: Vec::new() };
    let format = Format::detect(bytes, &mut context)?;
    options.check_fit(format)?;
    let content = run_reader(format, bytes, &mut context)?;
    Ok(FileData {
        path: name.to_owned(),
        format,
        content,
        warnings: context.warnings,
        assumptions: context.assumptions,
    })
}

fn run_reader(format: Format, bytes: &[u8], context: &mut Context) -> Parsed<Content> {
    match format {
        #[cfg(feature = "obj")]
        Format::Obj => super::obj::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "x")]
        Format::DirectX => super::x::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "3ds")]
        Format::ThreeDs => super::three_ds::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "gltf")]
        Format::Gltf => super::gltf::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "png")]
        Format::Png => contained(|| super::picture::read(bytes, format, context))?.finish(context),
        #[cfg(feature = "bmp")]
        Format::Bmp => contained(|| super::picture::read(bytes, format, context))?.finish(context),
        #[cfg(feature = "jpeg")]
        Format::Jpeg => contained(|| super::picture::read(bytes, format, context))?.finish(context),
        #[cfg(feature = "tiff")]
        Format::Tiff => contained(|| super::tiff::read(bytes, context))?.finish(context),
        #[cfg(feature = "exr")]
        Format::Exr => contained(|| super::exr::read(bytes, context))?.finish(context),
        #[cfg(feature = "raw")]
        Format::Raw | Format::R8 | Format::R16 | Format::R32 => {
            super::raw::read(bytes, format, context)?.finish(context)
        }
        #[cfg(feature = "hgt")]
        Format::Hgt => super::hgt::read(bytes, context)?.finish(context),
        #[cfg(feature = "asc")]
        Format::Asc => super::asc::read(bytes, context)?.finish(context),
        #[allow(unreachable_patterns, reason = "reached when a reader's feature is off")]
        _ => {
            let (name, feature) = format.names();
            Err(unsupported(format!(
                "the file is {name}, which needs groundline's cargo feature `{feature}`"
            )))
        }
    }
}

/// Turns a panic in another crate's decoder into an error.
fn contained<T>(decode: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(malformed("the decoder failed on damaged data")))
}
