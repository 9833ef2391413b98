//! Units of length, in metres, by their EPSG codes and by their names.

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const BRITISH_FOOT: f64 = 0.304_800_749_1;

pub(crate) fn by_code(code: u64) -> Option<f64> {
    Some(match code {
        1025 => 0.001,
        1033 => 0.01,
        9001 => 1.0,
        9002 => FOOT,
        9003 => SURVEY_FOOT,
        9005 => 0.304_797_265_4,
        9014 => 6.0 * FOOT,
        9036 => 1000.0,
        9095 => BRITISH_FOOT,
        9096 => 3.0 * FOOT,
        _ => return None,
    })
}

pub(crate) fn by_name(name: &str) -> Option<f64> {
    Some(match name.to_ascii_lowercase().replace([' ', '_', '-'], "").as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "dm" | "decimetre" | "decimetres" | "decimeter" | "decimeters" => 0.1,
        "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 0.01,
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 0.001,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
        "ft" | "foot" | "feet" | "internationalfoot" | "internationalfeet" => FOOT,
        "ftus" | "usft" | "footus" | "ussurveyfoot" | "ussurveyfeet" => SURVEY_FOOT,
        "britishfoot(1936)" => BRITISH_FOOT,
        _ => return None,
    })
}

/// The unit of an EPSG vertical system, if it is one of the few that are not in metres.
pub(crate) fn of_vertical_system(code: u64) -> Option<f64> {
    match code {
        5702 | 6358..=6360 | 8052 | 8053 => Some(SURVEY_FOOT),
        5614 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => Some(FOOT),
        5754 => Some(BRITISH_FOOT),
        _ => None,
    }
}

/// Whether the axis of an EPSG vertical system points down.
pub(crate) fn measures_depth(code: u64) -> bool {
    const SINGLE: [u16; 20] = [
        5336, 5612, 5614, 5706, 5715, 5734, 5739, 5789, 5831, 5873, 7976, 8051, 8053, 8358, 8378, 8897, 9672,
        10349, 10364, 10678,
    ];
    matches!(code, 5861..=5867 | 6357..=6359 | 9287 | 9288 | 10150 | 10151 | 10370..=10379 | 10547..=10552 | 10649 | 10650)
        || SINGLE.map(u64::from).contains(&code)
}
