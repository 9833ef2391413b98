//! The whole rule of one stride, in scalar code. The kernel makes the plain strides itself, and hands over the rest.
//!
//! A stride that shows nothing odd between its ends is made. Any other is tried in halves, so that a fast unit
//! gets the verdict that a slow one would. Rays join the ends, so that no surface is crossed: one along the
//! ground's plane at the height of the step, and one down to the new feet.

use super::moves::Outcome;
use super::rules::{FINEST, HEIGHT_SLACK, Rules};
use crate::math::{greater, lesser};
use crate::motion::foothold::Foothold;

impl Rules<'_> {
    pub(super) fn slack_at(&self, height: f32) -> f32 {
        height.abs() * HEIGHT_SLACK + self.slack
    }

    pub(super) fn stride(&self, here: &Foothold, to: [f32; 2]) -> Result<Foothold, Outcome> {
        self.stride_in_parts(here, to, FINEST)
    }

    /// `finest` doubles with each halving, which bounds the depth even where f32 cannot halve a stride.
    fn stride_in_parts(&self, here: &Foothold, [x, z]: [f32; 2], finest: f32) -> Result<Foothold, Outcome> {
        let (dx, dz) = (x - here.x, z - here.z);
        let run = (dx * dx + dz * dz).sqrt();
        let ceiling = here.height + self.walker.step + self.slack_at(here.height) + run * self.surveyor.climb;
        let next = self.surveyor.look_at([x, ceiling, z]).ok_or(Outcome::NoGround)?;
        if self.is_too_steep(here, &next) {
            return Err(Outcome::TooSteep);
        }
        // A steep face explains no climb: it is part of a ledge.
        let [before, after] = [here, &next].map(|end| match self.surveyor.is_steep(end) {
            true => lesser(end.rise([dx, dz]), 0.0),
            false => end.rise([dx, dz]),
        });
        let Err(outcome) = self.judge(here, &next, [greater(before, after), lesser(before, after)], before)
        else {
            return Ok(next);
        };
        if !self.walker.walls || finest >= 1.0 || run <= self.walker.stride * FINEST {
            // With no closer look to take, what the slope at either end explains is no ledge.
            let explained = [lesser(lesser(before, after), 0.0), greater(greater(before, after), 0.0)];
            return self
                .judge(here, &next, explained, greater(before, next.height - here.height))
                .map(|()| next);
        }
        let middle = self.stride_in_parts(here, [here.x + dx * 0.5, here.z + dz * 0.5], finest * 2.0);
        let end = middle.and_then(|middle| self.stride_in_parts(&middle, [x, z], finest * 2.0));
        // A half may land on the very face of a wall, or in a crack, which says less than the whole did.
        end.map_err(
            |finer| if matches!(finer, Outcome::TooSteep | Outcome::NoGround) { outcome } else { finer },
        )
    }

    /// A unit that stands on steep ground may go down it, and a narrow steep face counts as a ledge.
    fn is_too_steep(&self, here: &Foothold, next: &Foothold) -> bool {
        let (walker, surveyor, slack) = (&self.walker, &self.surveyor, self.slack_at(here.height));
        if !surveyor.is_steep(next) || (surveyor.is_steep(here) && next.height <= here.height) {
            return false;
        }
        let climbs = next.rise([next.x - here.x, next.z - here.z]) > 0.0;
        let limit = if climbs { walker.step } else { walker.max_drop };
        !surveyor
            .ledge_height(next, walker.stride, walker.step + slack)
            .is_some_and(|height| height <= limit + slack)
    }

    /// `explained` is the drop and the climb that are put down to slopes. The rays rise by `lift`, if that is up.
    fn judge(&self, here: &Foothold, next: &Foothold, explained: [f32; 2], lift: f32) -> Result<(), Outcome> {
        let (walker, rise, slack) = (&self.walker, next.height - here.height, self.slack_at(here.height));
        if rise > explained[1] + walker.step + slack {
            return Err(Outcome::TooHigh);
        }
        if rise < explained[0] - walker.max_drop - slack {
            return Err(Outcome::TooDeep);
        }
        if !walker.walls {
            return Ok(());
        }
        let (knee, lift) = (walker.step + slack * 2.0, greater(lift, 0.0));
        let eye = self.eye.filter(|&eye| eye > knee);
        let top = greater(here.height + lift, next.height) + eye.unwrap_or(knee);
        let is_open =
            self.is_in_the_open([here, next].map(|end| [end.x, end.height, end.z]), top, next.layer);
        if is_open && (here.layer, here.triangle) == (next.layer, next.triangle) {
            return Ok(());
        }
        let is_blocked = |above: f32| {
            let from = [here.x, here.height + above, here.z];
            self.surveyor.cast(from, [next.x, here.height + above + lift, next.z]).is_some()
        };
        let is_covered =
            || self.surveyor.cast([next.x, top, next.z], [next.x, next.height + slack, next.z]).is_some();
        match is_blocked(knee) || eye.is_some_and(is_blocked) || (!is_open && is_covered()) {
            true => Err(Outcome::Wall),
            false => Ok(()),
        }
    }
}
