//! Pictures as red, green and blue, for normal maps.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ColorType, ImageEncoder, ImageError};

use super::context::{Context, Parsed, malformed, unsupported};
use super::disk::read_file;
use super::picture::{self, Pixels};
use super::{FileError, Format, Options, write_atomically};

/// The pixels of a normal map's picture. Feature `png`.
#[derive(Debug)]
pub struct Colours(Pixels);

impl Colours {
    /// Reads a PNG, or a BMP or JPEG if its feature is on, within the limits of `options`.
    ///
    /// # Errors
    /// If the file is damaged, too large or grey.
    pub fn read(path: &Path, options: &Options) -> Result<Self, Box<FileError>> {
        Self::read_bytes(&read_file(path, options).map_err(|error| error.in_file(path))?, path, options)
    }

    /// Like [`read`](Self::read), for a file in memory. `name` stands in errors.
    pub fn read_bytes(bytes: &[u8], name: &Path, options: &Options) -> Result<Self, Box<FileError>> {
        Self::decode(bytes, &mut Context::new(options, name, false)).map_err(|error| error.in_file(name))
    }

    fn decode(bytes: &[u8], context: &mut Context) -> Parsed<Self> {
        let Ok(format @ (Format::Png | Format::Bmp | Format::Jpeg)) = Format::detect(bytes, context) else {
            return Err(unsupported("a normal map must be a PNG, BMP or JPEG picture"));
        };
        let pixels = picture::read_pixels(bytes, format, context)?;
        if !pixels.colour.has_color() {
            return Err(malformed("the picture is grey, so it is no normal map"));
        }
        Ok(Self(pixels))
    }

    /// The columns and the rows.
    pub fn size(&self) -> [usize; 2] {
        self.0.size
    }

    /// Red, green, blue and alpha, from 0 to 1, of the pixel at `row * columns + column`. Row 0 is the top.
    #[inline]
    pub fn pixel(&self, index: usize) -> [f32; 4] {
        let Pixels { colour, bytes, .. } = &self.0;
        let share = |channel| {
            let at = index * usize::from(colour.channel_count()) + channel;
            match colour.bytes_per_pixel() > colour.channel_count() {
                true => f32::from(u16::from_ne_bytes(bytes.as_chunks().0[at])) / 65535.0,
                false => f32::from(bytes[at]) / 255.0,
            }
        };
        [share(0), share(1), share(2), if colour.has_alpha() { share(3) } else { 1.0 }]
    }
}

/// Saves a PNG of 8 or 16 bits a channel, with alpha only if some pixel needs it. `pixel` is as [`Colours::pixel`].
///
/// # Errors
/// If it cannot be written. A file that was there is then left whole.
pub fn write_png(
    path: &Path,
    [columns, rows]: [usize; 2],
    sixteen_bits: bool,
    pixel: &dyn Fn(usize) -> [f32; 4],
) -> Result<(), Box<FileError>> {
    let pixels = || (0..columns * rows).map(pixel);
    let colour = match (sixteen_bits, pixels().any(|[.., alpha]| alpha < 1.0)) {
        (false, false) => ColorType::Rgb8,
        (false, true) => ColorType::Rgba8,
        (true, false) => ColorType::Rgb16,
        (true, true) => ColorType::Rgba16,
    };
    let write = |out: &mut dyn Write| {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(columns * rows * usize::from(colour.bytes_per_pixel()))?;
        for value in pixels().flat_map(|pixel| pixel.into_iter().take(colour.channel_count().into())) {
            match sixteen_bits {
                true => bytes.extend(((value * 65535.0).round() as u16).to_ne_bytes()),
                false => bytes.push((value * 255.0).round() as u8),
            }
        }
        PngEncoder::new(out).write_image(&bytes, columns as u32, rows as u32, colour.into()).map_err(
            |error| match error {
                ImageError::IoError(error) => error,
                _ => io::Error::other(error),
            },
        )
    };
    write_atomically(path, write).map_err(|error| FileError::io(&error).in_file(path))
}
