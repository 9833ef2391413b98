//! The broad phase of a block of points.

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
    /// The list at each `live` point, and an empty one elsewhere; and the point's part of its page.
    #[inline(always)]
    pub(crate) fn lists_at<S: Simd>(self, s: S, point: [S::F; 2], live: S::M) -> [S::I; 2] {
        let (inside, [lists, parts]) = match self {
            Self::One(slot, rect) => (rect.contains(point), [s.splat_int(slot); 2]),
            Self::Pages(pages) => match pages.hull.rect.contains(point) {
                inside if (live & inside).any() => (inside, pages.lists_at(s, point)),
                inside => (inside, [s.splat_int(0); 2]),
            },
        };
        [(live & inside).select(lists, 0), parts]
    }

    /// Queues the `wanted` points that have a list, and adds them to `near`.
    #[inline(always)]
    pub(crate) fn look_up<S: Simd>(
        self,
        s: S,
        [x, z]: [&[f32]; 2],
        wanted: LaneSet,
        near: &mut LaneSet,
        walking: &mut Walking<'_>,
    ) {
        for at in s.vectors(x.len()) {
            let [lists, parts] = self.lists_at(
                s,
                [s.load(x, at), s.load(z, at)],
                s.live(at, x.len()) & s.mask(wanted.bits(at)),
            );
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
        [rect, [_, top, _, lowest_floor]]: [[S::F; 4]; 2],
    ) -> (S::M, [S::F; 2]) {
        let [x, z, floor, ceiling] = s.gather_quads(self.lines.as_flattened(), lanes << 2);
        let span @ [high, low] =
            [if self.overhead { top } else { ceiling.min(top) }, floor.max(lowest_floor)];
        (low.le(high) & within(rect, [x, z]), span)
    }

    #[inline(always)]
    fn heights(&self, lane: usize) -> [f32; 2] {
        let [.., floor, ceiling] = self.lines[lane];
        [floor, if self.overhead { f32::INFINITY } else { ceiling }]
    }
}
