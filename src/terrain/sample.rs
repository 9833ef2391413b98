//! A block of points against a terrain.
//!
//! Each layer must be given just the lanes over it. A tier of few layers tests the block against each one's
//! rectangle, as does a larger tier if the lanes stand close together; otherwise it looks them up in its bins
//! and groups them by layer. A layer under most of the block takes it whole, one under part of it takes those
//! lanes packed together, and one under a few takes them one by one.

use super::bins::Bins;
use super::index::Tier;
use super::layer::Layer;
use super::plan::{Rect, within};
use super::selection::Layers;
use super::visit::{Room, Visit, VisitScratch};
use crate::batch::{BLOCK, Detail, Found, Points, SurfacePoint};
use crate::ids::LayerId;
use crate::simd::{
    Engine, Floats, Ints, MAX_WIDTH, Mask, NAN, Queue, Scalar, Scratch, Simd, dispatch, set_bits,
};

/// Fewer lanes than this do not repay starting a layer's kernel.
const GROUP: usize = 8;
/// A block within this many bins, over this many of their layers, is not worth looking up lane by lane.
const FEW_BINS: usize = 64;
const FEW_LAYERS: usize = 4;

/// The best answer so far of each lane. `found.layer` holds slots.
struct Best<'a, 'b> {
    engine: Engine,
    layers: Layers<'a>,
    points: Points<'a>,
    found: &'a mut Found<'b>,
    /// No layer has answered yet.
    untouched: bool,
}

/// Where a height is a better answer than the best so far: the highest at or below the ceiling; failing that,
/// the lowest. NaN is no answer.
#[inline(always)]
fn beats<F: Floats>(height: F, best: F, ceiling: F) -> F::M {
    let has_floor = best.le(ceiling);
    (has_floor & height.gt(best) & height.le(ceiling)) | (!has_floor & height.is_number() & !height.ge(best))
}

/// [`beats`], with a tie going to the layer added first.
#[inline(always)]
fn wins(height: f32, id: LayerId, best: f32, best_id: impl Fn() -> LayerId, ceiling: f32) -> bool {
    beats(Scalar.splat(height), Scalar.splat(best), Scalar.splat(ceiling)).0
        || (height == best && id < best_id())
}

impl Layers<'_> {
    /// The surface under a block of points.
    pub(crate) fn sample_block(self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let (len, mut tiers) = (points.x.len(), &self.terrain.index.tiers[..]);
        let base = tiers.first().and_then(|tier| self.base(tier));
        if let Some(layer) = base {
            layer.shape().sample_block(engine, points, found);
            found.layer[..len].fill(layer.slot);
            tiers = &tiers[1..];
        } else {
            found.height[..len].fill(NAN);
        }
        if tiers.is_empty() && self.terrain.clamping.is_empty() {
            return;
        }

        let mut scratch = VisitScratch::new();
        let mut room = Room::new(&mut scratch, len);
        let mut waiting = Scratch::<2, { BLOCK + MAX_WIDTH }>::new();
        let mut waiting = Queue::new(waiting.lanes(len + MAX_WIDTH));
        let mut paired = Scratch::<2, { 2 * BLOCK + MAX_WIDTH }>::new();
        let mut paired = Queue::new(paired.lanes(2 * len + MAX_WIDTH));

        let mut best = Best { engine, layers: self, points: *points, found, untouched: base.is_none() };
        for tier in tiers {
            let Some(bins) = &tier.bins else {
                tier.slots.iter().for_each(|&slot| best.visit_covered(slot, &mut room));
                continue;
            };
            if let Some((slots, count)) = dispatch!(engine, |s| best.few_around(s, bins)) {
                slots[..count].iter().for_each(|&slot| best.visit_covered(slot, &mut room));
                continue;
            }
            best.untouched = false;
            dispatch!(engine, |s| best.look_up(s, bins, &mut waiting));
            while waiting.len > 0 {
                dispatch!(engine, |s| best.pair_up(s, bins, &mut waiting, &mut paired));
                // Pairs are kept while there is room, as larger groups run faster.
                if waiting.len == 0 || paired.len > len {
                    best.visit_pairs(&mut paired, &mut room);
                }
            }
        }
        if !self.terrain.clamping.is_empty() {
            dispatch!(engine, |s| best.extend_grids(s, &mut waiting, &mut paired, &mut room));
        }
    }

    /// [`sample_block`](Self::sample_block) at width one, with the layer's slot. An infinite ceiling is none.
    pub(crate) fn sample_point(
        self,
        x: f32,
        z: f32,
        ceiling: f32,
        detail: Detail,
    ) -> Option<(SurfacePoint, u32)> {
        let mut room = Scratch::<{ Found::LANES }, MAX_WIDTH>::new();
        let mut found = Found::new(room.lanes(1));
        let points = Points { x: &[x], z: &[z], ceiling: Some(&[ceiling]), detail };
        self.sample_block(Engine::Scalar(Scalar), &points, &mut found);
        (!found.height[0].is_nan()).then(|| (found.get(0), found.layer[0]))
    }

    /// The usual main ground: alone in its tier, and with answers that need no change.
    fn base(&self, tier: &Tier) -> Option<&Layer> {
        let layer = self.get(*tier.slots.first()?)?;
        let plain = layer.offset == [0.0; 3] && layer.seams == [0.0; 2] && !layer.clamps();
        (plain && tier.slots.len() == 1).then_some(layer)
    }
}

