//! Cell sizes in degrees, turned into metres.

use super::OptionName;
use super::context::Context;
use super::series::cosine;

/// The international foot and the US survey foot, in metres.
pub(super) const FOOT: f64 = 0.3048;
pub(super) const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The size in metres, on the WGS 84 ellipsoid, of a cell of `degrees` east and north at `latitude`.
pub(super) fn cell_from_degrees(degrees: [f64; 2], latitude: f64, context: &mut Context) -> [f64; 2] {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let cos = cosine(latitude.clamp(-90.0, 90.0).to_radians());
    let w = 1.0 - ECCENTRICITY_SQUARED * (1.0 - cos * cos);
    let across = RADIUS / w.sqrt();
    let along = across * (1.0 - ECCENTRICITY_SQUARED) / w;
    let [x, z] = [degrees[0].to_radians() * across * cos, degrees[1].to_radians() * along];
    let text =
        format!("the cell size is in degrees, and became {x:.3} by {z:.3} metres at latitude {latitude:.3}");
    warn_of_spacing(context, text);
    [x, z]
}

/// The size in metres of a cell whose sides are in units of `unit` metres.
pub(super) fn cell_from_units(cell: [f64; 2], unit: f64, context: &mut Context) -> [f64; 2] {
    let options = context.options;
    let uses_defaults =
        options.spacing.is_none() && options.height_scale.is_none() && options.height_range.is_none();
    if unit != 1.0 && uses_defaults {
        let text =
            format!("the cell size became metres from units of {unit:.4} m, but the heights are as stored");
        context.warn(OptionName::HeightScale, text);
    }
    cell.map(|size| size * unit)
}

/// A warning about the file's cell size, which matters only if that is used.
pub(super) fn warn_of_spacing(context: &mut Context, text: impl Into<String>) {
    if context.options.spacing.is_none() {
        context.warn(OptionName::Spacing, text);
    }
}

/// Whether a map with no stated units, whose north-west corner is at `corner`, is likely in degrees.
pub(super) fn looks_like_degrees(corner: [f64; 2], cell: [f64; 2], size: [usize; 2]) -> bool {
    let ([west, north], [width, height]) = (corner, [0, 1].map(|axis| cell[axis] * size[axis] as f64));
    let fits_globe = west >= -181.0 && west + width <= 361.0 && north <= 91.0 && north - height >= -91.0;
    let is_global = (width - 360.0).abs() < 1e-3 && west < -179.0;
    // A small survey with fine cells usually starts at zero.
    let starts_at_zero = west.abs() <= cell[0] && (north - height).abs().min(north.abs()) <= cell[1];
    fits_globe && (is_global || cell[0] < 0.001 || (cell[0] < 0.1 && !starts_at_zero))
}

pub(super) fn note_corner(corner: [f64; 2], context: &mut Context) {
    let [x, y] = corner.map(|value| (value * 1e6).round() / 1e6);
    context.assume(OptionName::Origin, format!("the map's position (top left at {x}, {y}) is not applied"));
}
