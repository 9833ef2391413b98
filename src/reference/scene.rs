//! A ground, as the reference sees it.

use super::{grid, mesh};
use crate::batch::{Normals, SurfacePoint};
use crate::ids::LayerId;
use crate::terrain::Shape;

pub(crate) trait Scene {
    /// The highest ground at or below the ceiling; failing that, the lowest.
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<SurfacePoint>;
    /// The layer and the object of the spot that was found at this place.
    fn owner(&self, x: f32, z: f32, ceiling: f32, spot: &SurfacePoint) -> (LayerId, u32);
}

impl Scene for Shape<'_> {
    fn find(&self, x: f32, z: f32, ceiling: f32, normals: Normals) -> Option<SurfacePoint> {
        match self {
            Self::Grid(grid) => grid::find(grid, x, z, normals),
            Self::Mesh(mesh) => mesh::find(mesh, x, z, ceiling, normals),
        }
    }

    fn owner(&self, _: f32, _: f32, _: f32, point: &SurfacePoint) -> (LayerId, u32) {
        (LayerId::NONE, self.object(point.triangle))
    }
}
