//! Writes a file, or a raster with its sidecars, whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[cfg(not(target_os = "unknown"))]
use atomic_write_file::AtomicWriteFile as Draft;

/// What GDAL and our readers add to a raster's name to find its metadata, header, mask and overviews.
const SIDECARS: [&str; 5] = [".aux.xml", ".hdr", ".msk", ".msk.ovr", ".ovr"];

/// Lets `fill` write a draft, which replaces `path` once it is on the disk. On Linux the draft has no name
/// until then, so an interrupted program leaves nothing behind.
///
/// A link is followed. A pipe or device cannot be replaced, so is written to directly.
pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    Ok(draft(path, fill)?.map_or(Ok(()), Draft::commit)?)
}

/// [`write_atomically`] for a picture or a heightmap. Its old [sidecars](sidecars_of) go, and it gets `sidecars`:
/// what each adds to the name, and its text. Nothing changes until all the drafts are on the disk.
pub fn write_raster<E: From<io::Error>>(
    path: &Path,
    sidecars: &[(&str, String)],
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let named =
        |path: &Path, error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    let (mut drafts, mut stale) = (Vec::new(), sidecars_of(path));
    for name in names(path) {
        for (suffix, text) in sidecars {
            let sidecar = with_suffix(&name, suffix);
            let written = draft(&sidecar, |out| out.write_all(text.as_bytes()));
            drafts.extend(written.map_err(|error| named(&sidecar, error))?);
            stale.retain(|old| *old != sidecar);
        }
    }
    drafts.extend(draft(path, fill)?);
    // Before the renames: where names ignore case, another spelling of a new sidecar is the same file.
    for old in stale.iter().filter(|old| old.is_file()) {
        fs::remove_file(old).map_err(|error| named(old, error))?;
    }
    Ok(drafts.into_iter().try_for_each(Draft::commit)?)
}

/// The paths that [`write_raster`] may replace or delete along with `path`, whether they exist or not.
///
/// Those that another raster may share are not among them, such as a `.prj`, or the `.tfw` of `a.tif` and `a.tiff`.
pub fn sidecars_of(path: &Path) -> Vec<PathBuf> {
    let mut sidecars = Vec::new();
    for name in names(path) {
        let own = name.extension().unwrap_or_default().to_string_lossy();
        // A world file would place a PNG that has no position of its own. Every other raster that we write has one.
        let world_files: &[_] = if own.eq_ignore_ascii_case("png") { &["pgw", "pngw"] } else { &[] };
        sidecars.extend(SIDECARS.map(|suffix| with_suffix(&name, suffix)));
        for case in [str::to_lowercase, str::to_uppercase] {
            // Readers try both cases, but `a.PNG.AUX.XML` is not ours if there is an `a.PNG` too.
            let spelt = name.with_extension(case(&own));
            if !spelt.exists() || spelt.canonicalize().ok() == name.canonicalize().ok() {
                sidecars.extend(SIDECARS.map(|suffix| with_suffix(&spelt, &case(suffix))));
                sidecars.extend(world_files.iter().map(|extension| name.with_extension(case(extension))));
            }
        }
    }
    sidecars
}

/// A link and its target, since sidecars are looked for beside whichever is opened.
fn names(path: &Path) -> impl Iterator<Item = PathBuf> {
    let target = path.canonicalize().ok().filter(|target| path.is_symlink() && target.is_file());
    std::iter::once(path.to_owned()).chain(target)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// `None` for a pipe or a device, which has then been written to.
fn draft<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<Option<Draft>, E> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        Ok::<(), E>(writer.flush()?)
    };
    // Opened in any case, since a rename would not ask whether the file may be written.
    match File::options().write(true).open(path) {
        Ok(file) if !file.metadata()?.is_file() => return fill(&file).map(|()| None),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    // Unlike `canonicalize`, this reaches a file that is not there yet. A loop of links was refused above.
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        path = path.with_file_name("").join(target);
    }
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
    }
    let draft = Draft::open(path)?;
    fill(draft.as_file())?;
    // A full disk may show only now.
    draft.as_file().sync_all()?;
    Ok(Some(draft))
}

/// The browser has no files, so this only gives the error that says so.
#[cfg(target_os = "unknown")]
struct Draft(File);

#[cfg(target_os = "unknown")]
impl Draft {
    fn open(path: PathBuf) -> io::Result<Self> {
        File::create(path).map(Self)
    }

    fn as_file(&self) -> &File {
        &self.0
    }

    fn commit(self) -> io::Result<()> {
        Ok(())
    }
}
