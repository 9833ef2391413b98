//! Map coordinates to the ground's, and back.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3};

use super::crs::{Kind, System};
use super::transform::GeoTransform;

/// A point this near a grid line, in cells, is on it. Map coordinates are rounded when they are printed, and a
/// sample on the border or on a hole's rim must not miss for that.
const SNAP: f64 = 1e-4;

/// Where a ground lies on its map: turns the file's own coordinates into the ground's x and z, and back, and the
/// ground's slopes into true ones.
///
/// Map coordinates are `[easting, northing]` in the file's unit, or `[longitude, latitude]`. Nothing is
/// reprojected. Samples stand at pixel centres. The options' spacing, origin and row order are allowed for.
/// A mesh's easting is its own x, and its northing its own -z. A clone is cheap. The feature `serde` lets it be stored.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "super::record::Record", try_from = "super::record::Record"))]
pub struct MapFrame {
    pub(crate) system: Arc<System>,
    pub(crate) layout: Layout,
    pub(crate) shift: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Grid(Lattice),
    /// The least and the greatest map coordinates.
    Mesh([[f64; 2]; 2]),
}

/// A heightmap's samples, on the map and on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub transform: GeoTransform,
    pub size: [usize; 2],
    pub flip_rows: bool,
    pub spacing: [f32; 2],
    /// Whether an option gave the spacing, which then holds all over the map.
    pub is_spacing_given: bool,
    pub origin: [f32; 2],
}

impl MapFrame {
    /// For a mesh whose own x and z, from `low` to `high`, have lost `shift`.
    pub(crate) fn of_mesh(shift: [f64; 2], [low, high]: [DVec3; 2]) -> Self {
        let layout = Layout::Mesh([[low.x, -high.z], [high.x, -low.z]]);
        Self { system: Arc::new(System::local(1.0)), layout, shift: Some(shift) }
    }

    /// Whether the coordinates are longitude and latitude, rather than easting and northing.
    pub fn is_geographic(&self) -> bool {
        self.unit().is_none()
    }

    /// The nominal length of a unit of easting and northing, in metres. `None` for longitude and latitude.
    pub fn unit(&self) -> Option<f64> {
        self.system.linear_unit()
    }

    /// The mean radius of the planet, in metres. `None` if the map is only a plane, as one with no coordinate system is.
    pub fn planet_radius(&self) -> Option<f64> {
        let body = match &self.system.kind {
            Kind::Geographic { body, .. } => *body,
            Kind::Local { .. } => return None,
            #[cfg(feature = "crs")]
            Kind::Projected(projection) => projection.body,
        };
        Some(body.radius * (2.0 + (1.0 - body.eccentricity_squared).sqrt()) / 3.0)
    }

    /// What to add to the ground's x and z to get the file's own, for a mesh that was moved near zero, or a
    /// heightmap that was saved from one. `None` if the file has no x and z of its own.
    pub fn shift(&self) -> Option<[f64; 2]> {
        self.shift
    }

    /// The map of the same heights, built into a grid whose first sample has this x and z. A mesh's is unchanged.
    #[must_use]
    pub fn with_origin(self, origin: [f32; 2]) -> Self {
        match self.layout {
            Layout::Grid(lattice) if lattice.origin != origin => {
                Self { layout: Layout::Grid(Lattice { origin, ..lattice }), shift: None, ..self }
            }
            _ => self,
        }
    }

    /// The ground's x and z at a point of the map. A longitude may be off by whole turns: -70 is 290.
    pub fn to_ground(&self, point: [f64; 2]) -> [f32; 2] {
        let (mut point, [x, z]) = (DVec2::from(point), self.shift.unwrap_or_default());
        let Layout::Grid(lattice) = &self.layout else {
            return [(point.x - x) as f32, (-point.y - z) as f32];
        };
        if let Kind::Geographic { unit, .. } = self.system.kind {
            let (turn, middle) =
                (360.0 / unit, lattice.transform.at(lattice.size.map(|count| count as f64 / 2.0)));
            point.x += turn * ((middle.x - point.x) / turn).round_ties_even();
        }
        lattice.ground_at(point)
    }

    /// The point of the map at the ground's x and z.
    pub fn to_map(&self, ground: [f32; 2]) -> [f64; 2] {
        let [x, z] = self.shift.unwrap_or_default();
        match &self.layout {
            Layout::Grid(lattice) => lattice.point_at(ground),
            Layout::Mesh(_) => [f64::from(ground[0]) + x, -(f64::from(ground[1]) + z)],
        }
    }

