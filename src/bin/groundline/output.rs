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

/// The files that a command may replace, delete or add to.
#[derive(Default)]
pub struct Targets {
    paths: Vec<PathBuf>,
    /// Standard output, if the rows go there and a shell has redirected it to a file.
    stdout: Option<Handle>,
}

impl Targets {
    /// Those of [`to`].
    pub fn of_table(path: Option<&Path>) -> Self {
        let is_file = |out: &Handle| out.as_file().metadata().is_ok_and(|out| out.is_file());
        match named_file(path) {
            Some(path) => Self { paths: vec![path.to_owned()], stdout: None },
            None => Self { paths: Vec::new(), stdout: Handle::stdout().ok().filter(is_file) },
        }
    }

    pub fn of_raster(path: &Path) -> Self {
        Self { paths: [vec![path.to_owned()], sidecars_of(path)].concat(), stdout: None }
    }

    pub fn check_not_among<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        inputs.into_iter().try_for_each(|input| self.check_not(identity(input)))
    }

    /// Standard input counts if `path` is `None` or `-`, since a shell may have redirected it from a file.
    pub fn check_not_table(&self, path: Option<&Path>) -> Result<()> {
        self.check_not(named_file(path).map_or_else(|| Handle::stdin().ok(), identity))
    }

    fn check_not(&self, input: Option<Handle>) -> Result<()> {
        let Some(input) = input else { return Ok(()) };
        ensure!(
            self.stdout.as_ref() != Some(&input),
            "standard output is an input; redirect it to another file"
        );
        if let Some(target) = self.paths.iter().find(|target| identity(target).as_ref() == Some(&input)) {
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
