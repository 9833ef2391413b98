//! A block of points against a terrain.
//!
//! Each layer must be given just the lanes over it. A tier of few layers tests the block against each one's
//! rectangle; a larger tier looks the lanes up in its bins and groups them by layer. A layer under most of the
//! block takes it whole, one under part of it takes those lanes packed together, and one under a few takes them
//! one by one.

use super::bins::Bins;
use super::plan::within;
use super::single::{beats, wins};
use super::{Layer, Layers};
use crate::lanes::{BLOCK, Detail, Found, NAN, Points, Spot};
use crate::mesh::Queue;
use crate::simd::{Engine, Floats, Ints, MAX_WIDTH, Mask, Scratch, Simd, dispatch, set_bits};

/// Fewer lanes than this do not repay starting a layer's kernel.
const GROUP: usize = 8;

/// The best answer so far of each lane. `found.layer` holds slots.
struct Best<'a, 'b> {
    layers: Layers<'a>,
    points: Points<'a>,
    found: &'a mut Found<'b>,
}

/// One layer's turn: the lanes that it takes, their points in its coordinates, and its answers.
struct Visit<'a> {
    engine: Engine,
    lanes: Queue<'a, 1>,
    x: &'a mut [f32],
    z: &'a mut [f32],
    ceiling: &'a mut [f32],
    found: Found<'a>,
}

impl Layers<'_> {
    pub(crate) fn find(self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let len = points.x.len();
        let mut scratch = Scratch::<{ 8 + Found::LANES }, { BLOCK + MAX_WIDTH }>::new();
        let [lanes, x, z, ceiling, a, b, c, d, answers @ ..] = scratch.lanes(len + MAX_WIDTH);
        let mut visit =
            Visit { engine, lanes: Queue::new([lanes]), x, z, ceiling, found: Found::new(answers) };
        let (mut waiting, mut paired) = (Queue::new([a, b]), Queue::new([c, d]));
        found.height[..len].fill(NAN);
        let mut best = Best { layers: self, points: *points, found };

        let mut first = true;
        for tier in &self.terrain.index.tiers {
            if let Some(bins) = &tier.bins {
                dispatch!(engine, |s| best.look_up(s, bins, &mut waiting));
                while waiting.len > 0 {
                    dispatch!(engine, |s| best.pair_up(s, bins, &mut waiting, &mut paired));
                    best.visit_pairs(&mut paired, &mut visit);
                }
                first = false;
                continue;
            }
            for (slot, layer) in tier.slots.iter().filter_map(|&slot| Some((slot, self.get(slot)?))) {
                dispatch!(engine, |s| visit.take_covered(s, layer, points));
                if visit.lanes.len * 2 >= len.max(2 * GROUP) {
                    best.visit_whole(slot, layer, &mut visit, first);
                } else {
                    best.visit_lanes(slot, layer, &mut visit);
                }
                first &= visit.lanes.len == 0;
            }
        }
        if !self.terrain.clamping.is_empty() {
            dispatch!(engine, |s| best.extend_grids(s, &mut waiting, &mut paired, &mut visit));
        }
    }
}

impl Visit<'_> {
    /// Lists the lanes over a layer, and puts the whole block in its coordinates, the other lanes switched off.
    #[inline(always)]
    fn take_covered<S: Simd>(&mut self, s: S, layer: &Layer, points: &Points<'_>) {
        self.lanes.restart();
        for at in s.vectors(points.x.len()) {
            let point = [s.load(points.x, at), s.load(points.z, at)];
            let covered = layer.reach.contains(point) & s.live(at, points.x.len());
            self.lanes.push(s, covered, [s.lane_numbers(at)]);
            let [x, z] = layer.local_plan(point);
            s.store(self.x, at, x.when_else(covered, NAN));
            s.store(self.z, at, z);
        }
    }

    /// Lists the lanes that are paired with a slot, and leaves the other pairs.
    #[inline(always)]
    fn take_paired<S: Simd>(&mut self, s: S, wanted: u32, paired: &mut Queue<'_, 2>) {
        self.lanes.restart();
        let len = paired.restart();
        for at in s.vectors(len) {
            let ([lane, slot], live) = (paired.read(s, at), s.live(at, len));
            self.lanes.push(s, live & slot.equals(wanted), [lane]);
            paired.push(s, live & !slot.equals(wanted), [lane, slot]);
        }
    }

    /// Packs the listed lanes' points, in the layer's coordinates.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, s: S, layer: &Layer, points: &Points<'_>, ceiling: Option<&[f32]>) {
        for at in s.vectors(self.lanes.len) {
            let [lane] = self.lanes.read(s, at);
            let [x, z] = layer.local_plan([s.gather(points.x, lane), s.gather(points.z, lane)]);
            s.store(self.x, at, x);
            s.store(self.z, at, z);
            if let Some(ceiling) = ceiling {
                s.store(self.ceiling, at, layer.local_ceiling(s.gather(ceiling, lane)));
            }
        }
    }
}

