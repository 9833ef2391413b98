//! Normal maps as pictures.

use std::path::Path;

use groundline_formats::{Colours, FileError, FileErrorKind, Options, write_png};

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
    mirror_z: bool,
    sixteen_bits: bool,
    limits: Options,
}

impl NormalMapFormat {
    /// Pictures whose channels follow `layout`.
    pub fn new(layout: NormalLayout) -> Self {
        Self { layout, ..Self::default() }
    }

    /// Whether the bottom row has the least z. The normals themselves are unchanged. Default: off.
    pub fn flip_rows(self, flip_rows: bool) -> Self {
        Self { flip_rows, ..self }
    }

    /// Whether the picture is of the ground mirrored in z: its rows are flipped, and its normals with them. Use it
    /// for the normal map of a heightmap that is loaded with `flip_rows`. Default: off.
    pub fn mirror_z(self, mirror_z: bool) -> Self {
        Self { mirror_z, ..self }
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
        self.decode(&Colours::read(path, &self.limits)?, path)
    }

    /// Like [`load`](Self::load), for a file in memory. `name` stands in errors.
    pub fn load_bytes(&self, bytes: &[u8], name: impl AsRef<Path>) -> Result<NormalMap, Error> {
        let name = name.as_ref();
        self.decode(&Colours::read_bytes(bytes, name, &self.limits)?, name)
    }

    /// Saves a PNG, with an alpha channel only if the map has holes.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be written. A file that was there is then left whole.
    pub fn save(&self, map: &NormalMap, path: impl AsRef<Path>) -> Result<(), Error> {
        let (columns, rows) = (map.columns(), map.rows());
        let pixel = |index| {
            let normal = map.stored_normal(index % columns, self.picture_row(index / columns, rows));
            // A hole is level, for the sake of programs that ignore alpha.
            let [red, green, blue] = self.layout.encode(self.mirrored(normal.unwrap_or([0.0, 1.0, 0.0])));
            [red, green, blue, f32::from(normal.is_some())]
        };
        Ok(write_png(path.as_ref(), [columns, rows], self.sixteen_bits, &pixel)?)
    }

    fn decode(&self, picture: &Colours, name: &Path) -> Result<NormalMap, Error> {
        self.check_normals(picture).map_err(|error| error.in_file(name))?;
        let [columns, rows] = picture.size();
        NormalMap::from_fn(columns, rows, |column, row| {
            let normal = self.normal(picture, self.picture_row(row, rows) * columns + column);
            // Rounding tips the normal of a cliff a little below level.
            normal.map_or([f32::NAN; 3], |[x, y, z]| [x, y.max(0.0), z])
        })
    }

    fn picture_row(&self, row: usize, rows: usize) -> usize {
        if self.flip_rows || self.mirror_z { rows - 1 - row } else { row }
    }

    fn mirrored(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x, y, if self.mirror_z { -z } else { z }]
    }

    fn normal(&self, picture: &Colours, index: usize) -> Option<[f32; 3]> {
        let [colour @ .., alpha] = picture.pixel(index);
        (colour != [0.0; 3] && alpha != 0.0).then(|| self.mirrored(self.layout.decode(colour)))
    }

    /// A photograph, or a map in another layout, would tilt every body wrongly in silence.
    fn check_normals(&self, picture: &Colours) -> Result<(), Box<FileError>> {
        let (mut count, mut not_unit, mut downward, mut sum) = (0, 0, 0, [0.0; 3]);
        for [x, y, z] in (0..picture.size().iter().product()).filter_map(|index| self.normal(picture, index))
        {
            count += 1_u64;
            not_unit += u64::from(!(0.64..1.44).contains(&(x * x + y * y + z * z)));
            downward += u64::from(y < -0.02);
            sum = [sum[0] + f64::from(x), sum[1] + f64::from(y), sum[2] + f64::from(z)];
        }
        if count == 0 || not_unit * 10 > count {
            let cause = "the picture's colours are not unit vectors, so it is no normal map";
            return Err(FileError::new(FileErrorKind::Malformed, cause));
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
