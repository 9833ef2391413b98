//! The horizontal coordinate system that GeoTIFF keys name, cite or spell out.

use super::geokeys::*;
use crate::context::{Parsed, unknown_system};
use crate::geo::crs::{Crs, Kind, System};
use crate::geo::definition;
use crate::geo::ellipsoid::Ellipsoid;
use crate::geo::units;

const AXIS_UNITS: u16 = 2052;
const ANGULAR_UNITS: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const CONVERSION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT_SIZE: u16 = 3077;

/// The keys of each parameter. Writers differ in whether they call the origin natural, false or the centre.
const PARALLELS: [u16; 2] = [3078, 3079];
const LONGITUDE: [u16; 4] = [3080, 3084, 3088, 3095];
const LATITUDE: [u16; 3] = [3081, 3085, 3089];
const EASTING: [u16; 3] = [3082, 3086, 3090];
const NORTHING: [u16; 3] = [3083, 3087, 3091];
const SCALE: [u16; 2] = [3092, 3093];
const AZIMUTH: u16 = 3094;
const GRID_ANGLE: u16 = 3096;

impl GeoKeys {
    /// A code or a citation may give the unit of heights too.
    pub(super) fn horizontal(&self) -> Crs {
        let is_projected = self.code(LINEAR_UNITS).or(self.code(PROJECTED_SYSTEM)).is_some();
        let model = self.code(MODEL_TYPE);
        if model == Some(GEOGRAPHIC) || (model.is_none() && !is_projected && self.has(GEOGRAPHIC_SYSTEM)) {
            return Crs::of(Ok(self.geographic()));
        }
        let named = self.registered(PROJECTED_SYSTEM).map(|code| definition::by_code(code.into()));
        match (named, self.cited_text()) {
            (Some(Crs { horizontal: Some(Ok(system)), height_unit, measures_depth }), _) => {
                Crs { horizontal: Some(self.in_stated_unit(system)), height_unit, measures_depth }
            }
            (_, Some(text)) => definition::parse(&text),
            (Some(unknown), _) if !self.has(METHOD) => unknown,
            _ if model == Some(PROJECTED) || is_projected => {
                Crs::of(self.spelt_out().map(|system| self.with_keys(system)))
            }
            _ => Crs::default(),
        }
    }

    /// A system that the keys cannot express is cited as well-known text.
    fn cited_text(&self) -> Option<String> {
        let citations = String::from_utf8_lossy(&self.tags.texts);
        citations.split('|').find_map(|citation| Some(citation.split_once(CITATION_PREFIX)?.1.to_owned()))
    }

    fn with_keys(&self, system: System) -> System {
        let mut keys = self.tags.clone();
        keys.entries.retain(|entry| entry[0] != RASTER_TYPE && entry[0] < VERTICAL_SYSTEM);
        System { keys: Some(keys), ..system }
    }

    /// A key for the unit overrides the unit of the code.
    fn in_stated_unit(&self, system: System) -> Parsed<System> {
        match (&system.kind, self.linear_unit()) {
            (Kind::Projected(own), Some(Ok(unit))) if (unit / own.unit() - 1.0).abs() > 1e-7 => {
                let text = own.in_unit(unit);
                Ok(self.with_keys(System::of_proj_string(&text, &text)?))
            }
            _ => Ok(system),
        }
    }

    fn geographic(&self) -> System {
        let named =
            self.registered(GEOGRAPHIC_SYSTEM).and_then(|code| definition::by_code(code.into()).horizontal);
        let (unit, body) = match named {
            Some(Ok(system @ System { kind: Kind::Geographic { unit, body }, .. })) => {
                if self.angular_unit().is_none_or(|stated| (stated / unit - 1.0).abs() < 1e-7) {
                    return system;
                }
                (unit, body)
            }
            _ => (1.0, Ellipsoid::WGS_84),
        };
        self.with_keys(System::geographic(self.angular_unit().unwrap_or(unit), self.body().unwrap_or(body)))
    }

    /// In degrees.
    fn angular_unit(&self) -> Option<f64> {
        Some(match self.code(ANGULAR_UNITS)? {
            9101 => 1_f64.to_degrees(),
            9102 | 9122 => 1.0,
            9103 => 1.0 / 60.0,
            9104 => 1.0 / 3600.0,
            9105 | 9106 => 0.9,
            _ => self.real(ANGULAR_UNIT_SIZE)?.to_degrees(),
        })
    }

    fn body(&self) -> Option<Ellipsoid> {
        let major = self.real(SEMI_MAJOR_AXIS).filter(|&major| major > 0.0)?;
        let by_axes = self.real(SEMI_MINOR_AXIS).map(|minor| major / (major - minor));
        let unit = self.code(AXIS_UNITS).and_then(units::by_code).unwrap_or(1.0);
        Some(Ellipsoid::new(major * unit, by_axes.or(self.real(INVERSE_FLATTENING)).unwrap_or(0.0)))
    }