impl<'a> Best<'a, '_> {
    /// Queues each lane whose bin lists anything, with that list.
    #[inline(always)]
    fn look_up<S: Simd>(&self, s: S, bins: &Bins, waiting: &mut Queue<'_, 2>) {
        let Points { x, z, .. } = self.points;
        for at in s.vectors(x.len()) {
            let list = bins.lists(s, [s.load(x, at), s.load(z, at)]);
            waiting.push(s, s.live(at, x.len()) & !list.equals(0), [s.lane_numbers(at), list]);
        }
    }

    /// Takes the next slot off each waiting lane's list, and pairs the two if the lane is in its rectangle.
    #[inline(always)]
    fn pair_up<S: Simd>(&self, s: S, bins: &Bins, waiting: &mut Queue<'_, 2>, paired: &mut Queue<'_, 2>) {
        let rects = bytemuck::must_cast_slice(&self.layers.terrain.index.rects);
        let len = waiting.restart();
        for at in s.vectors(len) {
            let ([lane, list], live) = (waiting.read(s, at), s.live(at, len));
            let (slot, rest) = bins.split(s, list.when_else(live, 1));
            let point = [s.gather(self.points.x, lane), s.gather(self.points.z, lane)];
            paired.push(s, live & within(s.gather_quads(rects, slot << 2), point), [lane, slot]);
            waiting.push(s, !rest.equals(0), [lane, rest]);
        }
    }

    /// Gives each paired lane to its layer, and empties the queue.
    fn visit_pairs(&mut self, paired: &mut Queue<'_, 2>, visit: &mut Visit<'_>) {
        // Counted by the slot's low byte, which is enough to spare lone lanes the sorting.
        let mut counts = [0_u16; 256];
        let len = paired.restart();
        paired.columns[1][..len].iter().for_each(|&slot| counts[slot as usize % 256] += 1);
        for pair in 0..len {
            let (lane, slot) = (paired.columns[0][pair], paired.columns[1][pair]);
            let Some(layer) = self.layers.get(slot) else { continue };
            if !layer.reaches([self.points.x[lane as usize], self.points.z[lane as usize]]) {
                continue;
            }
            if usize::from(counts[slot as usize % 256]) < GROUP {
                self.visit_lane(slot, layer, lane as usize);
            } else {
                (paired.columns[0][paired.len], paired.columns[1][paired.len]) = (lane, slot);
                paired.len += 1;
            }
        }
        while paired.len > 0 {
            let slot = paired.columns[1][0];
            dispatch!(visit.engine, |s| visit.take_paired(s, slot, paired));
            self.visit_lanes(slot, self.layers.terrain.at(slot), visit);
        }
    }

    /// Lets the nearest clamping grids answer the lanes that have no floor and are over no such grid.
    #[inline(always)]
    fn extend_grids<S: Simd>(
        &mut self,
        s: S,
        open: &mut Queue<'_, 2>,
        nearest: &mut Queue<'_, 2>,
        visit: &mut Visit<'_>,
    ) {
        let Points { x, z, .. } = self.points;
        for at in s.vectors(x.len()) {
            let (point, height) = ([s.load(x, at), s.load(z, at)], s.load(self.found.height, at));
            let floorless = s.live(at, x.len()) & !height.le(self.ceilings(s, at));
            let mut lanes = (floorless & point[0].is_finite() & point[1].is_finite()).bits();
            for lane in set_bits(lanes & height.is_number().bits()) {
                lanes ^= u32::from(self.layers.terrain.at(self.found.layer[at + lane]).clamps()) << lane;
            }
            open.push(s, s.mask(lanes), [s.lane_numbers(at), s.splat(f32::INFINITY).to_bits()]);
        }
        if open.len == 0 {
            return;
        }
        for at in s.vectors(open.len) {
            let [lane, least] = open.read(s, at);
            let (point, mut least) = ([s.gather(x, lane), s.gather(z, lane)], least.as_float_bits());
            for (_, layer) in self.layers.clamping() {
                least = layer.reach.distance(point).min(least);
            }
            s.store_int(open.columns[1], at, least.when_else(least.gt(s.splat(0.0)), NAN).to_bits());
            s.store_int(nearest.columns[0], at, point[0].to_bits());
            s.store_int(nearest.columns[1], at, point[1].to_bits());
        }
        for (slot, layer) in self.layers.clamping() {
            visit.lanes.restart();
            for at in s.vectors(open.len) {
                let ([lane, least], [x, z]) = (open.read(s, at), nearest.read(s, at));
                let distance = layer.reach.distance([x.as_float_bits(), z.as_float_bits()]);
                visit.lanes.push(s, s.live(at, open.len) & distance.eq(least.as_float_bits()), [lane]);
            }
            self.visit_lanes(slot, layer, visit);
        }
    }

    /// Runs a layer on the block that [`Visit::take_covered`] left. The `first` has nothing to beat.
    fn visit_whole(&mut self, slot: u32, layer: &Layer, visit: &mut Visit<'_>, first: bool) {
        let (len, ceiling) = (self.points.x.len(), self.ceiling_for(layer));
        if let Some(ceiling) = ceiling {
            dispatch!(visit.engine, |s| for at in s.vectors(len) {
                s.store(visit.ceiling, at, layer.local_ceiling(s.load(ceiling, at)));
            });
        }
        let ceiling = ceiling.map(|_| &visit.ceiling[..len]);
        let points = Points { x: &visit.x[..len], z: &visit.z[..len], ceiling, ..self.points };
        if first {
            layer.view().find(visit.engine, &points, self.found);
            dispatch!(visit.engine, |s| for at in s.vectors(len) {
                s.store(self.found.height, at, s.load(self.found.height, at) + layer.offset[1]);
                s.store_int(self.found.layer, at, s.splat_int(slot));
            });
        } else {
            layer.view().find(visit.engine, &points, &mut visit.found);
            dispatch!(visit.engine, |s| self.merge(s, slot, layer, &visit.found));
        }
    }

    #[inline(always)]
    fn merge<S: Simd>(&mut self, s: S, slot: u32, layer: &Layer, new: &Found<'_>) {
        let len = self.points.x.len();
        for at in s.vectors(len) {
            let (height, best) = (s.load(new.height, at) + layer.offset[1], s.load(self.found.height, at));
            let mut better = beats(height, best, self.ceilings(s, at));
            for lane in set_bits((height.eq(best) & s.live(at, len)).bits()) {
                let earlier = layer.id < self.layers.terrain.at(self.found.layer[at + lane]).id;
                better = better | s.mask(u32::from(earlier) << lane);
            }
            let found = &mut *self.found;
            s.store(found.height, at, height.when(better, best));
            s.store_int(found.layer, at, s.splat_int(slot).when(better, s.load_int(found.layer, at)));
            if self.points.detail != Detail::Height {
                s.store(found.slope_x, at, s.load(new.slope_x, at).when(better, s.load(found.slope_x, at)));
                s.store(found.slope_z, at, s.load(new.slope_z, at).when(better, s.load(found.slope_z, at)));
                let triangle = s.load_int(new.triangle, at).when(better, s.load_int(found.triangle, at));
                s.store_int(found.triangle, at, triangle);
            }
        }
    }

    /// Runs a layer on the listed lanes.
    fn visit_lanes(&mut self, slot: u32, layer: &Layer, visit: &mut Visit<'_>) {
        let (len, ceiling) = (visit.lanes.len, self.ceiling_for(layer));
        if len < GROUP {
            visit.lanes.columns[0][..len]
                .iter()
                .for_each(|&lane| self.visit_lane(slot, layer, lane as usize));
            return;
        }
        dispatch!(visit.engine, |s| visit.pack(s, layer, &self.points, ceiling));
        let ceiling = ceiling.map(|_| &visit.ceiling[..len]);
        let points = Points { x: &visit.x[..len], z: &visit.z[..len], ceiling, ..self.points };
        layer.view().find(visit.engine, &points, &mut visit.found);
        let Found { height, slope_x, slope_z, triangle, .. } = &visit.found;
        for (at, &lane) in visit.lanes.columns[0][..len].iter().enumerate() {
            let height = height[at] + layer.offset[1];
            let spot = Spot { height, slope_x: slope_x[at], slope_z: slope_z[at], triangle: triangle[at] };
            self.offer(slot, layer, lane as usize, spot);
        }
    }

    #[inline]
    fn visit_lane(&mut self, slot: u32, layer: &Layer, lane: usize) {
        let Points { x, z, detail, .. } = self.points;
        if let Some(spot) = layer.find_one([x[lane], z[lane]], self.ceiling(lane), detail) {
            self.offer(slot, layer, lane, spot);
        }
    }

    #[inline(always)]
    fn offer(&mut self, slot: u32, layer: &Layer, lane: usize, spot: Spot) {
        let best_id = || self.layers.terrain.at(self.found.layer[lane]).id;
        if wins(spot.height, layer.id, self.found.height[lane], best_id, self.ceiling(lane)) {
            self.found.set(lane, Some(spot));
            self.found.layer[lane] = slot;
        }
    }

    /// The ceilings, if there are any and the layer heeds them.
    fn ceiling_for(&self, layer: &Layer) -> Option<&'a [f32]> {
        self.points.ceiling.filter(|_| layer.view().has_storeys())
    }

    #[inline(always)]
    fn ceiling(&self, lane: usize) -> f32 {
        self.points.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane])
    }

    #[inline(always)]
    fn ceilings<S: Simd>(&self, s: S, at: usize) -> S::F {
        match self.points.ceiling {
            Some(ceiling) => s.load(ceiling, at),
            None => s.splat(f32::INFINITY),
        }
    }
}
