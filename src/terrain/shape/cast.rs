//! One line against a grid or a mesh. A terrain asks each of its layers.

use super::broad_phase::BroadPhase;
use super::kind::Shape;
use crate::batch::Hit;
use crate::geometry::ray::{Intersection, Intersections, Line, Triangle};
use crate::math::widen;

/// Intersections that one search of `cast_all` keeps on the stack. A longer buffer takes more searches.
const PAGE: usize = 64;

impl Shape<'_> {
    #[inline]
    pub(crate) fn first_hit(self, broad: &dyn BroadPhase, line: &Line) -> Hit {
        let mut room = [Intersection::default()];
        let mut intersections = Intersections::nearest(line, &mut room);
        broad.cast_line(self, line, &mut intersections);
        intersections.kept().first().map_or(Hit::MISS, |intersection| self.hit(line, intersection))
    }

    #[inline]
    pub(crate) fn blocks(self, broad: &dyn BroadPhase, line: &Line) -> bool {
        let mut room = [Intersection::default()];
        let mut intersections = Intersections::first(line, &mut room, true);
        broad.cast_line(self, line, &mut intersections);
        intersections.is_done()
    }

    /// Gives `take` the hits in order until it says false, which it likely will after `expected`, one or
    /// more.
    pub(crate) fn each_hit(
        self,
        broad: &dyn BroadPhase,
        line: &Line,
        expected: usize,
        take: &mut dyn FnMut(Hit) -> bool,
    ) {
        let (mut room, page) = ([Intersection::default(); PAGE], expected.min(PAGE));
        let (mut intersections, mut buried) = (Intersections::nearest(line, &mut room[..page]), false);
        loop {
            broad.cast_line(self, line, &mut intersections);
            for intersection in intersections.kept() {
                // A start right on a grid is both buried and an intersection.
                let repeated = buried && intersection.t == 0.0;
                if !repeated && !take(self.hit(line, intersection)) {
                    return;
                }
                buried |= intersection.is_buried();
            }
            if intersections.kept().len() < page {
                return;
            }
            intersections.next_page(line);
        }
    }

    /// The answer for an intersection that the broad phase found.
    pub(crate) fn hit(self, line: &Line, intersection: &Intersection) -> Hit {
        let point = if intersection.is_buried() { widen(line.start).into() } else { line.at(intersection.t) };
        let hit_point = match self {
            Self::Grid(grid) => grid.hit_point(intersection.triangle, point),
            Self::Mesh(mesh) => {
                Triangle(mesh.records[intersection.triangle as usize].corners()).hit_point(point)
            }
        };
        let hit = line.hit(intersection, &hit_point, self.object(intersection.triangle));
        Hit { material: self.material(intersection.triangle), ..hit }
    }
}
