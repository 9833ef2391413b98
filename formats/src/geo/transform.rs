//! The geotransform: the affine map from a picture's columns and rows to map coordinates.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GeoTransform {
    /// The outer corner of the first pixel.
    pub corner: DVec2,
    /// The steps to the next column and to the next row.
    pub across: DVec2,
    pub down: DVec2,
    /// False if the file gives only the size of a cell.
    pub is_placed: bool,
}

impl GeoTransform {
    /// Columns run east and rows south.
    pub fn north_up(corner: [f64; 2], [width, height]: [f64; 2]) -> Self {
        let (across, down) = (DVec2::new(width, 0.0), DVec2::new(0.0, -height));
        Self { corner: corner.into(), across, down, is_placed: true }
    }

    /// For a file whose position is that of the first pixel's centre.
    pub fn anchored_at_centre(self) -> Self {
        Self { corner: self.at([-0.5; 2]), ..self }
    }

    /// The point that lies so many pixels across and down from the corner.
    pub fn at(&self, [column, row]: [f64; 2]) -> DVec2 {
        self.corner + (self.across * column + self.down * row)
    }

    /// The inverse of [`at`](Self::at), by Cramer's rule.
    pub fn pixel(&self, point: DVec2) -> [f64; 2] {
        let (offset, area) = (point - self.corner, self.across.perp_dot(self.down));
        [offset.perp_dot(self.down) / area, self.across.perp_dot(offset) / area]
    }

    /// The sides of a pixel, in the map's unit.
    pub fn cell(&self) -> [f64; 2] {
        [self.across.length(), self.down.length()]
    }
}
