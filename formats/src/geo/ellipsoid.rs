//! The shape of the body that a map is of.

#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// A sphere of the Earth's size becomes WGS 84. A projection's sphere, such as Web Mercator's, is only a device
    /// of its formula: its latitudes are those of the ellipsoid.
    pub fn or_standard_earth(self) -> Self {
        let is_earth = (self.radius / Self::WGS_84.radius - 1.0).abs() < 0.01;
        if is_earth && self.eccentricity_squared == 0.0 { Self::WGS_84 } else { self }
    }

    /// The radii of curvature across and along the meridian, at the latitude whose cosine is `cos`.
    pub fn curvature(self, cos: f64) -> [f64; 2] {
        let w = 1.0 - self.eccentricity_squared * (1.0 - cos * cos);
        let across = self.radius / w.sqrt();
        [across, across * (1.0 - self.eccentricity_squared) / w]
    }
}