    /// The least and the greatest map coordinates of the samples or vertices. Pixels reach half a cell further.
    pub fn extent(&self) -> [[f64; 2]; 2] {
        match &self.layout {
            Layout::Grid(lattice) => lattice.extent(),
            Layout::Mesh(extent) => *extent,
        }
    }

    /// The true normal at a point of the map, from the ground's `normal` there. Its x lies along the map's
    /// easting, and its z against the northing.
    ///
    /// A grid has one spacing and its own axes, but a map's scale changes from place to place, and its rows may
    /// be turned.
    pub fn true_normal(&self, point: [f64; 2], normal: [f32; 3]) -> [f32; 3] {
        let stretch = self.stretch(point);
        if stretch == DMat2::IDENTITY {
            return normal;
        }
        // Normals transform by the inverse transpose.
        let [x, y, z] = normal.map(f64::from);
        let tilt = stretch.inverse().transpose() * DVec2::new(x, z);
        DVec3::new(tilt.x + 0.0, y, tilt.y + 0.0).try_normalize().map_or(normal, |unit| unit.as_vec3().into())
    }

    /// The ground's x and z of a `step` from a point of the map: so many true metres along the easting, and
    /// against the northing. Use it for headings.
    pub fn step_on_ground(&self, point: [f64; 2], step: [f32; 2]) -> [f32; 2] {
        (self.stretch(point).inverse() * DVec2::from(step.map(f64::from))).as_vec2().into()
    }

    /// The Jacobian from the ground's x and z to true metres along the easting and against the northing.
    fn stretch(&self, point: [f64; 2]) -> DMat2 {
        let Layout::Grid(lattice) = &self.layout else { return DMat2::IDENTITY };
        let metric = if lattice.is_spacing_given { None } else { self.system.metric(point.into()) };
        // At a pole, a step of longitude has no length.
        let metric = metric.filter(|metric| metric.x_axis.x > 1e-9 * metric.y_axis.y);
        let GeoTransform { across, down, .. } = lattice.transform;
        let axis = |step: DVec2, spacing: f32| {
            let Some(metric) = metric else { return step.normalize() * DVec2::new(1.0, -1.0) };
            let metres = metric * step * DVec2::new(1.0, -1.0);
            // The spacing's own rounding is no stretch.
            let is_spacing = metres.length() as f32 == spacing;
            metres / if is_spacing { metres.length() } else { spacing.into() }
        };
        let down = if lattice.flip_rows { -down } else { down };
        DMat2::from_cols(axis(across, lattice.spacing[0]), axis(down, lattice.spacing[1]))
    }
}

impl Lattice {
    fn ground_at(&self, point: DVec2) -> [f32; 2] {
        let lines = self.flipped(self.transform.pixel(point).map(|pixel| pixel - 0.5));
        [0, 1].map(|axis| {
            let (line, origin, spacing) = (lines[axis], self.origin[axis], self.spacing[axis]);
            // A grid places its lines in f32, which f64 can miss by a rounding.
            let place = |line: f64| origin + line as f32 * spacing;
            if (line - line.round()).abs() <= SNAP {
                return place(line.round());
            }
            let exact = (f64::from(origin) + line * f64::from(spacing)) as f32;
            let last = (self.size[axis] - 1) as f64;
            if line < last { exact.min(place(last)) } else { exact }
        })
    }

    fn point_at(&self, ground: [f32; 2]) -> [f64; 2] {
        let line = |axis: usize| {
            (f64::from(ground[axis]) - f64::from(self.origin[axis])) / f64::from(self.spacing[axis])
        };
        self.transform.at(self.flipped([line(0), line(1)]).map(|line| line + 0.5)).into()
    }

    fn extent(&self) -> [[f64; 2]; 2] {
        let [right, bottom] = self.size.map(|count| count as f64 - 0.5);
        let corners =
            [[0.5, 0.5], [right, 0.5], [0.5, bottom], [right, bottom]].map(|at| self.transform.at(at));
        [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick).into())
    }

    /// Between the file's rows and the grid's, either way.
    fn flipped(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [column, if self.flip_rows { (self.size[1] - 1) as f64 - row } else { row }]
    }
}
