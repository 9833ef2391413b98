//! Reads a whole file, within the limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::context::Parsed;
use super::{FileError, Options, memory};

pub(crate) fn is_file(path: &Path, options: &Options) -> bool {
    options.files.as_ref().map_or_else(|| path.is_file(), |files| files.get(path).is_ok())
}

pub(crate) fn is_folder(path: &Path, options: &Options) -> bool {
    options.files.is_none() && path.is_dir()
}

pub(crate) fn read_file(path: &Path, options: &Options) -> Parsed<Vec<u8>> {
    read_screened(path, options, 0, |_, _| Ok(()))
}

/// If the file is longer than `head` bytes, `screen` is shown those and its length, and may refuse the rest.
pub(crate) fn read_screened(
    path: &Path,
    options: &Options,
    head: usize,
    screen: impl FnOnce(&[u8], usize) -> Parsed<()>,
) -> Parsed<Vec<u8>> {
    let failed = |error| FileError::io(&error);
    if let Some(files) = &options.files {
        let (held, mut bytes) = (files.get(path).map_err(failed)?, Vec::new());
        options.check_bytes(held.len() as u64)?;
        memory::reserve_exact(&mut bytes, held.len())?;
        bytes.extend_from_slice(held);
        return Ok(bytes);
    }
    let file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    options.check_bytes(length)?;
    let mut bytes = Vec::new();
    if length > head as u64 {
        (&file).take(head as u64).read_to_end(&mut bytes).map_err(failed)?;
        screen(&bytes, length as usize)?;
    }
    let rest = (length as usize).saturating_sub(bytes.len());
    memory::reserve_exact(&mut bytes, rest)?;
    // A pipe has no length to check beforehand.
    file.take(options.max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    options.check_bytes(bytes.len() as u64)?;
    Ok(bytes)
}
