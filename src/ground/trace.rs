//! One line against each kind of ground.

use super::View;
use crate::lanes::Hit;
use crate::ray::{Crossing, Crossings, Line, Triangle, widen};
use crate::simd::Engine;
use crate::{Error, reference};

impl View<'_> {
    /// Refuses a ground that was built without what rays and spheres need.
    #[inline]
    pub(crate) fn check_rays(self) -> Result<(), Error> {
        match self {
            Self::Mesh(mesh) if mesh.bvh.is_none() => {
                Err(Error::setting("the mesh's `rays` setting", false, "true for rays and spheres"))
            }
            Self::Terrain(_) => Err(Error::setting("the ground", "a terrain", "a grid or a mesh for a cast")),
            _ => Ok(()),
        }
    }

    /// Offers every crossing that `crossings` may still want. No engine stands for the reference.
    #[inline]
    pub(crate) fn trace(self, engine: Option<Engine>, line: &Line, crossings: &mut Crossings<'_>) {
        match (self, engine) {
            (Self::Grid(grid), Some(engine)) => grid.trace(engine, line, crossings),
            (Self::Grid(grid), None) => reference::rays::trace_grid(grid, line, crossings),
            (Self::Mesh(mesh), Some(engine)) => {
                mesh.bvh.iter().for_each(|bvh| bvh.trace(engine, line, crossings))
            }
            (Self::Mesh(mesh), None) => reference::rays::trace_mesh(mesh, line, crossings),
            (Self::Terrain(_), _) => {}
        }
    }

    /// The answer for a crossing that [`trace`](Self::trace) found.
    pub(crate) fn hit(self, line: &Line, crossing: &Crossing) -> Hit {
        let point = if crossing.is_buried() { widen(line.start) } else { line.at(crossing.t) };
        let contact = match self {
            Self::Grid(grid) => grid.contact(crossing.triangle, point),
            Self::Mesh(mesh) => Triangle(mesh.records[crossing.triangle as usize].corners()).contact(point),
            Self::Terrain(_) => return Hit::INVALID,
        };
        line.hit(crossing, &contact, self.object(crossing.triangle))
    }
}
