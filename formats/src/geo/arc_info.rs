//! The .prj of ArcInfo: a keyword and a value on each line, then parameters that have no names.

use super::crs::{Crs, System};
use super::ellipsoid::Ellipsoid;
use super::units;
use crate::context::{Parsed, unknown_system};

/// ArcInfo's name, PROJ's, and the order of the parameters.
const PROJECTIONS: [(&str, &str, &str); 4] = [
    ("ALBERS", "aea", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"),
    ("LAMBERT", "lcc", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"),
    ("MERCATOR", "merc", "lon_0 lat_ts x_0 y_0"),
    ("TRANSVERSE", "tmerc", "k lon_0 lat_0 x_0 y_0"),
];

/// `None` if the text names no projection.
pub(crate) fn parse(text: &str) -> Option<Crs> {
    let text = text.to_ascii_uppercase();
    let value = |key: &str| {
        let mut lines = text.split(['\r', '\n']).map(str::split_whitespace);
        lines.find_map(|mut words| words.next().filter(|&word| word == key).and(words.next()))
    };
    let horizontal = match (value("PROJECTION")?, value("UNITS")) {
        ("GEOGRAPHIC", Some("DS")) => Ok(System::geographic(1.0 / 3600.0, Ellipsoid::WGS_84)),
        ("GEOGRAPHIC", None | Some("DD")) => Ok(System::wgs_84()),
        (name, unit) => match unit.map_or(Some(1.0), length) {
            Some(unit) => projected(name, unit, &text),
            None => Err(unknown_system(format!("the unit {:.40}", unit.unwrap_or_default()))),
        },
    };
    Some(Crs { height_unit: value("ZUNITS").and_then(length).map(Ok), ..Crs::of(horizontal) })
}

/// In metres. A number is how many units make a metre.
fn length(word: &str) -> Option<f64> {
    match word {
        "FEET" => Some(units::SURVEY_FOOT),
        _ => units::by_name(word).or(word.parse().ok().map(f64::recip)),
    }
}

fn projected(name: &str, unit: f64, text: &str) -> Parsed<System> {
    // Their zones are drawn so that the scale is within a thousandth of 1.
    if ["UTM", "STATEPLANE"].contains(&name) {
        return Ok(System::local(unit));
    }
    let lines = text.split_once("PARAMETERS").unwrap_or_default().1.split(['\r', '\n']);
    let values: Vec<_> = lines.filter_map(parameter).collect();
    let fits =
        |(known, _, keys): &(&str, &str, &str)| *known == name && keys.split(' ').count() == values.len();
    let Some((_, method, keys)) = PROJECTIONS.into_iter().find(fits) else {
        return Err(unknown_system(format!("ArcInfo's {name:.40} with {} parameters", values.len())));
    };
    let terms: Vec<_> = keys.split(' ').zip(values).map(|(key, value)| format!("+{key}={value}")).collect();
    let text = format!("+proj={method} {} +to_meter={unit} +ellps=WGS84", terms.join(" "));
    System::of_proj_string(&text, &text)
}

/// One number, or degrees, minutes and seconds, before any comment.
fn parameter(line: &str) -> Option<f64> {
    let numbers: Vec<f64> =
        line.split("/*").next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
    match numbers[..] {
        [value] => Some(value),
        [degrees, minutes, seconds] => {
            Some((degrees.abs() + minutes / 60.0 + seconds / 3600.0).copysign(degrees))
        }
        _ => None,
    }
}
