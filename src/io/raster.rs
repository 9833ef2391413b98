//! The steps that every heightmap reader shares: holes, scale, row order and spacing.

use super::context::{Context, Parsed, ambiguous, bad_option};
use super::{Content, HeightData, OptionName};

/// The void of SRTM, which many files derived from it keep without saying so.
pub(super) const VOID: f32 = -32768.0;

/// Samples as the file stores them, top row first.
pub(super) struct Raster {
    pub columns: usize,
    pub values: Vec<f32>,
    /// The highest value of an unsigned sample type.
    pub white: Option<f32>,
    /// The value that the file says is no data.
    pub nodata: Option<f32>,
    /// The cell size in metres.
    pub cell: Option<[f64; 2]>,
}

impl Raster {
    pub fn new(columns: usize, values: Vec<f32>) -> Self {
        Self { columns, values, white: None, nodata: None, cell: None }
    }

    pub fn finish(mut self, context: &mut Context) -> Parsed<Content> {
        let options = context.options;
        let extent = self.make_holes(context)?;
        self.scale(extent, context)?;
        if options.flip_rows {
            self.values.reverse();
            self.values.chunks_exact_mut(self.columns).for_each(<[f32]>::reverse);
        }
        let spacing = match (options.spacing, self.cell.map(|cell| cell.map(|size| size as f32))) {
            (Some(spacing), _) => spacing,
            (None, Some(cell)) if cell.iter().all(|&size| size.is_normal() && size > 0.0) => cell,
            (None, Some([x, z])) => {
                return Err(ambiguous(
                    OptionName::Spacing,
                    format!("a cell size of {x:?} by {z:?} is of no use"),
                ));
            }
            (None, None) => {
                context.assume(OptionName::Spacing, "the file gives no cell size, so the spacing is 1");
                [1.0; 2]
            }
        };

        Ok(Content::Heights(HeightData {
            columns: self.columns,
            values: self.values,
            spacing,
            origin: options.origin.unwrap_or_default(),
            surface: options.surface.unwrap_or_default(),
            outside: options.outside.unwrap_or_default(),
        }))
    }

    /// Returns the lowest and the highest sample that is left.
    fn make_holes(&mut self, context: &mut Context) -> Parsed<[f32; 2]> {
        let asked = context.options.nodata.map(|value| value as f32);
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
        if may_guess && [-999.0, -9999.0, -32767.0, -99999.0, -999_999.0].contains(&low) {
            context.warn(OptionName::Nodata, format!("{low} was kept as a height, but looks like no-data"));
        }
        if low > high {
            context.warn(None, "every sample is no-data, so there is no ground");
        }
        Ok([low, high])
    }

    fn scale(&mut self, extent: [f32; 2], context: &mut Context) -> Parsed<()> {
        let option = if let Some(scale) = context.options.height_scale {
            self.values.iter_mut().for_each(|value| *value *= scale);
            OptionName::HeightScale
        } else if let Some([low, high]) = context.options.height_range {
            let [black, white] = match self.white {
                Some(white) => [0.0, white],
                None if extent[0] >= 0.0 && extent[1] <= 1.0 => [0.0, 1.0],
                None => extent,
            };
            context.assume(
                None,
                format!("the stored values {black} and {white} are the heights {low} and {high}"),
            );
            let [low, high, black, white] = [low, high, black, white].map(f64::from);
            let span = if white > black { white - black } else { 1.0 };
            for value in &mut self.values {
                *value = (low + (f64::from(*value) - black) / span * (high - low)) as f32;
            }
            OptionName::HeightRange
        } else {
            let range = self.white.map(|white| format!(", on a scale of 0 to {white}")).unwrap_or_default();
            context.assume(OptionName::HeightScale, format!("heights are the stored values{range}"));
            return Ok(());
        };
        if self.values.iter().any(|value| value.is_infinite()) {
            return Err(bad_option(option, "the scaled heights are too large for f32"));
        }
        Ok(())
    }
}

/// The columns and rows of a file of `length` bytes with no header, if samples of `width` bytes fill it.
pub(super) fn headerless_size(length: usize, width: usize, context: &Context) -> Option<[usize; 2]> {
    let [columns, rows] = context.options.size.unwrap_or([(length / width).isqrt(); 2]);
    (columns.checked_mul(rows)?.checked_mul(width)? == length).then_some([columns, rows])
}

/// The error for when [`headerless_size`] finds nothing.
pub(super) fn wrong_length(length: usize, bits: &str, context: &Context) -> Box<super::FileError> {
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
