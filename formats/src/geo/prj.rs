//! The text of a .prj file: well-known text in either version, or ArcInfo's older keywords.

use super::crs::{Crs, Ellipsoid, Horizontal, Mercator, Projection};
use super::units;

pub(crate) fn parse(text: &str) -> Crs {
    let text = text.to_ascii_uppercase();
    if text.contains('[') { well_known_text(&text) } else { arc_info(&text) }
}

/// The numbers that follow the name in the node that starts `text`.
fn numbers(text: &str) -> impl Iterator<Item = f64> {
    let after_name = text.splitn(3, '"').nth(2).unwrap_or_default();
    after_name.split([',', ']']).skip(1).map_while(|word| word.trim().parse().ok())
}

/// A system's own unit follows those of its parts.
fn last_unit(text: &str) -> Option<f64> {
    numbers(text.rsplit_once("UNIT[")?.1).next()
}

fn well_known_text(text: &str) -> Crs {
    let split = ["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|keyword| text.split_once(keyword));
    let (plan, vertical) = split.unwrap_or((text, ""));
    let body = ["SPHEROID[", "ELLIPSOID["].iter().find_map(|keyword| {
        let mut numbers = numbers(plan.split_once(keyword)?.1);
        Some(Ellipsoid::new(numbers.next()?, numbers.next()?))
    });
    let body = body.unwrap_or(Ellipsoid::WGS_84);
    let horizontal = if plan.contains("PROJC") {
        last_unit(plan).map(|unit| Horizontal::Projected { unit, projection: projection(plan, body) })
    } else {
        let is_grads = last_unit(plan).is_some_and(|radians| (radians.to_degrees() - 0.9).abs() < 1e-6);
        let unit = if is_grads { 0.9 } else { 1.0 };
        plan.contains("GEOGC").then_some(Horizontal::Geographic { unit, body })
    };
    let measures_depth = vertical.contains(",DOWN") || vertical.contains("\"DIRECTION\",-1");
    Crs { horizontal, height_unit: last_unit(vertical), measures_depth }
}

fn projection(text: &str, body: Ellipsoid) -> Projection {
    let method = ["PROJECTION[\"", "METHOD[\""].iter().find_map(|keyword| text.split_once(keyword));
    let method = method.map_or("", |(_, rest)| rest).replace('_', " ");
    let parameter = |names: &[&str]| {
        names.iter().find_map(|name| numbers(&method[method.find(&format!("PARAMETER[\"{name}"))?..]).next())
    };
    if Mercator::is_named_web(text) {
        Projection::Mercator(Mercator::WEB)
    } else if method.starts_with("MERCATOR") {
        let scale = parameter(&["SCALE FACTOR"]).unwrap_or(1.0);
        let false_northing = parameter(&["FALSE NORTHING"]).unwrap_or(0.0);
        let parallel = parameter(&["STANDARD PARALLEL 1", "LATITUDE OF 1ST"]).unwrap_or(0.0);
        Projection::Mercator(Mercator { body, is_web: false, scale, false_northing }.true_at(parallel))
    } else if ["EQUIRECT", "EQUIDISTANT CYL", "PLATE CARREE"].iter().any(|name| method.starts_with(name)) {
        Projection::Equirectangular
    } else {
        Projection::TrueToScale
    }
}

fn arc_info(text: &str) -> Crs {
    let value = |key: &str| {
        let mut lines = text.split(['\r', '\n']).map(str::split_whitespace);
        lines.find_map(|mut words| words.next().filter(|&word| word == key).and(words.next()))
    };
    // A number is how many units make a metre.
    let length = |word: &str| match word {
        "FEET" => Some(units::SURVEY_FOOT),
        _ => units::by_name(word).or(word.parse().ok().map(f64::recip)),
    };
    let horizontal = match (value("PROJECTION"), value("UNITS")) {
        (None, _) => None,
        (Some("GEOGRAPHIC"), Some("DS")) => {
            Some(Horizontal::Geographic { unit: 1.0 / 3600.0, body: Ellipsoid::WGS_84 })
        }
        (Some("GEOGRAPHIC"), None | Some("DD")) => Some(Horizontal::DEGREES),
        // Its parameters have no names, so its scale is not worked out.
        (Some("MERCATOR"), _) => None,
        (Some(_), unit) => unit
            .and_then(length)
            .map(|unit| Horizontal::Projected { unit, projection: Projection::TrueToScale }),
    };
    Crs { horizontal, height_unit: value("ZUNITS").and_then(length), measures_depth: false }
}
