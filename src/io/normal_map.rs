//! Normal maps as pictures.

use std::io::Write;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ColorType, ImageEncoder, ImageError};

use super::context::{Context, Parsed, malformed, unsupported};
use super::disk::read_file;
use super::picture::{self, Pixels};
use super::{FileError, FileErrorKind, Format, Options, atomic};
use crate::{Error, NormalLayout, NormalMap};

/// How a [`NormalMap`] is stored in a picture. Feature `png`.
///
/// Columns run along +x, and rows along +z from the top. A transparent or black pixel is a hole. A picture
/// does not say where it lies: place a loaded map with [`NormalMap::covering`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct NormalMapFormat {
    layout: NormalLayout,
    flip_rows: bool,
    sixteen_bits: bool,
    limits: Options,
}

impl NormalMapFormat {
    /// Pictures whose channels follow `layout`.
    pub fn new(layout: NormalLayout) -> Self {
        Self { layout, ..Self::default() }
    }

    /// Whether the bottom row has the least z. The normals themselves are unchanged, so a map whose heightmap
    /// is flipped too needs a layout with the opposite sign of z. Default: off.
    pub fn flip_rows(self, flip_rows: bool) -> Self {
        Self { flip_rows, ..self }
    }

    /// Whether to save 16 bits a channel. The default, 8, turns a normal by up to 0.4 degrees.
    pub fn sixteen_bits(self, sixteen_bits: bool) -> Self {
        Self { sixteen_bits, ..self }
    }

    /// The most pixels in a picture that is loaded. Default: 16385 x 16385.
    pub fn max_samples(self, max_samples: u64) -> Self {
        Self { limits: self.limits.max_samples(max_samples), ..self }
    }

    /// Loads a PNG, or a BMP or JPEG if its feature is on.
    ///
    /// # Errors
    /// [`Error::File`] if the file is damaged or too large, its colours are not unit vectors, or they do not
    /// point up in this layout.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<NormalMap, Error> {
        let path = path.as_ref();
        self.load_bytes(&read_file(path, &self.limits).map_err(|error| error.in_file(path))?, path)
    }

    /// Like [`load`](Self::load), for a file in memory. `name` stands in errors.
    pub fn load_bytes(&self, bytes: &[u8], name: impl AsRef<Path>) -> Result<NormalMap, Error> {
        let name = name.as_ref();
        let pixels = self.read_pixels(bytes, name).map_err(|error| error.in_file(name))?;
        let [columns, rows] = pixels.size;
        NormalMap::from_fn(columns, rows, |column, row| {
            let normal = self.normal(&pixels, self.picture_row(row, rows) * columns + column);
            // Rounding tips the normal of a cliff a little below level.
            normal.map_or([f32::NAN; 3], |[x, y, z]| [x, y.max(0.0), z])
        })
    }

    /// Saves a PNG, with an alpha channel only if the map has holes.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be written. A file that was there is then left whole.
    pub fn save(&self, map: &NormalMap, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Ok(atomic::write(path, |out| self.write_png(map, out))
            .map_err(|error| FileError::io(&error).in_file(path))?)
    }

    fn write_png(&self, map: &NormalMap, out: &mut dyn Write) -> std::io::Result<()> {
        let (columns, rows) = (map.columns(), map.rows());
        let normals = || {
            (0..rows * columns).map(|i| map.stored_normal(i % columns, self.picture_row(i / columns, rows)))
        };
        let colour = match (self.sixteen_bits, normals().any(|normal| normal.is_none())) {
            (false, false) => ColorType::Rgb8,
            (false, true) => ColorType::Rgba8,
            (true, false) => ColorType::Rgb16,
            (true, true) => ColorType::Rgba16,
        };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(columns * rows * usize::from(colour.bytes_per_pixel()))?;
        for normal in normals() {
            // A hole is level, for the sake of programs that ignore alpha.
            let [red, green, blue] = self.layout.encode(normal.unwrap_or([0.0, 1.0, 0.0]));
            for &value in &[red, green, blue, f32::from(normal.is_some())][..colour.channel_count().into()] {
                match self.sixteen_bits {
                    true => bytes.extend(((value * 65535.0).round() as u16).to_ne_bytes()),
                    false => bytes.push((value * 255.0).round() as u8),
                }
            }
        }
        PngEncoder::new(out).write_image(&bytes, columns as u32, rows as u32, colour.into()).map_err(
            |error| match error {
                ImageError::IoError(error) => error,
                _ => std::io::Error::other(error),
            },
        )
    }

    fn picture_row(&self, row: usize, rows: usize) -> usize {
        if self.flip_rows { rows - 1 - row } else { row }
    }

    fn read_pixels(&self, bytes: &[u8], name: &Path) -> Parsed<Pixels> {
        let mut context = Context::new(&self.limits, name, false);
        let format = match Format::detect(bytes, &mut context) {
            Ok(format @ (Format::Png | Format::Bmp | Format::Jpeg)) => format,
            _ => return Err(unsupported("a normal map must be a PNG, BMP or JPEG picture")),
        };
        let pixels = picture::read_pixels(bytes, format, &context)?;
        if !pixels.colour.has_color() {
            return Err(malformed("the picture is grey, so it is no normal map"));
        }
        self.check_normals(&pixels)?;
        Ok(pixels)
    }

    fn normal(&self, pixels: &Pixels, index: usize) -> Option<[f32; 3]> {
        let colour = [0, 1, 2].map(|channel| share(pixels, index, channel));
        let is_hole = colour == [0.0; 3] || (pixels.colour.has_alpha() && share(pixels, index, 3) == 0.0);
        (!is_hole).then(|| self.layout.decode(colour))
    }

    /// A photograph, or a map in another layout, would tilt every body wrongly in silence.
    fn check_normals(&self, pixels: &Pixels) -> Parsed<()> {
        let (mut count, mut not_unit, mut downward, mut sum) = (0, 0, 0, [0.0; 3]);
        for [x, y, z] in (0..pixels.size[0] * pixels.size[1]).filter_map(|index| self.normal(pixels, index)) {
            count += 1_u64;
            not_unit += u64::from(!(0.64..1.44).contains(&(x * x + y * y + z * z)));
            downward += u64::from(y < -0.02);
            sum = [sum[0] + f64::from(x), sum[1] + f64::from(y), sum[2] + f64::from(z)];
        }
        if count == 0 || not_unit * 10 > count {
            return Err(malformed("the picture's colours are not unit vectors, so it is no normal map"));
        }
        let [x, y, z] = sum.map(|sum| sum / count as f64);
        if downward * 20 > count || (y < 0.3 && x.abs().max(z.abs()) > 0.7) {
            let cause = format!(
                "read as {}, the normals do not point up; give another layout: ogre for a green picture, \
                 opengl or directx for a blue one",
                self.layout
            );
            return Err(FileError::new(FileErrorKind::BadOption, cause));
        }
        Ok(())
    }
}

/// One channel of a pixel, from 0 to 1.
fn share(pixels: &Pixels, index: usize, channel: usize) -> f32 {
    let at = index * usize::from(pixels.colour.channel_count()) + channel;
    match pixels.colour.bytes_per_pixel() > pixels.colour.channel_count() {
        true => f32::from(u16::from_ne_bytes(pixels.bytes.as_chunks().0[at])) / 65535.0,
        false => f32::from(pixels.bytes[at]) / 255.0,
    }
}
