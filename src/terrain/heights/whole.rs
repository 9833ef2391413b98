//! A layer that lies under most of a block, such as the main ground, a sea or the tile under a scan, takes it whole with
//! its own kernel.

use super::collector::Collector;
use crate::batch::{BLOCK, Detail, Found, LaneSet, Points};
use crate::simd::{Floats, Mask, NAN, Scratch, Simd, dispatch};
use crate::terrain::index::pages::Pages;
use crate::terrain::index::points::Source;
use crate::terrain::index::storage::Index;
use crate::terrain::index::tier::{FEW, Tier};
use crate::terrain::layers::layer::Layer;
use crate::terrain::rect::Rect;

/// A shorter block does not repay a search for the layers under it.
const LEAST_BLOCK: usize = 32;

impl<'a> Collector<'a, '_> {
    /// Gives `visit` the tier's pages; or if few of its layers lie under the block, each that does not take it `whole`.
    #[inline(always)]
    pub(super) fn for_each_source(
        &mut self,
        (index, tier): (&'a Index, &'a Tier),
        wanted: LaneSet,
        whole: bool,
        mut visit: impl FnMut(&mut Self, Source<'a>),
    ) {
        let few = tier.pages.as_ref().map(|pages| (pages, self.few_under((index, tier), pages)));
        let (layers, slots) = match &few {
            None => (self.layers, &tier.slots[..]),
            Some((_, Some((slots, len)))) => (self.layers, &slots[..*len]),
            Some((pages, None)) => return visit(self, Source::Pages(pages)),
        };
        for layer in slots.iter().filter_map(|&slot| layers.get(slot)) {
            let rect = &index.extents[layer.slot].rect;
            if !(whole && !layer.tilted && self.visit_whole(layer, rect, wanted)) {
                visit(self, Source::One(layer.slot, rect));
            }
        }
    }

    /// The slots of a tier that lie under a block, and their count, if its points are so close together that those are
    /// few, as a scan's are. Two grids may share a seam, whose points only the tile kernel keeps in the batch.
    #[inline(never)]
    fn few_under(&self, (index, tier): (&Index, &Tier), pages: &Pages) -> Option<([u32; FEW], usize)> {
        let (len, pitch) = (self.len(), pages.layout.pitch());
        let ([x, z], [last_x, last_z]) = (self.point(0), self.point(len - 1));
        // Under a tower, the lists are better bisected than read through.
        let rect = (len >= LEAST_BLOCK
            && !pages.lists.has_towers
            && (last_x - x).abs() + (last_z - z).abs() < pitch)
            .then(|| dispatch!(self.engine, |s| self.around(s)))
            .filter(|rect| rect.sides().iter().all(|&side| side < pitch))?;
        let (mut slots, mut count) = ([0; FEW], 0);
        tier.for_each_meeting(&rect, &index.extents, |slot| {
            if !slots.contains(&slot) {
                (slots[count % FEW], count) = (slot, count + 1);
            }
        });
        (count <= if index.has_grids() { 1 } else { FEW }).then_some((slots, count))
    }

    /// The rectangle around the points that are not NaN.
    #[inline(always)]
    fn around<S: Simd>(&self, s: S) -> Rect {
        let [mut min, mut max] = [[s.splat(f32::INFINITY); 2], [s.splat(f32::NEG_INFINITY); 2]];
        for at in s.vectors(self.len()) {
            for (axis, part) in self.points(s, at).into_iter().enumerate() {
                let part = s.live(at, self.len()).select(part, NAN);
                (min[axis], max[axis]) = (part.min(min[axis]), part.max(max[axis]));
            }
        }
        Rect {
            min: [-s.greatest(-min[0]), -s.greatest(-min[1])],
            max: [s.greatest(max[0]), s.greatest(max[1])],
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
