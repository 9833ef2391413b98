//! What a conversion returns.

use super::deviation::Worst;
use crate::HeightGrid;

/// A grid made from a mesh, and how well it matches.
#[derive(Clone, Debug)]
pub struct Conversion {
    pub(super) grid: HeightGrid,
    pub(super) worst: Worst,
}

impl Conversion {
    /// The grid.
    pub fn grid(&self) -> &HeightGrid {
        &self.grid
    }

    /// The grid, to keep.
    pub fn into_grid(self) -> HeightGrid {
        self.grid
    }

    /// The greatest difference in height between the grid and the top of the mesh, where both have ground.
    pub fn worst_error(&self) -> f32 {
        self.worst.error
    }

    /// The x and z of [`worst_error`](Self::worst_error), unless that is zero.
    pub fn worst_error_at(&self) -> Option<[f32; 2]> {
        self.worst.at
    }
}
