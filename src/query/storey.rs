//! Heights around a unit, on its own storey: what feelers, wheels and scans all ask.
//!
//! A point takes the highest ground that a slope of 45 degrees could lead to from a step above the unit. If that is
//! over a step up, and there is other ground within a step, the way back is followed to tell a ramp from a bridge.

use super::load::PerLane;
use super::view::{Stacked, View};
use crate::batch::{BLOCK, Storeys, chunks, ramp_parts};
use crate::math::{greater, lesser};
use crate::simd::{Engine, Floats, MAX_WIDTH, Queue, Scratch, Simd, dispatch};

/// The most ramps that are followed at once.
const RAMPS: usize = 128;

/// Points around units, as columns of one length.
pub(super) struct Around<'a> {
    /// NaN switches a point off.
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    /// The unit's ground plus its step; and that plus the point's distance from it. Without them, the highest ground.
    pub(super) ceilings: Option<[&'a [f32]; 2]>,
    /// Of the units.
    pub(super) step: PerLane<'a>,
}

/// The unit that a point belongs to.
#[derive(Clone, Copy, Default)]
pub(super) struct Centre {
    pub(super) place: [f32; 3],
    pub(super) step: f32,
}

/// The way from a point that has ground at two heights back to its unit.
#[derive(Clone, Copy, Default)]
struct Way {
    point: u32,
    centre: Centre,
    lower: f32,
    /// The height of the last look.
    reached: f32,
    /// Of the whole way, and between the next look and the unit.
    parts: f32,
    left: f32,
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
        let storeys = self.ceilings.map(|ceilings| dispatch!(engine, |s| self.storeys(s, ceilings)));
        let stacked = view.sample_heights(
            engine,
            self.x,
            self.z,
            self.ceilings.map(|[_, high]| high),
            storeys,
            heights,
        );
        if let Some([low, _]) = self.ceilings.filter(|_| stacked != Stacked::default()) {
            self.look_lower(view, engine, (low, &stacked), heights, centre);
        }
    }

    /// How far below a point's high ceiling the ground within a step of its unit's can start and end.
    #[inline(always)]
    fn storeys<S: Simd>(&self, s: S, [low, high]: [&[f32]; 2]) -> Storeys {
        let mut most = s.splat(0.0);
        for at in s.vectors(high.len()) {
            let high = s.load(high, at);
            most = (high - s.load(low, at) + high.abs() * 1e-6).max(most);
        }
        let greatest = |values: &[f32]| values.iter().fold(0.0, |most, &value| greater(value, most));
        let high = greatest(&s.spill(most)) * 1.001;
        Storeys { high, low: high + 2.002 * self.step.each.map_or(self.step.all, greatest) }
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
        // Stream compaction: copy the few points above the step into a dense queue, so that the second query runs on
        // full vectors.
        let mut room = Scratch::<5, { BLOCK + MAX_WIDTH }>::new();
        let mut next = 0;
        let [points, x, z, ceilings, lower] = room.lanes(self.x.len().min(BLOCK) + MAX_WIDTH);
        let mut high = Queue::new([points, x, z, ceilings]);
        while next < self.x.len() {
            next = dispatch!(engine, |s| self.queue_high_points(s, next, (low, stacked), heights, &mut high));
            let len = high.restart();
            let [_, x, z, ceilings] =
                high.columns.each_ref().map(|column| bytemuck::must_cast_slice(&column[..len]));
            view.sample_heights(engine, x, z, Some(ceilings), None, lower);
            // Those with ground at both heights stay in the queue, each with the lower.
            let [points, _, _, lowers] = &mut high.columns;
            let mut count = 0;
            for row in 0..len {
                let Centre { place: [_, y, _], step } = centre(points[row] as usize);
                let is_near = (y - step..=f32::from_bits(lowers[row])).contains(&lower[row]);
                (points[count], lowers[count]) = (points[row], lower[row].to_bits());
                count += usize::from(is_near);
            }
            for rows in chunks(count, RAMPS) {
                self.follow_ramps(view, engine, [&points[rows.clone()], &lowers[rows]], heights, centre);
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

    /// Gives each of some points its lower height, unless ground that falls by no more than a step between looks leads
    /// from the higher, toward its centre, down to the unit's storey. Most ways end in a look or two, at the foot of a
    /// rock or the edge of a deck. Each look is a batch of them all.
    #[inline(never)]
    fn follow_ramps(
        &self,
        view: View<'_>,
        engine: Engine,
        [points, lowers]: [&[u32]; 2],
        heights: &mut [f32],
        centre: &dyn Fn(usize) -> Centre,
    ) {
        let (mut room, mut len) = (Scratch::<4, RAMPS>::new(), points.len());
        let [xs, zs, ceilings, found] = room.lanes(len);
        let mut ways = [Way::default(); RAMPS];
        for (way, (&point, &lower)) in ways.iter_mut().zip(points.iter().zip(lowers)) {
            let (at, centre @ Centre { place: [x, _, z], step }) = (point as usize, centre(point as usize));
            let parts = ramp_parts([self.x[at] - x, self.z[at] - z], step);
            *way = Way {
                point,
                centre,
                lower: f32::from_bits(lower),
                reached: heights[at],
                parts,
                left: parts - 1.0,
            };
        }
        while len > 0 {
            for (row, way) in ways[..len].iter().enumerate() {
                let (at, share, Centre { place: [x, y, z], step }) =
                    (way.point as usize, way.left / way.parts, way.centre);
                (xs[row], zs[row]) = (x + (self.x[at] - x) * share, z + (self.z[at] - z) * share);
                // From higher ground, the looks that are left could not get down.
                ceilings[row] = lesser(way.reached + step, y + step * way.left);
            }
            view.sample_heights(engine, &xs[..len], &zs[..len], Some(&ceilings[..len]), None, found);
            for row in 0..std::mem::take(&mut len) {
                let way @ Way { point, centre: Centre { place: [_, y, _], step }, .. } = ways[row];
                let goes_on = (way.reached - step <= found[row]) & (found[row] <= ceilings[row]);
                heights[point as usize] = if goes_on { heights[point as usize] } else { way.lower };
                ways[len] = Way { reached: found[row], left: way.left - 1.0, ..way };
                len += usize::from(goes_on & (found[row] > y + step));
            }
        }
    }
}
