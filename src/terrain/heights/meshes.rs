//! The narrow phase of points against placed meshes.
//!
//! Pairs with upright meshes go through the mesh kernel together, whatever their meshes. A tilted mesh has other floors
//! than its own index lists, so its pairs go down its tree as rays do.

use std::mem::MaybeUninit;

use super::collector::Collector;
use crate::batch::{BLOCK, Detail, Found, LaneSet, Points, SurfacePoint};
use crate::geometry::PACKET;
use crate::math::greater;
use crate::mesh::{PAIRS, TriangleMesh, Wanted};
use crate::simd::{Floats, MAX_WIDTH, Mask, Queue, Scratch, Simd, Staging, dispatch, set_bits, step};
use crate::terrain::index::PairPacket;
use crate::terrain::index::pairs::{self, BroadPhase, Pairs};
use crate::terrain::index::points::{Plumbs, Source};
use crate::terrain::layers::frame::Frame;

impl Collector<'_, '_> {
    #[inline(never)]
    pub(super) fn visit_meshes(&mut self) {
        let mut near = LaneSet::default();
        self.find_pairs(LaneSet::ALL, false, &mut near);
        // What is overhead matters only to a lane that has found no floor, so it gets a pass of its own.
        if self.points.ceiling.is_some() && near != LaneSet::default() {
            let mut floored = LaneSet::default();
            dispatch!(self.engine, |s| for at in s.vectors(self.len()) {
                floored.add(at, s.load(self.found.height, at).le(self.ceilings(s, at)).bits());
            });
            if near.without(floored) != LaneSet::default() {
                self.find_pairs(near.without(floored), true, &mut near);
            }
        }
    }

    /// Runs the broad phase of the `wanted` lanes, and adds those that are near a mesh to `near`.
    fn find_pairs(&mut self, wanted: LaneSet, overhead: bool, near: &mut LaneSet) {
        let (layers, mut sources, mut waiting) = (self.layers, [None; 8], 0);
        let index = &layers.terrain.meshes.index;
        // The pairs of several tiers share their packets.
        for tier in layers.tiers(index) {
            self.for_each_source((index, tier), wanted, !overhead, |collector, source| {
                sources[waiting] = Some(source);
                waiting = (waiting + 1) % sources.len();
                if waiting == 0 {
                    collector.search(&sources, wanted, overhead, near);
                }
            });
        }
        if waiting > 0 {
            self.search(&sources[..waiting], wanted, overhead, near);
        }
    }

