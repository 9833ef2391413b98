//! Saves a heightmap so that it loads as the same ground with no options, here and in GDAL.

mod levels;
mod sidecars;

use std::io::Write;
use std::path::Path;

use super::context::unsupported;
use super::geo::crs::System;
use super::geo::frame::{Lattice, Layout};
use super::geo::settings::{Settings, mirrored_surface};
use super::geo::transform::GeoTransform;
use super::{FileError, Format, MapFrame, PngLayout, tiff, write_raster};
pub use levels::Levels;

/// A grid of heights, to be saved. Features `png` and `tiff`.
pub struct Heightmap<'a> {
    /// The columns and the rows.
    pub size: [usize; 2],
    /// Fills the heights of a row. NaN is a hole.
    pub row: &'a dyn Fn(usize, &mut [f32]),
    /// The distance between samples along x and z.
    pub spacing: [f32; 2],
    /// The x and z of the first sample.
    pub origin: [f32; 2],
    /// The name of the surface between the samples.
    pub surface: &'a str,
    /// The map of the file that the grid was loaded or made from.
    pub map: Option<&'a MapFrame>,
}

impl std::fmt::Debug for Heightmap<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Heightmap").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Heightmap<'_> {
    /// Saves it in the format of the extension. Returns how the heights were rounded, if the format has 16 bits.
    ///
    /// # Errors
    /// If the extension is of no format that is written, the map is that of another grid, or a file cannot be
    /// written. A file that was there is then left whole.
    pub fn save(&self, path: &Path) -> Result<Option<Levels>, Box<FileError>> {
        self.write(path, [self.map.and_then(MapFrame::shift), None], false)
    }

    /// Saves its values, from 0 to 255, as the greys of a picture that has the grid's place on the map. The name must end
    /// in `.tif`.
    ///
    /// # Errors
    /// As for [`save`](Self::save).
    pub fn save_greys(&self, path: &Path) -> Result<(), Box<FileError>> {
        if Format::from_name(path) != Some(Format::Tiff) {
            return Err(unsupported("a picture on a map is saved as .tif").in_file(path));
        }
        self.write(path, [self.map.and_then(MapFrame::shift), None], true).map(drop)
    }

    /// [`save`](Self::save) for a program with coordinates of its own, which are the grid's x and z plus `shift`. They
    /// place a grid that has no map. One with a map keeps `shift` as its [anchor](crate::HeightData::anchor). With
    /// `rows_run_north`, its second axis is the northing, and the file loads as the same ground with the option `flip_rows`.
    ///
    /// # Errors
    /// As for `save`.
    pub fn save_from(
        &self,
        path: &Path,
        [x, z]: [f64; 2],
        rows_run_north: bool,
    ) -> Result<Option<Levels>, Box<FileError>> {
        let shift = self.map.map_or(Some([x, if rows_run_north { 0.0 - z } else { z }]), MapFrame::shift);
        let anchor = Some([x, z]).filter(|&anchor| anchor != [0.0; 2]);
        if !rows_run_north {
            return self.write(path, [shift, anchor], false);
        }
        let last = self.size[1].saturating_sub(1);
        let map = self.map.map(|map| match map.layout {
            Layout::Grid(own) => {
                MapFrame { layout: Layout::Grid(Lattice { flip_rows: !own.flip_rows, ..own }), ..map.clone() }
            }
            Layout::Mesh(_) => map.clone(),
        });
        let mirrored = Heightmap {
            row: &|row, heights| (self.row)(last - row, heights),
            surface: &mirrored_surface(self.surface, self.size[1]),
            map: map.as_ref(),
            ..*self
        };
        let north = f64::from(self.origin[1]) + last as f64 * f64::from(self.spacing[1]);
        let Some([x, z]) = shift else { return mirrored.write(path, [None, anchor], false) };
        Heightmap { origin: [self.origin[0], 0.0], ..mirrored }.write(
            path,
            [Some([x, z - north]), None],
            false,
        )
    }

    fn write(
        &self,
        path: &Path,
        [shift, anchor]: [Option<[f64; 2]>; 2],
        as_greys: bool,
    ) -> Result<Option<Levels>, Box<FileError>> {
        use Format::*;
        let Some(format @ (Tiff | R32 | R16 | Raw | Png)) = Format::from_name(path) else {
            return Err(unsupported("a heightmap is saved as .tif, .r32, .png, .r16 or .raw").in_file(path));
        };
        let (transform, system, settings) = self.place(shift, anchor).map_err(|error| error.in_file(path))?;
        let place = (&transform, &system, &settings);
        let levels = matches!(format, R16 | Raw | Png).then(|| Levels::of(self.heights()));
        let sidecars = sidecars::of(format, self.size, place, levels.as_ref());
        let samples = |out: &mut dyn Write| match &levels {
            None if format == Tiff => tiff::write::write(out, self.size, (self.row, as_greys), place),
            None => self.heights().try_for_each(|height| out.write_all(&height.to_le_bytes())),
            Some(levels) if format == Png => PngLayout::GREY_16.encode(out, self.size, |out| {
                self.heights().try_for_each(|height| out.write_all(&levels.code(height).to_be_bytes()))
            }),
            Some(levels) => {
                self.heights().try_for_each(|height| out.write_all(&levels.code(height).to_le_bytes()))
            }
        };
        let saved = write_raster(path, &sidecars, samples);
        saved.map(|()| levels).map_err(|error| FileError::io(&error).about("cannot write it").in_file(path))
    }

    fn heights(&self) -> impl Iterator<Item = f32> {
        (0..self.size[1]).flat_map(move |row| {
            let mut heights = vec![0.0; self.size[0]];
            (self.row)(row, &mut heights);
            heights
        })
    }

    /// With no map, or a mesh's, the easting is the ground's own x and the northing its -z.
    fn place(
        &self,
        shift: Option<[f64; 2]>,
        anchor: Option<[f64; 2]>,
    ) -> Result<(GeoTransform, System, Settings), Box<FileError>> {
        let settings = Settings { surface: Some(self.surface.to_owned()), ..Settings::default() };
        let Some(MapFrame { system, layout: Layout::Grid(lattice), shift: None }) = self.map else {
            let ([x, z], [by_x, by_z]) = (self.origin.map(f64::from), shift.unwrap_or_default());
            let transform = GeoTransform::north_up([x + by_x, 0.0 - (z + by_z)], self.spacing.map(f64::from));
            let settings = Settings { shift: Some([by_x, by_z]), ..settings };
            return Ok((transform.anchored_at_centre(), System::local(1.0), settings));
        };
        if (lattice.size, lattice.spacing, lattice.origin) != (self.size, self.spacing, self.origin) {
            return Err(unsupported("the map is that of a grid with another size, spacing or origin"));
        }
        let settings = Settings {
            spacing: lattice.is_spacing_given.then_some(self.spacing),
            cell: lattice.is_spacing_given.then(|| lattice.transform.cell()),
            origin: Some(self.origin).filter(|&origin| origin != [0.0; 2]),
            flip_rows: lattice.flip_rows,
            anchor,
            ..settings
        };
        let transform = if lattice.flip_rows {
            lattice.transform.with_rows_reversed(self.size[1])
        } else {
            lattice.transform
        };
        Ok((transform, System::clone(system), settings))
    }
}
