//! Units of length, in metres, by their EPSG codes and by their names.

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const BRITISH_FOOT: f64 = 0.304_800_749_1;

pub(crate) fn by_code(code: u16) -> Option<f64> {
    Some(match code {
        1025 => 0.001,
        1033 => 0.01,
        9001 => 1.0,
        9002 => FOOT,
        9003 => SURVEY_FOOT,
        9005 => 0.304_797_265_4,
        9014 => 6.0 * FOOT,
        9030 => 1852.0,
        9036 => 1000.0,
        9095 => BRITISH_FOOT,
        9096 => 3.0 * FOOT,
        _ => return None,
    })
}

/// The metres in a unit of length, by its name or symbol in any case, such as `ft` or `US survey foot`.
pub fn by_name(name: &str) -> Option<f64> {
    Some(match name.to_ascii_lowercase().replace([' ', '_', '-'], "").as_str() {
        "m" | "masl" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "dm" | "decimetre" | "decimetres" | "decimeter" | "decimeters" => 0.1,
        "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 0.01,
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 0.001,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
        "ft" | "foot" | "feet" | "internationalfoot" | "internationalfeet" => FOOT,
        "ftus" | "usft" | "footus" | "ussurveyfoot" | "ussurveyfeet" => SURVEY_FOOT,
        "in" | "inch" | "inches" => FOOT / 12.0,
        "yd" | "yard" | "yards" => 3.0 * FOOT,
        "fathom" | "fathoms" => 6.0 * FOOT,
        "mi" | "mile" | "miles" => 5280.0 * FOOT,
        "britishfoot(1936)" => BRITISH_FOOT,
        _ => return None,
    })
}

/// The unit that a phrase such as `metres above sea level` or `elevation_ft` names.
pub(crate) fn in_phrase(phrase: &str) -> Option<f64> {
    let words: Vec<_> = phrase.split(|c: char| !c.is_alphanumeric()).take(16).collect();
    // Within a phrase, "in" is seldom an inch.
    let mut longest_first =
        (1..=3).rev().flat_map(|length| words.windows(length)).map(<[_]>::concat).filter(|name| name != "in");
    by_name(phrase).or_else(|| longest_first.find_map(|name| by_name(&name)))
}
