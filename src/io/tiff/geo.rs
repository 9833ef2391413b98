//! The GeoTIFF and GDAL tags: cell size, units and no-data.

use super::tags::Directory;
use crate::io::context::{Context, Parsed, malformed};
use crate::io::geography::{self, FOOT, SURVEY_FOOT};
use crate::io::{OptionName, text};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const KEY_DIRECTORY: u16 = 34735;
const KEY_REALS: u16 = 34736;
const KEY_TEXTS: u16 = 34737;
const GDAL_METADATA: u16 = 42112;
const GDAL_NODATA: u16 = 42113;

const MODEL_TYPE: u64 = 1024;
const ANGULAR_UNITS: u64 = 2054;
const PROJECTION: u64 = 3072;
const LINEAR_UNITS: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const VERTICAL_UNITS: u64 = 4099;

const PROJECTED: u64 = 1;
const GEOGRAPHIC: u64 = 2;

pub(super) fn nodata(tags: &Directory) -> Parsed<Option<f32>> {
    let word = tags.text(GDAL_NODATA)?;
    match word.replace(',', ".").parse::<f64>() {
        Ok(value) => Ok(Some(value as f32)),
        Err(_) if word.is_empty() || word.contains('#') || word.contains("nan") => Ok(None),
        Err(_) => {
            Err(malformed(format!("the no-data tag is {}, not a number", text::quote(word.as_bytes()))))
        }
    }
}

/// Heights are the stored values, so a scale, offset or unit that the file gives is the caller's to apply.
pub(super) fn warn_of_scale(tags: &Directory, context: &mut Context) -> Parsed<()> {
    if context.options.height_scale.is_some() || context.options.height_range.is_some() {
        return Ok(());
    }
    let metadata = tags.text(GDAL_METADATA)?;
    for (role, neutral, option) in
        [("scale", 1.0, OptionName::HeightScale), ("offset", 0.0, OptionName::Origin)]
    {
        let item =
            metadata.split_once(&format!("role=\"{role}\">")).and_then(|(_, rest)| rest.split('<').next());
        if let Some(value) = item.and_then(|item| item.parse::<f64>().ok()).filter(|&value| value != neutral)
        {
            context.warn(
                option,
                format!("the file gives its heights the {role} {value}, which was not applied"),
            );
        }
    }
    if matches!(Keys::read(tags)?.code(VERTICAL_UNITS), Some(9002 | 9003)) {
        context.warn(OptionName::HeightScale, "the heights are in feet; a scale of 0.3048 makes them metres");
    }
    Ok(())
}

pub(super) fn cell_in_metres(
    tags: &Directory,
    size: [usize; 2],
    context: &mut Context,
) -> Parsed<Option<[f64; 2]>> {
    let Some(Frame { corner, across, down }) = Frame::read(tags)? else { return Ok(None) };
    if across[1] != 0.0 || down[0] != 0.0 || across[0] < 0.0 {
        context.warn(None, "the map is turned against north, but was read as stored");
    } else if down[1] > 0.0 && !context.options.flip_rows {
        context.warn(OptionName::FlipRows, "the first row is the southern one, so the map is mirrored");
    }
    geography::note_corner(corner, context);
    let cell = [across, down].map(|[x, y]| (x * x + y * y).sqrt());
    let keys = Keys::read(tags)?;
    let is_angular = match keys.code(MODEL_TYPE) {
        Some(GEOGRAPHIC) => true,
        Some(PROJECTED) => false,
        _ => keys.code(LINEAR_UNITS).is_none() && geography::looks_like_degrees(corner, cell, size),
    };
    if is_angular {
        let degrees = match keys.code(ANGULAR_UNITS) {
            Some(9101) => 1_f64.to_degrees(),
            Some(9103) => 1.0 / 60.0,
            Some(9104) => 1.0 / 3600.0,
            Some(9105) => 0.9,
            _ => 1.0,
        };
        let latitude = corner[1] + (across[1] * size[0] as f64 + down[1] * size[1] as f64) / 2.0;
        return Ok(Some(geography::cell_from_degrees(
            cell.map(|side| side * degrees),
            latitude * degrees,
            context,
        )));
    }
    if matches!(keys.code(PROJECTION), Some(3857 | 3785 | 3395)) {
        geography::warn_of_spacing(
            context,
            "the cell size is in Mercator metres, which stretch away from the equator",
        );
    }
    let unit = linear_unit(&keys, tags, context)?;
    Ok(Some(geography::cell_from_units(cell, unit, context)))
}

