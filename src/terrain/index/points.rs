//! The broad phase of a block of points.

use super::base::Bases;
use super::lists::Lists;
use super::pages::Pages;
use super::pairs::{ANY_PAGE, Volumes, Walking};
use crate::batch::LaneSet;
use crate::simd::{Floats, Ints, Mask, Simd};
use crate::terrain::rect::{Rect, within};

/// Where points get their lists of layers from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Pages(&'a Pages),
    /// One slot of a tier that is too small for pages, and its rectangle.
    One(u32, &'a Rect),
}

impl<'a> Source<'a> {
    /// Writes the list at each `wanted` point, and an empty one elsewhere; and the point's part of its page. Hashing is one
    /// loop and reading another, so that many vectors of each are in flight.
    #[inline(always)]
    pub(crate) fn find_lists<S: Simd>(
        self,
        s: S,
        [x, z]: [&[f32]; 2],
        wanted: LaneSet,
        [lists, parts]: [&mut [u32]; 2],
    ) {
        let (wanted, room) =
            (wanted.without(wanted.without(LaneSet::first(x.len()))), x.len().next_multiple_of(S::WIDTH));
        let (lists, parts) = (&mut lists[..room], &mut parts[..room]);
        match self {
            Self::One(slot, rect) => {
                for at in s.vectors(room) {
                    let inside = rect.contains([s.load(x, at), s.load(z, at)]) & s.mask(wanted.bits(at));
                    s.store_int(lists, at, inside.select(s.splat_int(slot), 0));
                }
            }
            Self::Pages(pages) => {
                let (hash, rect, mut any) = (pages.hash(), pages.hull.whole.rect, s.mask(0));
                for at in s.vectors(room) {
                    let point = [s.load(x, at), s.load(z, at)];
                    let ([buckets, part], inside) =
                        (hash.of_points(point), rect.contains(point) & s.mask(wanted.bits(at)));
                    s.store_int(lists, at, inside.select(buckets, pages.buckets() as u32));
                    s.store_int(parts, at, inside.select(part, 0));
                    any = any | inside;
                }
                if pages.layout.shift == 0 {
                    return pages.read_lists(lists);
                }
                if !any.any() {
                    return lists.fill(0);
                }
                for at in s.vectors(room) {
                    let [found, occupancy] = pages.read_buckets(s, s.load_int(lists, at));
                    s.store_int(lists, at, (!(occupancy & s.load_int(parts, at)).equals(0)).select(found, 0));
                }
            }
        }
    }

    /// Queues the `wanted` points that have a list, and adds them to `near`. The queue must be empty.
    #[inline(always)]
    pub(crate) fn look_up<S: Simd>(
        self,
        s: S,
        [x, z]: [&[f32]; 2],
        wanted: LaneSet,
        near: &mut LaneSet,
        walking: &mut Walking<'_>,
    ) {
        let [_, lists, _, parts] = walking.columns();
        self.find_lists(s, [x, z], wanted, [lists, parts]);
        for at in s.vectors(x.len()) {
            let [_, lists, _, parts] = walking.read(s, at);
            near.add(at, (!lists.equals(0)).bits());
            walking.push(s, !lists.equals(0), [s.lane_numbers(at), lists, s.splat_int(ANY_PAGE), parts]);
        }
    }

    #[inline(always)]
    pub(crate) fn lists(self) -> &'a Lists {
        if let Self::Pages(pages) = self { &pages.lists } else { Lists::NONE }
    }
}

/// For each lane, a vertical line: its x and z, and the floor and the ceiling between which it looks.
pub(crate) struct Plumbs<'a> {
    pub(crate) lines: &'a mut [[f32; 4]],
    /// What is above the ceiling counts too.
    pub(crate) overhead: bool,
}

impl Volumes for Plumbs<'_> {
    const SPAN_PAGES: bool = false;

    /// A span is of heights, from the top down.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        s: S,
        lanes: S::I,
        _: S::I,
        extents @ [rect, [_, top, ..]]: [[S::F; 4]; 2],
    ) -> (S::M, [S::F; 2]) {
        let [x, z, floor, ceiling] = s.gather_quads(self.lines.as_flattened(), lanes << 2);
        let span @ [high, low] =
            [if self.overhead { top } else { ceiling.min(top) }, Bases(extents).lowest_floor().max(floor)];
        (
            low.le(high) & within(rect, [x, z]) & !Bases(extents).are_missed([[x, z]; 2], s.splat(0.0), high),
            span,
        )
    }

    #[inline(always)]
    fn heights(&self, lane: usize) -> [f32; 2] {
        let [.., floor, ceiling] = self.lines[lane];
        [floor, if self.overhead { f32::INFINITY } else { ceiling }]
    }
}
