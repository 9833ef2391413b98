//! A map projection's scale at any place, measured through `proj4rs`.

use std::fmt;

use glam::{DMat2, DVec2, DVec3};
use proj4rs::Proj;
use proj4rs::transform::transform;

use super::ellipsoid::Ellipsoid;
use crate::context::{Parsed, contained, unknown_system};

/// The step of the central differences, as a share of the body's radius: 640 m on the Earth. A shorter one would
/// measure the noise of the iterative inverses.
const STEP: f64 = 1e-4;
/// Terms that move a map without scaling it. Some name grid files, which must not be opened.
const DATUM_TERMS: [&str; 7] = ["towgs84", "nadgrids", "geoidgrids", "datum", "pm", "vunits", "vto_meter"];

pub(crate) struct Projection {
    /// The PROJ string, with no datum.
    text: String,
    plane: Proj,
    angles: Proj,
    pub body: Ellipsoid,
}

fn without(text: &str, keys: &[&str]) -> String {
    let is_kept = |term: &&str| !keys.iter().any(|key| term.split('=').next().map(str::trim) == Some(key));
    // A plus sign may also start a value or an exponent.
    let spaced = format!(" {}", text.split_whitespace().collect::<Vec<_>>().join(" "));
    let terms = spaced.split(" +").skip(1).filter(is_kept);
    let terms = terms.filter(|term| !term.contains("grids"));
    terms.map(|term| format!("+{term}")).collect::<Vec<_>>().join(" ")
}

impl Projection {
    pub fn new(proj_string: &str) -> Parsed<Self> {
        let text = without(proj_string, &DATUM_TERMS);
        let parse = |text: &str| {
            contained(|| {
                Proj::from_proj_string(text).map_err(|error| unknown_system(format!("{text:.200} ({error})")))
            })
        };
        let (plane, angles) = (parse(&text)?, parse("+proj=longlat +R=1")?);
        if plane.is_geocent() || !plane.has_inverse() {
            return Err(unknown_system(format!("{text:.200} is no map projection with an inverse")));
        }
        let (major, minor) = plane.ellipse_parameters();
        let body = Ellipsoid::new(major, if minor < major { major / (major - minor) } else { 0.0 });
        Ok(Self { text, plane, angles, body: body.or_standard_earth() })
    }

    /// What [`new`](Self::new) makes it from again.
    #[cfg(feature = "serde")]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The body, if the coordinates are longitude and latitude on it.
    pub fn geographic_body(&self) -> Option<Ellipsoid> {
        self.plane.is_latlong().then_some(self.body)
    }

    /// In metres.
    pub fn unit(&self) -> f64 {
        self.plane.to_meter()
    }

    /// The PROJ string of the same projection with coordinates in another unit.
    pub fn in_unit(&self, unit: f64) -> String {
        format!("{} +to_meter={unit}", without(&self.text, &["units", "to_meter"]))
    }

    /// The point in geocentric coordinates, which unlike angles are smooth at the poles and the antimeridian.
    fn in_space(&self, point: DVec2) -> Option<DVec3> {
        let mut place = (point.x, point.y, 0.0);
        contained(|| Ok(point.is_finite() && transform(&self.plane, &self.angles, &mut place).is_ok()))
            .ok()
            .filter(|&is_inverted| is_inverted && place.1.abs() <= 1.571)?;
        let ((sin_east, cos_east), (sin, cos)) = (libm::sincos(place.0), libm::sincos(place.1));
        let up = (1.0 - self.body.eccentricity_squared) * sin;
        Some(DVec3::new(cos * cos_east, cos * sin_east, up) * self.body.curvature(cos)[0])
    }

    /// Central differences give the two tangents, and Gram-Schmidt lays the first along x.
    pub fn metric(&self, point: DVec2) -> Option<DMat2> {
        let step = STEP * self.body.radius / self.unit();
        let tangent = |axis: DVec2| {
            let [ahead, behind] = [step, -step].map(|step| self.in_space(point + axis * step));
            // At the rim of the projection's domain, only one side has a place.
            match (ahead, behind) {
                (Some(ahead), Some(behind)) => Some((ahead - behind) / (2.0 * step)),
                (Some(ahead), None) => Some((ahead - self.in_space(point)?) / step),
                (None, behind) => Some((self.in_space(point)? - behind?) / step),
            }
        };
        let (east, north) = (tangent(DVec2::X)?, tangent(DVec2::Y)?);
        let width = east.length();
        let north = DVec2::new(east.dot(north), east.cross(north).length()) / width;
        Some(DMat2::from_cols(DVec2::X * width, north)).filter(|metric| metric.determinant().is_normal())
    }

    pub fn agrees_with(&self, other: &Self, point: DVec2) -> bool {
        let places = || self.in_space(point).zip(other.in_space(point));
        self == other || places().is_some_and(|(own, other)| own.distance(other) < 0.1)
    }
}

impl PartialEq for Projection {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Projection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
