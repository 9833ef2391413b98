//! The steps that every heightmap reader shares: holes, scale, row order and spacing.

use std::sync::Arc;

use super::context::{Context, Parsed, ambiguous, bad_option, unsupported};
use super::geo::cell;
use super::geo::crs::{Crs, Kind, System};
use super::geo::frame::{Lattice, Layout, MapFrame};
use super::geo::settings::{Settings, mirrored_surface};
use super::geo::transform::GeoTransform;
use super::heights::{self, Stated};
use super::orientation::Orientation;
use super::packing::Packing;
use super::{Content, HeightData, OptionName, holes};

/// Samples as the file stores them, first row first.
#[derive(Default)]
pub(crate) struct Raster {
    /// The columns and the rows.
    pub size: [usize; 2],
    pub values: Vec<f32>,
    pub stated: Stated,
    /// The band that the values are from, counted from 0.
    pub band: usize,
    /// How the values were packed into three bands, if they were.
    pub packing: Option<Packing>,
    /// The value that the file says is no data.
    pub nodata: Option<f32>,
    /// Whether the `nodata` option has been applied already.
    pub is_option_applied: bool,
    /// If the values are those of tiles, whose holes and stated scales have been applied, what that found.
    pub tiles: Option<Tiles>,
    pub orientation: Orientation,
    pub transform: Option<GeoTransform>,
    pub has_control_points: bool,
    pub crs: Crs,
    pub settings: Settings,
}

/// What holds for every tile of a mosaic.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tiles {
    /// The height of one stored unit.
    pub step: Option<f64>,
    /// The `nodata` option, if it matched no sample.
    pub unmatched: Option<f32>,
}

impl Raster {
    pub fn new(columns: usize, values: Vec<f32>) -> Self {
        Self { size: [columns, values.len() / columns], values, ..Self::default() }
    }

    /// With no samples yet, for a reader that is asked only for the outline.
    pub fn outline(size: [usize; 2]) -> Self {
        Self { size, ..Self::default() }
    }

    /// For samples of an unsigned type whose highest value is `white`.
    pub fn with_white(self, white: Option<f32>) -> Self {
        Self { stated: Stated { white, ..self.stated }, ..self }
    }

    pub fn finish(mut self, context: &mut Context) -> Parsed<Content> {
        let holes::Left { extent, unmatched } = match self.tiles {
            Some(Tiles { unmatched, .. }) => {
                holes::Left { extent: holes::replace(&mut self.values, None), unmatched }
            }
            None => self.make_holes(context)?,
        };
        if let Some(value) = unmatched {
            context.warn(OptionName::Nodata, format!("no sample has the no-data value {value:?}"));
        }
        if extent[0] > extent[1] {
            context.warn(None, "every sample is no-data, so there is no ground");
        }
        let step = match self.tiles.filter(|_| context.options.keeps_stated_scale()) {
            Some(tiles) => tiles.step.unwrap_or(1.0),
            None => heights::scale(&mut self.values, extent, self.stated, &self.crs, context)?,
        };
        self.turn_upright(context)?;
        self.turn_north_up();
        let flip_rows = context.options.flip_rows != self.settings.flip_rows;
        if flip_rows {
            self.reverse_rows();
        }
        let origin = context.options.origin.unwrap_or_else(|| self.own_origin());
        let (spacing, map) = self.place(origin, flip_rows, context)?;
        let Self { size: [columns, rows], values, settings, .. } = self;
        let Settings { mut surface, shift, anchor, .. } = settings;
        if context.options.flip_rows {
            surface = surface.map(|name| mirrored_surface(&name, rows));
        }
        let has_own_coordinates = shift.is_some() && map.is_some();
        Ok(Content::Heights(HeightData {
            columns,
            values,
            step,
            spacing,
            origin,
            map,
            surface,
            has_own_coordinates,
            anchor: anchor.unwrap_or_default(),
        }))
    }

    pub fn make_holes(&mut self, context: &mut Context) -> Parsed<holes::Left> {
        let (tagged, is_option_applied) = (self.nodata, self.is_option_applied);
        let voids = holes::Voids { tagged, is_option_applied, is_complete: self.settings.is_saved() };
        holes::make(&mut self.values, self.size[0], &voids, context)
    }

    /// Puts a picture as it is shown. A map's position is that of its stored samples, as in GDAL, so however it is
    /// shown, it is the same ground.
    fn turn_upright(&mut self, context: &mut Context) -> Parsed<()> {
        if self.orientation == Orientation::default() || self.transform.is_some_and(|own| own.is_placed) {
            return Ok(());
        }
        context.assume(None, "the picture was turned or flipped as its orientation tag says");
        self.values = self.orientation.show(&self.values, self.size)?;
        self.size = self.orientation.sides(self.size);
        self.transform = self.transform.map(|own| GeoTransform::unplaced(self.orientation.sides(own.cell())));
        Ok(())
    }

