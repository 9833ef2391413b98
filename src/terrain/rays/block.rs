//! The narrow phase of a block of rays.
//!
//! A vector of pairs with grids is first tested against their cells or their bounding planes, which most pass clear over. The rest
//! walk their grids together, so that their waits for memory overlap. Pairs with meshes go down their trees together, and
//! only one that comes near a triangle gets an f64 line.

use std::mem::MaybeUninit;

use crate::batch::{Bounds, Hit, LaneSet, Needs, RayBlock, Status};
use crate::geometry::{PACKET, Packet, RayVector};
use crate::grid::{Flights, HeightGrid, Tolerances};
use crate::math::lesser;
use crate::math::vector::scaled;
use crate::mesh::bvh::tree::Leaf;
use crate::mesh::bvh::visits::Room;
use crate::simd::{Engine, Floats, Ints, Mask, SMALL, Simd, Staging, dispatch, set_bits, step};
use crate::terrain::index::{Kinds, PairPacket, SEGMENTS, SegmentRoom, Segments};
use crate::terrain::layers::selection::Layers;
use crate::terrain::layers::transform::Transforms;

/// Each lane's nearest hit so far.
struct Collector<'a, 'b> {
    layers: Layers<'a>,
    engine: Engine,
    needs: Needs,
    /// Its rays are the block's.
    packet: Packet<'b>,
    hits: [Hit; SEGMENTS],
}

impl<'a> Layers<'a> {
    /// Gives `take` the first hit of each of the `lanes` that has one. They must be valid rays with no radius, among
    /// no more than [`SEGMENTS`].
    #[inline(never)]
    pub(crate) fn cast_block(
        self,
        engine: Engine,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        (kinds, needs): (Kinds, Needs),
        (broad, room): (&mut SegmentRoom, &mut Room),
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        // Each layer has bounds of its own.
        let packet = Packet::new(*rays, Bounds { min: [0.0; 3], max: [0.0; 3] }, needs == Needs::Status);
        let mut collector = Collector { layers: self, engine, needs, packet, hits: [Hit::MISS; SEGMENTS] };
        self.for_each_pair(engine, kinds, (rays, lanes), broad, &mut |segments, pairs| match pairs.layers[0]
            .grid()
        {
            Some(grid) => collector.cast_on_grids(segments, (pairs, grid), room),
            None => collector.cast_on_meshes(segments, pairs, room),
        });
        let hits = collector.hits[..rays.len()].iter().enumerate();
        hits.filter(|(_, hit)| hit.status == Status::Hit).for_each(|(lane, hit)| take(lane, hit));
    }

    /// Those of some `rows` of pairs with grids that surely start in caves. One batch of sight lines goes up from their origins,
    /// to the lowest corners of the cells there. That leaves only a roof within a cell's own relief to the exact test.
    #[inline(never)]
    pub(crate) fn in_caves(
        self,
        engine: Engine,
        rays: &RayBlock<'_>,
        (pairs, first, rows): (&PairPacket<'a>, &'a HeightGrid, u32),
        room: &mut Room,
    ) -> u32 {
        if SMALL || rows == 0 || self.tiers(&self.terrain.meshes.index).next().is_none() {
            return 0;
        }
        let ([mut x, mut y, mut z, mut tops], mut under, mut sheltered) =
            ([[0.0; PACKET]; 4], LaneSet::default(), 0);
        for row in set_bits(rows) {
            [x[row], y[row], z[row]] = rays.origin.map(|column| column[pairs.lanes[row] as usize]);
        }
        dispatch!(engine, |s| for at in s.vectors(pairs.len).filter(|at| s.mask(rows >> at).any()) {
            let (tiles, frame, border) = step!(s, pairs.tiles(s, self.terrain, at));
            let own = frame.own_point([s.load(&x, at), s.load(&z, at)], pairs.turned);
            let [cell, other] = [
                step!(s, tiles.cell_at([own[0] - border, own[1] - border])),
                step!(s, tiles.cell_at([own[0] + border, own[1] + border])),
            ];
            let [a, b, c, d] = step!(s, tiles.corners(s, &pairs.grids(s, (self.terrain, first), at), cell));
            let size = (a.abs() + b.abs() + c.abs() + d.abs()) * frame.scale + frame.offset[1].abs();
            let top = frame.world_height(a.min(b).min(c).min(d)) - size * (16.0 * f32::EPSILON);
            // Rounding could put a point that is near a cell's side in the next.
            let is_within = cell[0].eq(other[0]) & cell[1].eq(other[1]) & tiles.depth(own).gt(border);
            let is_under = is_within & s.load(&y, at).lt(top) & top.is_finite();
            s.store(&mut tops, at, top);
            under.add(at, (is_under & s.mask(rows >> at)).bits());
        });
        if under != LaneSet::default() {
            let lines = RayBlock::new([&x, &y, &z], [&x, &tops, &z], true);
            let mut broad = const { MaybeUninit::uninit() };
            let rooms = (Staging::several(&mut broad), room);
            self.cast_block(engine, (&lines, under), (Kinds::Meshes, Needs::Status), rooms, &mut |row, _| {
                sheltered |= 1 << row
            });
        }
        sheltered
    }
}

