//! Reads a whole file, within the limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::context::Parsed;
use super::{FileError, Options};

pub(super) fn read_file(path: &Path, options: &Options) -> Parsed<Vec<u8>> {
    let failed = |error| FileError::io(&error);
    let file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    options.check_bytes(length)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).map_err(|error| failed(error.into()))?;
    // A pipe has no length to check beforehand.
    file.take(options.max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    options.check_bytes(bytes.len() as u64)?;
    Ok(bytes)
}
