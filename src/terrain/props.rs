//! Placed meshes under a block of points in any order.
//!
//! A lane that the occupancy bitmap lets through walks its page's list, highest top first, and passes over
//! the layers whose boxes cannot hold a better answer. A lane that stops at one is moved into that layer's
//! coordinates. The lanes of all placements of one mesh then go through its kernel together.

use super::best::{Best, Source};
use super::index::{Extent, Record, Tier};
use super::placement::Frame;
use super::plan::within;
use crate::batch::{BLOCK, Found, Points};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Queue, Scratch, Simd, dispatch};

/// Fewer lanes than this do not repay starting a mesh's kernel.
const GROUP: usize = 4;
const ROOM: usize = BLOCK + MAX_WIDTH;

/// Layers wholly overhead matter only to a lane that finds no floor, so they get a pass of their own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Floors,
    Overhead,
}

/// Lane, list, x, z, ceiling, and the best floor so far or minus infinity.
type Walking<'a> = Queue<'a, 6>;
/// Lane, slot, and the rest of the list.
type Stopped<'a> = Queue<'a, 3>;

impl Best<'_, '_> {
    /// Gives each lane to the meshes that a source lists for it. Says whether a lane with no floor passed over one.
    pub(super) fn visit_props(&mut self, tier: &Tier, source: Source<'_>, pass: Pass) -> bool {
        self.start();
        let mut room = Scratch::<1, ROOM>::new();
        let near = &mut Queue::new(room.lanes(self.len() + MAX_WIDTH));
        dispatch!(self.engine, |s| self.find_near(s, tier, source, pass, near));
        if near.len == 0 {
            return false;
        }
        let mut room = Scratch::<9, ROOM>::new();
        let mut passed_over = false;
        let [lanes, slots, rest, walking @ ..] = room.lanes(near.len + MAX_WIDTH);
        let (walking, stopped) = (&mut Queue::new(walking), &mut Queue::new([lanes, slots, rest]));
        dispatch!(self.engine, |s| self.look_up_props(s, source, near, walking));
        while walking.len > 0 {
            passed_over |= dispatch!(self.engine, |s| self.walk(s, source, pass, walking, stopped));
            if stopped.len > 0 {
                self.sample_props(stopped);
                dispatch!(self.engine, |s| self.resume(s, stopped, walking));
            }
        }
        passed_over
    }

    /// Queues the lanes that may be over a layer.
    #[inline(always)]
    fn find_near<S: Simd>(
        &mut self,
        s: S,
        tier: &Tier,
        source: Source<'_>,
        pass: Pass,
        near: &mut Queue<'_, 1>,
    ) {
        for at in s.vectors(self.len()) {
            let point = self.points(s, at);
            let mut wanted = source.covers(point) & s.live(at, self.len());
            if pass == Pass::Overhead {
                wanted = wanted & !s.load(self.found.height, at).le(self.ceilings(s, at));
            }
            if let Some(occupancy) = &tier.occupancy
                && wanted.any()
            {
                wanted = wanted & occupancy.may_hold(s, point);
            }
            self.stacked.add(at, wanted.bits());
            near.push(s, wanted, [s.lane_numbers(at)]);
        }
    }

    #[inline(always)]
    fn look_up_props<S: Simd>(
        &self,
        s: S,
        source: Source<'_>,
        near: &Queue<'_, 1>,
        walking: &mut Walking<'_>,
    ) {
        for at in s.vectors(near.len) {
            let [lanes] = near.read(s, at);
            let (point, ceiling) = self.gather(s, lanes);
            let lists = source.lists_at(s, point, s.live(at, near.len));
            let row = row(lanes, lists, point, ceiling, s.gather(self.found.height, lanes));
            walking.push_first(s, S::WIDTH.min(near.len - at), row);
        }
    }

