//! A terrain's surface kernel: takes a block of points through the index, a tier at a time.
//!
//! 1. Grids: the tile kernel, with another grid in each lane.
//! 2. Meshes: each lane walks its list, and each mesh takes the lanes of all its placements.
//! 3. Grids that clamp extend to the lanes that are left.
//! 4. The few lanes in doubt are settled one by one.
//!
//! In a tier of two or three layers, one that lies under most of the block takes it whole.

use super::best::{Best, Source};
use super::fringes::Fringes;
use super::index::Tier;
use super::layer::Layer;
use super::props::Pass;
use super::selection::Layers;
use super::tiles::Job;
use crate::batch::{Detail, Found, LaneSet, Points};
use crate::simd::Engine;

impl Layers<'_> {
    /// The surface under a block of points. `found.layer` gets slots. Gives the [`Best::stacked`] lanes.
    pub(crate) fn sample_block(self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) -> LaneSet {
        let (grids, meshes) = self.terrain.index.by_kind();
        let [doubtful, stacked] = [LaneSet::default(); 2];
        let mut best = Best { engine, layers: self, points: *points, found, blank: true, doubtful, stacked };
        let (mut fringes, mut tiled, mut passed_over) = (Fringes::new(), false, false);
        for tier in grids {
            best.visit(tier, true, |best, source| {
                best.visit_tiles(Job { source, turned: tier.turned > 0, margin: tier.margin }, &mut fringes);
                tiled = true;
            });
        }
        best.weigh_fringes(&fringes);
        for tier in meshes {
            best.visit(tier, true, |best, source| {
                passed_over |= best.visit_props(tier, source, Pass::Floors)
            });
        }
        for tier in meshes.iter().filter(|_| passed_over) {
            best.visit(tier, false, |best, source| _ = best.visit_props(tier, source, Pass::Overhead));
        }
        best.start();
        if !self.terrain.clamping.is_empty() {
            best.extend_grids();
            (tiled, best.stacked) = (true, LaneSet::ALL);
        }
        if points.detail == Detail::Smooth && (tiled || self.terrain.index.grids > 1) {
            best.smooth_grids(tiled);
        }
        if best.doubtful != LaneSet::default() {
            best.settle();
        }
        best.stacked
    }
}

impl Best<'_, '_> {
    /// Gives `by_lists` the tier's pages, or each of its few layers that does not take the block `whole`.
    #[inline(always)]
    fn visit(&mut self, tier: &Tier, whole: bool, mut by_lists: impl FnMut(&mut Self, Source<'_>)) {
        if let Some(pages) = &tier.pages {
            return by_lists(self, Source::Pages(pages, &tier.hull.rect));
        }
        let layers = self.layers;
        for layer in tier.slots.iter().filter_map(|&slot| layers.get(slot)) {
            let rect = &layers.terrain.index.extents[layer.slot as usize].rect;
            if !(whole && self.visit_whole(layer, rect)) {
                by_lists(self, Source::One(layer.slot, rect));
            }
        }
    }

    /// Gives the grids' lanes smooth slopes. A grid's own kernel has done so for `all` but its outermost cells.
    fn smooth_grids(&mut self, all: bool) {
        let is_outermost = |layer: &Layer, own| {
            let cells =
                |axis: usize| -layer.grid().map_or(0.0, |grid| grid.spacing()[axis]) - layer.margins[axis];
            !layer.ground.plan().grown([cells(0), cells(1)]).holds(own)
        };
        for lane in (0..self.len()).filter(|&lane| all && !self.found.height[lane].is_nan()) {
            let grid = self.layers.terrain.at(self.found.layer[lane]).grid();
            grid.into_iter().for_each(|grid| grid.prefetch_ring(self.found.triangle[lane]));
        }
        for lane in (0..self.len()).filter(|&lane| !self.doubtful.has(lane)) {
            let surface = self.found.get(lane);
            if !surface.height.is_nan() {
                let layer = self.layers.terrain.at(self.found.layer[lane]);
                let own = layer.frame.own_point(self.point(lane));
                if all || is_outermost(layer, own) {
                    self.found.set(lane, Some(self.layers.smoothed(layer, own, surface)));
                }
            }
        }
    }

    fn settle(&mut self) {
        self.doubtful.iter().for_each(|lane| {
            let [x, z] = self.point(lane);
            let answer = self.layers.sample_point(x, z, self.ceiling(lane), self.points.detail);
            self.found.set(lane, answer.map(|(surface, _)| surface));
            self.found.layer[lane] = answer.map_or(0, |(_, slot)| slot);
            self.stacked.add(lane, 1);
        });
    }
}
