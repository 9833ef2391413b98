//! A block of walkers, a stride at a time: aim, look, judge, look for walls, advance.
//!
//! It makes the plain strides, and hands those that are in doubt to the scalar rule.

mod walls;

use std::ops::Range;

use super::moves::{Moves, Outcome};
use super::rules::{HEIGHT_SLACK, MAX_STRIDES, Rules};
use crate::batch::{BLOCK, LaneSet};
use crate::math::Slopes;
use crate::motion::foothold::Foothold;
use crate::query::View;
use crate::simd::{Engine, Floats, Ints, Mask, NAN, Scratch, Simd, dispatch};
use crate::{LayerId, Output};

const LANES: usize = 18;

/// A place on the ground for each lane.
struct Footholds<'a> {
    x: &'a mut [f32],
    z: &'a mut [f32],
    height: &'a mut [f32],
    normal: [&'a mut [f32]; 3],
    /// The face, where the rule needs it.
    triangle: &'a mut [u32],
    layer: [LayerId; BLOCK],
}

struct Block<'a> {
    rules: &'a Rules<'a>,
    here: Footholds<'a>,
    /// Its x is NaN in the lanes that are not walking, which switches their queries off.
    next: Footholds<'a>,
    /// The ceiling of the next look.
    y: &'a mut [f32],
    /// How far the rays of a stride rise.
    lift: &'a mut [f32],
    strides: &'a mut [f32],
    outcome: &'a mut [u32],
}

pub(super) fn walk(engine: Engine, rules: &Rules<'_>, mut rest: Moves<'_>) -> usize {
    let mut room = Scratch::<LANES, BLOCK>::new();
    let [y, lift, strides, outcome, a, b, c, d, e, f, g, next @ ..] = room.lanes(rest.len().min(BLOCK));
    let (here, next) = (Footholds::new([a, b, c, d, e, f, g]), Footholds::new(next));
    let mut block =
        Block { rules, here, next, y, lift, strides, outcome: bytemuck::must_cast_slice_mut(outcome) };
    let mut stopped = 0;
    while rest.len() > 0 {
        let mut moves;
        (moves, rest) = rest.split_at(BLOCK);
        stopped += block.walk(engine, &mut moves);
    }
    stopped
}

impl Rules<'_> {
    /// Whether a stride may be [in the open](Self::is_in_the_open), and so need a ray only if it changes faces.
    fn compares_faces(&self) -> bool {
        self.walker.walls && self.surveyor.ground.view().has_grids()
    }

    /// Whether faces of different layers may have the same number.
    fn compares_layers(&self) -> bool {
        let view = self.surveyor.ground.view();
        self.compares_faces() && matches!(view, View::Terrain(_)) && view.lone_grid().is_none()
    }
}

