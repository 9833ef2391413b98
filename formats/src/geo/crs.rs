//! As much of a coordinate reference system as it takes to get metres.

/// What a file states. `None` is left unsaid.
#[derive(Clone, Copy, Default)]
pub(crate) struct Crs {
    pub horizontal: Option<Horizontal>,
    /// In metres.
    pub height_unit: Option<f64>,
    pub measures_depth: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Horizontal {
    /// Longitude and latitude, in a unit of so many degrees.
    Geographic { unit: f64, body: Ellipsoid },
    /// Easting and northing, in a unit of so many metres.
    Projected { unit: f64, projection: Projection },
}

impl Horizontal {
    pub const DEGREES: Self = Self::Geographic { unit: 1.0, body: Ellipsoid::WGS_84 };
    pub const METRES: Self = Self::Projected { unit: 1.0, projection: Projection::TrueToScale };
}

#[derive(Clone, Copy)]
pub(crate) enum Projection {
    /// UTM, national grids and the like, whose error of scale is too small to matter to a slope.
    TrueToScale,
    Mercator(Mercator),
    Equirectangular,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    pub eccentricity_squared: f64,
}

impl Ellipsoid {
    pub const WGS_84: Self = Self { radius: 6_378_137.0, eccentricity_squared: 6.694_379_990_14e-3 };

    /// An inverse flattening of 0 stands for a sphere.
    pub fn new(radius: f64, inverse_flattening: f64) -> Self {
        let flattening = if inverse_flattening > 1.0 { 1.0 / inverse_flattening } else { 0.0 };
        Self { radius, eccentricity_squared: flattening * (2.0 - flattening) }
    }

    /// Any model of the Earth becomes WGS 84, so that a cell's size does not hang on the datum.
    pub fn or_standard_earth(self) -> Self {
        if (self.radius / Self::WGS_84.radius - 1.0).abs() < 0.01 { Self::WGS_84 } else { self }
    }

    /// The radii of curvature across and along the meridian, at the latitude whose cosine is `cos`.
    pub fn curvature(self, cos: f64) -> [f64; 2] {
        let w = 1.0 - self.eccentricity_squared * (1.0 - cos * cos);
        let across = self.radius / w.sqrt();
        [across, across * (1.0 - self.eccentricity_squared) / w]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Mercator {
    pub body: Ellipsoid,
    /// Web Mercator puts the ellipsoid's latitudes into the sphere's formula.
    pub is_web: bool,
    /// The scale at the equator.
    pub scale: f64,
    /// The equator's northing, in the map's unit.
    pub false_northing: f64,
}

#[cfg(feature = "_reader")]
impl Mercator {
    pub const WORLD: Self = Self { body: Ellipsoid::WGS_84, is_web: false, scale: 1.0, false_northing: 0.0 };
    pub const WEB: Self = Self { is_web: true, ..Self::WORLD };

    /// The Mercator projections among the EPSG's systems, and Esri's 54004.
    pub fn by_code(code: u64) -> Option<Self> {
        Some(match code {
            3785 | 3857 => Self::WEB,
            3349 | 3395 | 3832 | 54004 => Self::WORLD,
            3388 => Self::WORLD.true_at(42.0),
            3752 | 3994 => Self::WORLD.true_at(-41.0),
            5641 => Self { false_northing: 1e7, ..Self::WORLD.true_at(-2.0) },
            2934 | 3000..=3002 | 5329..=5331 | 21100 | 25700 => {
                Self { scale: 0.997, false_northing: 9e5, ..Self::WORLD }
            }
            _ => return None,
        })
    }

    /// Whether a system's name is one of Web Mercator's many.
    pub fn is_named_web(name: &str) -> bool {
        let name = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
        ["pseudomercator", "webmercator", "popularvisualisation", "mercatorauxiliarysphere", "googlemaps"]
            .iter()
            .any(|alias| name.contains(alias))
    }

    /// With a standard parallel, in degrees.
    pub fn true_at(self, latitude: f64) -> Self {
        let cos = libm::cos(latitude.to_radians());
        Self { scale: self.scale * cos * self.body.curvature(cos)[0] / self.body.radius, ..self }
    }

    /// The length on the ground of a metre of easting and of northing, so many metres north of the equator.
    pub fn ground_per_metre(self, northing: f64) -> [f64; 2] {
        let equator = self.body.radius * self.scale;
        let isometric = northing / equator;
        let e = if self.is_web { 0.0 } else { self.body.eccentricity_squared.sqrt() };
        // The latitude's sine by fixed-point iteration, whose error shrinks by e squared a step.
        let sin = (0..8).fold(0.0, |sin, _| libm::tanh(isometric + e * libm::atanh(e * sin)));
        let cos = (1.0 - sin * sin).sqrt();
        let [across, along] = self.body.curvature(cos).map(|radius| radius * cos / equator);
        [across, if self.is_web { along } else { across }]
    }
}