    /// Reorders the samples so that columns run eastward, and the ground is no mirror image of the map.
    pub fn turn_north_up(&mut self) {
        let (Some(mut transform), [columns, rows]) = (self.transform, self.size) else { return };
        if transform.across.x < 0.0 {
            self.values.chunks_exact_mut(columns).for_each(<[f32]>::reverse);
            transform = transform.with_columns_reversed(columns);
        }
        if transform.across.perp_dot(transform.down) > 0.0 {
            self.reverse_rows();
            transform = transform.with_rows_reversed(rows);
        }
        self.transform = Some(transform);
    }

    fn reverse_rows(&mut self) {
        self.values.reverse();
        self.values.chunks_exact_mut(self.size[0]).for_each(<[f32]>::reverse);
    }

    /// Zero, unless the file was saved from a ground that lay elsewhere.
    fn own_origin(&self) -> [f32; 3] {
        let [x, z] = match (self.settings.shift, self.transform) {
            (Some([x, z]), Some(transform)) => {
                let first = transform.at([0.5; 2]);
                [(first.x - x) as f32, (0.0 - first.y - z) as f32]
            }
            _ => self.settings.origin.unwrap_or_default(),
        };
        [x, 0.0, z]
    }

    /// The spacing, and the place on the map.
    fn place(
        &self,
        [x, _, z]: [f32; 3],
        flip_rows: bool,
        context: &mut Context,
    ) -> Parsed<([f32; 2], Option<MapFrame>)> {
        let (size, given) =
            (self.size, context.options.spacing.or(self.settings.spacing_of(self.transform, context)));
        let usable = |spacing: [f32; 2]| match spacing.iter().all(|&side| side.is_normal() && side > 0.0) {
            false if context.options.spacing.is_none() => Err(useless_cell(spacing)),
            _ => Ok(spacing),
        };
        let Some(transform) = self.transform else {
            if self.has_control_points && given.is_none() {
                let cause =
                    "the map is placed by control points; rectify it with gdalwarp, or give the cell size";
                return Err(unsupported(cause).mended_by(OptionName::Spacing));
            }
            context.assume_of_spacing("the file gives no cell size, so the spacing is 1");
            return Ok((usable(given.unwrap_or([1.0; 2]))?, None));
        };
        let system = match self.crs.horizontal.clone() {
            None => cell::guess_system(&transform, size, context),
            Some(Err(_)) if given.is_some() => System::new(Kind::Local { unit: 1.0 }, ""),
            Some(system) => system?,
        };
        let spacing = usable(match given {
            Some(spacing) => spacing,
            None if !transform.is_sound() => transform.cell().map(|_| 0.0),
            None => cell::in_metres(&transform, size, &system, context)?.map(|side| side as f32),
        })?;
        let is_metric = system.linear_unit().is_none_or(|unit| unit == 1.0);
        if !is_metric && given.is_none() && self.crs.height_unit.is_none() {
            context.warn_of_heights("the cell size became metres, but the file gives its heights no unit");
        }
        if !transform.is_placed || !transform.is_sound() {
            return Ok((spacing, None));
        }
        if transform.across.y != 0.0 || transform.down.x != 0.0 {
            context.assume(None, "the map is turned against north, and x and z follow its columns and rows");
        }
        let [east, north] = transform.at([0.5; 2]).to_array().map(|value| (value * 1e6).round() / 1e6);
        let text =
            format!("the ground starts at the origin; on the map, its first sample is at {east}, {north}");
        context.assume(OptionName::Origin, text);
        let lattice = Lattice {
            transform,
            size,
            flip_rows,
            spacing,
            is_spacing_given: given.is_some(),
            origin: [x, z],
        };
        let is_as_saved = given.is_none() && !flip_rows && context.options.origin.is_none();
        let shift = self.settings.shift.filter(|&shift| is_as_saved && shift != [0.0; 2]);
        Ok((spacing, Some(MapFrame { system: Arc::new(system), layout: Layout::Grid(lattice), shift })))
    }
}

pub(crate) fn useless_cell([x, z]: [f32; 2]) -> Box<super::FileError> {
    ambiguous(OptionName::Spacing, format!("a cell size of {x:?} by {z:?} is of no use"))
}

/// The columns and rows of a file of `length` bytes with no header, if samples of `width` bytes fill it.
pub(crate) fn headerless_size(length: usize, width: usize, context: &Context) -> Option<[usize; 2]> {
    let [columns, rows] = context.options.size.unwrap_or([(length / width).isqrt(); 2]);
    (columns.checked_mul(rows)?.checked_mul(width)? == length).then_some([columns, rows])
}

/// The error for when [`headerless_size`] finds nothing.
pub(crate) fn wrong_length(length: usize, bits: &str, context: &Context) -> Box<super::FileError> {
    match context.options.size {
        Some([columns, rows]) => bad_option(
            OptionName::Size,
            format!("the size is wrong: {length} bytes are not {columns} x {rows} samples of {bits} bits"),
        ),
        None => ambiguous(
            OptionName::Size,
            format!(
                "{length} bytes are no square of {bits}-bit samples: the file is cut short, or its size must be given"
            ),
        ),
    }
}
