//! Pictures as red, green and blue, for normal maps.

use std::io::{self, Write};
use std::path::Path;

use png::{BitDepth, ColorType, Compression};

use super::context::{Context, Parsed, malformed, unsupported};
use super::disk::read_file;
use super::picture::{self, Pixels};
use super::{FileError, Format, Options, memory, write_raster};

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
        self.0.orientation.sides(self.0.size)
    }

    /// Red, green, blue and alpha, from 0 to 1, of the pixel at `row * columns + column`. Row 0 is the top.
    #[inline]
    pub fn pixel(&self, index: usize) -> [f32; 4] {
        let Pixels { size, colour, bytes, orientation, .. } = &self.0;
        let index = orientation.stored_index(index, *size);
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
    let colour = if pixels().any(|[.., alpha]| alpha < 1.0) { ColorType::Rgba } else { ColorType::Rgb };
    let depth = if sixteen_bits { BitDepth::Sixteen } else { BitDepth::Eight };
    let fill = |stream: &mut dyn Write| {
        let wide = |value: f32| ((value * 65535.0).round() as u16).to_be_bytes();
        let narrow = |value: f32| (value * 255.0).round() as u8;
        pixels().try_for_each(|pixel| match sixteen_bits {
            true => stream.write_all(pixel.map(wide)[..colour.samples()].as_flattened()),
            false => stream.write_all(&pixel.map(narrow)[..colour.samples()]),
        })
    };
    write_raster(path, &[], |out| {
        PngLayout(colour, depth, Compression::Fast).encode(out, [columns, rows], fill)
    })
    .map_err(|error| FileError::io(&error).in_file(path))
}

/// How a PNG's pixels are stored. Feature `png`.
#[derive(Debug)]
pub struct PngLayout(ColorType, BitDepth, Compression);

impl PngLayout {
    /// One byte a pixel.
    pub const GREY: Self = Self(ColorType::Grayscale, BitDepth::Eight, Compression::Balanced);
    /// Two bytes a pixel, big-endian.
    pub const GREY_16: Self = Self(ColorType::Grayscale, BitDepth::Sixteen, Compression::Balanced);
    /// Three bytes a pixel.
    pub const RGB: Self = Self(ColorType::Rgb, BitDepth::Eight, Compression::Balanced);

    /// Compresses the pixels as `fill` writes them, so that no copy of the picture is held.
    pub fn encode(
        self,
        out: &mut dyn Write,
        [columns, rows]: [usize; 2],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, columns as u32, rows as u32);
        encoder.set_color(self.0);
        encoder.set_depth(self.1);
        encoder.set_compression(self.2);
        let mut writer = encoder.write_header()?;
        // The encoder keeps three rows.
        memory::check_free(3 * 8 * columns).map_err(|_| io::ErrorKind::OutOfMemory)?;
        let mut pixels = writer.stream_writer_with_size(1 << 16)?;
        fill(&mut pixels)?;
        pixels.finish()?;
        Ok(writer.finish()?)
    }
}