    /// In metres.
    fn linear_unit(&self) -> Option<Parsed<f64>> {
        let code = self.code(LINEAR_UNITS);
        let unit = code.and_then(units::by_code).or(self.real(LINEAR_UNIT_SIZE));
        unit.map(Ok).or(code.map(|code| Err(unknown_system(format!("the cell size is in unit {code}")))))
    }

    fn spelt_out(&self) -> Parsed<System> {
        let unit = self.linear_unit().unwrap_or(Ok(1.0))?;
        let terms = match (self.code(METHOD), self.registered(CONVERSION)) {
            (Some(method), _) => self.projection_terms(method, unit)?,
            (_, Some(code @ 16001..=16060)) => format!("utm +zone={}", code - 16000),
            (_, Some(code @ 16101..=16160)) => format!("utm +zone={} +south", code - 16100),
            // The zones of the State Plane system, whose scale is within a thousandth of 1.
            (_, None | Some(10101..=15999)) => return Ok(System::local(unit)),
            (_, Some(code)) => {
                return Err(unknown_system(format!("the keys give only the conversion {code}")));
            }
        };
        let body =
            if let Kind::Geographic { body, .. } = self.geographic().kind { body } else { Ellipsoid::WGS_84 };
        let (major, minor) = (body.radius, body.radius * (1.0 - body.eccentricity_squared).sqrt());
        let text = format!("+proj={terms} +a={major} +b={minor} +to_meter={unit}");
        System::of_proj_string(&text, &text)
    }

    /// PROJ's name and parameters for a method of the GeoTIFF specification.
    fn projection_terms(&self, method: u16, unit: f64) -> Parsed<String> {
        let any = |keys: &[u16]| keys.iter().find_map(|&key| self.real(key));
        let angle = |keys: &[u16]| any(keys).map(|angle| angle * self.angular_unit().unwrap_or(1.0));
        let [latitude, longitude] = [&LATITUDE[..], &LONGITUDE].map(|keys| angle(keys).unwrap_or(0.0));
        let [first, second] = PARALLELS.map(|key| angle(&[key]));
        let scale = any(&SCALE).unwrap_or(1.0);
        let origin = format!("+lat_0={latitude} +k_0={scale}");
        let parallels =
            format!("+lat_1={} +lat_2={} {origin}", first.unwrap_or(0.0), second.or(first).unwrap_or(0.0));
        let true_at = first.map_or(String::new(), |parallel| format!("+lat_ts={parallel}"));
        let azimuth = angle(&[AZIMUTH]).unwrap_or(0.0);
        let gamma = angle(&[GRID_ANGLE]).unwrap_or(azimuth);
        let oblique = format!("+lonc={longitude} +alpha={azimuth} +gamma={gamma} {origin}");
        let terms = match method {
            1 => format!("tmerc {origin}"),
            3 => format!("omerc +no_uoff {oblique}"),
            9815 if azimuth == 90.0 && gamma == 90.0 => format!("somerc {origin}"),
            9815 => format!("omerc {oblique}"),
            // With no standard parallel, a latitude of origin stands for one.
            7 if first.is_none() && latitude != 0.0 => format!("merc +lat_ts={latitude}"),
            7 => format!("merc {true_at} +k_0={scale}"),
            8 => format!("lcc {parallels}"),
            9 => format!("lcc +lat_1={latitude} {origin}"),
            10 => format!("laea {origin}"),
            11 => format!("aea {parallels}"),
            12 => format!("aeqd {origin}"),
            13 => format!("eqdc {parallels}"),
            14 => format!("stere {origin}"),
            // The latitude is that of true scale, and its sign picks the pole.
            15 => format!("stere +lat_0={} +lat_ts={latitude} +k_0={scale}", 90_f64.copysign(latitude)),
            16 => format!("sterea {origin}"),
            17 => format!("eqc {true_at} {origin}"),
            18 => format!("cass {origin}"),
            19 => format!("gnom {origin}"),
            20 => "mill".to_owned(),
            21 => format!("ortho {origin}"),
            22 => format!("poly {origin}"),
            23 => "robin".to_owned(),
            24 => "sinu".to_owned(),
            26 => format!("nzmg {origin}"),
            27 => format!("tmerc +axis=wsu {origin}"),
            28 => format!("cea {true_at}"),
            _ => return Err(unknown_system(format!("GeoTIFF's projection method {method}"))),
        };
        let [x, y] = [EASTING, NORTHING].map(|keys| any(&keys).unwrap_or(0.0) * unit);
        Ok(format!("{terms} +lon_0={longitude} +x_0={x} +y_0={y}"))
    }
}
