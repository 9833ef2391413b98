//! The tile kernel's answers from within the tolerance of a border, where the next tile may have the last word.
//!
//! Nearly all are decided here by a count, without the search of [`point`](super::point).

use super::collector::Collector;
use crate::batch::{BLOCK, LaneSet, SurfacePoint};

/// Flags of a lane that is within a tolerance: inside a low border, inside a high one, or outside any.
pub(crate) const LOW: u32 = 1 << 29;
pub(crate) const HIGH: u32 = 1 << 30;
pub(crate) const OUTSIDE: u32 = 1 << 31;

pub(crate) struct Borders {
    /// The lanes that have an answer from a border, and those that have several.
    answered: LaneSet,
    rivalled: LaneSet,
    /// Lane, slot and answer of those from high borders, which are set aside until all tiles have had their turn.
    waiting: Option<[(u32, u32, SurfacePoint); BLOCK]>,
    len: usize,
}

impl Borders {
    #[inline]
    pub(crate) fn new() -> Self {
        let none = LaneSet::default();
        Self { answered: none, rivalled: none, waiting: None, len: 0 }
    }

    /// The lanes that have had an answer from a border so far.
    pub(crate) fn touched(&self) -> LaneSet {
        self.answered
    }

    /// Notes a tile's answer, which may be NaN. Says whether the lane is now in doubt.
    #[inline(never)]
    pub(crate) fn add(&mut self, lane: usize, slot: u32, flags: u32, answer: SurfacePoint) -> bool {
        if flags & OUTSIDE != 0 {
            return true;
        }
        if answer.height.is_nan() {
            return false;
        }
        self.rivalled.add(lane, self.answered.has(lane).into());
        self.answered.add(lane, 1);
        if flags & HIGH != 0 {
            #[allow(clippy::unnecessary_lazy_evaluations, reason = "the array is 6 KB")]
            let waiting = self.waiting.get_or_insert_with(|| [(0, 0, SurfacePoint::NONE); BLOCK]);
            let Some(free) = waiting.get_mut(self.len) else { return true };
            *free = (lane as u32, slot, answer);
            self.len += 1;
        }
        false
    }
}

impl Collector<'_, '_> {
    /// After all grids. An answer that was set aside counts if it has no rival, and is dropped if the best is the
    /// same ground on the next tile's border, as it is on a seam. Otherwise its lane is in doubt.
    #[inline]
    pub(crate) fn resolve_borders(&mut self, borders: &Borders) {
        let Some(waiting) = &borders.waiting else { return };
        for &(lane, slot, answer) in &waiting[..borders.len] {
            let (lane, best) = (lane as usize, self.found.height[lane as usize]);
            if !borders.rivalled.has(lane) {
                self.offer(lane, answer, slot);
                continue;
            }
            let on_border = || {
                let layer = self.layers.terrain.at(self.found.layer[lane]);
                layer.is_on_border(layer.transform.own_point(self.point(lane)))
            };
            let dropped = (answer.height - best).abs() <= 2.0 * f32::EPSILON * best.abs() && on_border();
            self.doubtful.add(lane, u32::from(!dropped));
        }
    }
}
