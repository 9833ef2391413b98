//! Pictures as an animated GIF.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::picture::{HEIGHT, Shot, WIDTH, paint, palette};

/// Draws the shots, each shown for so many seconds, if the command line names a file.
pub fn write_if_asked(shots: impl Iterator<Item = impl Shot>, seconds: f32) -> Result<(), String> {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else { return Ok(()) };
    write(&path, shots, seconds).map_err(|error| format!("{}: {error}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn write(path: &Path, shots: impl Iterator<Item = impl Shot>, seconds: f32) -> Result<(), Box<dyn Error>> {
    let mut film = gif::Encoder::new(BufWriter::new(File::create(path)?), WIDTH, HEIGHT, &palette())?;
    film.set_repeat(gif::Repeat::Infinite)?;
    for shot in shots {
        let picture = gif::Frame::from_indexed_pixels(WIDTH, HEIGHT, paint(&shot), None);
        film.write_frame(&gif::Frame { delay: (seconds * 100.0).round() as u16, ..picture })?;
    }
    Ok(film.into_inner()?.flush()?)
}