    #[inline(never)]
    fn search(
        &mut self,
        sources: &[Option<Source<'_>>],
        wanted: LaneSet,
        overhead: bool,
        near: &mut LaneSet,
    ) {
        let (layers, engine, len, Points { x, z, .. }) = (self.layers, self.engine, self.len(), self.points);
        let mut room = Scratch::<1, { 4 * BLOCK }>::new();
        let mut room_to_walk = Scratch::<4, { BLOCK + MAX_WIDTH }>::new();
        let mut room_for_pairs = Scratch::<7, { pairs::length(BLOCK, MAX_WIDTH) }>::new();
        self.start();
        let lines = room.lanes(4 * len.next_multiple_of(MAX_WIDTH))[0].as_chunks_mut().0;
        dispatch!(engine, |s| for at in s.vectors(len) {
            let [x, z] = self.points(s, at);
            s.store_quads(lines, at, [x, z, self.floors(s, at), self.ceilings(s, at)]);
        });
        let (plumbs, walking) =
            (&mut Plumbs { lines, overhead }, Queue::new(room_to_walk.lanes(len + MAX_WIDTH)));
        let narrow_phase = &mut |plumbs: &mut Plumbs<'_>, pairs: &Pairs<'_>| {
            if self.answer_upright(plumbs, pairs) {
                self.answer_tilted(plumbs, pairs);
            }
        };
        let (index, room) =
            (&layers.terrain.meshes.index, room_for_pairs.lanes(pairs::length(len, engine.width())));
        let mut broad = BroadPhase::new((index, layers.mask()), (plumbs, walking), room, narrow_phase);
        for &source in sources.iter().flatten() {
            dispatch!(engine, |s| {
                step!(s, source.look_up(s, [x, z], wanted, near, &mut broad.walking));
                broad.walk(s, source.lists());
            });
        }
        broad.flush();
    }

    /// Says whether it has left any pairs that are tilted.
    #[inline(never)]
    fn answer_upright(&mut self, plumbs: &mut Plumbs<'_>, pairs: &Pairs<'_>) -> bool {
        let (layers, [lanes, slots, tops, bottoms]) = (self.layers, pairs.rows(pairs.len));
        layers.prefetch_meshes(slots, 1);
        let first = layers.terrain.at(slots[0]);
        let Some(mesh) = first.mesh() else { return false };
        let (mut upright, mut meshes, mut has_tilted) = (PairPacket::new(first), [&**mesh; PAIRS], false);
        for (row, &slot) in slots.iter().enumerate() {
            let layer = layers.terrain.at(slot);
            meshes[upright.len % PAIRS] = layer.mesh().unwrap_or(mesh);
            has_tilted |= layer.tilted;
            upright.push(
                !layer.tilted & layers.admits(layer),
                layer,
                [lanes[row], slot, tops[row], bottoms[row]],
            );
            if upright.len == PAIRS || (row + 1 == slots.len() && upright.len > 0) {
                self.answer_packet(plumbs, &mut upright, &meshes);
            }
        }
        has_tilted
    }

    #[inline(never)]
    fn answer_packet(
        &mut self,
        plumbs: &mut Plumbs<'_>,
        packet: &mut PairPacket<'_, PAIRS>,
        meshes: &[&TriangleMesh; PAIRS],
    ) {
        let (len, has_ceiling) = (std::mem::take(&mut packet.len), self.points.ceiling.is_some());
        let mut room = Scratch::<{ 4 + Found::LANES }, PAIRS>::new();
        let [x, z, floors, ceilings, found @ ..] = room.lanes(len);
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let [point @ .., _, ceiling] =
                s.gather_quads(plumbs.lines.as_flattened(), s.load_int(&packet.lanes, at) << 2);
            let frame = Frame::new(packet.placements(s, at));
            let own = frame.own_point(point, true);
            s.store(x, at, own[0]);
            s.store(z, at, own[1]);
            s.store(floors, at, frame.own_floor(s.load(&packet.spans[1], at)));
            if has_ceiling {
                s.store(ceilings, at, step!(s, frame.own_ceiling(ceiling, true)));
            }
        });
        let points = Points {
            x: &x[..len],
            z: &z[..len],
            ceiling: has_ceiling.then_some(&ceilings[..len]),
            ..self.points
        };
        let (wanted, mut found) =
            (Wanted { floors: Some(floors), overhead: plumbs.overhead }, Found::new(found));
        TriangleMesh::sample_pairs(self.engine, meshes, &points, wanted, &mut found);
        let mut hits = LaneSet::default();
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let (height, any_height) =
                (s.load(found.height, at), if has_ceiling && !plumbs.overhead { 0 } else { u32::MAX });
            let is_wanted =
                height.ge(s.load(floors, at)) & (height.le(s.load(ceilings, at)) | s.mask(any_height));
            hits.add(at, (is_wanted & s.live(at, len)).bits());
        });
        for row in hits.iter() {
            let (layer, own) = (packet.layers[row], found.get(row));
            let point = match self.points.detail {
                Detail::Height => SurfacePoint { height: layer.in_world(own).height, ..own },
                _ => layer.stretched_in_world(own),
            };
            self.offer_mesh(plumbs, packet.lanes[row] as usize, point, packet.slots[row]);
        }
    }

    #[inline(never)]
    fn answer_tilted(&mut self, plumbs: &mut Plumbs<'_>, pairs: &Pairs<'_>) {
        let (layers, [lanes, slots, tops, bottoms]) = (self.layers, pairs.rows(pairs.len));
        layers.prefetch_meshes(slots, 2);
        let mut packet = PairPacket::new(layers.terrain.at(slots[0]));
        let mut room = const { MaybeUninit::uninit() };
        let (room, mut found) = (Staging::several(&mut room), [SurfacePoint::NONE; PACKET]);
        for (row, &slot) in slots.iter().enumerate() {
            let layer = layers.terrain.at(slot);
            packet.push(
                layer.tilted & layers.admits(layer),
                layer,
                [lanes[row], slot, tops[row], bottoms[row]],
            );
            if packet.len == PACKET || (row + 1 == slots.len() && packet.len > 0) {
                for row in set_bits(packet.sample_tilted(
                    self.engine,
                    (plumbs.lines, self.points.detail),
                    (&mut found, room),
                )) {
                    self.offer_mesh(plumbs, packet.lanes[row] as usize, found[row], packet.slots[row]);
                }
                packet.len = 0;
            }
        }
    }

    /// Keeps the better answer, and raises the lane's floor for the rest of the broad phase.
    #[inline(always)]
    fn offer_mesh(&mut self, plumbs: &mut Plumbs<'_>, lane: usize, point: SurfacePoint, slot: u32) {
        let [.., floor, ceiling] = &mut plumbs.lines[lane];
        if point.height <= *ceiling {
            self.stacked.add(lane, u32::from(point.height >= *floor));
            *floor = greater(point.height, *floor);
        } else if !(plumbs.overhead && point.height > *ceiling) {
            // Until what is overhead is searched for, one that is found there need not be the lowest.
            return;
        }
        self.keep_better(lane, point, slot);
    }
}