    /// Takes each lane down its list until it stops at a layer, or none is left.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        s: S,
        source: Source<'_>,
        pass: Pass,
        walking: &mut Walking<'_>,
        stopped: &mut Stopped<'_>,
    ) -> bool {
        let (extents, mut passed_over) =
            (bytemuck::must_cast_slice(&self.layers.terrain.index.extents), false);
        while walking.len > 0 {
            let len = walking.restart();
            for at in s.vectors(len) {
                let ([lanes, list, x, z, ceiling, floor], live) = (walking.read(s, at), s.live(at, len));
                let (slots, rest) = source.lists().split(s, live.select(list, 0));
                let [rect, [bottom, top, ..]] = s.gather_records(extents, slots * Extent::FLOATS);
                let open = live & top.ge(floor.as_float_bits());
                let over = open & within(rect, [x.as_float_bits(), z.as_float_bits()]);
                let overhead = over & bottom.gt(ceiling.as_float_bits());
                let stops = if pass == Pass::Overhead { overhead } else { over ^ overhead };
                passed_over |= (overhead & !floor.as_float_bits().is_finite()).any();
                stopped.push(s, stops, [lanes, slots, rest]);
                walking.push(s, open & !stops & !rest.equals(0), [lanes, rest, x, z, ceiling, floor]);
            }
        }
        passed_over
    }

    /// Sends the stopped lanes on, with their new floors.
    #[inline(always)]
    fn resume<S: Simd>(&self, s: S, stopped: &mut Stopped<'_>, walking: &mut Walking<'_>) {
        let len = stopped.restart();
        for at in s.vectors(len) {
            let [lanes, _, rest] = stopped.read(s, at);
            let more = s.live(at, len) & !rest.equals(0);
            if more.any() {
                let (point, ceiling) = self.gather(s, lanes);
                walking.push(s, more, row(lanes, rest, point, ceiling, s.gather(self.found.height, lanes)));
            }
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, s: S, lanes: S::I) -> ([S::F; 2], S::F) {
        let ceilings = match self.points.ceiling {
            Some(ceilings) => s.gather(ceilings, lanes),
            None => s.splat(f32::INFINITY),
        };
        ([s.gather(self.points.x, lanes), s.gather(self.points.z, lanes)], ceilings)
    }

    /// Answers each stopped lane from its layer.
    #[inline(never)]
    fn sample_props(&mut self, stopped: &Stopped<'_>) {
        // Sorting by the mesh's address brings its placements together. The row is in the low byte.
        let (mut keys, mut len) = ([0_u64; BLOCK], 0);
        for (row, &slot) in (0..).zip(&stopped.columns[1][..stopped.len]) {
            if let Some(layer) = self.layers.get(slot) {
                keys[len] = (layer.ground.address() as u64) << 8 | row;
                len += 1;
            }
        }
        keys[..len].sort_unstable();

        let mut room = Scratch::<{ 5 + Found::LANES }, ROOM>::new();
        let [lanes, slots, x, z, ceiling, found @ ..] = room.lanes(len + MAX_WIDTH);
        let (mut found, [lanes, slots]) = (Found::new(found), Queue::new([lanes, slots]).columns);
        for (at, row) in keys[..len].iter().map(|&key| usize::from(key as u8)).enumerate() {
            (lanes[at], slots[at]) = (stopped.columns[0][row], stopped.columns[1][row]);
        }
        let records = bytemuck::must_cast_slice(&self.layers.terrain.index.records);
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let ((point, limit), slots) = (self.gather(s, s.load_int(lanes, at)), s.load_int(slots, at));
            let [[_, _, offset_x, offset_z], [cos, sin, scale, y]] =
                s.gather_records(records, slots * Record::FLOATS + 4);
            let frame = Frame { offset: [offset_x, y, offset_z], cos, sin, scale };
            let own = frame.own_plan(point, true);
            s.store(x, at, own[0]);
            s.store(z, at, own[1]);
            s.store(
                ceiling,
                at,
                if self.points.ceiling.is_some() { frame.own_ceiling(limit, true) } else { limit },
            );
        });

        let (terrain, detail, mut first) = (self.layers.terrain, self.points.detail, 0);
        for group in keys[..len].chunk_by(|a, b| a >> 8 == b >> 8) {
            let (rows, mesh) = (first..first + group.len(), terrain.at(slots[first]).shape());
            if group.len() < GROUP {
                rows.clone()
                    .for_each(|at| found.set(at, mesh.sample_point(x[at], z[at], ceiling[at], detail)));
            } else {
                let ceiling = self.points.ceiling.map(|_| &ceiling[rows.clone()]);
                let points = Points { x: &x[rows.clone()], z: &z[rows.clone()], ceiling, detail };
                mesh.sample_block(
                    self.engine,
                    &points,
                    &mut found.lanes(first..first + group.len().next_multiple_of(MAX_WIDTH)),
                );
            }
            first = rows.end;
        }
        for at in (0..len).filter(|&at| !found.height[at].is_nan()) {
            self.offer(lanes[at] as usize, terrain.at(slots[at]).in_world(found.get(at)), slots[at]);
        }
    }
}

#[inline(always)]
fn row<F: Floats>(lanes: F::I, lists: F::I, [x, z]: [F; 2], ceiling: F, best: F) -> [F::I; 6] {
    let floor = best.le(ceiling).select(best, f32::NEG_INFINITY);
    [lanes, lists, x.to_bits(), z.to_bits(), ceiling.to_bits(), floor.to_bits()]
}
