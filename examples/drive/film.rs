//! The lap as an animated GIF.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::picture::{HEIGHT, Painter, WIDTH, palette};
use crate::world::World;
use crate::{Frame, SECONDS_A_FRAME};

pub fn write(path: &Path, world: &World, frames: &[Frame]) -> Result<(), Box<dyn Error>> {
    let mut film = gif::Encoder::new(BufWriter::new(File::create(path)?), WIDTH, HEIGHT, &palette())?;
    film.set_repeat(gif::Repeat::Infinite)?;
    let painter = Painter::new(world)?;
    for frame in frames {
        let picture = gif::Frame::from_indexed_pixels(WIDTH, HEIGHT, painter.paint(frame), None);
        film.write_frame(&gif::Frame { delay: (SECONDS_A_FRAME * 100.0).round() as u16, ..picture })?;
    }
    Ok(film.into_inner()?.flush()?)
}
