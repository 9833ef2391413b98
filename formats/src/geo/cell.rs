//! The size of a map's cell on the ground, in metres.

use glam::DVec2;

use super::crs::{Kind, System};
use super::transform::GeoTransform;
use crate::OptionName;
use crate::context::{Context, Parsed, malformed};

/// A scale this near 1 is left alone, so that UTM's 10 m stays 10.
const TOLERANCE: f64 = 0.01;

/// The likely system of a map that states none.
pub(crate) fn guess_system(transform: &GeoTransform, size: [usize; 2], context: &mut Context) -> System {
    let ([west, north], cell) = (transform.corner.to_array(), transform.cell());
    let [width, height] = [0, 1].map(|axis| cell[axis] * size[axis] as f64);
    let fits_globe = west >= -181.0 && west + width <= 361.0 && north <= 91.0 && north - height >= -91.0;
    let is_global = (width - 360.0).abs() < 1e-3 && west < -179.0;
    // A small survey with fine cells usually starts at zero.
    let starts_at_zero = west.abs() <= cell[0] && (north - height).abs().min(north.abs()) <= cell[1];
    if fits_globe && (is_global || cell[0] < 0.001 || (cell[0] < 0.1 && !starts_at_zero)) {
        context.warn_of_spacing("the file states no coordinate system, and its cells were taken as degrees");
        return System::new(System::wgs_84().kind, "");
    }
    context.assume_of_spacing("the cell size is in metres");
    System::new(Kind::Local { unit: 1.0 }, "")
}

/// At the middle of the map.
pub(crate) fn in_metres(
    transform: &GeoTransform,
    size: [usize; 2],
    system: &System,
    context: &mut Context,
) -> Parsed<[f64; 2]> {
    let place = |share: [f64; 2]| transform.at([0, 1].map(|axis| share[axis] * size[axis] as f64));
    let cell_at = |share| {
        let metric = system.metric(place(share))?;
        Some(DVec2::new((metric * transform.across).length(), (metric * transform.down).length()))
    };
    let Some(middle) = cell_at([0.5; 2]) else {
        let [x, y] = place([0.5; 2]).to_array();
        let cause = format!("the map's middle, {x}, {y}, is outside its projection; give the cell size");
        return Err(malformed(cause).mended_by(OptionName::Spacing));
    };
    let error = |cell: DVec2, truth: DVec2| (truth / cell - 1.0).abs().max_element();
    let stated = DVec2::from(transform.cell());
    let nominal = system.linear_unit().map(|unit| stated * unit);
    let cell = nominal.filter(|&nominal| error(nominal, middle) <= TOLERANCE).unwrap_or(middle);
    if cell != stated {
        let unit = match system.linear_unit() {
            None => "degrees".to_owned(),
            Some(1.0) => "the projection's metres".to_owned(),
            Some(unit) => format!("units of {unit:.7} m"),
        };
        let [x, z] = cell.to_array();
        context.assume_of_spacing(format!(
            "the cell size is in {unit}, and became {x:.3} by {z:.3} metres on the ground at the map's middle"
        ));
    }
    let edges = [[0.0, 0.5], [1.0, 0.5], [0.5, 0.0], [0.5, 1.0]].into_iter().filter_map(cell_at);
    let worst = edges.map(|edge| error(middle, edge)).fold(0.0, f64::max);
    if worst > TOLERANCE {
        context.assume_of_spacing(format!(
            "the scale differs by {:.0}% between the map's middle and its edge: ask in map coordinates for true slopes",
            100.0 * worst
        ));
    }
    Ok(cell.into())
}
