//! The narrow phase of points against placed meshes.
//!
//! An upright mesh's occupancy grid turns away most pairs. The rest go through the mesh kernel together, whatever
//! their meshes. A tilted mesh has other floors than its own index lists, so its pairs go down its tree as rays do.

use super::collector::Collector;
use crate::batch::{BLOCK, Found, LaneSet, Points, SurfacePoint, chunks};
use crate::geometry::PACKET;
use crate::math::greater;
use crate::mesh::{Occupancy, PAIRS, TriangleMesh};
use crate::simd::{By, Floats, Ints, MAX_WIDTH, Mask, Owners, Queue, Scratch, Simd, dispatch, step};
use crate::terrain::index::PairPacket;
use crate::terrain::index::pairs::{self, BroadPhase, Pairs};
use crate::terrain::index::points::{Plumbs, Source};
use crate::terrain::layers::frame::Frame;
use crate::terrain::layers::layer::Layer;

/// The layer and the mesh of each row of some pairs.
type Placed<'a> = [(&'a Layer, &'a TriangleMesh); BLOCK];

#[inline(always)]
fn frames<S: Simd>(s: S, owners: &Placed<'_>, rows: S::I) -> Frame<S::F> {
    let layers = By(
        #[inline(always)]
        |row: usize| owners[row % BLOCK].0,
    );
    Frame::new(layers.records(
        s,
        rows,
        #[inline(always)]
        |layer| layer.transform.floats(),
        s.splat_int(0),
    ))
}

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
        let mut room_for_pairs = pairs::Room::new();
        self.start();
        let lines = room.lanes(4 * len.next_multiple_of(MAX_WIDTH))[0].as_chunks_mut().0;
        dispatch!(engine, |s| for at in s.vectors(len) {
            let [x, z] = self.points(s, at);
            s.store_quads(lines, at, [x, z, self.floors(s, at), self.ceilings(s, at)]);
        });
        let (plumbs, walking) =
            (&mut Plumbs { lines, overhead }, Queue::new(room_to_walk.lanes(len + MAX_WIDTH)));
        let narrow_phase = &mut |plumbs: &mut Plumbs<'_>, pairs: &Pairs<'_>| self.answer_pairs(plumbs, pairs);
        let (index, room) = (&layers.terrain.meshes.index, (&mut room_for_pairs, len, engine.width()));
        let mut broad = BroadPhase::new((index, layers.mask()), (plumbs, walking), room, narrow_phase);
        for &source in sources.iter().flatten() {
            dispatch!(engine, |s| {
                source.look_up(s, [x, z], wanted, near, &mut broad.walking);
                broad.walk(s, source.lists());
            });
        }
        broad.flush();
    }

    #[inline(never)]
    fn answer_pairs(&mut self, plumbs: &mut Plumbs<'_>, pairs: &Pairs<'_>) {
        let (layers, [lanes, slots, tops, bottoms]) =
            (self.layers, pairs.columns.each_ref().map(|column| &column[..pairs.len]));
        layers.prefetch_meshes(slots);
        let first = layers.terrain.at(slots[0]);
        let Some(mesh) = first.mesh() else { return };
        let (mut owners, mut others, mut tilted) = ([(first, &**mesh); BLOCK], LaneSet::default(), None);
        for (row, (&slot, owner)) in slots.iter().zip(&mut owners).enumerate() {
            match layers.get(slot).and_then(|layer| Some((layer, &**layer.mesh()?))) {
                Some(upright) if !upright.0.tilted => *owner = upright,
                Some((layer, _)) => {
                    others.add(row, 1);
                    let packet = tilted.get_or_insert_with(|| PairPacket::new(layer, 0.0));
                    packet.push(true, layer, [lanes[row], slots[row], tops[row], bottoms[row]]);
                    if packet.len == PACKET {
                        self.answer_tilted(plumbs, packet);
                    }
                }
                None => others.add(row, 1),
            }
        }
        if let Some(packet) = tilted.as_mut().filter(|packet| packet.len > 0) {
            self.answer_tilted(plumbs, packet);
        }
        if others != LaneSet::first(pairs.len) {
            self.answer_upright(plumbs, (pairs, &owners), others);
        }
    }

    /// Answers the pairs but for the rows of `others`.
    #[inline(never)]
    fn answer_upright(
        &mut self,
        plumbs: &mut Plumbs<'_>,
        (pairs, owners): (&Pairs<'_>, &Placed<'_>),
        others: LaneSet,
    ) {
        let mut room = Scratch::<4, BLOCK>::new();
        let mut room_for_found = Scratch::<{ Found::LANES + 1 }, PAIRS>::new();
        // Lane, row, and the point in the mesh's own coordinates.
        let mut near = Queue::new(room.lanes(pairs.len + MAX_WIDTH));
        dispatch!(self.engine, |s| for at in s.vectors(pairs.len) {
            let ([lanes, _, top, bottom], rows) = (pairs.read(s, at), s.lane_numbers(at));
            let ([point @ .., _, _], frame) =
                (s.gather_quads(plumbs.lines.as_flattened(), lanes << 2), frames(s, owners, rows));
            let own @ [x, z] = frame.own_point(point, true);
            let heights = frame.own_heights([bottom.as_float_bits(), top.as_float_bits()]);
            let grids = By(
                #[inline(always)]
                |row: usize| &owners[row % BLOCK].1.occupancy,
            );
            let is_near = step!(s, Occupancy::may_have_floor(s, (grids, rows), own, heights));
            let is_wanted = s.live(at, pairs.len) & !s.mask(others.bits(at));
            near.push(s, is_near & is_wanted, [lanes, rows, x.to_bits(), z.to_bits()]);
        });
        let [ceilings, found @ ..] = room_for_found.lanes(near.len.min(PAIRS));
        let (mut found, mut meshes) = (Found::new(found), [owners[0].1; PAIRS]);
        for part in chunks(near.len, PAIRS) {
            let [lanes, rows, own @ ..] = near.columns.each_ref().map(|column| &column[part.clone()]);
            let ([x, z], len) = (own.map(bytemuck::must_cast_slice), part.len());
            meshes.iter_mut().zip(rows).for_each(|(mesh, &row)| *mesh = owners[row as usize % BLOCK].1);
            if let Some(given) = self.points.ceiling {
                dispatch!(self.engine, |s| for at in s.vectors(len) {
                    let (frame, given) =
                        (frames(s, owners, s.load_int(rows, at)), s.gather(given, s.load_int(lanes, at)));
                    s.store(ceilings, at, step!(s, frame.own_ceiling(given, true)));
                });
            }
            let points =
                Points { x, z, ceiling: self.points.ceiling.and(Some(&ceilings[..len])), ..self.points };
            TriangleMesh::sample_pairs(self.engine, &meshes, &points, plumbs.overhead, &mut found);
            let mut hits = LaneSet::default();
            dispatch!(self.engine, |s| for at in s.vectors(len) {
                let (frame, own) = (frames(s, owners, s.load_int(rows, at)), found.load(s, at));
                s.store(found.height, at, frame.world_height(own.height));
                found.store_slopes(s, at, frame.world_slopes(frame.stretched(own.slopes)));
                hits.add(at, (own.height.is_number() & s.live(at, len)).bits());
            });
            for hit in hits.iter() {
                self.offer_mesh(
                    plumbs,
                    lanes[hit] as usize,
                    found.get(hit),
                    pairs.columns[1][rows[hit] as usize],
                );
            }
        }
    }

    #[inline(never)]
    fn answer_tilted(&mut self, plumbs: &mut Plumbs<'_>, packet: &mut PairPacket<'_>) {
        let found = packet.sample_tilted(self.engine, &self.points);
        for (row, point) in found[..std::mem::take(&mut packet.len)].iter().enumerate() {
            self.offer_mesh(plumbs, packet.lanes[row] as usize, *point, packet.slots[row]);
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
