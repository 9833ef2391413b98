//! A block of walkers, a stride at a time: aim, look, judge, look for walls, advance.

use std::ops::Range;

use super::moves::{Moves, Outcome};
use super::rules::{HEIGHT_SLACK, MAX_STRIDES, Rules};
use crate::batch::BLOCK;
use crate::math::Slopes;
use crate::simd::{Engine, Floats, Ints, Mask, NAN, Scratch, Simd, dispatch};
use crate::{Error, Status};

const LANES: usize = 15;

/// A place on the ground for each lane.
struct Footholds<'a> {
    x: &'a mut [f32],
    z: &'a mut [f32],
    height: &'a mut [f32],
    normal: [&'a mut [f32]; 3],
}

struct Block<'a> {
    rules: &'a Rules<'a>,
    here: Footholds<'a>,
    /// Its x is NaN in the lanes that are not walking, which switches their queries off.
    next: Footholds<'a>,
    /// The y of the next query: a ceiling, or the height of a ray.
    y: &'a mut [f32],
    strides: &'a mut [f32],
    outcome: &'a mut [u32],
}

pub(super) fn walk(engine: Engine, rules: &Rules<'_>, mut rest: Moves<'_>) -> Result<usize, Error> {
    let mut room = Scratch::<LANES, BLOCK>::new();
    let [y, strides, outcome, a, b, c, d, e, f, next @ ..] = room.lanes(rest.len().min(BLOCK));
    let (here, next) = (Footholds::new([a, b, c, d, e, f]), Footholds::new(next));
    let mut block = Block { rules, here, next, y, strides, outcome: bytemuck::must_cast_slice_mut(outcome) };
    let mut stopped = 0;
    while rest.len() > 0 {
        let mut moves;
        (moves, rest) = rest.split_at(BLOCK);
        stopped += block.walk(engine, &mut moves)?;
    }
    Ok(stopped)
}

impl<'a> Footholds<'a> {
    fn new([x, z, height, normal @ ..]: [&'a mut [f32]; 6]) -> Self {
        Self { x, z, height, normal }
    }

    fn look(&mut self, rules: &Rules<'_>, ceiling: &[f32], lanes: &Range<usize>) -> Result<(), Error> {
        let [x, y, z] = &mut self.normal;
        let found = [&mut self.height, x, y, z].map(|lane| &mut lane[lanes.clone()]);
        rules.look([&*self.x, ceiling, &*self.z].map(|lane| &lane[lanes.clone()]), found)
    }

    /// How far this plane rises over a move.
    #[inline(always)]
    fn rise<S: Simd>(&self, s: S, at: usize, [dx, dz]: [S::F; 2]) -> S::F {
        let [x, y, z] = &self.normal;
        let slopes = Slopes::of_normal([s.load(x, at), s.load(y, at), s.load(z, at)]);
        slopes.x * dx + slopes.z * dz
    }
}

impl Block<'_> {
    fn walk(&mut self, engine: Engine, moves: &mut Moves<'_>) -> Result<usize, Error> {
        let (len, rules) = (moves.len(), self.rules);
        dispatch!(engine, |s| self.start(s, moves));
        self.here.look(rules, self.y, &(0..len))?;
        let mut walking = dispatch!(engine, |s| self.settle(s, moves));
        let (mut number, mut blocked) = (0.0, [Status::Miss; BLOCK]);
        while !walking.is_empty() {
            number += 1.0;
            self.next.look(rules, self.y, &walking)?;
            dispatch!(engine, |s| self.judge(s, &walking));
            if rules.knee.is_some() {
                let [from, to] = [&self.here, &self.next]
                    .map(|end| [&*end.x, &*self.y, &*end.z].map(|lane| &lane[walking.clone()]));
                rules.blocked(from, to, &mut blocked[walking.clone()])?;
                for lane in walking.clone().filter(|&lane| blocked[lane] == Status::Hit) {
                    (self.outcome[lane], self.next.x[lane]) = (Outcome::Wall as u32, NAN);
                }
            }
            walking = dispatch!(engine, |s| self.advance(s, moves, &walking, number));
        }
        Ok(dispatch!(engine, |s| self.finish(s, moves)))
    }

