//! The ENVI header, `NAME.r16.hdr` or `NAME.hdr`, which gives bare samples their size, type and place.

use super::context::{Context, Parsed, malformed, unknown_system, unsupported};
use super::geo::crs::{Crs, System};
use super::geo::ellipsoid::Ellipsoid;
use super::geo::transform::GeoTransform;
use super::geo::{definition, sidecars, units};
use super::raster::Raster;
use super::{ByteOrder, Format, OptionName, Options, disk, text};

pub(crate) struct Header {
    name: String,
    text: String,
}

impl Header {
    /// That of the file that `context` names, if its name or the option says that it has bare samples.
    pub fn find(context: &Context) -> Parsed<Option<Self>> {
        #[cfg(feature = "gzip")]
        let name = super::gzip::inner_name(context.name);
        #[cfg(feature = "gzip")]
        let context = &Context::new(context.options, &name, context.on_disk);
        let is_bare = |format| matches!(format, Some(Format::Raw | Format::R8 | Format::R16 | Format::R32));
        let is_named = is_bare(Format::from_name(context.name));
        if !is_named && !is_bare(context.options.format) {
            return Ok(None);
        }
        let extensions = [sidecars::own_extension(context) + ".hdr", "hdr".into()];
        // `NAME.hdr` may be another file's header, or a Radiance picture. Beside a .bil or a .flt it is Esri's,
        // and guessing what it states would give wrong heights.
        let is_foreign = sidecars::find(&extensions[1..], context).is_some_and(|path| {
            let is_envi = |bytes: &[u8]| {
                text::decode(bytes).is_ok_and(|text| text.trim_ascii_start().starts_with(b"ENVI"))
            };
            disk::read_file(&path, context.options).is_ok_and(|bytes| !is_envi(&bytes))
        });
        let is_ignored = is_foreign && (is_named || context.options.size.is_some());
        let found = sidecars::read(&extensions[..if is_ignored { 1 } else { 2 }], context)?;
        Ok(found.map(|(name, text)| Self { name, text }))
    }

    /// The options, with what they leave open taken from here.
    pub fn complete(&self, own: &Options) -> Parsed<Options> {
        let is_bare = self.count("bands").unwrap_or(1) == 1 && self.count("header offset").unwrap_or(0) == 0;
        let (Some(format), Some(columns), Some(rows), true) =
            (self.format(), self.count("samples"), self.count("lines"), is_bare)
        else {
            return Err(unsupported(format!(
                "{} is no ENVI header of one band of up to 32 bits; convert the file with gdal_translate",
                self.name
            )));
        };
        let order = if self.count("byte order") == Some(1) { ByteOrder::Big } else { ByteOrder::Little };
        Ok(Options {
            format: own.format.filter(|&own| own != Format::Raw).or(Some(format)),
            size: own.size.or(Some([columns, rows])),
            byte_order: own.byte_order.or((format != Format::R8).then_some(order)),
            ..own.clone()
        })
    }

    /// Gives samples that were read as `format` their type, no-data value, scale and place.
    pub fn apply(&self, raster: &mut Raster, format: Format, options: &Options) -> Parsed<()> {
        let retype: Option<fn(f32) -> f32> = match (self.count("data type"), format) {
            (Some(2), Format::R16) => Some(|value| (value as u16 as i16).into()),
            (Some(3), Format::R32) => Some(|value| value.to_bits() as i32 as f32),
            (Some(13), Format::R32) => Some(|value| value.to_bits() as f32),
            _ => None,
        };
        if let Some(retype) = retype {
            raster.values.iter_mut().for_each(|value| *value = retype(*value));
            raster.stated.white = None;
        }
        raster.nodata = self.number("data ignore value")?.map(|value| value as f32);
        let (scale, offset) = (self.number("data gain values")?, self.number("data offset values")?);
        raster.stated.scale = scale.or(offset).map(|_| [scale.unwrap_or(1.0), offset.unwrap_or(0.0)]);
        raster.has_control_points = self.value("geo points").is_some();

        let Some(info) = self.value("map info") else { return Ok(()) };
        let fields: Vec<_> = info.split(',').map(str::trim).take(16).collect();
        raster.transform = transform(&fields);
        if raster.transform.is_none() && options.spacing.is_none() {
            let cause = format!("the map info of {} is damaged; mend it, or give the cell size", self.name);
            return Err(malformed(cause).mended_by(OptionName::Spacing));
        }
        raster.crs =
            self.value("coordinate system string").map_or_else(|| named_system(&fields), definition::parse);
        Ok(())
    }

