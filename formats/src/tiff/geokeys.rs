//! The GeoTIFF tags and keys: position, coordinate system, and the scale of heights.

use super::tags::Directory;
use crate::OptionName;
use crate::context::{Context, Parsed};
use crate::geo::crs::{Crs, Ellipsoid, Horizontal, Mercator, Projection};
use crate::geo::transform::GeoTransform;
use crate::geo::{prj, units};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const KEY_DIRECTORY: u16 = 34735;
const KEY_REALS: u16 = 34736;
const KEY_TEXTS: u16 = 34737;

const MODEL_TYPE: u64 = 1024;
const RASTER_TYPE: u64 = 1025;
const AXIS_UNITS: u64 = 2052;
const ANGULAR_UNITS: u64 = 2054;
const SEMI_MAJOR_AXIS: u64 = 2057;
const SEMI_MINOR_AXIS: u64 = 2058;
const INVERSE_FLATTENING: u64 = 2059;
const PROJECTED_SYSTEM: u64 = 3072;
const METHOD: u64 = 3075;
const LINEAR_UNITS: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const STANDARD_PARALLEL: u64 = 3078;
const FALSE_NORTHING: u64 = 3083;
const SCALE_AT_ORIGIN: u64 = 3092;
const VERTICAL_SYSTEM: u64 = 4096;
const VERTICAL_UNITS: u64 = 4099;

const PROJECTED: u64 = 1;
const GEOGRAPHIC: u64 = 2;
const PIXEL_IS_POINT: u64 = 2;
const MERCATOR: u64 = 7;
const EQUIRECTANGULAR: u64 = 17;

pub(super) struct GeoKeys {
    /// A header, then for each key: its number, the tag that holds its value, a count, and the value or its index.
    directory: Vec<u64>,
    reals: Vec<f64>,
    citation: String,
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    matrix: Vec<f64>,
}

impl GeoKeys {
    pub fn read(tags: &Directory) -> Parsed<Self> {
        Ok(Self {
            directory: tags.integers(KEY_DIRECTORY)?,
            reals: tags.reals(KEY_REALS)?,
            citation: tags.text(KEY_TEXTS)?,
            pixel_scale: tags.reals(PIXEL_SCALE)?,
            tie_points: tags.reals(TIE_POINTS)?,
            matrix: tags.reals(TRANSFORMATION)?,
        })
    }

