//! Heights around a unit, on its own storey: what feelers, wheels and scans all ask.
//!
//! A point takes the highest ground that a slope of 45 degrees could lead to from a step above the unit. If that is
//! over a step up, and there is other ground within a step, the way back is followed to tell a ramp from a bridge.

use super::load::PerLane;
use super::view::{Stacked, View};
use crate::batch::{BLOCK, Storeys, ramp_parts};
use crate::math::greater;
use crate::simd::{Engine, Floats, MAX_WIDTH, Mask, Queue, Scratch, Simd, dispatch, set_bits};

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

/// The ways from points that have ground at two heights back to their units: the point's number and its lower height; the
/// unit's x, y, z and step; the run to the point along x and z; the parts of the whole way, and those between the next
/// look and the unit; and the height of the last look.
type Ways<'a> = Queue<'a, 11>;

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
        let mut room = Scratch::<5, { RAMPS + MAX_WIDTH }>::new();
        let mut room_for_ways = Scratch::<11, { RAMPS + MAX_WIDTH }>::new();
        let (mut next, most) = (0, self.x.len().min(RAMPS) + MAX_WIDTH);
        let [points, x, z, ceilings, lower] = room.lanes(most);
        let mut high = Queue::new([points, x, z, ceilings]);
        while next < self.x.len() {
            next = dispatch!(engine, |s| self.queue_high_points(s, next, (low, stacked), heights, &mut high));
            let len = high.restart();
            let [points, looks @ ..] = &mut high.columns;
            let [x, z, ceilings] =
                looks.each_mut().map(|column| bytemuck::must_cast_slice_mut::<u32, f32>(column));
            view.sample_heights(engine, &x[..len], &z[..len], Some(&ceilings[..len]), None, lower);
            let mut ways = Queue::new(room_for_ways.lanes(len + MAX_WIDTH));
            for (row, &point) in points[..len].iter().enumerate() {
                let Centre { place: [from_x, y, from_z], step } = centre(point as usize);
                let run @ [dx, dz] = [x[row] - from_x, z[row] - from_z];
                let (parts, reached) = (ramp_parts(run, step), heights[point as usize]);
                let way = [
                    f32::from_bits(point),
                    lower[row],
                    from_x,
                    y,
                    from_z,
                    step,
                    dx,
                    dz,
                    parts,
                    parts - 1.0,
                    reached,
                ];
                ways.columns
                    .iter_mut()
                    .zip(way)
                    .for_each(|(column, value)| column[ways.len] = value.to_bits());
                ways.len += usize::from((y - step..=ceilings[row]).contains(&lower[row]));
            }
            follow_ramps(view, engine, &mut ways, [x, z, ceilings, lower], heights);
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

/// Gives each point its lower height, unless ground that falls by no more than a step between looks leads from the higher,
/// toward its centre, down to the unit's storey. Most ways end in a look or two, at the foot of a rock or the edge of a
/// deck. Each look is a batch of them all.
fn follow_ramps(
    view: View<'_>,
    engine: Engine,
    ways: &mut Ways<'_>,
    [xs, zs, ceilings, found]: [&mut [f32]; 4],
    heights: &mut [f32],
) {
    while let len @ 1.. = ways.restart() {
        dispatch!(engine, |s| for at in s.vectors(len) {
            let [_, _, x, y, z, step, dx, dz, parts, left, reached] = ways.read_floats(s, at);
            s.store(xs, at, x + dx * (left / parts));
            s.store(zs, at, z + dz * (left / parts));
            // From higher ground, the looks that are left could not get down.
            s.store(ceilings, at, (reached + step).min(y + step * left));
        });
        view.sample_heights(engine, &xs[..len], &zs[..len], Some(&ceilings[..len]), None, found);
        dispatch!(engine, |s| for at in s.vectors(len) {
            let ([points, lower, _, y, _, step, .., left, reached], found) =
                (ways.read_floats(s, at), s.load(found, at));
            let (goes_on, live) =
                ((reached - step).le(found) & found.le(s.load(ceilings, at)), s.live(at, len));
            let (points, lower, mut next) = (s.spill_int(points.to_bits()), s.spill(lower), ways.read(s, at));
            set_bits((live & !goes_on).bits()).for_each(|row| heights[points[row] as usize] = lower[row]);
            next[9..].copy_from_slice(&[(left - 1.0).to_bits(), found.to_bits()]);
            ways.push(s, live & goes_on & found.gt(y + step), next);
        });
    }
}
