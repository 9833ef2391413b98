//! Heights around a unit, on its own storey: what feelers, wheels and scans all ask.
//!
//! A point takes the highest ground that a slope of 45 degrees could lead to from a step above the unit. If that is over a step
//! up, and there is other ground within a step, it keeps that height only if a [ramp](super::ramp) leads there. Those steps are
//! measured from the unit's height or from the plane of its ground, whichever allows more.

use super::load::{PerLane, Units};
use super::ramp::{self, RAMPS, ROOM, Ways};
use super::view::{Stacked, View};
use crate::batch::{BLOCK, Found, Storeys};
use crate::math::vector::dot;
use crate::math::{greater, lesser};
use crate::simd::{Engine, Floats, MAX_WIDTH, Queue, Scratch, Simd, dispatch};

/// Points around units, as columns of one length.
pub(super) struct Around<'a> {
    /// NaN switches a point off.
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    /// From [`ceilings`]. Without them, the highest ground.
    pub(super) ceilings: Option<[&'a [f32]; 2]>,
    /// No point is further from its unit.
    pub(super) furthest: f32,
    /// Of the units.
    pub(super) step: PerLane<'a>,
}

/// The unit that a point belongs to.
#[derive(Clone, Copy, Default)]
pub(super) struct Centre {
    pub(super) place: [f32; 3],
    pub(super) slopes: [f32; 2],
    pub(super) step: f32,
}

impl Centre {
    #[inline(always)]
    pub(super) fn of(units: &Units<'_>, ground: &Found<'_>, lane: usize) -> Self {
        let place = [units.x[lane], ground.height[lane], units.z[lane]];
        Self { place, slopes: [ground.slope_x[lane], ground.slope_z[lane]], step: units.step.at(lane) }
    }
}

/// The highest that points' ground can be within a step, and by a ramp. They lie a `run` and a `distance` from their units.
#[inline(always)]
pub(super) fn ceilings<F: Floats>([y, step]: [F; 2], slopes: [F; 2], (run, distance): ([F; 2], F)) -> [F; 2] {
    [y + (step + dot(slopes, run).max(y.splat(0.0)).min(distance)), y + (step + distance)]
}

impl Around<'_> {
    /// Fills `heights`, which has room for whole vectors. `centre` is asked about the few points that are in doubt.
    #[inline]
    pub(super) fn find(
        &self,
        view: View<'_>,
        engine: Engine,
        heights: &mut [f32],
        centre: &impl Fn(usize) -> Centre,
    ) {
        let storeys = self.ceilings.map(|[_, high]| dispatch!(engine, |s| self.storeys(s, high)));
        let stacked = view.sample_heights(
            engine,
            self.x,
            self.z,
            self.ceilings.map(|[_, high]| high),
            storeys,
            heights,
        );
        if let Some(ceilings) = self.ceilings.filter(|_| stacked != Stacked::default()) {
            self.look_lower(view, engine, (ceilings, &stacked), heights, centre);
        }
    }

    /// How far below a point's high ceiling its lower ground can start and end.
    #[inline(always)]
    fn storeys<S: Simd>(&self, s: S, ceilings: &[f32]) -> Storeys {
        let mut size = s.splat(0.0);
        for at in s.vectors(ceilings.len()) {
            size = s.load(ceilings, at).abs().max(size);
        }
        let greatest = |values: &[f32]| values.iter().fold(0.0, |most, &value| greater(value, most));
        // It stays finite, to be taken from endless ceilings too.
        let high = lesser((self.furthest + s.greatest(size) * 1e-6) * 1.001, f32::MAX);
        Storeys { high, low: 2.0 * high + 2.002 * self.step.each.map_or(self.step.all, greatest) }
    }

    #[inline(never)]
    fn look_lower(
        &self,
        view: View<'_>,
        engine: Engine,
        ([low, top], stacked): ([&[f32]; 2], &Stacked),
        heights: &mut [f32],
        centre: &impl Fn(usize) -> Centre,
    ) {
        // Stream compaction: copy the few points above the step into a dense queue, so that the second query runs on
        // full vectors.
        let mut room = Scratch::<4, ROOM>::new();
        let mut room_for_ways = ramp::Room::new();
        let (mut next, most) = (0, (2 * self.x.len() + MAX_WIDTH).min(ROOM));
        let mut high = Queue::new(room.lanes(most));
        while next < self.x.len() {
            next = dispatch!(engine, |s| self.queue_high_points(s, next, (low, stacked), heights, &mut high));
            let len @ 1.. = high.restart() else { return };
            let [points, x, z, ceilings] = high.columns().map(bytemuck::must_cast_slice_mut::<u32, f32>);
            let mut ways = Ways::new(&mut room_for_ways);
            for (row, point) in points[..len].iter().map(|point| point.to_bits()).enumerate() {
                let Centre { place: from @ [from_x, y, from_z], slopes, step } = centre(point as usize);
                let fall = lesser(slopes[0] * (x[row] - from_x) + slopes[1] * (z[row] - from_z), 0.0);
                let lowest = y - lesser(step - fall, top[point as usize] - y);
                ways.add((point, lowest), [from, [x[row], heights[point as usize], z[row]]], step);
            }
            // The ways have the numbers now, which frees their column for the heights that are found.
            ways.bisect(view, engine, [x, z, ceilings, points], heights);
        }
    }

    /// Queues the number, x, z and low ceiling of the `stacked` points from `at` on whose ground is above that
    /// ceiling, until the queue is nearly full. Gives the place that it has come to.
    #[inline(always)]
    fn queue_high_points<S: Simd>(
        &self,
        s: S,
        mut at: usize,
        (low, stacked): (&[f32], &Stacked),
        heights: &[f32],
        high: &mut Queue<'_, 4>,
    ) -> usize {
        while at < self.x.len() && high.len + S::WIDTH <= RAMPS {
            let (x, z, low) = (s.load(self.x, at), s.load(self.z, at), s.load(low, at));
            let above = s.load(heights, at).gt(low)
                & s.mask(stacked[at / BLOCK].bits(at % BLOCK))
                & s.live(at, self.x.len());
            high.push(s, above, [s.lane_numbers(at), x.to_bits(), z.to_bits(), low.to_bits()]);
            at += S::WIDTH;
        }
        at
    }
}
