//! Heights around a unit, on its own storey: what feelers, wheels and scans all ask.
//!
//! A point takes the highest ground that a slope of 45 degrees could lead to from a step above the unit. If that is
//! over a step up, and there is other ground within a step, the way there is followed to tell a ramp from a bridge.

use super::view::{Stacked, View};
use crate::batch::{BLOCK, Detail, RAMP_LOOKS};
use crate::simd::{Engine, Floats, MAX_WIDTH, Queue, Scratch, Simd, dispatch};

/// Points around units, as columns of one length.
pub(super) struct Around<'a> {
    /// NaN switches a point off.
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    /// The unit's ground plus its step; and that plus the point's distance from it. Without them, the highest ground.
    pub(super) ceilings: Option<[&'a [f32]; 2]>,
}

/// The unit that a point belongs to.
pub(super) struct Centre {
    pub(super) place: [f32; 3],
    pub(super) step: f32,
}

impl Around<'_> {
    /// Fills `heights`, which has room for whole vectors. `centre` is asked about the few points that are in doubt.
    #[inline]
    pub(super) fn find(
        &self,
        view: View<'_>,
        engine: Engine,
        heights: &mut [f32],
        centre: &dyn Fn(usize) -> Centre,
    ) {
        let stacked =
            view.sample_heights(engine, self.x, self.z, self.ceilings.map(|[_, high]| high), heights);
        if let Some([low, _]) = self.ceilings.filter(|_| stacked != Stacked::default()) {
            self.look_lower(view, engine, (low, &stacked), heights, centre);
        }
    }

    #[inline(never)]
    fn look_lower(
        &self,
        view: View<'_>,
        engine: Engine,
        (low, stacked): (&[f32], &Stacked),
        heights: &mut [f32],
        centre: &dyn Fn(usize) -> Centre,
    ) {
        // Few points are that high, so they are packed together, a block at a time.
        let mut room = Scratch::<5, { BLOCK + MAX_WIDTH }>::new();
        let mut next = 0;
        let [points, x, z, ceilings, lower] = room.lanes(self.x.len().min(BLOCK) + MAX_WIDTH);
        let mut high = Queue::new([points, x, z, ceilings]);
        while next < self.x.len() {
            next = dispatch!(engine, |s| self.queue_high_points(s, next, (low, stacked), heights, &mut high));
            let len = high.restart();
            let [_, x, z, ceilings] =
                high.columns.each_ref().map(|column| bytemuck::must_cast_slice(&column[..len]));
            view.sample_heights(engine, x, z, Some(ceilings), lower);
            for row in (0..len).filter(|&row| lower[row] <= ceilings[row]) {
                let point = high.columns[0][row] as usize;
                let centre = centre(point);
                if lower[row] >= centre.place[1] - centre.step
                    && !self.is_led_to(view, &centre, point, heights[point])
                {
                    heights[point] = lower[row];
                }
            }
        }
    }

    /// Queues the number, x, z and low ceiling of the `stacked` points from `at` on whose ground is above that
    /// ceiling, until a block is nearly full. Gives the place that it has come to.
    #[inline(always)]
    fn queue_high_points<S: Simd>(
        &self,
        s: S,
        mut at: usize,
        (low, stacked): (&[f32], &Stacked),
        heights: &[f32],
        high: &mut Queue<'_, 4>,
    ) -> usize {
        while at < self.x.len() && high.len + S::WIDTH <= BLOCK {
            let (x, z, low) = (s.load(self.x, at), s.load(self.z, at), s.load(low, at));
            let above = s.load(heights, at).gt(low)
                & s.mask(stacked[at / BLOCK].bits(at % BLOCK))
                & s.live(at, self.x.len());
            high.push(s, above, [s.lane_numbers(at), x.to_bits(), z.to_bits(), low.to_bits()]);
            at += S::WIDTH;
        }
        at
    }

    /// Whether ground that rises by no more than a step between looks leads from the centre to a height at a point.
    #[inline(never)]
    fn is_led_to(
        &self,
        view: View<'_>,
        &Centre { place: [x, mut y, z], step }: &Centre,
        point: usize,
        height: f32,
    ) -> bool {
        for look in 1..RAMP_LOOKS {
            let share = f32::from(look) / f32::from(RAMP_LOOKS);
            let (x, z) = (x + (self.x[point] - x) * share, z + (self.z[point] - z) * share);
            let found = view.sample_point(x, z, y + step, Detail::Height).map(|(found, _)| found.height);
            y = found.filter(|&found| found <= y + step).unwrap_or(y);
        }
        height <= y + step
    }
}
