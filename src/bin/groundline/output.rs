//! Where results and messages go.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use groundline_formats::{sidecars_of, write_atomically, write_raster};
use same_file::Handle;

/// Unlike `eprintln!`, does not panic when standard error is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Text from a file may hold codes that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Replaces the file, and deletes its sidecars, only if `fill` succeeds.
pub fn to_picture(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_raster(path, &[], fill).map_err(|error| name_the_target(error, path.display()))
}

/// `None` for `-`, which stands for standard input or output.
pub fn named_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

/// To standard output if `path` is `None` or `-`. A file is replaced only if `fill` succeeds.
pub fn to(path: Option<&Path>, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match named_file(path) {
        Some(path) => write_atomically(path, fill).map_err(|error| name_the_target(error, path.display())),
        None => {
            let mut out = io::stdout().lock();
            fill(&mut out)
                .and_then(|()| Ok(out.flush()?))
                .map_err(|error| name_the_target(error, "standard output"))
        }
    }
}

/// Reading gives errors of its own types, so a bare one of the system's comes from writing.
fn name_the_target(error: anyhow::Error, target: impl Display) -> anyhow::Error {
    if error.is::<io::Error>() { error.context(format!("cannot write {target}")) } else { error }
}

/// Whether rows go to the terminal, where a progress bar would get in among them.
pub fn is_terminal(path: Option<&Path>) -> bool {
    named_file(path).is_none() && io::stdout().is_terminal()
}

/// The files that a command may replace or delete.
#[derive(Default)]
pub struct Targets(Vec<PathBuf>);

impl Targets {
    /// Those of [`to`].
    pub fn of_table(path: Option<&Path>) -> Self {
        Self(named_file(path).map(Path::to_owned).into_iter().collect())
    }

    pub fn of_raster(path: &Path) -> Self {
        Self([vec![path.to_owned()], sidecars_of(path)].concat())
    }

    pub fn check_not_among<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        inputs.into_iter().try_for_each(|input| self.check_not(identity(input)))
    }

    /// Standard input counts if `path` is `None` or `-`, since a shell may have redirected it from a file.
    pub fn check_not_table(&self, path: Option<&Path>) -> Result<()> {
        self.check_not(named_file(path).map_or_else(|| Handle::stdin().ok(), identity))
    }

    fn check_not(&self, input: Option<Handle>) -> Result<()> {
        if let Some(target) = self.0.iter().find(|target| input.is_some() && identity(target) == input) {
            bail!("{} is an input, and would be overwritten; give --output another name", target.display());
        }
        Ok(())
    }
}

/// Equal for all the names of a file. `None` for a pipe or a device, which is never replaced and may block if opened.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub fn check_png_name(path: &Path) -> Result<()> {
    let is_png =
        path.extension().map_or(path != Path::new("-"), |extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: only PNG is written; end --output in .png", path.display());
    Ok(())
}

/// `1 object`, `2 objects`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
