//! From stored values to heights in metres: by the options if they give a scale, else by what the file states.

use super::OptionName;
use super::context::{Context, Parsed, bad_option, malformed};
use super::geo::crs::Crs;

/// What a file says of its stored values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stated {
    /// The highest value of an unsigned sample type.
    pub white: Option<f32>,
    /// The scale and the offset, which give heights in the file's unit.
    pub scale: Option<[f64; 2]>,
}

/// `extent` is the lowest and the highest of `values`. Returns the height of one stored unit.
pub(crate) fn scale(
    values: &mut [f32],
    extent: [f32; 2],
    stated: Stated,
    crs: &Crs,
    context: &mut Context,
) -> Parsed<f64> {
    let [scale, offset] = stated.scale.unwrap_or([1.0, 0.0]);
    let unit = match crs.height_unit.clone() {
        Some(Err(error)) if context.options.keeps_stated_scale() => return Err(error),
        unit => unit.and_then(Result::ok).unwrap_or(1.0),
    };
    let formula = [scale, offset, if crs.measures_depth { -unit } else { unit }];
    let (option, step) = if let Some(scale) = context.options.height_scale {
        values.iter_mut().for_each(|value| *value *= scale);
        (OptionName::HeightScale, scale.into())
    } else if let Some(range) = context.options.height_range {
        let levels = match stated.white {
            Some(white) => [0.0, white],
            None if extent[0] >= 0.0 && extent[1] <= 1.0 => [0.0, 1.0],
            None => extent,
        };
        (OptionName::HeightRange, stretch(values, levels, range, context))
    } else {
        if !apply_stated(values, formula, context)? {
            let range = stated.white.map(|white| format!(", on a scale of 0 to {white}")).unwrap_or_default();
            context.assume(OptionName::HeightScale, format!("heights are the stored values{range}"));
            return Ok(1.0);
        }
        (OptionName::HeightScale, scale * unit)
    };
    if formula != NEUTRAL && !context.options.keeps_stated_scale() {
        context.assume(option, format!("the option replaces the file's own heights, {}", in_words(formula)));
    }
    if values.iter().any(|value| value.is_infinite()) {
        return Err(bad_option(option, "the scaled heights are too large for f32"));
    }
    Ok(step.abs())
}

/// The scale, the offset and the unit that change nothing.
const NEUTRAL: [f64; 3] = [1.0, 0.0, 1.0];

fn in_words([scale, offset, unit]: [f64; 3]) -> String {
    let depths = if unit < 0.0 { ", as depths" } else { "" };
    let unit = if unit.abs() == 1.0 { String::new() } else { format!(", in units of {:.7} m", unit.abs()) };
    format!("the stored values with the scale {scale} and the offset {offset}{unit}{depths}")
}

/// Returns whether there was anything to apply.
fn apply_stated(values: &mut [f32], mut formula: [f64; 3], context: &mut Context) -> Parsed<bool> {
    if !(formula[0] * formula[2]).is_normal() || !formula[1].is_finite() {
        let cause = format!("the file's heights, {}, are of no use; give their scale", in_words(formula));
        return Err(malformed(cause).mended_by(OptionName::HeightScale));
    }
    // An origin at height 0 only places the map in plan.
    if formula[1] != 0.0 && context.options.origin.is_some_and(|[_, y, _]| y != 0.0) {
        context.assume(
            OptionName::Origin,
            format!("the origin's height replaces the file's offset {}", formula[1]),
        );
        formula[1] = 0.0;
    }
    if formula == NEUTRAL {
        return Ok(false);
    }
    context.assume(OptionName::HeightScale, format!("heights became metres from {}", in_words(formula)));
    let [scale, offset, unit] = formula;
    values.iter_mut().for_each(|value| *value = ((f64::from(*value) * scale + offset) * unit + 0.0) as f32);
    Ok(true)
}

/// Returns the height of one stored unit.
fn stretch(
    values: &mut [f32],
    [black, white]: [f32; 2],
    [low, high]: [f32; 2],
    context: &mut Context,
) -> f64 {
    context.assume(None, format!("the stored values {black} and {white} are the heights {low} and {high}"));
    let [low, high, black, white] = [low, high, black, white].map(f64::from);
    let span = if white > black { white - black } else { 1.0 };
    for value in values {
        *value = (low + (f64::from(*value) - black) / span * (high - low)) as f32;
    }
    (high - low) / span
}
