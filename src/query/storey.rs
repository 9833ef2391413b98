//! Heights around a unit, on its own storey: what feelers, wheels and scans all ask.
//!
//! A point takes the highest ground that a slope of 45 degrees could lead to from a step above the unit. If that is
//! over a step up, and there is other ground within a step, the way there is followed to tell a ramp from a bridge.

use super::view::View;
use crate::batch::{BLOCK, Detail, RAMP_LOOKS};
use crate::simd::{Engine, Floats, Mask, NAN, Scratch, Simd, dispatch, set_bits};

/// The most points that are asked for at once.
pub(super) const POINTS: usize = 4 * BLOCK;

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
        view.sample_heights(engine, self.x, self.z, self.ceilings.map(|[_, high]| high), heights);
        if let Some([low, _]) = self.ceilings {
            self.look_lower(view, engine, low, heights, centre);
        }
    }

    #[inline(never)]
    fn look_lower(
        &self,
        view: View<'_>,
        engine: Engine,
        low: &[f32],
        heights: &mut [f32],
        centre: &dyn Fn(usize) -> Centre,
    ) {
        let (mut room, len) = (Scratch::<2, POINTS>::new(), self.x.len());
        let [x, lower] = room.lanes(len);
        if !dispatch!(engine, |s| self.keep_high_points(s, low, heights, x)) {
            return;
        }
        view.sample_heights(engine, &x[..len], self.z, Some(low), lower);
        dispatch!(engine, |s| for at in s.vectors(len) {
            for point in set_bits(s.load(lower, at).le(s.load(low, at)).bits() & s.live(at, len).bits())
                .map(|lane| at + lane)
            {
                let centre = centre(point);
                if lower[point] >= centre.place[1] - centre.step
                    && !self.is_led_to(view, &centre, point, heights[point])
                {
                    heights[point] = lower[point];
                }
            }
        });
    }

    /// Copies x for the points whose ground is above `low`, and says whether there are any.
    #[inline(always)]
    fn keep_high_points<S: Simd>(&self, s: S, low: &[f32], heights: &[f32], x: &mut [f32]) -> bool {
        let mut any = false;
        for at in s.vectors(self.x.len()) {
            let high = s.load(heights, at).gt(s.load(low, at)) & s.live(at, self.x.len());
            s.store(x, at, high.select(s.load(self.x, at), NAN));
            any |= high.any();
        }
        any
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
