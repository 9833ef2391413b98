//! Rays against a grid or a mesh: a block of them in packets, or one line, as a terrain asks each of its layers.

use super::kind::Shape;
use super::midphase::Midphase;
use crate::batch::{Hit, LaneSet, Needs, Ray, RayBlock, chunks};
use crate::geometry::{Intersection, Intersections, Line, PACKET, Packet, Triangle};
use crate::math::widen;
use crate::mesh::bvh::visits::Room;
use crate::simd::{Engine, set_bits};

/// Intersections that one search of `cast_all` keeps on the stack. A longer buffer takes more searches.
const PAGE: usize = 64;

impl Shape<'_> {
    /// Gives `take` the first hit of each of the `lanes` that has one, and perhaps the misses. They must be valid rays with no radius.
    #[inline(never)]
    pub(crate) fn cast_block(
        self,
        engine: Engine,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        needs: Needs,
        (room, horizon): (&mut Room, &mut f32),
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        let Some(bounds) = self.bounds() else { return };
        let any = needs == Needs::Status;
        let mut packet = Packet::new(*rays, bounds, any);
        // Each block tries again to find one.
        *horizon = if *horizon > 0.0 { *horizon } else { f32::INFINITY };
        for window in chunks(rays.len(), PACKET) {
            let (start, wanted) = (window.start, lanes.bits(window.start));
            packet.start(window, wanted);
            let mut take = |lane, hit: &Hit| take(start + lane, hit);
            match self {
                Self::Grid(grid) => {
                    grid.cast_packet(engine, &mut packet);
                    for lane in set_bits(packet.hit) {
                        let (line, nearest) = (&packet.lines[lane], &packet.nearest[lane]);
                        match needs {
                            Needs::Status => take(lane, &Hit::BLOCKED),
                            Needs::Distance => {
                                take(lane, &Hit { distance: line.distance_to(nearest), ..Hit::BLOCKED })
                            }
                            Needs::All => take(lane, &self.hit(line, nearest)),
                        }
                    }
                }
                Self::Mesh(mesh) => {
                    mesh.cast_packet(engine, &mut packet, (room, horizon));
                    mesh.answer_packet(engine, &packet, needs, &mut take);
                }
            }
            for lane in set_bits(wanted & !packet.searched & !packet.hit) {
                take(lane, &self.cast_one(&engine, &rays.lane(start + lane), any));
            }
        }
    }

    /// [`cast_block`](Self::cast_block) for one ray.
    #[inline]
    pub(crate) fn cast_one(self, midphase: &dyn Midphase, ray: &Ray, any: bool) -> Hit {
        match self.line(ray) {
            Some(line) if !any => self.first_hit(midphase, &line),
            Some(line) if self.blocks(midphase, &line) => Hit::BLOCKED,
            _ => Hit::MISS,
        }
    }

    /// Fills a buffer, which is not empty, with the nearest hits of such a ray, and gives their count.
    pub(crate) fn nearest_hits(self, midphase: &dyn Midphase, ray: &Ray, hits: &mut [Hit]) -> usize {
        let (Some(line), mut count) = (self.line(ray), 0) else { return 0 };
        self.each_hit(midphase, &line, hits.len(), &mut |hit| {
            hits[count] = hit;
            count += 1;
            count < hits.len()
        });
        count
    }

    /// A ray as the exact tests take it, unless the shape is empty.
    #[inline(always)]
    fn line(self, ray: &Ray) -> Option<Line> {
        let mut line = Line::new(ray, &self.bounds()?);
        if let Self::Grid(grid) = self {
            grid.snap_to_border(&mut line);
        }
        Some(line)
    }

    #[inline]
    pub(crate) fn first_hit(self, midphase: &dyn Midphase, line: &Line) -> Hit {
        let mut room = [Intersection::default()];
        let mut intersections = Intersections::nearest(line, &mut room);
        midphase.cast_line(self, line, &mut intersections);
        intersections.kept().first().map_or(Hit::MISS, |intersection| self.hit(line, intersection))
    }

    #[inline]
    pub(crate) fn blocks(self, midphase: &dyn Midphase, line: &Line) -> bool {
        let mut room = [Intersection::default()];
        let mut intersections = Intersections::first(line, &mut room, true);
        midphase.cast_line(self, line, &mut intersections);
        intersections.is_done()
    }

    /// Gives `take` the hits in order until it says false, which it likely will after `expected`, one or
    /// more.
    pub(crate) fn each_hit(
        self,
        midphase: &dyn Midphase,
        line: &Line,
        expected: usize,
        take: &mut dyn FnMut(Hit) -> bool,
    ) {
        let (mut room, page) = ([Intersection::default(); PAGE], expected.min(PAGE));
        let (mut intersections, mut buried) = (Intersections::nearest(line, &mut room[..page]), false);
        loop {
            midphase.cast_line(self, line, &mut intersections);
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

    /// The answer for an intersection that the midphase found.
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