    fn value(&self, key: u64, holder: u64) -> Option<u64> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, holder]).map(|entry| entry[3])
    }

    fn code(&self, key: u64) -> Option<u64> {
        self.value(key, 0)
    }

    fn real(&self, key: u64) -> Option<f64> {
        self.reals.get(self.value(key, KEY_REALS.into())? as usize).copied()
    }

    pub fn transform(&self, context: &mut Context) -> Option<GeoTransform> {
        let transform = match (&self.pixel_scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
                GeoTransform::north_up([x - column * dx, y + row * dy], [dx, dy])
            }
            (&[dx, dy, ..], _, _) => {
                GeoTransform { is_placed: false, ..GeoTransform::north_up([0.0; 2], [dx, dy]) }
            }
            (_, _, &[a, b, _, x, c, d, _, y, ..]) => GeoTransform {
                corner: [x, y].into(),
                across: [a, c].into(),
                down: [b, d].into(),
                is_placed: true,
            },
            (_, [_, ..], _) => {
                context.warn_of_spacing("the map is placed by control points, which were not applied");
                return None;
            }
            _ => return None,
        };
        let is_point = self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT);
        Some(if is_point { transform.anchored_at_centre() } else { transform })
    }

    /// The scale and the offset of the heights, which count only with a vertical system.
    pub fn height_scale(&self, context: &mut Context) -> Option<[f64; 2]> {
        let [scale, offset] = match (&self.pixel_scale[..], &self.tie_points[..]) {
            (&[_, _, scale, ..], &[_, _, stored, _, _, height, ..]) => [scale, height - stored * scale],
            (&[_, _, scale, ..], _) => [scale, 0.0],
            _ => return None,
        };
        if self.has_vertical_system() && scale != 0.0 {
            return Some([scale, offset]);
        }
        if (offset != 0.0 || ![0.0, 1.0].contains(&scale)) && context.options.keeps_stated_scale() {
            let lack = if scale == 0.0 { "that scale means none" } else { "it names no vertical system" };
            let text = format!(
                "the file has the z scale {scale} and offset {offset}, which were not applied: {lack}"
            );
            context.warn(OptionName::HeightScale, text);
        }
        None
    }

    fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_SYSTEM).or(self.code(VERTICAL_UNITS)).is_some()
    }

    /// `band_unit` is what GDAL's metadata says of the heights.
    pub fn crs(&self, band_unit: Option<f64>, context: &mut Context) -> Crs {
        let system = self.code(VERTICAL_SYSTEM);
        let unit = match self.code(VERTICAL_UNITS) {
            None => system.and_then(units::of_vertical_system).or(band_unit).or(system.map(|_| 1.0)),
            Some(code) => units::by_code(code).or(band_unit).or_else(|| {
                context.warn_of_heights(format!("the heights are in unit {code}, which was taken as metres"));
                None
            }),
        };
        let measures_depth = system.is_some_and(units::measures_depth);
        Crs { horizontal: self.horizontal(context), height_unit: unit, measures_depth }
    }

    fn horizontal(&self, context: &mut Context) -> Option<Horizontal> {
        let is_projected = self.code(LINEAR_UNITS).or(self.code(PROJECTED_SYSTEM)).is_some();
        match self.code(MODEL_TYPE) {
            Some(GEOGRAPHIC) => Some(Horizontal::Geographic { unit: self.angular_unit(), body: self.body() }),
            // A system that the keys cannot express is cited as well-known text.
            _ if self.citation.contains("PROJCS[") => prj::parse(&self.citation).horizontal,
            model if model == Some(PROJECTED) || is_projected => {
                Some(Horizontal::Projected { unit: self.linear_unit(context), projection: self.projection() })
            }
            _ => None,
        }
    }

    /// In degrees.
    fn angular_unit(&self) -> f64 {
        match self.code(ANGULAR_UNITS) {
            Some(9101) => 1_f64.to_degrees(),
            Some(9103) => 1.0 / 60.0,
            Some(9104) => 1.0 / 3600.0,
            Some(9105) => 0.9,
            _ => 1.0,
        }
    }

    fn body(&self) -> Ellipsoid {
        let Some(major) = self.real(SEMI_MAJOR_AXIS).filter(|&major| major > 0.0) else {
            return Ellipsoid::WGS_84;
        };
        let by_axes = self.real(SEMI_MINOR_AXIS).map(|minor| major / (major - minor));
        let unit = self.code(AXIS_UNITS).and_then(units::by_code).unwrap_or(1.0);
        Ellipsoid::new(major * unit, by_axes.or(self.real(INVERSE_FLATTENING)).unwrap_or(0.0))
    }

    fn projection(&self) -> Projection {
        let system = self.code(PROJECTED_SYSTEM);
        let named = Mercator::is_named_web(&self.citation).then_some(Mercator::WEB);
        match (system.and_then(Mercator::by_code).or(named), self.code(METHOD), system) {
            (Some(mercator), ..) => Projection::Mercator(mercator),
            (_, Some(MERCATOR), _) => {
                let mercator = Mercator {
                    body: self.body(),
                    is_web: false,
                    scale: self.real(SCALE_AT_ORIGIN).unwrap_or(1.0),
                    false_northing: self.real(FALSE_NORTHING).unwrap_or(0.0),
                };
                Projection::Mercator(mercator.true_at(self.real(STANDARD_PARALLEL).unwrap_or(0.0)))
            }
            (_, Some(EQUIRECTANGULAR), _) | (_, _, Some(3786 | 4087 | 4088 | 32662 | 32663)) => {
                Projection::Equirectangular
            }
            _ => Projection::TrueToScale,
        }
    }

    /// In metres.
    fn linear_unit(&self, context: &mut Context) -> f64 {
        let code = self.code(LINEAR_UNITS);
        if let Some(unit) = code.and_then(units::by_code).or(self.real(LINEAR_UNIT_SIZE)) {
            return unit;
        }
        // Newer files give only the projection's code and name.
        let name = self.citation.split(['|', '+']).next().unwrap_or_default();
        match code {
            Some(code) => {
                context.warn_of_spacing(format!("the cell size is in unit {code}, which was taken as metres"))
            }
            None if name.contains("(ftUS)") => return units::SURVEY_FOOT,
            None if name.contains("(ft)") => return units::FOOT,
            None if self.code(PROJECTED_SYSTEM).is_some_and(|code| !is_metric(code)) => context
                .warn_of_spacing(
                    "the file names its projection but no unit, so the cell size was taken as metres",
                ),
            None => context.assume_of_spacing("the cell size is in metres"),
        }
        1.0
    }
}

/// The EPSG codes of Mercator, of Europe's equal-area grid, and of the usual UTM zones.
fn is_metric(system: u64) -> bool {
    matches!(system, 3035 | 25828..=25838 | 26901..=26923 | 32601..=32761)
        || Mercator::by_code(system).is_some()
}