    /// Checks each lane, counts its strides, and aims at the ground under it.
    #[inline(always)]
    fn start<S: Simd>(&mut self, s: S, moves: &Moves<'_>) {
        let (walker, [x, y, z]) = (&self.rules.walker, &moves.position);
        for at in s.vectors(moves.len()) {
            let (x, feet, z) = (s.load(x, at), s.load(y, at) - walker.offset, s.load(z, at));
            let (dx, dz) = (s.load(moves.by[0], at), s.load(moves.by[1], at));
            let valid = x.is_finite() & feet.is_finite() & z.is_finite() & dx.is_finite() & dz.is_finite();
            let strides = (dx * dx + dz * dz).sqrt() / walker.stride;
            let outcome =
                code(s, [(Outcome::TooFar, strides.gt(s.splat(MAX_STRIDES))), (Outcome::Invalid, !valid)]);
            let nearest = strides.round();
            let whole = nearest.lt(strides).select(nearest + 1.0, nearest);
            s.store(self.strides, at, has_moved(outcome).select(whole, 0.0));
            s.store_int(self.outcome, at, outcome);
            s.store(self.here.x, at, valid.select(x, NAN));
            s.store(self.here.z, at, z);
            s.store(self.y, at, feet + walker.step + self.slack(feet));
        }
    }

