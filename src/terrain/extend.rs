//! Lets the nearest clamping grid answer the lanes that have no floor and are over no such grid.

use super::best::{Best, Source};
use super::plan::Rect;
use super::tiles::Job;
use crate::batch::BLOCK;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Queue, Scratch, Simd, dispatch, set_bits};

/// In place of a slot: several grids are as near.
const TIED: u32 = u32::MAX;

impl Best<'_, '_> {
    #[inline(never)]
    pub(super) fn extend_grids(&mut self) {
        let mut room = Scratch::<3, { BLOCK + MAX_WIDTH }>::new();
        let [lanes, slots, inland] = room.lanes(self.len() + MAX_WIDTH);
        let (nearest, inland) = (&mut Queue::new([lanes, slots]), &mut Queue::new([inland]));
        dispatch!(self.engine, |s| for at in s.vectors(self.len()) {
            let ([x, z], floor) =
                (self.points(s, at), s.load(self.found.height, at).le(self.ceilings(s, at)));
            inland.push(
                s,
                s.live(at, self.len()) & !floor & x.is_finite() & z.is_finite(),
                [s.lane_numbers(at)],
            );
        });
        if inland.len == 0 {
            return;
        }
        self.look_up_edges(inland, nearest);
        if inland.len > 0 {
            let hull = self.layers.clamping_hull();
            dispatch!(self.engine, |s| self.try_every_grid(s, &hull, inland, nearest));
        }
        let turned = self.layers.terrain.index.by_kind().0.iter().any(|tier| tier.turned > 0);
        self.run_rounds(Job { source: Source::One(0, &Rect::EMPTY), turned }, nearest, false, None);
    }

    /// Moves each lane to `nearest` if one grid is at the nearest point of the rectangle around them all. Leaves
    /// those where none is, and drops those that a grid spans.
    fn look_up_edges(&mut self, lanes: &mut Queue<'_, 1>, nearest: &mut Queue<'_, 2>) {
        let (hull, index) = (self.layers.terrain.clamping_hull(), &self.layers.terrain.index);
        let tiers = index.by_kind().0;
        'lanes: for row in 0..lanes.restart() {
            let lane = lanes.columns[0][row];
            let (point, mut found) = (self.point(lane as usize), 0);
            let edge = hull.nearest_to(point);
            for tier in tiers {
                for &slot in tier.slots_at(edge) {
                    let Some(layer) = self.layers.get(slot).filter(|layer| layer.clamps()) else { continue };
                    let own =
                        index.extents[slot as usize].rect.holds(point).then(|| layer.frame.own_point(point));
                    if let Some(own) = own.filter(|&own| layer.is_near(own)) {
                        self.doubtful.add(lane as usize, u32::from(!layer.spans(own)));
                        continue 'lanes;
                    }
                    if layer.cover.holds(edge) {
                        found = if found == 0 { slot } else { TIED };
                    }
                }
            }
            match found {
                TIED => self.doubtful.add(lane as usize, 1),
                0 => {
                    lanes.columns[0][lanes.len] = lane;
                    lanes.len += 1;
                }
                slot => {
                    (nearest.columns[0][nearest.len], nearest.columns[1][nearest.len]) = (lane, slot);
                    nearest.len += 1;
                }
            }
        }
    }

    /// Finds the nearest grid of the lanes in a bay or a lake of the map.
    #[inline(always)]
    fn try_every_grid<S: Simd>(
        &mut self,
        s: S,
        hull: &Rect,
        lanes: &Queue<'_, 1>,
        nearest: &mut Queue<'_, 2>,
    ) {
        let mut room = Scratch::<4, BLOCK>::new();
        let [x, z, least, slots] = room.lanes(lanes.len);
        let slots: &mut [u32] = bytemuck::must_cast_slice_mut(slots);
        for at in s.vectors(lanes.len) {
            let [lanes] = lanes.read(s, at);
            let edge = hull.nearest([s.gather(self.points.x, lanes), s.gather(self.points.z, lanes)]);
            s.store(x, at, edge[0]);
            s.store(z, at, edge[1]);
            s.store(least, at, s.splat(f32::INFINITY));
        }
        for layer in self.layers.clamping() {
            for at in s.vectors(lanes.len) {
                let (distance, old) =
                    (layer.cover.distance([s.load(x, at), s.load(z, at)]), s.load(least, at));
                let slot = (!distance.eq(old)).select(s.load_int(slots, at), TIED);
                s.store_int(slots, at, distance.lt(old).select(s.splat_int(layer.slot), slot));
                s.store(least, at, distance.min(old));
            }
        }
        for at in s.vectors(lanes.len) {
            let (slots, live) = (s.load_int(slots, at), s.live(at, lanes.len));
            for row in set_bits((live & slots.equals(TIED)).bits()) {
                self.doubtful.add(lanes.columns[0][at + row] as usize, 1);
            }
            nearest.push(s, live & !slots.equals(TIED), [lanes.read(s, at)[0], slots]);
        }
    }
}
