//! The best answer so far of each lane of a block, as the layers take their turns.

use super::lists::Lists;
use super::pages::Pages;
use super::plan::Rect;
use super::point::{beats, wins};
use super::selection::Layers;
use crate::batch::{Detail, Found, LaneSet, Points, SurfacePoint, SurfaceVector};
use crate::simd::{Engine, Floats, Mask, NAN, Simd, set_bits};

/// Where lanes get their lists of layers from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// A page table, and a rectangle that holds all its layers.
    Pages(&'a Pages, &'a Rect),
    /// One slot, and its rectangle.
    One(u32, &'a Rect),
}

impl<'a> Source<'a> {
    /// Which points are in its rectangle.
    #[inline(always)]
    pub(super) fn covers<F: Floats>(self, point: [F; 2]) -> F::M {
        let (Self::Pages(_, rect) | Self::One(_, rect)) = self;
        rect.contains(point)
    }

    /// The list at each `live` point, which it must [cover](Self::covers), and an empty one elsewhere.
    #[inline(always)]
    pub(super) fn lists_at<S: Simd>(self, s: S, point: [S::F; 2], live: S::M) -> S::I {
        match self {
            Self::Pages(..) if !live.any() => s.splat_int(0),
            Self::Pages(pages, _) => live.select(pages.lists_at(s, point), 0),
            Self::One(slot, _) => live.select(s.splat_int(slot), 0),
        }
    }

    #[inline(always)]
    pub(super) fn lists(self) -> &'a Lists {
        if let Self::Pages(pages, _) = self { &pages.lists } else { Lists::NONE }
    }
}

pub(super) struct Best<'a, 'b> {
    pub(super) engine: Engine,
    pub(super) layers: Layers<'a>,
    pub(super) points: Points<'a>,
    /// Its layers are slots.
    pub(super) found: &'a mut Found<'b>,
    /// No layer has answered yet, and `found` holds nothing.
    pub(super) blank: bool,
    /// The lanes that must be settled one by one.
    pub(super) doubtful: LaneSet,
    /// The lanes that may have more than one surface, so that another ceiling could change their answers.
    pub(super) stacked: LaneSet,
}

impl Best<'_, '_> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.points.x.len()
    }

    #[inline(always)]
    pub(super) fn point(&self, lane: usize) -> [f32; 2] {
        [self.points.x[lane], self.points.z[lane]]
    }

    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, s: S, at: usize) -> [S::F; 2] {
        [s.load(self.points.x, at), s.load(self.points.z, at)]
    }

    #[inline(always)]
    pub(super) fn ceiling(&self, lane: usize) -> f32 {
        self.points.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane])
    }

    #[inline(always)]
    pub(super) fn ceilings<S: Simd>(&self, s: S, at: usize) -> S::F {
        match self.points.ceiling {
            Some(ceiling) => s.load(ceiling, at),
            None => s.splat(f32::INFINITY),
        }
    }

    /// Makes `found` say that there is no ground, if it holds nothing yet.
    #[inline(always)]
    pub(super) fn start(&mut self) {
        if std::mem::take(&mut self.blank) {
            self.found.height[..self.points.x.len()].fill(NAN);
        }
    }

    /// Keeps the better answers for the vector at `at`. While the block is `blank`, that is all of them.
    #[inline(always)]
    pub(super) fn merge<S: Simd>(&mut self, s: S, at: usize, mut new: SurfaceVector<S::F>, mut slots: S::I) {
        let sloped = self.points.detail != Detail::Height;
        if !self.blank {
            let (old, old_slots) = (self.found.load(s, at), s.load_int(self.found.layer, at));
            self.stacked.add(at, (new.height.is_number() & old.height.is_number()).bits());
            let mut better = beats(new.height, old.height, self.ceilings(s, at));
            for lane in set_bits((new.height.eq(old.height) & s.live(at, self.len())).bits()) {
                let id = |slots| self.layers.terrain.at(s.spill_int(slots)[lane]).id;
                better = better | s.mask(u32::from(id(slots) < id(old_slots)) << lane);
            }
            (new.height, slots) = (better.select(new.height, old.height), better.select(slots, old_slots));
            if sloped {
                new.slopes.x = better.select(new.slopes.x, old.slopes.x);
                new.slopes.z = better.select(new.slopes.z, old.slopes.z);
                new.triangle = better.select(new.triangle, old.triangle);
            }
        }
        s.store(self.found.height, at, new.height);
        s.store_int(self.found.layer, at, slots);
        if sloped {
            self.found.store_slopes(s, at, new.slopes);
            s.store_int(self.found.triangle, at, new.triangle);
        }
    }

    /// [`merge`](Self::merge) for one lane, once the block has [started](Self::start).
    #[inline(always)]
    pub(super) fn offer(&mut self, lane: usize, new: SurfacePoint, slot: u32) {
        self.stacked.add(lane, u32::from(!self.found.height[lane].is_nan()));
        let ids = || [slot, self.found.layer[lane]].map(|slot| self.layers.terrain.at(slot).id);
        if wins(new.height, self.found.height[lane], self.ceiling(lane), ids) {
            self.found.set(lane, Some(new));
            self.found.layer[lane] = slot;
        }
    }
}
