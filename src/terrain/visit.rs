//! One layer's turn at a block: the lanes that it takes, their points in its coordinates, and its answers.

use super::layer::Layer;
use crate::batch::{BLOCK, Found, Points};
use crate::simd::{Ints, MAX_WIDTH, Mask, NAN, Queue, Scratch, Simd};

pub(super) type VisitScratch = Scratch<{ 4 + Found::LANES }, { BLOCK + MAX_WIDTH }>;

pub(super) struct Visit<'a> {
    pub(super) lanes: Queue<'a, 1>,
    pub(super) x: &'a mut [f32],
    pub(super) z: &'a mut [f32],
    pub(super) ceiling: &'a mut [f32],
    pub(super) found: Found<'a>,
}

/// Room for a visit. It is cleared on first use, which many blocks never come to.
pub(super) struct Room<'a> {
    scratch: Option<&'a mut VisitScratch>,
    len: usize,
    visit: Option<Visit<'a>>,
}

impl<'a> Room<'a> {
    pub(super) fn new(scratch: &'a mut VisitScratch, len: usize) -> Self {
        Self { scratch: Some(scratch), len, visit: None }
    }

    pub(super) fn visit(&mut self) -> &mut Visit<'a> {
        if let Some(scratch) = self.scratch.take() {
            let [lanes, x, z, ceiling, found @ ..] = scratch.lanes(self.len + MAX_WIDTH);
            self.visit = Some(Visit { lanes: Queue::new([lanes]), x, z, ceiling, found: Found::new(found) });
        }
        self.visit.as_mut().expect("the scratch has become a visit")
    }
}

impl Visit<'_> {
    /// Lists the lanes over a layer, and puts the whole block in its coordinates, the other lanes switched
    /// off.
    #[inline(always)]
    pub(super) fn take_covered<S: Simd>(&mut self, s: S, layer: &Layer, points: &Points<'_>) {
        self.lanes.restart();
        for at in s.vectors(points.x.len()) {
            let point = [s.load(points.x, at), s.load(points.z, at)];
            let covered = layer.reach.contains(point) & s.live(at, points.x.len());
            self.lanes.push(s, covered, [s.lane_numbers(at)]);
            let [x, z] = layer.local_plan(point);
            s.store(self.x, at, covered.select(x, NAN));
            s.store(self.z, at, z);
        }
    }

    /// Lists the lanes that are paired with a slot, and leaves the other pairs.
    #[inline(always)]
    pub(super) fn take_paired<S: Simd>(&mut self, s: S, wanted: u32, paired: &mut Queue<'_, 2>) {
        self.lanes.restart();
        let len = paired.restart();
        for at in s.vectors(len) {
            let ([lane, slot], live) = (paired.read(s, at), s.live(at, len));
            self.lanes.push(s, live & slot.equals(wanted), [lane]);
            paired.push(s, live & !slot.equals(wanted), [lane, slot]);
        }
    }

    /// Packs the listed lanes' points, in the layer's coordinates.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(
        &mut self,
        s: S,
        layer: &Layer,
        points: &Points<'_>,
        ceiling: Option<&[f32]>,
    ) {
        for at in s.vectors(self.lanes.len) {
            let [lane] = self.lanes.read(s, at);
            let [x, z] = layer.local_plan([s.gather(points.x, lane), s.gather(points.z, lane)]);
            s.store(self.x, at, x);
            s.store(self.z, at, z);
            if let Some(ceiling) = ceiling {
                s.store(self.ceiling, at, layer.local_ceiling(s.gather(ceiling, lane)));
            }
        }
    }
}
