//! A layer that lies under most of a block, such as the main ground or a sea, takes it whole with its own kernel.

use super::best::Best;
use super::layer::Layer;
use super::plan::Rect;
use crate::batch::{BLOCK, Found, LaneSet, Points};
use crate::grid::HeightGrid;
use crate::simd::{Floats, Mask, NAN, Scratch, Simd, dispatch};

impl Best<'_, '_> {
    /// Gives a layer the block, and says so, unless fewer than half of the lanes are in its rectangle.
    pub(super) fn visit_whole(&mut self, layer: &Layer, rect: &Rect) -> bool {
        let (len, frame, engine) = (self.len(), &layer.frame, self.engine);
        let as_it_is = self.blank && !frame.is_turned() && frame.offset == [0.0; 3] && !layer.clamps();
        if as_it_is {
            layer.shape().sample_block(engine, &self.points, self.found);
            self.found.layer[..len].fill(layer.slot);
            self.blank = false;
        } else if 2 * dispatch!(engine, |s| self.count_within(s, rect)) >= len {
            self.visit_placed(layer);
        } else {
            return false;
        }
        let reaches_beyond = |grid: &HeightGrid| {
            (0..2).zip(grid.axes()).any(|(axis, lines)| layer.reach(grid, axis) != [lines.origin, lines.end])
        };
        if layer.shape().has_storeys() {
            self.stacked = LaneSet::ALL;
        } else if self.layers.terrain.index.grids > 1
            || !as_it_is && layer.grid().is_some_and(|grid| reaches_beyond(grid))
        {
            dispatch!(engine, |s| self.doubt_borders(s, layer));
        }
        true
    }

    #[inline(always)]
    fn count_within<S: Simd>(&self, s: S, rect: &Rect) -> usize {
        let mut count = 0;
        for at in s.vectors(self.len()) {
            count += (rect.contains(self.points(s, at)) & s.live(at, self.len())).count();
        }
        count
    }

    #[inline(never)]
    fn visit_placed(&mut self, layer: &Layer) {
        let (len, plan, turned) = (self.len(), layer.ground.plan(), layer.frame.is_turned());
        let mut room = Scratch::<{ 3 + Found::LANES }, BLOCK>::new();
        let [x, z, ceiling, found @ ..] = room.lanes(len);
        let (mut found, given) =
            (Found::new(found), self.points.ceiling.filter(|_| layer.shape().has_storeys()));
        dispatch!(self.engine, |s| {
            let frame = layer.frame.splat(s);
            for at in s.vectors(len) {
                let own = frame.own_plan(self.points(s, at), turned);
                // A grid that clamps must not extend yet.
                s.store(x, at, plan.contains(own).select(own[0], NAN));
                s.store(z, at, own[1]);
                if let Some(given) = given {
                    s.store(ceiling, at, frame.own_ceiling(s.load(given, at), turned));
                }
            }
        });
        let points =
            Points { x: &x[..len], z: &z[..len], ceiling: given.map(|_| &ceiling[..len]), ..self.points };
        layer.shape().sample_block(self.engine, &points, &mut found);
        dispatch!(self.engine, |s| {
            let (frame, slots) = (layer.frame.splat(s), s.splat_int(layer.slot));
            for at in s.vectors(len) {
                let mut new = found.load(s, at);
                new.height = frame.world_height(new.height);
                new.slopes = if turned { frame.world_slopes(new.slopes) } else { new.slopes };
                self.merge(s, at, new, slots);
            }
        });
        self.blank = false;
    }

    /// A lane within the margin of a grid's border may be on a seam, or within its reach.
    #[inline(always)]
    fn doubt_borders<S: Simd>(&mut self, s: S, layer: &Layer) {
        let (plan, frame, turned) = (layer.ground.plan(), layer.frame.splat(s), layer.frame.is_turned());
        let (outer, Rect { min, max }) =
            (plan.grown(layer.margins), plan.grown(layer.margins.map(|margin| -margin)));
        for at in s.vectors(self.len()) {
            let own @ [x, z] = frame.own_plan(self.points(s, at), turned);
            let inner =
                x.gt(s.splat(min[0])) & x.lt(s.splat(max[0])) & z.gt(s.splat(min[1])) & z.lt(s.splat(max[1]));
            if (!inner).any() {
                self.doubtful.add(at, (!inner & outer.contains(own) & s.live(at, self.len())).bits());
            }
        }
    }
}
