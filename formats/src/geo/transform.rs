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

    /// Only the size of a cell.
    pub fn unplaced(cell: [f64; 2]) -> Self {
        Self { is_placed: false, ..Self::north_up([0.0; 2], cell) }
    }

    /// From GDAL's six numbers. `None` unless it can be inverted.
    pub fn from_gdal([x, a, b, y, c, d]: [f64; 6]) -> Option<Self> {
        let [corner, across, down] = [[x, y], [a, c], [b, d]].map(DVec2::from);
        Some(Self { corner, across, down, is_placed: true }).filter(Self::is_sound)
    }

    pub fn to_gdal(self) -> [f64; 6] {
        [self.corner.x, self.across.x, self.down.x, self.corner.y, self.across.y, self.down.y]
    }

    pub fn is_sound(&self) -> bool {
        self.corner.is_finite() && self.across.perp_dot(self.down).is_normal()
    }

    /// For the same map with its `columns` in reverse order.
    pub fn with_columns_reversed(self, columns: usize) -> Self {
        Self { corner: self.at([columns as f64, 0.0]), across: DVec2::ZERO - self.across, ..self }
    }

    pub fn with_rows_reversed(self, rows: usize) -> Self {
        Self { corner: self.at([0.0, rows as f64]), down: DVec2::ZERO - self.down, ..self }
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