    /// Puts each unit on the ground that was found under it, and aims its first stride.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, s: S, moves: &mut Moves<'_>) -> Range<usize> {
        let (offset, mut walking) = (self.rules.walker.offset, 0..0);
        for at in s.vectors(moves.len()) {
            let (y, height) = (s.load(moves.position[1], at), s.load(self.here.height, at));
            let (ground, outcome) = (height.is_number(), s.load_int(self.outcome, at));
            s.store(moves.position[1], at, ground.select(height + offset, y));
            s.store(self.here.height, at, ground.select(height, y - offset));
            let going = s.load(self.strides, at).gt(s.splat(0.0));
            let stranded = has_moved(outcome) & !ground & !going;
            s.store_int(self.outcome, at, stranded.select(s.splat_int(Outcome::NoGround as u32), outcome));
            self.aim(s, moves, at, going, 1.0, &mut walking);
        }
        walking
    }

    /// Aims stride `number` of the lanes that are going, and widens `walking` to hold them.
    #[inline(always)]
    fn aim<S: Simd>(
        &mut self,
        s: S,
        moves: &Moves<'_>,
        at: usize,
        going: S::M,
        number: f32,
        walking: &mut Range<usize>,
    ) {
        if !going.any() {
            return s.store(self.next.x, at, s.splat(NAN));
        }
        let share = s.splat(number) / s.load(self.strides, at);
        let x = s.load(moves.position[0], at) + s.load(moves.by[0], at) * share;
        s.store(self.next.x, at, going.select(x, NAN));
        s.store(self.next.z, at, s.load(moves.position[2], at) + s.load(moves.by[1], at) * share);
        let ([dx, dz], feet) = (self.stride(s, at), s.load(self.here.height, at));
        let climb = (dx * dx + dz * dz).sqrt() * self.rules.climb;
        s.store(self.y, at, feet + self.rules.walker.step + self.slack(feet) + climb);
        *walking = if walking.end == 0 { at } else { walking.start }..moves.len().min(at + S::WIDTH);
    }

    /// Stops the lanes whose stride the ground refuses, and aims the others' rays.
    #[inline(always)]
    fn judge<S: Simd>(&mut self, s: S, walking: &Range<usize>) {
        let (walker, level_enough) = (&self.rules.walker, s.splat(self.rules.level_enough));
        for at in walking.clone().step_by(S::WIDTH) {
            let (feet, height) = (s.load(self.here.height, at), s.load(self.next.height, at));
            let (rise, slack, zero) = (height - feet, self.slack(feet), s.splat(0.0));
            let escaping = s.load(self.here.normal[1], at).lt(level_enough) & rise.le(zero);
            // What the slope at either end explains is no ledge.
            let stride = self.stride(s, at);
            let (before, after) = (self.here.rise(s, at, stride), self.next.rise(s, at, stride));
            let outcome = code(
                s,
                [
                    (Outcome::TooDeep, rise.lt(before.min(after).min(zero) - walker.max_drop - slack)),
                    (Outcome::TooHigh, rise.gt(before.max(after).max(zero) + walker.step + slack)),
                    (Outcome::TooSteep, s.load(self.next.normal[1], at).lt(level_enough) & !escaping),
                    (Outcome::NoGround, !height.is_number()),
                ],
            );
            let x = s.load(self.next.x, at);
            s.store_int(self.outcome, at, x.is_number().select(outcome, s.load_int(self.outcome, at)));
            s.store(self.next.x, at, has_moved(outcome).select(x, NAN));
            if let Some(knee) = self.rules.knee {
                s.store(self.y, at, feet.max(height) + knee);
            }
        }
    }

    /// Makes stride `number` where it was allowed, and aims the next.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        s: S,
        moves: &Moves<'_>,
        lanes: &Range<usize>,
        number: f32,
    ) -> Range<usize> {
        let mut walking = 0..0;
        for at in lanes.clone().step_by(S::WIDTH) {
            let (here, next, strides) = (&mut self.here, &self.next, s.load(self.strides, at));
            let made = s.load(next.x, at).is_number();
            replace(s, here.x, at, made, s.load(next.x, at));
            replace(s, here.z, at, made, s.load(next.z, at));
            replace(s, here.height, at, made, s.load(next.height, at));
            for part in 0..3 {
                replace(s, here.normal[part], at, made, s.load(next.normal[part], at));
            }
            // From here on, a count of zero marks a lane that made no stride at all.
            if number == 1.0 {
                s.store(self.strides, at, made.select(strides, 0.0));
            }
            self.aim(s, moves, at, made & strides.gt(s.splat(number)), number + 1.0, &mut walking);
        }
        walking
    }

    /// Writes positions and outcomes, and counts the stopped.
    #[inline(always)]
    fn finish<S: Simd>(&self, s: S, moves: &mut Moves<'_>) -> usize {
        let (walker, len, mut stopped) = (&self.rules.walker, moves.len(), 0);
        let [x, y, z] = &mut moves.position;
        for at in s.vectors(len) {
            let arrived = has_moved(s.load_int(self.outcome, at));
            let strode = s.load(self.strides, at).gt(s.splat(0.0));
            let moved = if walker.partial_moves { strode } else { strode & arrived };
            replace(s, x, at, moved, s.load(self.here.x, at));
            replace(s, y, at, moved, s.load(self.here.height, at) + walker.offset);
            replace(s, z, at, moved, s.load(self.here.z, at));
            stopped += (s.live(at, len) & !arrived).count();
        }
        if let Some(outcomes) = &mut moves.outcome {
            outcomes
                .iter_mut()
                .zip(&*self.outcome)
                .for_each(|(outcome, &code)| *outcome = Outcome::from_code(code));
        }
        stopped
    }

    #[inline(always)]
    fn stride<S: Simd>(&self, s: S, at: usize) -> [S::F; 2] {
        [s.load(self.next.x, at) - s.load(self.here.x, at), s.load(self.next.z, at) - s.load(self.here.z, at)]
    }

    #[inline(always)]
    fn slack<F: Floats>(&self, height: F) -> F {
        height.abs() * HEIGHT_SLACK + self.rules.slack
    }
}

/// The last outcome whose mask is set, or else `Moved`.
#[inline(always)]
fn code<S: Simd, const N: usize>(s: S, outcomes: [(Outcome, S::M); N]) -> S::I {
    let mut code = s.splat_int(Outcome::Moved as u32);
    for (outcome, mask) in outcomes {
        code = mask.select(s.splat_int(outcome as u32), code);
    }
    code
}

#[inline(always)]
fn has_moved<I: Ints>(outcome: I) -> I::M {
    outcome.equals(Outcome::Moved as u32)
}

#[inline(always)]
fn replace<S: Simd>(s: S, lane: &mut [f32], at: usize, mask: S::M, value: S::F) {
    s.store(lane, at, mask.select(value, s.load(lane, at)));
}
