//! A ground, as the reference sees it.

use super::{grid, mesh};
use crate::batch::{CLAMPED, Normals, SurfacePoint};
use crate::ids::LayerId;
use crate::shape::Shape;

pub(crate) trait Scene {
    /// The highest ground at or below the ceiling; failing that, the lowest.
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<SurfacePoint>;
    /// The layer, the object and the material of the spot that was found at this place.
    fn owner(&self, x: f32, z: f32, ceiling: f32, spot: &SurfacePoint) -> (LayerId, u32, u8);
}

impl Scene for Shape<'_> {
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<SurfacePoint> {
        match self {
            Self::Grid(grid) => grid::find(grid, x, z, normals),
            Self::Mesh(mesh) => mesh::find(mesh, x, z, ceiling, normals),
        }
    }

    fn owner(&self, _: f32, _: f32, _: f32, point: &SurfacePoint) -> (LayerId, u32, u8) {
        let material = match self {
            Self::Grid(_) if point.triangle == CLAMPED => None,
            Self::Grid(grid) => {
                let (cell, across) = (point.triangle as usize / 2, grid.columns() - 1);
                grid.material(cell % across, cell / across)
            }
            Self::Mesh(mesh) => mesh.material(point.triangle),
        };
        (LayerId::NONE, self.object(point.triangle), material.unwrap_or(0))
    }
}