impl<'a> Best<'a, '_> {
    /// The slots around the block and their count, if both the area and they are few.
    #[inline(always)]
    fn few_around<S: Simd>(&self, s: S, bins: &Bins) -> Option<([u32; FEW_LAYERS], usize)> {
        let Points { x, z, .. } = self.points;
        // The first lanes are enough to tell a scattered block.
        let mut rect = Rect::EMPTY;
        for len in [x.len().min(MAX_WIDTH), x.len()] {
            rect = Rect::around(s, &x[..len], &z[..len]);
            if bins.count_under(&rect) > FEW_BINS {
                return None;
            }
        }
        let (mut slots, mut count) = ([0; FEW_LAYERS], 0);
        bins.for_each_meeting(&rect, &self.layers.terrain.index.rects, |slot| {
            slots[count % FEW_LAYERS] = slot;
            count += 1;
        });
        (count <= FEW_LAYERS).then_some((slots, count))
    }

    /// Gives a layer the lanes that are in its rectangle.
    fn visit_covered(&mut self, slot: u32, room: &mut Room<'_>) {
        let Some(layer) = self.layers.get(slot) else { return };
        let visit = room.visit();
        dispatch!(self.engine, |s| visit.take_covered(s, layer, &self.points));
        if visit.lanes.len * 2 >= self.points.x.len().max(2 * GROUP) {
            self.visit_whole(layer, visit);
        } else {
            self.visit_lanes(layer, visit);
        }
        self.untouched &= visit.lanes.len == 0;
    }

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
        let rects = bytemuck::must_cast_slice(&self.layers.terrain.index.reaches);
        let len = waiting.restart();
        for at in s.vectors(len) {
            let ([lane, list], live) = (waiting.read(s, at), s.live(at, len));
            let (slot, rest) = bins.split(s, live.select(list, 1));
            let point = [s.gather(self.points.x, lane), s.gather(self.points.z, lane)];
            paired.push(s, live & within(s.gather_quads(rects, slot << 2), point), [lane, slot]);
            waiting.push(s, !rest.equals(0), [lane, rest]);
        }
    }

    /// Gives each paired lane to its layer, and empties the queue.
    fn visit_pairs(&mut self, paired: &mut Queue<'_, 2>, room: &mut Room<'_>) {
        // Counted by the slot's low byte, which is enough to spare lone lanes the sorting.
        let mut counts = [0_u16; 256];
        let len = paired.restart();
        paired.columns[1][..len].iter().for_each(|&slot| counts[slot as usize % 256] += 1);
        let grouped = |slot: u32| usize::from(counts[slot as usize % 256]) >= GROUP;
        let pairs = paired.columns[0][..len].iter().zip(&*paired.columns[1]);
        // Taken one by one, each lane would wait for its own cell. A tier's layers tend to be of one kind.
        if pairs.clone().next().is_some_and(|(_, &slot)| self.layers.terrain.at(slot).grid().is_some()) {
            for (&lane, &slot) in pairs.filter(|&(_, &slot)| !grouped(slot)) {
                let point = [self.points.x[lane as usize], self.points.z[lane as usize]];
                self.layers.terrain.at(slot).prefetch(point);
            }
        }
        for pair in 0..len {
            let (lane, slot) = (paired.columns[0][pair], paired.columns[1][pair]);
            if grouped(slot) {
                (paired.columns[0][paired.len], paired.columns[1][paired.len]) = (lane, slot);
                paired.len += 1;
            } else if let Some(layer) = self.layers.get(slot) {
                self.visit_lane(layer, lane as usize);
            }
        }
        while paired.len > 0 {
            let (slot, visit) = (paired.columns[1][0], room.visit());
            dispatch!(self.engine, |s| visit.take_paired(s, slot, paired));
            if let Some(layer) = self.layers.get(slot) {
                self.visit_lanes(layer, visit);
            }
        }
    }

    /// Lets the nearest clamping grids answer the lanes that have no floor and are over no such grid.
    #[inline(always)]
    fn extend_grids<S: Simd>(
        &mut self,
        s: S,
        open: &mut Queue<'_, 2>,
        nearest: &mut Queue<'_, 2>,
        room: &mut Room<'_>,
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
            for layer in self.layers.clamping() {
                least = layer.reach.distance(point).min(least);
            }
            s.store_int(open.columns[1], at, least.gt(s.splat(0.0)).select(least, NAN).to_bits());
            s.store_int(nearest.columns[0], at, point[0].to_bits());
            s.store_int(nearest.columns[1], at, point[1].to_bits());
        }
        let visit = room.visit();
        for layer in self.layers.clamping() {
            visit.lanes.restart();
            for at in s.vectors(open.len) {
                let ([lane, least], [x, z]) = (open.read(s, at), nearest.read(s, at));
                let distance = layer.reach.distance([x.as_float_bits(), z.as_float_bits()]);
                visit.lanes.push(s, s.live(at, open.len) & distance.eq(least.as_float_bits()), [lane]);
            }
            self.visit_lanes(layer, visit);
        }
    }

    /// Runs a layer on the block that [`Visit::take_covered`] left.
    fn visit_whole(&mut self, layer: &Layer, visit: &mut Visit<'_>) {
        let (len, ceiling) = (self.points.x.len(), self.ceiling_for(layer));
        if let Some(ceiling) = ceiling {
            dispatch!(self.engine, |s| for at in s.vectors(len) {
                s.store(visit.ceiling, at, layer.local_ceiling(s.load(ceiling, at)));
            });
        }
        let ceiling = ceiling.map(|_| &visit.ceiling[..len]);
        let points = Points { x: &visit.x[..len], z: &visit.z[..len], ceiling, ..self.points };
        if self.untouched {
            layer.shape().sample_block(self.engine, &points, self.found);
            dispatch!(self.engine, |s| for at in s.vectors(len) {
                s.store(self.found.height, at, s.load(self.found.height, at) + layer.offset[1]);
                s.store_int(self.found.layer, at, s.splat_int(layer.slot));
            });
        } else {
            layer.shape().sample_block(self.engine, &points, &mut visit.found);
            dispatch!(self.engine, |s| self.merge(s, layer, &visit.found));
        }
    }

    #[inline(always)]
    fn merge<S: Simd>(&mut self, s: S, layer: &Layer, new: &Found<'_>) {
        let len = self.points.x.len();
        for at in s.vectors(len) {
            let (height, best) = (s.load(new.height, at) + layer.offset[1], s.load(self.found.height, at));
            let mut better = beats(height, best, self.ceilings(s, at));
            for lane in set_bits((height.eq(best) & s.live(at, len)).bits()) {
                let earlier = layer.id < self.layers.terrain.at(self.found.layer[at + lane]).id;
                better = better | s.mask(u32::from(earlier) << lane);
            }
            let found = &mut *self.found;
            s.store(found.height, at, better.select(height, best));
            s.store_int(found.layer, at, better.select(s.splat_int(layer.slot), s.load_int(found.layer, at)));
            if self.points.detail != Detail::Height {
                s.store(found.slope_x, at, better.select(s.load(new.slope_x, at), s.load(found.slope_x, at)));
                s.store(found.slope_z, at, better.select(s.load(new.slope_z, at), s.load(found.slope_z, at)));
                let triangle = better.select(s.load_int(new.triangle, at), s.load_int(found.triangle, at));
                s.store_int(found.triangle, at, triangle);
            }
        }
    }

    /// Runs a layer on the listed lanes.
    fn visit_lanes(&mut self, layer: &Layer, visit: &mut Visit<'_>) {
        let (len, ceiling) = (visit.lanes.len, self.ceiling_for(layer));
        if len < GROUP {
            visit.lanes.columns[0][..len].iter().for_each(|&lane| self.visit_lane(layer, lane as usize));
            return;
        }
        dispatch!(self.engine, |s| visit.pack(s, layer, &self.points, ceiling));
        let ceiling = ceiling.map(|_| &visit.ceiling[..len]);
        let points = Points { x: &visit.x[..len], z: &visit.z[..len], ceiling, ..self.points };
        layer.shape().sample_block(self.engine, &points, &mut visit.found);
        let Found { height, slope_x, slope_z, triangle, .. } = &visit.found;
        for (at, &lane) in visit.lanes.columns[0][..len].iter().enumerate() {
            let height = height[at] + layer.offset[1];
            let spot =
                SurfacePoint { height, slope_x: slope_x[at], slope_z: slope_z[at], triangle: triangle[at] };
            self.offer(layer, lane as usize, spot);
        }
    }

    #[inline]
    fn visit_lane(&mut self, layer: &Layer, lane: usize) {
        let Points { x, z, detail, .. } = self.points;
        if let Some(spot) = layer.sample_point([x[lane], z[lane]], self.ceiling(lane), detail) {
            self.offer(layer, lane, spot);
        }
    }

    #[inline(always)]
    fn offer(&mut self, layer: &Layer, lane: usize, spot: SurfacePoint) {
        let best_id = || self.layers.terrain.at(self.found.layer[lane]).id;
        if wins(spot.height, layer.id, self.found.height[lane], best_id, self.ceiling(lane)) {
            self.found.set(lane, Some(spot));
            self.found.layer[lane] = layer.slot;
        }
    }

    /// The ceilings, if there are any and the layer heeds them.
    fn ceiling_for(&self, layer: &Layer) -> Option<&'a [f32]> {
        self.points.ceiling.filter(|_| layer.shape().has_storeys())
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