    /// The format whose samples have the width of the `data type`.
    fn format(&self) -> Option<Format> {
        match self.count("data type")? {
            1 => Some(Format::R8),
            2 | 12 => Some(Format::R16),
            3 | 4 | 13 => Some(Format::R32),
            _ => None,
        }
    }

    /// A value ends with its line, or is in braces and may have many.
    fn value(&self, key: &str) -> Option<&str> {
        let mut rest = self.text.as_str();
        loop {
            let (before, after) = rest.split_once('=')?;
            let own = before.rsplit(['\r', '\n']).next()?.trim();
            let value;
            (value, rest) = match after.trim_start().strip_prefix('{') {
                Some(list) if !own.starts_with(';') => list.split_once('}'),
                _ => after.split_once(['\r', '\n']),
            }
            .unwrap_or((after, ""));
            if own.eq_ignore_ascii_case(key) {
                return Some(value.trim());
            }
        }
    }

    fn count(&self, key: &str) -> Option<usize> {
        self.value(key)?.parse().ok()
    }

    fn number(&self, key: &str) -> Parsed<Option<f64>> {
        let refusal = |_| malformed(format!("the {key} of {} is not a number", self.name));
        self.value(key).map(|word| word.parse().map_err(refusal)).transpose()
    }
}

/// The value of a field such as `units=Feet`.
fn named<'a>(fields: &[&'a str], key: &str) -> Option<&'a str> {
    let mut pairs = fields.iter().filter_map(|field| field.split_once('='));
    pairs.find(|(own, _)| own.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

/// After the projection's name come a pixel, where 1, 1 is the first one's corner; its place; and the cell's sides.
fn transform(fields: &[&str]) -> Option<GeoTransform> {
    let numbers: Vec<f64> = fields.get(1..7)?.iter().map_while(|word| word.parse().ok()).collect();
    let [column, row, x, y, width, height] = numbers[..] else { return None };
    let turn: f64 = named(fields, "rotation").unwrap_or("0").parse().ok()?;
    let (sin, cos) = libm::sincos(turn.to_radians());
    // GDAL marks a south-up map with a half turn.
    let [a, b, c, d] = if turn.abs() == 180.0 { [1.0, 0.0, 0.0, 1.0] } else { [cos, sin, sin, -cos] };
    let tied = GeoTransform::from_gdal([x, a * width, b * width, y, c * height, d * height])?;
    Some(GeoTransform { corner: tied.at([1.0 - column, 1.0 - row]), ..tied }).filter(GeoTransform::is_sound)
}

/// The system of a header that has only the name of its projection.
fn named_system(fields: &[&str]) -> Crs {
    let (name, unit) = (fields[0].to_ascii_lowercase(), named(fields, "units").map(str::to_ascii_lowercase));
    let length = unit.as_deref().map_or(Some(1.0), units::by_name);
    match (name.as_str(), unit.as_deref(), length, fields.get(7..10)) {
        ("arbitrary", None, ..) => Crs::default(),
        ("geographic lat/lon", None | Some("degrees"), ..) => Crs::of(Ok(System::wgs_84())),
        ("geographic lat/lon", Some("seconds"), ..) => {
            Crs::of(Ok(System::geographic(1.0 / 3600.0, Ellipsoid::WGS_84)))
        }
        ("utm", _, Some(1.0), Some(&[zone, half, "WGS-84"])) if cfg!(feature = "crs") => {
            let first = if half.eq_ignore_ascii_case("south") { 327 } else { 326 };
            definition::parse(&format!("EPSG:{first}{zone:0>2}"))
        }
        // These zones are drawn so that the scale is within a thousandth of 1.
        ("arbitrary" | "utm" | "state plane (nad 27)" | "state plane (nad 83)", _, Some(length), _) => {
            Crs::of(Ok(System::local(length)))
        }
        _ => Crs::of(Err(unknown_system(format!("ENVI's {:.40}", fields[0])))),
    }
}
