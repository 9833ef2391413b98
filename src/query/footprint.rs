//! The footprint stage: asks the surface for four feelers around each centre, and rests the body on them.
//!
//! Feelers are laid out back, front, left, right, a vector of each for each vector of bodies. That keeps a
//! body's four close in time, as they often share cache lines.

use super::load::{PerLane, Units};
use super::view::View;
use crate::batch::{BLOCK, Footprint, Found};
use crate::math::{BodySlopes, MAX_SLOPE, Slopes};
use crate::simd::{Engine, Floats, MAX_WIDTH, Mask, NAN, Scratch, Simd, dispatch};

/// Stack space for the feelers of a block.
pub(super) struct Room(Scratch<3, { 4 * BLOCK }>, Scratch<1, { 4 * BLOCK }>);

/// A column for each property of a block's feelers.
pub(super) struct Feelers<'a> {
    footprint: Footprint,
    /// NaN switches a feeler off.
    x: &'a mut [f32],
    z: &'a mut [f32],
    ceiling: &'a mut [f32],
    height: &'a mut [f32],
}

/// A block of bodies and their sizes.
#[derive(Clone, Copy)]
struct Bodies<'a> {
    units: &'a Units<'a>,
    /// Length and width.
    sizes: [PerLane<'a>; 2],
}

impl Room {
    #[inline]
    pub(super) fn new() -> Self {
        Self(Scratch::new(), Scratch::new())
    }

    /// Makes room for blocks of up to `bodies`.
    pub(super) fn prepare(&mut self, view: View<'_>, footprint: Footprint, bodies: usize) -> Feelers<'_> {
        let count = 4 * bodies.next_multiple_of(MAX_WIDTH);
        let [x, z, height] = self.0.lanes(count);
        let [ceiling] = self.1.lanes(if view.has_storeys() { count } else { 0 });
        Feelers { footprint, x, z, ceiling, height }
    }
}

impl Feelers<'_> {
    /// Replaces the centres' slopes with the bodies', and lifts their heights if the footprint says so.
    pub(super) fn rest(
        &mut self,
        view: View<'_>,
        engine: Engine,
        units: &Units<'_>,
        centres: &mut Found<'_>,
    ) {
        let size = |axis: usize, all| PerLane { each: units.sizes.map(|sizes| sizes[axis]), all };
        let bodies = Bodies { units, sizes: [size(0, self.footprint.length), size(1, self.footprint.width)] };
        let picks_storey = view.has_storeys() && units.ceiling.is_some();
        let count = dispatch!(engine, |s| self.aim(s, bodies, centres.height, picks_storey));
        let ceiling = picks_storey.then(|| &self.ceiling[..count]);
        view.sample_heights(engine, &self.x[..count], &self.z[..count], ceiling, self.height);
        if picks_storey && dispatch!(engine, |s| self.aim_higher(s, bodies, centres.height)) {
            self.look_again(view, engine, count);
        }
        dispatch!(engine, |s| self.tilt(s, bodies, centres));
    }

    /// Places every feeler, with its ceiling a step above the centre, and gives their count.
    #[inline(always)]
    fn aim<S: Simd>(&mut self, s: S, bodies: Bodies<'_>, centres: &[f32], picks_storey: bool) -> usize {
        let units = bodies.units;
        for at in s.vectors(units.len()) {
            let (x, z, centre) = (s.load(units.x, at), s.load(units.z, at), s.load(centres, at));
            let (yaw, standing) =
                (units.half_yaws.load(s, at).doubled(), centre.is_number() & s.live(at, units.len()));
            let (xs, zs) = (&mut self.x[4 * at..][..4 * S::WIDTH], &mut self.z[4 * at..][..4 * S::WIDTH]);
            for (axis, (toward_x, toward_z)) in
                [(yaw.sin, yaw.cos), (yaw.cos, -yaw.sin)].into_iter().enumerate()
            {
                let half = bodies.half_size(s, axis, at);
                let needed = standing & half.gt(s.splat(0.0));
                for (feeler, run) in [(2 * axis, -half), (2 * axis + 1, half)] {
                    s.store(xs, feeler * S::WIDTH, needed.select(x + run * toward_x, NAN));
                    s.store(zs, feeler * S::WIDTH, z + run * toward_z);
                }
            }
            if picks_storey {
                let ceiling = centre + bodies.step(s, at);
                for feeler in 0..4 {
                    s.store(self.ceiling, 4 * at + feeler * S::WIDTH, ceiling);
                }
            }
        }
        4 * units.len().next_multiple_of(S::WIDTH)
    }

    /// Leaves on only the feelers whose ground is not within a step of the centre, and raises their ceilings
    /// by their distance from it, so that they climb a ramp. Says whether there are any.
    #[inline(always)]
    fn aim_higher<S: Simd>(&mut self, s: S, bodies: Bodies<'_>, centres: &[f32]) -> bool {
        let mut any = false;
        for at in s.vectors(bodies.units.len()) {
            let (centre, step) = (s.load(centres, at), bodies.step(s, at));
            for feeler in 0..4 {
                let own = 4 * at + feeler * S::WIDTH;
                let height = s.load(self.height, own);
                let again = height.is_number() & !is_within(height, centre, step);
                s.store(self.x, own, again.select(s.load(self.x, own), NAN));
                s.store(self.ceiling, own, centre + (step + bodies.half_size(s, feeler / 2, at)));
                any |= again.any();
            }
        }
        any
    }

