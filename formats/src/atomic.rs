//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Lets `fill` write a draft, which replaces `path` once it is on the disk. On Linux the draft has no name
/// until then, so an interrupted program leaves nothing behind.
///
/// A link is followed. A pipe or device cannot be replaced, so is written to directly.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        Ok::<(), E>(writer.flush()?)
    };
    if let Ok(metadata) = fs::metadata(path) {
        // Opened in any case, since a rename would not ask whether the file may be written.
        let file = File::options().write(true).open(path)?;
        if !metadata.is_file() {
            return fill(&file);
        }
    }
    replace(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), fill)
}

#[cfg(not(target_os = "unknown"))]
fn replace<E: From<io::Error>>(path: &Path, fill: impl FnOnce(&File) -> Result<(), E>) -> Result<(), E> {
    let draft = atomic_write_file::AtomicWriteFile::open(path)?;
    fill(draft.as_file())?;
    Ok(draft.commit()?)
}

/// The browser has no files, so this only gives the error that says so.
#[cfg(target_os = "unknown")]
fn replace<E: From<io::Error>>(path: &Path, fill: impl FnOnce(&File) -> Result<(), E>) -> Result<(), E> {
    fill(&File::create(path)?)
}
