//! A terrain's surface kernel: takes a block of points through the index, a tier at a time.
//!
//! 1. Grids: the tile kernel, with another grid in each lane.
//! 2. Meshes: the broad phase makes pairs, and the mesh kernel answers them with another mesh in each lane.
//! 3. Grids that clamp extend to the lanes that are left.
//! 4. Lanes that ended on a grid get smooth normals, if those are wanted.
//! 5. The few lanes that f32 left in doubt are settled one by one.
//!
//! If only two or three of a tier's layers lie under the block, one that is under most of it takes it whole.

use super::borders::Borders;
use super::collector::Collector;
use crate::batch::{Detail, Found, LaneSet, Points, Storeys};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};
use crate::terrain::index::tier::Tier;
use crate::terrain::layers::selection::Layers;

impl Layers<'_> {
    /// The surface under a block of points. `found.layer` gets slots. Given `storeys`, it gives the lanes that are stacked.
    pub(crate) fn sample_block(
        self,
        engine: Engine,
        points: &Points<'_>,
        storeys: Option<Storeys>,
        found: &mut Found<'_>,
    ) -> LaneSet {
        let [doubtful, stacked] = [LaneSet::default(); 2];
        let mut collector = Collector {
            engine,
            layers: self,
            points: *points,
            storeys,
            found,
            blank: true,
            doubtful,
            stacked,
        };
        collector.visit_grids();
        if self.tiers(&self.terrain.meshes.index).next().is_some() {
            collector.visit_meshes();
        }
        collector.start();
        if !self.terrain.clamping.is_empty() {
            collector.extend_grids();
            collector.stacked = LaneSet::ALL;
        }
        if points.detail == Detail::Smooth && self.has_grids() {
            collector.smooth_grids();
        }
        if collector.doubtful != LaneSet::default() {
            collector.settle();
        }
        collector.stacked
    }
}

impl Collector<'_, '_> {
    #[inline(never)]
    fn visit_grids(&mut self) {
        let (index, mut borders) = (&self.layers.terrain.grids.index, Borders::new());
        let mut tiers = self.layers.tiers(index);
        while let Some(tier) = tiers.next() {
            // A sea lies under most of the land. A grid is skipped there only with all that follow it, and only away from the
            // borders of the others, as any may help to close a seam.
            let top = |tier: &Tier| tier.hull(&index.extents).top;
            let (later, mut wanted) =
                (tiers.clone().map(top).fold(f32::NEG_INFINITY, f32::max), LaneSet::ALL);
            if !self.blank {
                let above = dispatch!(self.engine, |s| self.lanes_above(s, later.max(top(tier))));
                wanted = LaneSet::first(self.len()).without(above.without(borders.touched()));
                if wanted == LaneSet::default() {
                    break;
                }
            }
            self.for_each_source((index, tier), wanted, true, |collector, source| {
                collector.visit_tiles((tier, later), source, wanted, &mut borders);
            });
        }
        self.resolve_borders(&borders);
    }

    /// The lanes to which nothing at or below this height matters.
    #[inline(always)]
    fn lanes_above<S: Simd>(&self, s: S, height: f32) -> LaneSet {
        let mut lanes = LaneSet::default();
        for at in s.vectors(self.len()) {
            lanes.add(at, self.floors(s, at).gt(s.splat(height)).bits());
        }
        lanes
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