impl<'a> Collector<'a, '_> {
    fn cast_on_meshes(&mut self, segments: &mut Segments<'_>, pairs: &PairPacket<'a>, room: &mut Room) {
        let Some(first) = pairs.layers[0].mesh() else { return };
        let (layers, engine, packet, mut lined) = (self.layers, self.engine, &mut self.packet, 0_u32);
        let mut blocked = LaneSet::default();
        packet.hit = 0;
        let exact = &mut |row: usize, leaf: &Leaf, slots| {
            let lane = pairs.lanes[row] as usize;
            let mut set_line = || {
                layers.set_line(&engine, pairs.layers[row], &packet.rays.lane(lane), &mut packet.lines[row])
            };
            if blocked.has(lane) || (lined >> row & 1 == 0 && !set_line()) {
                return -1.0;
            }
            lined |= 1 << row;
            leaf.keep_nearest(slots, packet, row);
            let (reach, line) = (packet.reach(row), &packet.lines[row]);
            blocked.add(lane, (reach < 0.0).into());
            match reach {
                ..0.0 | f32::INFINITY => reach,
                // The filter follows a chord, whose distances are not the curve's.
                _ if line.is_curved() => f32::INFINITY,
                _ => line.distance(packet.nearest[row].t) as f32,
            }
        };
        let unfiltered = dispatch!(engine, |s| pairs.search_trees(
            s,
            (first, room),
            #[inline(always)]
            |at| {
                let lines = segments.gather(s, s.load_int(&pairs.lanes, at));
                RayVector { length: s.load(&pairs.spans[1], at).min(lines.length), ..lines }
            },
            (exact, self.needs == Needs::Status)
        ));
        self.collect(segments, pairs, self.packet.hit);
        for row in set_bits(unfiltered) {
            let (lane, layer) = (pairs.lanes[row] as usize, pairs.layers[row]);
            layers.cast_in_layer(
                &engine,
                layer,
                &self.packet.rays.lane(lane),
                self.packet.any,
                &mut self.hits[lane],
            );
            self.shorten(segments, lane);
        }
    }

    fn cast_on_grids(
        &mut self,
        segments: &mut Segments<'_>,
        (pairs, first): (&PairPacket<'a>, &'a HeightGrid),
        room: &mut Room,
    ) {
        let (mut open, mut grids) = (0, [first; PACKET]);
        dispatch!(self.engine, |s| for at in s.vectors(pairs.len) {
            open |= step!(s, self.may_meet(s, segments, (pairs, first), at)).bits() << at;
        });
        let in_caves = self.layers.in_caves(self.engine, &self.packet.rays, (pairs, first, open), room);
        for row in set_bits(open) {
            let ray = self.packet.rays.lane(pairs.lanes[row] as usize);
            grids[row] = pairs.grid(row, first);
            open ^= u32::from(!self.layers.set_line(
                &self.engine,
                pairs.layers[row],
                &ray,
                &mut self.packet.lines[row],
            )) << row;
            self.packet.lines[row].is_sheltered = in_caves >> row & 1 == 1;
        }
        if open == 0 {
            return;
        }
        self.packet.hit = 0;
        HeightGrid::cast_each(self.engine, open, &grids, &mut self.packet);
        // Any others that seem buried, but are in caves, get a second round.
        let (mut sheltered, packet) = (0, &mut self.packet);
        for row in set_bits(packet.hit).filter(|&row| packet.nearest[row].is_buried()) {
            let ray = packet.rays.lane(pairs.lanes[row] as usize);
            sheltered |= u32::from(self.layers.find_shelter(
                &self.engine,
                pairs.layers[row],
                &ray,
                &mut packet.lines[row],
            )) << row;
        }
        if sheltered != 0 {
            packet.hit ^= sheltered;
            HeightGrid::cast_each(self.engine, sheltered, &grids, packet);
        }
        self.collect(segments, pairs, open);
    }

    /// Improves on each lane's hit with what the packet found for some pairs, and with their seams.
    fn collect(&mut self, segments: &mut Segments<'_>, pairs: &PairPacket<'a>, rows: u32) {
        for row in set_bits(rows) {
            let (lane, layer, packet) = (pairs.lanes[row] as usize, pairs.layers[row], &self.packet);
            let (found, line, best) = (packet.hit >> row & 1 == 1, &packet.lines[row], &mut self.hits[lane]);
            if found && packet.any {
                best.status = Status::Hit;
            } else if found && self.needs == Needs::Distance && layer.mesh().is_some() {
                (best.status, best.distance) =
                    (Status::Hit, lesser(line.distance_to(&packet.nearest[row]), best.distance));
            } else {
                let own = found.then(|| layer.shape().hit(line, &packet.nearest[row]));
                self.layers.keep_nearest(&self.engine, layer, (&packet.rays.lane(lane), line), own, best);
            }
            self.shorten(segments, lane);
        }
    }

    /// Which of the vector of pairs at `at` may meet their grids or the seams that those hold.
    #[inline(always)]
    fn may_meet<S: Simd>(
        &self,
        s: S,
        segments: &Segments<'_>,
        (pairs, first): (&PairPacket<'a>, &'a HeightGrid),
        at: usize,
    ) -> S::M {
        let RayVector { origin, direction, length, radius } =
            segments.gather(s, s.load_int(&pairs.lanes, at));
        let ((tiles, frame, border), live) =
            (step!(s, pairs.tiles(s, self.layers.terrain, at)), s.live(at, pairs.len));
        let ([start, direction], per_unit) = frame.own_line([origin, direction], pairs.turned);
        let pace = scaled(direction, per_unit);
        let (enter, leave) = (s.load(&pairs.spans[0], at), s.load(&pairs.spans[1], at).min(length));
        let mut ends = [start; 2];
        for axis in 0..3 {
            (ends[0][axis], ends[1][axis]) =
                (start[axis] + pace[axis] * enter, start[axis] + pace[axis] * leave);
        }
        let size = start[0].abs() + start[1].abs() + start[2].abs() + leave * per_unit;
        let mut place = size * Transforms::<S::F>::ERROR;
        if self.packet.rays.curve.bends() {
            // A chord's ends are rounded, but it strays from its curve only along y.
            place = place + (origin[0].abs() + origin[2].abs() + length) * per_unit * f32::EPSILON;
        }
        let depth = tiles.depth([ends[0][0], ends[0][2]]).min(tiles.depth([ends[1][0], ends[1][2]]));
        let tolerances = Tolerances {
            // The radius is a chord's, or endless if f32 cannot hold the ray.
            place: radius.is_finite().select(place, radius),
            height: (origin[1].abs() * (16.0 * f32::EPSILON) + radius) * per_unit,
            border: depth.gt(border + place).select(s.splat(0.0), border),
        };
        let (flights, grids) =
            (Flights::new(&tiles, ends, &tolerances), &pairs.grids(s, (self.layers.terrain, first), at));
        let [tried, mut clear] = step!(s, flights.pass_cells(s, grids, live));
        if (live & !tried).any() {
            clear = clear | step!(s, flights.pass_planes(s, grids, live & !tried));
        }
        live & !clear
    }

    #[inline(always)]
    fn shorten(&self, segments: &mut Segments<'_>, lane: usize) {
        let best = &self.hits[lane];
        segments
            .shorten(lane, if self.packet.any && best.status == Status::Hit { -1.0 } else { best.distance });
    }
}
