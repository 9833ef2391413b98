//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Lets `fill` write a new file beside `path`, and renames it over `path` once it is on the disk.
///
/// A link is followed, and permissions are kept. A pipe or device cannot be replaced, so is written to directly.
pub(crate) fn write<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        let value = fill(&mut writer)?;
        writer.flush()?;
        Ok::<T, E>(value)
    };
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        // Opened in any case, since a rename would not ask whether the file may be written.
        let file = File::options().write(true).open(path)?;
        if !metadata.is_file() {
            return fill(&file);
        }
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (file, draft) = Draft::beside(&path)?;
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    let value = fill(&file)?;
    file.sync_all()?;
    drop(file);
    draft.rename_to(&path)?;
    Ok(value)
}

/// A file that is removed unless it gets its final name.
struct Draft(Option<PathBuf>);

impl Draft {
    fn beside(path: &Path) -> io::Result<(File, Self)> {
        let mut attempt = 0;
        loop {
            let draft = path.with_file_name(format!(".groundline-{}-{attempt}.part", std::process::id()));
            match File::create_new(&draft) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && attempt < 1000 => attempt += 1,
                file => return Ok((file?, Self(Some(draft)))),
            }
        }
    }

    fn rename_to(mut self, path: &Path) -> io::Result<()> {
        if let Some(draft) = &self.0 {
            fs::rename(draft, path)?;
        }
        self.0 = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(draft) = &self.0 {
            // The error that led here is the one to report.
            let _ = fs::remove_file(draft);
        }
    }
}
