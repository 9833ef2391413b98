//! The reduction: the best answer so far of each lane of a block, as the layers take their turns.

use super::order::{beats, wins};
use crate::batch::{Detail, Found, LaneSet, Points, Storeys, SurfacePoint, SurfaceVector};
use crate::simd::{Engine, Floats, Mask, NAN, Simd, set_bits};
use crate::terrain::layers::selection::Layers;

pub(crate) struct Collector<'a, 'b> {
    pub(crate) engine: Engine,
    pub(crate) layers: Layers<'a>,
    pub(crate) points: Points<'a>,
    /// If the lanes that are [stacked](Self::stacked) are wanted.
    pub(crate) storeys: Option<Storeys>,
    /// Its layers are slots.
    pub(crate) found: &'a mut Found<'b>,
    /// No layer has answered yet, and `found` holds nothing.
    pub(crate) blank: bool,
    /// The lanes that must be settled one by one.
    pub(crate) doubtful: LaneSet,
    /// The lanes that may have more than one surface, so that a lower ceiling could change their answers.
    pub(crate) stacked: LaneSet,
}

impl Collector<'_, '_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.points.x.len()
    }

    #[inline(always)]
    pub(crate) fn point(&self, lane: usize) -> [f32; 2] {
        [self.points.x[lane], self.points.z[lane]]
    }

    #[inline(always)]
    pub(crate) fn points<S: Simd>(&self, s: S, at: usize) -> [S::F; 2] {
        [s.load(self.points.x, at), s.load(self.points.z, at)]
    }

    #[inline(always)]
    pub(crate) fn ceiling(&self, lane: usize) -> f32 {
        self.points.ceiling.map_or(f32::INFINITY, |ceiling| ceiling[lane])
    }

    #[inline(always)]
    pub(crate) fn ceilings<S: Simd>(&self, s: S, at: usize) -> S::F {
        match self.points.ceiling {
            Some(ceiling) => s.load(ceiling, at),
            None => s.splat(f32::INFINITY),
        }
    }

    /// The height below which a surface can neither be the answer nor make the lane stacked. The block must have
    /// [started](Self::start).
    #[inline(always)]
    pub(crate) fn floors<S: Simd>(&self, s: S, at: usize) -> S::F {
        self.floors_under(s.load(self.found.height, at), self.ceilings(s, at))
    }

    #[inline(always)]
    pub(crate) fn floors_under<F: Floats>(&self, best: F, ceiling: F) -> F {
        let floor = best.le(ceiling).select(best, f32::NEG_INFINITY);
        let Some(Storeys { high, low }) = self.storeys else { return floor };
        floor.le(ceiling - high).select(floor, ceiling - low)
    }

    /// Makes `found` say that there is no ground, if it holds nothing yet.
    #[inline(always)]
    pub(crate) fn start(&mut self) {
        if std::mem::take(&mut self.blank) {
            self.found.height[..self.points.x.len()].fill(NAN);
        }
    }

    /// Keeps the better answers for the vector at `at`. While the block is `blank`, that is all of them.
    #[inline(always)]
    pub(crate) fn merge<S: Simd>(&mut self, s: S, at: usize, mut new: SurfaceVector<S::F>, mut slots: S::I) {
        let sloped = self.points.detail != Detail::Height;
        if !self.blank {
            let (old, old_slots) = (self.found.load(s, at), s.load_int(self.found.layer, at));
            if let Some(Storeys { low, .. }) = self.storeys {
                let least = self.ceilings(s, at) - low;
                self.stacked.add(at, (new.height.ge(least) & old.height.ge(least)).bits());
            }
            let mut better = beats(new.height, old.height, self.ceilings(s, at));
            // Ties are rare, so their layers' handles are compared one by one.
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
    pub(crate) fn offer(&mut self, lane: usize, new: SurfacePoint, slot: u32) {
        self.stacked.add(lane, u32::from(!self.found.height[lane].is_nan()));
        self.keep_better(lane, new, slot);
    }

    #[inline(always)]
    pub(crate) fn keep_better(&mut self, lane: usize, new: SurfacePoint, slot: u32) {
        let ids = || [slot, self.found.layer[lane]].map(|slot| self.layers.terrain.at(slot).id);
        if wins(new.height, self.found.height[lane], self.ceiling(lane), ids) {
            self.found.set(lane, Some(new));
            self.found.layer[lane] = slot;
        }
    }
}