    /// Replaces the heights of the feelers that are still on.
    #[inline(never)]
    fn look_again(&mut self, view: View<'_>, engine: Engine, count: usize) {
        let mut room = Scratch::<1, { 4 * BLOCK }>::new();
        let [found] = room.lanes(count);
        view.sample_heights(engine, &self.x[..count], &self.z[..count], Some(&self.ceiling[..count]), found);
        for (height, &found) in self.height[..count].iter_mut().zip(&*found) {
            *height = if found.is_nan() { *height } else { found };
        }
    }

    /// Rests each body on its feelers' heights.
    #[inline(always)]
    fn tilt<S: Simd>(&self, s: S, bodies: Bodies<'_>, centres: &mut Found<'_>) {
        let (units, own) = (bodies.units, bodies.units.footprints);
        let limits = PerLane { each: own.map(|own| own[0]), all: self.footprint.slope_limit };
        let lifts = PerLane { each: own.map(|own| own[1]), all: 1.0 };
        let mut centres = centres.lanes(0..units.len().next_multiple_of(S::WIDTH));
        for at in s.vectors(units.len()) {
            let (centre, heights) = (s.load(centres.height, at), &self.height[4 * at..][..4 * S::WIDTH]);
            let (along, across) =
                (bodies.axis(s, 0, at, centre, heights), bodies.axis(s, 1, at, centre, heights));
            let (yaw, limit) = (units.half_yaws.load(s, at).doubled(), limits.load(s, at));
            let ground = Slopes { x: s.load(centres.slope_x, at), z: s.load(centres.slope_z, at) };
            let under = ground.in_body(yaw);
            let body = BodySlopes {
                along: along.slope(under.along, limit),
                across: across.slope(under.across, limit),
            };
            let mut world = body.in_world(yaw);
            if own.is_some() {
                let has_footprint = limit.is_number();
                world = Slopes {
                    x: has_footprint.select(world.x, ground.x),
                    z: has_footprint.select(world.z, ground.z),
                };
            }
            centres.store_slopes(s, at, world);
            if self.footprint.lift {
                let lift = across.lift(body.across, along.lift(body.along, s.splat(0.0)));
                let lifts = lifts.load(s, at).gt(s.splat(0.0));
                s.store(centres.height, at, lifts.select(centre + lift, centre));
            }
        }
    }
}

impl Bodies<'_> {
    #[inline(always)]
    fn half_size<S: Simd>(self, s: S, axis: usize, at: usize) -> S::F {
        self.sizes[axis].load(s, at) * 0.5
    }

    #[inline(always)]
    fn step<S: Simd>(self, s: S, at: usize) -> S::F {
        self.units.step.load(s, at)
    }

    /// One axis of a vector of bodies, from the heights of their four vectors of feelers.
    #[inline(always)]
    fn axis<S: Simd>(self, s: S, axis: usize, at: usize, centre: S::F, heights: &[f32]) -> Axis<S::F> {
        let half = self.half_size(s, axis, at);
        let (mut back, mut front) =
            (s.load(heights, 2 * axis * S::WIDTH), s.load(heights, (2 * axis + 1) * S::WIDTH));
        if self.units.ceiling.is_some() {
            // Ground further off than this is another storey, or a cliff.
            let reach = self.step(s, at) + half;
            back = is_within(back, centre, reach).select(back, NAN);
            front = is_within(front, centre, reach).select(front, NAN);
        }
        Axis { half, back: back - centre, front: front - centre }
    }
}

#[inline(always)]
fn is_within<F: Floats>(height: F, centre: F, reach: F) -> F::M {
    height.ge(centre - reach) & height.le(centre + reach)
}

/// One axis of a body: half its size, and how far the ground at each end is above the centre's, or NaN.
#[derive(Clone, Copy)]
struct Axis<F> {
    half: F,
    back: F,
    front: F,
}

impl<F: Floats> Axis<F> {
    /// The mean of the two halves' slopes, kept within `limit` of the gentler. `own` stands in for a missing
    /// half.
    #[inline(always)]
    fn slope(self, own: F, limit: F) -> F {
        let back = self.back.is_number().select(-self.back / self.half, own).clamp(-MAX_SLOPE, MAX_SLOPE);
        let front = self.front.is_number().select(self.front / self.half, own).clamp(-MAX_SLOPE, MAX_SLOPE);
        // The median of the two and zero is the gentler, or zero if their signs differ.
        let gentler = back.min(front).max(back.max(front).min(own.splat(0.0)));
        ((back + front) * 0.5).max(gentler - limit).min(gentler + limit)
    }

    /// The greater of `lift` and how deep either end is underground.
    #[inline(always)]
    fn lift(self, slope: F, lift: F) -> F {
        let rise = slope * self.half;
        (self.front - rise).max((self.back + rise).max(lift))
    }
}
