//! The files that a user gave together, and which of them is the terrain.

use std::path::{Path, PathBuf};

use groundline_formats::{FileData, FileError, FileErrorKind, Format, Options};

fn format_of(path: &Path) -> Option<Format> {
    let is_packed = path.extension()?.eq_ignore_ascii_case("gz");
    Format::from_extension(
        Path::new(if is_packed { path.file_stem()? } else { path.as_os_str() }).extension()?.to_str()?,
    )
}

/// Reads the one mesh or `.vrt`, as pictures beside those are textures or tiles; else the heightmaps, as a mosaic.
pub fn read(files: Vec<(PathBuf, Vec<u8>)>, options: Options) -> Result<(PathBuf, FileData), Box<FileError>> {
    let mut paths: Vec<PathBuf> = files.iter().map(|(path, _)| path.clone()).collect();
    paths.sort();
    let first = paths.first().cloned().unwrap_or_default();
    let refuse = |cause: &str| Err(FileError::new(FileErrorKind::Ambiguous, cause).in_file(&first));
    if paths.windows(2).any(|pair| pair[0] == pair[1]) {
        return refuse("two of the files have the same name");
    }
    let is_whole =
        |path: &PathBuf| format_of(path).is_some_and(|format| format.is_mesh() || format == Format::Vrt);
    let has_whole = paths.iter().any(is_whole);
    if paths.len() > 1 {
        paths.retain(|path| if has_whole { is_whole(path) } else { format_of(path).is_some() });
    }
    let options = options.files(files);
    match &paths[..] {
        [] => refuse("neither this nor any other of the files has the extension of a terrain"),
        [path] => Ok((path.clone(), groundline_formats::read(path, &options)?)),
        [path, other, ..] if has_whole => {
            let cause = format!("this and {} are each a whole terrain; give one at a time", other.display());
            Err(FileError::new(FileErrorKind::Ambiguous, cause).in_file(path))
        }
        [path, ..] => Ok((path.clone(), groundline_formats::read_tiles(&paths, &options)?)),
    }
}
