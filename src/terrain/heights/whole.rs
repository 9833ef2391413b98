//! A layer that lies under most of a block, such as the main ground or a sea, takes it whole with its own kernel.

use super::collector::Collector;
use crate::batch::{BLOCK, Detail, Found, LaneSet, Points};
use crate::simd::{Floats, Mask, NAN, Scratch, Simd, dispatch};
use crate::terrain::index::points::Source;
use crate::terrain::index::storage::Index;
use crate::terrain::index::tier::Tier;
use crate::terrain::layers::layer::Layer;
use crate::terrain::rect::Rect;

impl<'a> Collector<'a, '_> {
    /// Gives `visit` the tier's pages, or else each of its few layers that does not take the block `whole`.
    #[inline(always)]
    pub(super) fn for_each_source(
        &mut self,
        (index, tier): (&'a Index, &'a Tier),
        wanted: LaneSet,
        whole: bool,
        mut visit: impl FnMut(&mut Self, Source<'a>),
    ) {
        if let Some(pages) = &tier.pages {
            return visit(self, Source::Pages(pages));
        }
        let layers = self.layers;
        for layer in tier.slots.iter().filter_map(|&slot| layers.get(slot)) {
            let rect = &index.extents[layer.slot].rect;
            if !(whole && !layer.tilted && self.visit_whole(layer, rect, wanted)) {
                visit(self, Source::One(layer.slot, rect));
            }
        }
    }

    /// Gives a layer the block, and says so, unless fewer than half of the lanes are `wanted` and in its rectangle.
    fn visit_whole(&mut self, layer: &Layer, rect: &Rect, wanted: LaneSet) -> bool {
        let (len, transform, engine, mut points) = (self.len(), &layer.transform, self.engine, self.points);
        if points.detail == Detail::Smooth && layer.grid().is_some() {
            // Those come last, as they see across seams.
            points.detail = Detail::Face;
        }
        let as_it_is =
            self.blank && !transform.is_turned() && transform.offset == [0.0; 3] && !layer.clamps();
        if as_it_is {
            layer.shape().sample_block(engine, &points, self.found);
            self.found.layer[..len].fill(layer.slot);
            self.blank = false;
        } else if 2 * wanted.len() >= len
            && 2 * dispatch!(engine, |s| self.count_within(s, rect, wanted)) >= len
        {
            self.visit_placed(layer, points.detail);
        } else {
            return false;
        }
        if layer.shape().has_storeys() {
            self.stacked = LaneSet::ALL;
        } else if self.layers.has_seams() || (!as_it_is && layer.has_rounded_border()) {
            dispatch!(engine, |s| self.doubt_borders(s, layer));
        }
        true
    }

    #[inline(always)]
    fn count_within<S: Simd>(&self, s: S, rect: &Rect, wanted: LaneSet) -> usize {
        let mut count = 0;
        for at in s.vectors(self.len()) {
            count += (rect.contains(self.points(s, at)) & s.live(at, self.len()) & s.mask(wanted.bits(at)))
                .count();
        }
        count
    }

    #[inline(never)]
    fn visit_placed(&mut self, layer: &Layer, detail: Detail) {
        let (len, rect, turned) = (self.len(), layer.ground.rect(), layer.transform.is_turned());
        let mut room = Scratch::<{ 3 + Found::LANES }, BLOCK>::new();
        let [x, z, ceiling, found @ ..] = room.lanes(len);
        let (mut found, given) =
            (Found::new(found), self.points.ceiling.filter(|_| layer.shape().has_storeys()));
        dispatch!(self.engine, |s| {
            let frame = layer.transform.splat(s);
            for at in s.vectors(len) {
                let own = frame.own_point(self.points(s, at), turned);
                // A grid that clamps must not extend yet.
                s.store(x, at, rect.contains(own).select(own[0], NAN));
                s.store(z, at, own[1]);
                if let Some(given) = given {
                    s.store(ceiling, at, frame.own_ceiling(s.load(given, at), turned));
                }
            }
        });
        let points = Points { x: &x[..len], z: &z[..len], ceiling: given.map(|_| &ceiling[..len]), detail };
        layer.shape().sample_block(self.engine, &points, &mut found);
        dispatch!(self.engine, |s| {
            let (frame, slots) = (layer.transform.splat(s), s.splat_int(layer.slot));
            for at in s.vectors(len) {
                let mut new = found.load(s, at);
                new.height = frame.world_height(new.height);
                if turned {
                    new.slopes = frame.world_slopes(if layer.transform.is_stretched() {
                        frame.stretched(new.slopes)
                    } else {
                        new.slopes
                    });
                }
                self.merge(s, at, new, slots);
            }
        });
        self.blank = false;
    }

    /// A lane within the tolerance of a grid's border may be on a seam, or within its reach.
    #[inline(always)]
    fn doubt_borders<S: Simd>(&mut self, s: S, layer: &Layer) {
        let (rect, frame, turned) =
            (layer.ground.rect(), layer.transform.splat(s), layer.transform.is_turned());
        let (outer, Rect { min, max }) =
            (rect.grown(layer.tolerances), rect.grown(layer.tolerances.map(|tolerance| -tolerance)));
        for at in s.vectors(self.len()) {
            let own @ [x, z] = frame.own_point(self.points(s, at), turned);
            let inner =
                x.gt(s.splat(min[0])) & x.lt(s.splat(max[0])) & z.gt(s.splat(min[1])) & z.lt(s.splat(max[1]));
            if (!inner).any() {
                self.doubtful.add(at, (!inner & outer.contains(own) & s.live(at, self.len())).bits());
            }
        }
    }
}
