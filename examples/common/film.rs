//! Pictures as an animated GIF.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::picture::{HEIGHT, Shot, WIDTH, paint, palette};

/// Draws the shots, each shown for so many seconds, if the command line names a file.
pub fn write_if_asked(shots: impl Iterator<Item = impl Shot>, seconds: f32) -> Result<(), String> {
    write_pictures_if_asked(([WIDTH, HEIGHT], &palette()), shots.map(|shot| paint(&shot)), seconds)
}

/// The same for pictures of a width and a height, whose pixels are indices into a palette.
pub fn write_pictures_if_asked(
    kind: ([u16; 2], &[u8]),
    pictures: impl Iterator<Item = Vec<u8>>,
    seconds: f32,
) -> Result<(), String> {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else { return Ok(()) };
    write(&path, kind, pictures, seconds).map_err(|error| format!("{}: {error}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn write(
    path: &Path,
    ([width, height], palette): ([u16; 2], &[u8]),
    pictures: impl Iterator<Item = Vec<u8>>,
    seconds: f32,
) -> Result<(), Box<dyn Error>> {
    if path.extension().is_none_or(|extension| extension != "gif") {
        return Err("the film's name must end in .gif".into());
    }
    let mut film = gif::Encoder::new(BufWriter::new(File::create(path)?), width, height, palette)?;
    film.set_repeat(gif::Repeat::Infinite)?;
    for pixels in pictures {
        let picture = gif::Frame::from_indexed_pixels(width, height, pixels, None);
        film.write_frame(&gif::Frame { delay: (seconds * 100.0).round() as u16, ..picture })?;
    }
    Ok(film.into_inner()?.flush()?)
}
