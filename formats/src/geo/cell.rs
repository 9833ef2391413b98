//! The size of a map's cell on the ground, in metres.

use super::crs::{Ellipsoid, Horizontal, Mercator, Projection};
use super::transform::GeoTransform;
use crate::OptionName;
use crate::context::Context;

/// The likely unit of a map that states none.
pub(crate) fn guess_unit(transform: &GeoTransform, size: [usize; 2], context: &mut Context) -> Horizontal {
    let ([west, north], cell) = (transform.corner.to_array(), transform.cell());
    let [width, height] = [0, 1].map(|axis| cell[axis] * size[axis] as f64);
    let fits_globe = west >= -181.0 && west + width <= 361.0 && north <= 91.0 && north - height >= -91.0;
    let is_global = (width - 360.0).abs() < 1e-3 && west < -179.0;
    // A small survey with fine cells usually starts at zero.
    let starts_at_zero = west.abs() <= cell[0] && (north - height).abs().min(north.abs()) <= cell[1];
    if fits_globe && (is_global || cell[0] < 0.001 || (cell[0] < 0.1 && !starts_at_zero)) {
        return Horizontal::DEGREES;
    }
    context.assume_of_spacing("the cell size is in metres");
    Horizontal::METRES
}

/// At the middle of the map.
pub(crate) fn in_metres(
    transform: &GeoTransform,
    size: [usize; 2],
    horizontal: Horizontal,
    context: &mut Context,
) -> [f64; 2] {
    let (across, down) = (transform.across, transform.down);
    if across.y != 0.0 || down.x != 0.0 || across.x < 0.0 {
        context.warn(None, "the map is turned against north, but was read as stored");
    } else if down.y > 0.0 && !context.options.flip_rows {
        context.warn(OptionName::FlipRows, "the first row is the southern one, so the map is mirrored");
    }
    let middle = transform.at(size.map(|count| count as f64 / 2.0)).y;
    match horizontal {
        Horizontal::Geographic { unit, body } => {
            from_degrees(transform.cell().map(|side| side * unit), middle * unit, body, context)
        }
        Horizontal::Projected { unit, projection } => {
            let cell = transform.cell().map(|side| side * unit);
            if unit != 1.0 {
                context.assume_of_spacing(format!("the cell size became metres from units of {unit:.7} m"));
            }
            match projection {
                Projection::TrueToScale => cell,
                Projection::Mercator(mercator) => {
                    let northings = [middle, transform.corner.y];
                    from_mercator(
                        cell,
                        northings.map(|y| (y - mercator.false_northing) * unit),
                        mercator,
                        context,
                    )
                }
                Projection::Equirectangular => {
                    context.warn_of_spacing(
                        "the map is equirectangular, so its cells have their stated width only at its standard parallel",
                    );
                    cell
                }
            }
        }
    }
}

fn from_degrees(degrees: [f64; 2], latitude: f64, body: Ellipsoid, context: &mut Context) -> [f64; 2] {
    let body = body.or_standard_earth();
    let cos = libm::cos(latitude.clamp(-90.0, 90.0).to_radians());
    let [across, along] = body.curvature(cos);
    let [x, z] = [degrees[0].to_radians() * across * cos, degrees[1].to_radians() * along];
    if body != Ellipsoid::WGS_84 {
        context.assume_of_spacing(format!("the map is of a body whose radius is {:.0} m", body.radius));
    }
    context.warn_of_spacing(format!(
        "the cell size is in degrees, and became {x:.3} by {z:.3} metres at latitude {latitude:.3}"
    ));
    [x, z]
}

fn from_mercator(cell: [f64; 2], northings: [f64; 2], mercator: Mercator, context: &mut Context) -> [f64; 2] {
    let [middle, edge] = northings.map(|northing| mercator.ground_per_metre(northing));
    let [x, z] = [cell[0] * middle[0], cell[1] * middle[1]];
    context.assume_of_spacing(format!(
        "the cell size is in Mercator metres, and became {x:.3} by {z:.3} metres at the middle latitude"
    ));
    let percent = 100.0 * (edge[0] / middle[0] - 1.0).abs();
    if percent > 1.0 {
        context.warn_of_spacing(format!(
            "Mercator's scale differs by {percent:.0}% between the map's middle and its edge"
        ));
    }
    [x, z]
}
