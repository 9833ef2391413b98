//! Lets the nearest clamping grid answer the lanes that have no floor and are over no such grid.

use super::collector::Collector;
use super::tiles::Job;
use crate::batch::BLOCK;
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, Queue, Scratch, Simd, dispatch, set_bits};
use crate::terrain::index::lists::Lists;
use crate::terrain::rect::Rect;

/// In place of a slot: several grids are as near.
const TIED: u32 = u32::MAX;
/// In place of a slot: a grid that clamps is over the lane, so none extends.
const SPANNED: u32 = u32::MAX - 1;

impl Collector<'_, '_> {
    #[inline(never)]
    pub(crate) fn extend_grids(&mut self) {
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
        let tiers = || self.layers.terrain.grids.index.tiers.iter();
        let (turned, tolerance) =
            (tiers().any(|tier| tier.turned > 0), tiers().map(|tier| tier.tolerance).fold(0.0, f32::max));
        self.run_rounds(
            Job { lists: Lists::NONE, filtered: false, turned, tolerance, later: f32::INFINITY },
            nearest,
            false,
            None,
        );
    }

    /// Moves each lane to `nearest` if one grid is at the nearest point of the rectangle around them all. Leaves
    /// those where none is, and drops those that a grid spans.
    fn look_up_edges(&mut self, lanes: &mut Queue<'_, 1>, nearest: &mut Queue<'_, 2>) {
        let (hull, len) = (self.layers.terrain.clamping_hull(), lanes.restart());
        let mut room = Scratch::<6, BLOCK>::new();
        let [x, z, edge_x, edge_z, lists, found] = room.lanes(len);
        let [lists, found] = [lists, found].map(bytemuck::must_cast_slice_mut::<f32, u32>);
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let [lanes] = lanes.read(s, at);
            let point = [s.gather(self.points.x, lanes), s.gather(self.points.z, lanes)];
            let edge = hull.nearest(point);
            s.store(x, at, point[0]);
            s.store(z, at, point[1]);
            s.store(edge_x, at, edge[0]);
            s.store(edge_z, at, edge[1]);
        });
        for tier in self.layers.tiers(&self.layers.terrain.grids.index) {
            if let Some(pages) = &tier.pages {
                dispatch!(self.engine, |s| for at in s.vectors(len) {
                    let [buckets, _] = pages.hash().of_points([s.load(edge_x, at), s.load(edge_z, at)]);
                    s.store_int(lists, at, pages.read_buckets(s, buckets)[0]);
                });
            }
            for (row, found) in found[..len].iter_mut().enumerate() {
                for &slot in tier.slots_in(&[lists[row], 0]) {
                    *found = self.try_edge(slot, [x[row], z[row]], [edge_x[row], edge_z[row]], *found);
                }
            }
        }
        dispatch!(self.engine, |s| for at in s.vectors(len) {
            let ([row], found, live) = (lanes.read(s, at), s.load_int(found, at), s.live(at, len));
            for tied in set_bits((live & found.equals(TIED)).bits()) {
                self.doubtful.add(s.spill_int(row)[tied] as usize, 1);
            }
            lanes.push(s, live & found.equals(0), [row]);
            nearest.push(
                s,
                live & !(found.equals(0) | found.equals(TIED) | found.equals(SPANNED)),
                [row, found],
            );
        });
    }

    /// What is known of a lane's nearest grid, once a slot has been tried as well.
    #[inline(always)]
    fn try_edge(&self, slot: u32, point: [f32; 2], edge: [f32; 2], found: u32) -> u32 {
        let Some(layer) = self.layers.get(slot).filter(|layer| layer.clamps()) else { return found };
        if self.layers.terrain.grids.index.extents[slot].rect.holds(point) {
            match layer.transform.own_point(point) {
                own if layer.spans(own) => return SPANNED,
                // It may be in a gap between tiles.
                own if layer.is_near(own) => return TIED,
                _ => {}
            }
        }
        match (self.layers.cover(layer).holds(edge), found) {
            (true, 0) => slot,
            (false, _) | (_, SPANNED) => found,
            _ => TIED,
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
                    (self.layers.cover(layer).distance([s.load(x, at), s.load(z, at)]), s.load(least, at));
                let slot = (!distance.eq(old)).select(s.load_int(slots, at), TIED);
                s.store_int(slots, at, distance.lt(old).select(s.splat_int(layer.slot), slot));
                s.store(least, at, distance.min(old));
            }
        }
        for at in s.vectors(lanes.len) {
            let (slots, live) = (s.load_int(slots, at), s.live(at, lanes.len));
            for row in set_bits((live & slots.equals(TIED)).bits()) {
                self.doubtful.add(lanes.rows(lanes.len)[0][at + row] as usize, 1);
            }
            nearest.push(s, live & !slots.equals(TIED), [lanes.read(s, at)[0], slots]);
        }
    }
}
