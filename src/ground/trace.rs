//! One line against a grid or a mesh. A terrain asks each of its layers.

use std::slice::{from_mut, from_ref};

use super::View;
use crate::lanes::Hit;
use crate::ray::{Crossing, Crossings, Line, Triangle, widen};
use crate::simd::Engine;
use crate::{Error, reference};

/// Crossings that one search of `cast_all` keeps on the stack. A longer buffer takes more searches.
const PAGE: usize = 64;

impl View<'_> {
    /// Refuses a ground that was built without what rays and spheres need.
    #[inline]
    pub(crate) fn check_rays(self) -> Result<(), Error> {
        match self {
            Self::Mesh(mesh) if mesh.bvh.is_none() => {
                Err(Error::setting("the mesh's `rays` setting", false, "true for rays and spheres"))
            }
            Self::Terrain(layers) => layers.rayless().map_or(Ok(()), |layer| {
                let requirement = format!("true for rays and spheres, in layer {:?} too", layer.name());
                Err(Error::setting("the mesh's `rays` setting", false, requirement))
            }),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn first_hit(self, engine: Option<Engine>, line: &Line) -> Hit {
        let mut room = [Crossing::default()];
        let mut crossings = Crossings::nearest(line, &mut room);
        self.trace(engine, from_ref(line), from_mut(&mut crossings));
        crossings.kept().first().map_or(Hit::MISS, |crossing| self.hit(line, crossing))
    }

    #[inline]
    pub(crate) fn blocks(self, engine: Option<Engine>, line: &Line) -> bool {
        let mut room = [Crossing::default()];
        let mut crossings = Crossings::any(line, &mut room);
        self.trace(engine, from_ref(line), from_mut(&mut crossings));
        crossings.is_done()
    }

    /// Gives `take` the hits in order until it says false, which it likely will after `expected`, one or more.
    pub(crate) fn each_hit(
        self,
        engine: Option<Engine>,
        line: &Line,
        expected: usize,
        take: &mut dyn FnMut(Hit) -> bool,
    ) {
        let (mut room, page) = ([Crossing::default(); PAGE], expected.min(PAGE));
        let (mut crossings, mut buried) = (Crossings::nearest(line, &mut room[..page]), false);
        loop {
            self.trace(engine, from_ref(line), from_mut(&mut crossings));
            for crossing in crossings.kept() {
                // A start right on a grid is both buried and a crossing.
                let repeated = buried && crossing.t == 0.0;
                if !repeated && !take(self.hit(line, crossing)) {
                    return;
                }
                buried |= crossing.is_buried();
            }
            if crossings.kept().len() < page {
                return;
            }
            crossings.next_page(line);
        }
    }

    /// Offers every crossing that is still wanted, for each of a group of lines. No engine stands for the
    /// reference.
    #[inline]
    pub(super) fn trace(self, engine: Option<Engine>, lines: &[Line], crossings: &mut [Crossings<'_>]) {
        match (self, engine) {
            (Self::Grid(grid), Some(engine)) => grid.trace(engine, lines, crossings),
            (Self::Grid(grid), None) => lines
                .iter()
                .zip(crossings)
                .for_each(|(line, crossings)| reference::rays::trace_grid(grid, line, crossings)),
            (Self::Mesh(mesh), Some(engine)) => {
                mesh.bvh.iter().for_each(|bvh| bvh.trace(engine, lines, crossings))
            }
            (Self::Mesh(mesh), None) => lines
                .iter()
                .zip(crossings)
                .for_each(|(line, crossings)| reference::rays::trace_mesh(mesh, line, crossings)),
            (Self::Terrain(_), _) => {}
        }
    }

    /// The answer for a crossing that [`trace`](Self::trace) found.
    pub(super) fn hit(self, line: &Line, crossing: &Crossing) -> Hit {
        let point = if crossing.is_buried() { widen(line.start) } else { line.at(crossing.t) };
        let contact = match self {
            Self::Grid(grid) => grid.contact(crossing.triangle, point),
            Self::Mesh(mesh) => Triangle(mesh.records[crossing.triangle as usize].corners()).contact(point),
            Self::Terrain(_) => return Hit::INVALID,
        };
        line.hit(crossing, &contact, self.object(crossing.triangle))
    }
}
