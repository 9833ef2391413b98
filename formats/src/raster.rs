//! The steps that every heightmap reader shares: holes, scale, row order and spacing.

use super::context::{Context, Parsed, ambiguous, bad_option};
use super::geo::cell;
use super::geo::crs::{Crs, Horizontal};
use super::geo::frame::MapFrame;
use super::geo::transform::GeoTransform;
use super::heights::{self, Stated};
use super::{Content, HeightData, OptionName};

/// The void of SRTM, which many files derived from it keep without saying so.
pub(crate) const VOID: f32 = -32768.0;
/// What other programs write for a void. Unlike [`VOID`], some can be true depths.
const USUAL_VOIDS: [f32; 5] = [-999.0, -9999.0, -32767.0, -99999.0, -999_999.0];

/// Samples as the file stores them, top row first.
pub(crate) struct Raster {
    pub columns: usize,
    pub values: Vec<f32>,
    pub stated: Stated,
    /// The value that the file says is no data.
    pub nodata: Option<f32>,
    /// Whether the `nodata` option has been applied already, to the colours that the values were packed in.
    pub is_option_applied: bool,
    pub transform: Option<GeoTransform>,
    pub crs: Crs,
}

impl Raster {
    pub fn new(columns: usize, values: Vec<f32>) -> Self {
        let (stated, nodata, is_option_applied, transform, crs) = Default::default();
        Self { columns, values, stated, nodata, is_option_applied, transform, crs }
    }

    /// For samples of an unsigned type whose highest value is `white`.
    pub fn with_white(self, white: Option<f32>) -> Self {
        Self { stated: Stated { white, ..self.stated }, ..self }
    }

    pub fn finish(mut self, context: &mut Context) -> Parsed<Content> {
        let options = context.options;
        let extent = self.make_holes(context)?;
        heights::scale(&mut self.values, extent, self.stated, &self.crs, context)?;
        if options.flip_rows {
            self.values.reverse();
            self.values.chunks_exact_mut(self.columns).for_each(<[f32]>::reverse);
        }
        let (spacing, map) = self.place(context)?;
        Ok(Content::Heights(HeightData {
            columns: self.columns,
            values: self.values,
            spacing,
            origin: options.origin.unwrap_or_default(),
            map,
        }))
    }

    /// The spacing, and the place on the map.
    fn place(&self, context: &mut Context) -> Parsed<([f32; 2], Option<MapFrame>)> {
        let (options, size) = (context.options, [self.columns, self.values.len() / self.columns]);
        let Some(transform) = self.transform else {
            context.assume_of_spacing("the file gives no cell size, so the spacing is 1");
            return Ok((options.spacing.unwrap_or([1.0; 2]), None));
        };
        let horizontal = self.crs.horizontal.unwrap_or_else(|| cell::guess_unit(&transform, size, context));
        let spacing = options.spacing;
        let [x, z] = cell::in_metres(&transform, size, horizontal, context).map(|side| side as f32);
        if spacing.is_none() && ![x, z].iter().all(|&side| side.is_normal() && side > 0.0) {
            return Err(useless_cell([x, z]));
        }
        let is_metric = !matches!(horizontal, Horizontal::Projected { unit, .. } if unit != 1.0);
        if !is_metric && spacing.is_none() && self.crs.height_unit.is_none() {
            context.warn_of_heights("the cell size became metres, but the file gives its heights no unit");
        }
        let spacing = spacing.unwrap_or([x, z]);
        let map = MapFrame::new(transform, horizontal, size, spacing, options);
        if map.is_some() {
            let [x, y] = transform.at([0.5; 2]).to_array().map(|value| (value * 1e6).round() / 1e6);
            let text =
                format!("the ground starts at the origin; on the map, its first sample is at {x}, {y}");
            context.assume(OptionName::Origin, text);
        }
        Ok((spacing, map))
    }

    /// Returns the lowest and the highest sample that is left.
    fn make_holes(&mut self, context: &mut Context) -> Parsed<[f32; 2]> {
        let asked = context.options.nodata.filter(|_| !self.is_option_applied).map(|value| value as f32);
        let may_guess = !asked.is_some_and(f32::is_nan);
        let (mut matched, mut guessed, mut guess) = (false, 0_usize, 0.0);
        let [mut low, mut high] = [f32::INFINITY, f32::NEG_INFINITY];
        for (index, value) in self.values.iter_mut().enumerate() {
            matched |= Some(*value) == asked;
            if Some(*value) == asked || Some(*value) == self.nodata || value.is_nan() {
                *value = f32::NAN;
            } else if value.is_infinite() {
                let (column, row) = (index % self.columns, index / self.columns);
                let cause = format!("the sample at column {column}, row {row} is {value}");
                return Err(ambiguous(OptionName::Nodata, cause));
            } else if may_guess && (*value == VOID || value.abs() > 1e30) {
                guessed += 1;
                guess = std::mem::replace(value, f32::NAN);
            } else {
                [low, high] = [low.min(*value), high.max(*value)];
            }
        }
        if guessed > 0 {
            let text =
                format!("{guessed} samples of {guess:?} are not tagged as no-data, but were made holes");
            context.warn(OptionName::Nodata, text);
        }
        if let Some(value) = asked.filter(|_| may_guess && !matched) {
            context.warn(OptionName::Nodata, format!("no sample has the no-data value {value:?}"));
        }
        if may_guess && USUAL_VOIDS.contains(&low) {
            let next = self.values.iter().copied().filter(|&value| value > low).fold(f32::INFINITY, f32::min);
            // A sea floor has other samples near its deepest, and a void has none.
            if next > low / 2.0 {
                self.values.iter_mut().filter(|value| **value == low).for_each(|value| *value = f32::NAN);
                let text = format!("samples of {low} are not tagged as no-data, but were made holes");
                context.warn(OptionName::Nodata, text);
                low = next;
            } else {
                context
                    .warn(OptionName::Nodata, format!("{low} was kept as a height, but looks like no-data"));
            }
        }
        if low > high {
            context.warn(None, "every sample is no-data, so there is no ground");
        }
        Ok([low, high])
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