fn linear_unit(keys: &Keys, tags: &Directory, context: &mut Context) -> Parsed<f64> {
    let parameters = tags.reals(KEY_REALS)?;
    let own_size = keys.value(LINEAR_UNIT_SIZE, KEY_REALS.into());
    // Newer files give only the projection's code and name.
    let citation = tags.text(KEY_TEXTS)?;
    let name = citation.split(['|', '+']).next().unwrap_or_default();
    Ok(match (keys.code(LINEAR_UNITS), own_size.and_then(|index| parameters.get(index as usize))) {
        (Some(9001), _) => 1.0,
        (Some(9002), _) => FOOT,
        (Some(9003), _) => SURVEY_FOOT,
        (Some(9036), _) => 1000.0,
        (_, Some(&metres)) => metres,
        (Some(code), None) => {
            geography::warn_of_spacing(
                context,
                format!("the cell size is in unit {code}, which was taken as metres"),
            );
            1.0
        }
        (None, None) if name.contains("(ftUS)") => SURVEY_FOOT,
        (None, None) if name.contains("(ft)") => FOOT,
        (None, None) if keys.code(PROJECTION).is_some_and(|code| !is_metric(code)) => {
            geography::warn_of_spacing(
                context,
                "the file names its projection but no unit, so the cell size was taken as metres",
            );
            1.0
        }
        (None, None) => {
            context.assume(OptionName::Spacing, "the cell size is in metres");
            1.0
        }
    })
}

/// The EPSG codes of Mercator, of Europe's equal-area grid, and of the usual UTM zones.
fn is_metric(projection: u64) -> bool {
    matches!(projection, 3035 | 3395 | 3857 | 25828..=25838 | 26901..=26923 | 32601..=32761)
}

/// Where the picture lies on the map, and the steps to the next column and row.
struct Frame {
    corner: [f64; 2],
    across: [f64; 2],
    down: [f64; 2],
}

impl Frame {
    fn read(tags: &Directory) -> Parsed<Option<Self>> {
        if let [dx, dy, ..] = tags.reals(PIXEL_SCALE)?[..] {
            let corner = match tags.reals(TIE_POINTS)?[..] {
                [column, row, _, x, y, ..] => [x - column * dx, y + row * dy],
                _ => [0.0; 2],
            };
            return Ok(Some(Self { corner, across: [dx, 0.0], down: [0.0, -dy] }));
        }
        Ok(match tags.reals(TRANSFORMATION)?[..] {
            [a, b, _, x, c, d, _, y, ..] => Some(Self { corner: [x, y], across: [a, c], down: [b, d] }),
            _ => None,
        })
    }
}

/// The key directory: a header, then a key, the tag that holds its value, a count, and the value or its index.
struct Keys(Vec<u64>);

impl Keys {
    fn read(tags: &Directory) -> Parsed<Self> {
        tags.integers(KEY_DIRECTORY).map(Self)
    }

    fn value(&self, key: u64, holder: u64) -> Option<u64> {
        self.0
            .as_chunks::<4>()
            .0
            .iter()
            .skip(1)
            .find(|entry| entry[..2] == [key, holder])
            .map(|entry| entry[3])
    }

    fn code(&self, key: u64) -> Option<u64> {
        self.value(key, 0)
    }
}
