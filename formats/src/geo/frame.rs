//! Map coordinates to the ground's, and back.

use glam::DVec2;

use super::crs::Horizontal;
use super::transform::GeoTransform;

/// A point this near a grid line, in cells, is on it. Map coordinates are rounded when they are printed, and a
/// sample on the border or on a hole's rim must not miss for that.
const SNAP: f64 = 1e-4;

/// Where a heightmap lies on its map: turns the file's own coordinates into the ground's x and z, and back.
///
/// Map coordinates are `[easting, northing]` in the file's unit, or `[longitude, latitude]`. Nothing is
/// reprojected. Samples stand at pixel centres. The options' spacing, origin and row order are allowed for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapFrame {
    transform: GeoTransform,
    /// A full turn of longitude, if the map is geographic.
    turn: Option<f64>,
    size: [usize; 2],
    flip_rows: bool,
    spacing: [f32; 2],
    origin: [f32; 2],
}

impl MapFrame {
    /// `None` if the file gives no position, or one that cannot be inverted.
    pub(crate) fn new(
        transform: GeoTransform,
        horizontal: Horizontal,
        size: [usize; 2],
        spacing: [f32; 2],
        options: &crate::Options,
    ) -> Option<Self> {
        let turn =
            if let Horizontal::Geographic { unit, .. } = horizontal { Some(360.0 / unit) } else { None };
        let [x, _, z] = options.origin.unwrap_or_default();
        let is_sound = transform.corner.is_finite() && transform.across.perp_dot(transform.down).is_normal();
        let frame = Self { transform, turn, size, flip_rows: options.flip_rows, spacing, origin: [x, z] };
        (transform.is_placed && is_sound).then_some(frame)
    }

    /// Whether the coordinates are longitude and latitude, rather than easting and northing.
    pub fn is_geographic(&self) -> bool {
        self.turn.is_some()
    }

    /// The ground's x and z at a point of the map. A longitude may be off by whole turns: -70 is 290.
    pub fn to_ground(&self, point: [f64; 2]) -> [f32; 2] {
        let mut point = DVec2::from(point);
        if let Some(turn) = self.turn {
            let middle = self.transform.at(self.size.map(|count| count as f64 / 2.0));
            point.x += turn * ((middle.x - point.x) / turn).round_ties_even();
        }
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

    /// The point of the map at the ground's x and z.
    pub fn to_map(&self, ground: [f32; 2]) -> [f64; 2] {
        let line = |axis: usize| {
            (f64::from(ground[axis]) - f64::from(self.origin[axis])) / f64::from(self.spacing[axis])
        };
        self.transform.at(self.flipped([line(0), line(1)]).map(|line| line + 0.5)).into()
    }

    /// The least and the greatest map coordinates of the samples. The pixels reach half a cell further.
    pub fn extent(&self) -> [[f64; 2]; 2] {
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