impl<'a> Footholds<'a> {
    fn new([x, z, height, triangle, normal @ ..]: [&'a mut [f32]; 7]) -> Self {
        Self {
            x,
            z,
            height,
            normal,
            triangle: bytemuck::must_cast_slice_mut(triangle),
            layer: [LayerId::NONE; BLOCK],
        }
    }

    fn look(&mut self, rules: &Rules<'_>, ceiling: &[f32], lanes: &Range<usize>) {
        let [x, y, z] = self.normal.each_mut().map(|lane| &mut lane[lanes.clone()]);
        let mut output = Output::new().height(&mut self.height[lanes.clone()]).normal(x, y, z);
        if rules.compares_faces() {
            output = output.triangle(&mut self.triangle[lanes.clone()]);
        }
        if rules.compares_layers() {
            output = output.layer(&mut self.layer[lanes.clone()]);
        }
        rules.surveyor.look([&*self.x, ceiling, &*self.z].map(|lane| &lane[lanes.clone()]), output);
    }

    fn get(&self, lane: usize) -> Foothold {
        let normal = self.normal.each_ref().map(|part| part[lane]);
        let place = Foothold::level([self.x[lane], self.height[lane], self.z[lane]]);
        Foothold { normal, triangle: self.triangle[lane], layer: self.layer[lane], ..place }
    }

    fn set(&mut self, lane: usize, to: &Foothold) {
        (self.x[lane], self.z[lane], self.height[lane]) = (to.x, to.z, to.height);
        (self.triangle[lane], self.layer[lane]) = (to.triangle, to.layer);
        self.normal.iter_mut().zip(to.normal).for_each(|(part, value)| part[lane] = value);
    }

    #[inline(always)]
    fn are_steep<S: Simd>(&self, s: S, rules: &Rules<'_>, at: usize) -> S::M {
        let place = [s.load(self.x, at), s.load(self.height, at), s.load(self.z, at)];
        rules.surveyor.are_steep(place, s.load(self.normal[1], at))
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
    fn walk(&mut self, engine: Engine, moves: &mut Moves<'_>) -> usize {
        let (len, rules) = (moves.len(), self.rules);
        dispatch!(engine, |s| self.start(s, moves));
        self.here.look(rules, self.y, &(0..len));
        let (mut walking, mut number) = (dispatch!(engine, |s| self.settle(s, moves)), 0.0);
        while !walking.is_empty() {
            number += 1.0;
            self.next.look(rules, self.y, &walking);
            let [mut doubtful, plain, changing] = dispatch!(engine, |s| self.judge(s, &walking));
            if rules.walker.walls {
                self.look_for_walls(plain, changing, &mut doubtful);
            }
            doubtful.iter().for_each(|lane| self.hand_over(lane));
            if rules.compares_layers() {
                self.here.layer[walking.clone()].copy_from_slice(&self.next.layer[walking.clone()]);
            }
            walking = dispatch!(engine, |s| self.advance(s, moves, &walking, number));
        }
        dispatch!(engine, |s| self.finish(s, moves))
    }

    /// Leaves one lane's stride to the scalar rule.
    fn hand_over(&mut self, lane: usize) {
        let mut here = self.here.get(lane);
        here.layer = self.rules.surveyor.ground.view().lone_grid().map_or(here.layer, |(_, layer, _)| layer);
        match self.rules.stride(&here, [self.next.x[lane], self.next.z[lane]]) {
            Ok(next) => self.next.set(lane, &next),
            Err(outcome) => (self.outcome[lane], self.next.x[lane]) = (outcome as u32, NAN),
        }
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
            if let Some(normal) = &mut moves.normal {
                for (column, found) in normal.iter_mut().zip(&self.here.normal) {
                    s.store(column, at, s.load(found, at));
                }
            }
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
        let climb = (dx * dx + dz * dz).sqrt() * self.rules.surveyor.climb;
        s.store(self.y, at, feet + self.rules.walker.step + self.slack(feet) + climb);
        *walking = if walking.end == 0 { at } else { walking.start }..moves.len().min(at + S::WIDTH);
    }

    /// Stops the lanes that have no ground ahead. Gives those whose stride is in doubt, those whose stride is plain,
    /// and those of the last that change faces.
    #[inline(always)]
    fn judge<S: Simd>(&mut self, s: S, walking: &Range<usize>) -> [LaneSet; 3] {
        let (rules, [mut doubtful, mut plains, mut changing]) = (self.rules, [LaneSet::default(); 3]);
        let (walker, compares_faces, compares_layers) =
            (&rules.walker, rules.compares_faces(), rules.compares_layers());
        for at in walking.clone().step_by(S::WIDTH) {
            let (x, feet, height) =
                (s.load(self.next.x, at), s.load(self.here.height, at), s.load(self.next.height, at));
            let (rise, slack, stride) = (height - feet, self.slack(feet), self.stride(s, at));
            let (before, after) = (self.here.rise(s, at, stride), self.next.rise(s, at, stride));
            let plain = !(self.here.are_steep(s, rules, at) | self.next.are_steep(s, rules, at))
                & rise.le(before.min(after) + walker.step + slack)
                & rise.ge(before.max(after) - walker.max_drop - slack);
            let going = x.is_number() & height.is_number();
            let mut changes = s.mask(u32::MAX);
            if compares_faces {
                changes = !s.load_int(self.here.triangle, at).eq(s.load_int(self.next.triangle, at));
            }
            if compares_layers {
                let differs =
                    |lane: usize| u32::from(self.here.layer[at + lane] != self.next.layer[at + lane]) << lane;
                changes = changes | s.mask((0..S::WIDTH).map(differs).sum());
            }
            doubtful.add(at, (going & !plain).bits());
            plains.add(at, (going & plain).bits());
            changing.add(at, (going & plain & changes).bits());
            let outcome = (x.is_number() & !going)
                .select(s.splat_int(Outcome::NoGround as u32), s.load_int(self.outcome, at));
            s.store_int(self.outcome, at, outcome);
            s.store(self.next.x, at, going.select(x, NAN));
            s.store(self.lift, at, before.max(s.splat(0.0)));
        }
        [doubtful, plains, changing]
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
            s.store_int(here.triangle, at, s.load_int(next.triangle, at));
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
            for (column, found) in moves.normal.iter_mut().flatten().zip(&self.here.normal) {
                replace(s, column, at, moved, s.load(found, at));
            }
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
