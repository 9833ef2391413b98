//! The footprint stage: asks the surface for four feelers around each centre, and rests the body on them.
//!
//! Feelers are laid out back, front, left, right, or as wheels are numbered, a vector of each for each vector of bodies. That keeps a
//! body's four close in time, as they often share cache lines.

use super::load::{PerLane, Units};
use super::storey::{self, Around, Centre};
use super::view::{POINTS, View};
use crate::batch::{Footprint, Found};
use crate::math::{BodySlopes, MAX_SLOPE, Slopes};
use crate::simd::{ColumnMut, Engine, Floats, MAX_WIDTH, Mask, NAN, Scratch, Simd, dispatch};

/// Stack space for the feelers of a block.
pub(super) struct Room(Scratch<3, POINTS>, Scratch<2, POINTS>);

/// A column for each property of a block's feelers.
pub(super) struct Feelers<'a> {
    footprint: Footprint,
    /// NaN switches a feeler off.
    x: &'a mut [f32],
    z: &'a mut [f32],
    /// As for [`Around`].
    ceilings: [&'a mut [f32]; 2],
    /// For wheels, it ends as their travel.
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
        let ceilings = self.1.lanes(if view.has_storeys() { count } else { 0 });
        Feelers { footprint, x, z, ceilings, height }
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
        travel: Option<&mut ColumnMut<'_, [f32; 4]>>,
    ) {
        let size = |axis: usize, all| PerLane { each: units.sizes.map(|sizes| sizes[axis]), all };
        let bodies = Bodies { units, sizes: [size(0, self.footprint.length), size(1, self.footprint.width)] };
        let picks_storey = view.has_storeys() && units.ceiling.is_some();
        let (count, width, furthest) = dispatch!(engine, |s| self.aim(s, bodies, centres, picks_storey));
        let ceilings = picks_storey.then(|| self.ceilings.each_ref().map(|ceiling| &ceiling[..count]));
        let around =
            Around { x: &self.x[..count], z: &self.z[..count], ceilings, furthest, step: units.step };
        around.find(view, engine, self.height, &|feeler| {
            let lane = feeler / (4 * width) * width + feeler % width;
            Centre::of(units, centres, lane)
        });
        match self.footprint.wheels {
            true => dispatch!(engine, |s| self.tilt::<_, true>(s, bodies, centres)),
            false => dispatch!(engine, |s| self.tilt::<_, false>(s, bodies, centres)),
        }
        if let Some(travel) = travel {
            let wheels = |lane: usize| {
                [0, 1, 2, 3].map(|wheel| self.height[(lane / width * 4 + wheel) * width + lane % width])
            };
            travel.fill(units.lanes.clone(), (0..units.len()).map(wheels));
        }
    }

    /// Places every feeler, and gives their count, the width of their vectors, and how far out the furthest is.
    #[inline(always)]
    fn aim<S: Simd>(
        &mut self,
        s: S,
        bodies: Bodies<'_>,
        centres: &Found<'_>,
        picks_storey: bool,
    ) -> (usize, usize, f32) {
        let (units, wheels, mut furthest) = (bodies.units, self.footprint.wheels, s.splat(0.0));
        for at in s.vectors(units.len()) {
            let (x, z, centre) = (s.load(units.x, at), s.load(units.z, at), s.load(centres.height, at));
            let (yaw, standing) =
                (units.half_yaws.load(s, at).doubled(), centre.is_number() & s.live(at, units.len()));
            let (xs, zs) = (&mut self.x[4 * at..][..4 * S::WIDTH], &mut self.z[4 * at..][..4 * S::WIDTH]);
            let mut distances = [bodies.half_size(s, 0, at), bodies.half_size(s, 1, at)];
            if wheels {
                for (wheel, [across, along]) in bodies.wheels(s, at).into_iter().enumerate() {
                    let [x, z] = yaw.place([x, z], [across, along]);
                    s.store(xs, wheel * S::WIDTH, standing.select(x, NAN));
                    s.store(zs, wheel * S::WIDTH, z);
                }
                distances = [bodies.half_diagonal(s, at); 2];
            } else {
                for (axis, (toward_x, toward_z)) in
                    [(yaw.sin, yaw.cos), (yaw.cos, -yaw.sin)].into_iter().enumerate()
                {
                    let half = distances[axis];
                    let needed = standing & half.gt(s.splat(0.0));
                    for (feeler, run) in [(2 * axis, -half), (2 * axis + 1, half)] {
                        s.store(xs, feeler * S::WIDTH, needed.select(x + run * toward_x, NAN));
                        s.store(zs, feeler * S::WIDTH, z + run * toward_z);
                    }
                }
            }
            for feeler in 0..if picks_storey { 4 } else { 0 } {
                let (own, distance) = (feeler * S::WIDTH, distances[feeler / 2]);
                let slopes = [s.load(centres.slope_x, at), s.load(centres.slope_z, at)];
                let way = ([s.load(xs, own) - x, s.load(zs, own) - z], distance);
                let [low, high] = storey::ceilings([centre, bodies.step(s, at)], slopes, way);
                s.store(self.ceilings[0], 4 * at + own, low);
                s.store(self.ceilings[1], 4 * at + own, high);
                furthest = standing.select(distance, 0.0).max(furthest);
            }
        }
        (4 * units.len().next_multiple_of(S::WIDTH), S::WIDTH, s.greatest(furthest))
    }

    /// Rests each body on its feelers' heights.
    #[inline(always)]
    fn tilt<S: Simd, const WHEELS: bool>(&mut self, s: S, bodies: Bodies<'_>, centres: &mut Found<'_>) {
        let (units, own) = (bodies.units, bodies.units.footprints);
        let limits = PerLane { each: own.map(|own| own[0]), all: self.footprint.slope_limit };
        let lifts = PerLane { each: own.map(|own| own[1]), all: 1.0 };
        let mut centres = centres.lanes(0..units.len().next_multiple_of(S::WIDTH));
        for at in s.vectors(units.len()) {
            let (centre, heights) = (s.load(centres.height, at), &mut self.height[4 * at..][..4 * S::WIDTH]);
            let (yaw, limit) = (units.half_yaws.load(s, at).doubled(), limits.load(s, at));
            let ground = Slopes { x: s.load(centres.slope_x, at), z: s.load(centres.slope_z, at) };
            let under = ground.in_body(yaw);
            let wheels = if WHEELS { Some(bodies.on_wheels(s, at, centre, heights)) } else { None };
            let (along, across) = match &wheels {
                Some(wheels) => wheels.axes(under),
                None => (bodies.axis(s, 0, at, centre, heights), bodies.axis(s, 1, at, centre, heights)),
            };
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
            let (zero, mut lift) = (s.splat(0.0), s.splat(0.0));
            if self.footprint.lift {
                let depth = match &wheels {
                    Some(wheels) => wheels.deepest(body),
                    None => across.lift(body.across, along.lift(body.along, zero)),
                };
                lift = lifts.load(s, at).gt(zero).select(depth, zero);
                s.store(centres.height, at, centre + lift);
            }
            if let Some(wheels) = &wheels {
                for wheel in 0..4 {
                    s.store(heights, wheel * S::WIDTH, (wheels.above(body, wheel) - lift).canonical());
                }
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

    #[inline(always)]
    fn half_diagonal<S: Simd>(self, s: S, at: usize) -> S::F {
        let (along, across) = (self.half_size(s, 0, at), self.half_size(s, 1, at));
        (across * across + along * along).sqrt()
    }

    /// Each wheel's place along the body's x and z.
    #[inline(always)]
    fn wheels<S: Simd>(self, s: S, at: usize) -> [[S::F; 2]; 4] {
        let (along, across) = (self.half_size(s, 0, at), self.half_size(s, 1, at));
        [[-across, -along], [across, -along], [-across, along], [across, along]]
    }

    #[inline(always)]
    fn on_wheels<S: Simd>(self, s: S, at: usize, centre: S::F, heights: &[f32]) -> Wheels<S::F> {
        let (mut rises, reach) = ([centre; 4], self.step(s, at) + self.half_diagonal(s, at));
        for (wheel, rise) in rises.iter_mut().enumerate() {
            let height = s.load(heights, wheel * S::WIDTH);
            let counts =
                if self.units.ceiling.is_some() { is_within(height, centre, reach) } else { !s.mask(0) };
            *rise = counts.select(height - centre, NAN);
        }
        Wheels { places: self.wheels(s, at), rises }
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
    /// From the sums of the two wheels at each end.
    #[inline(always)]
    fn between(half: F, back: F, front: F) -> Self {
        let has_size = half.gt(half.splat(0.0));
        Self { half, back: has_size.select(back * 0.5, NAN), front: has_size.select(front * 0.5, NAN) }
    }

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

/// A body's wheels: their places along its x and z, and how far the ground at each is above the centre's, or NaN.
struct Wheels<F> {
    places: [[F; 2]; 4],
    rises: [F; 4],
}

impl<F: Floats> Wheels<F> {
    #[inline(always)]
    fn plane(&self, slopes: BodySlopes<F>, wheel: usize) -> F {
        slopes.across * self.places[wheel][0] + slopes.along * self.places[wheel][1]
    }

    /// How far a wheel's ground is above a plane through the centre.
    #[inline(always)]
    fn above(&self, slopes: BodySlopes<F>, wheel: usize) -> F {
        self.rises[wheel] - self.plane(slopes, wheel)
    }

    #[inline(always)]
    fn deepest(&self, body: BodySlopes<F>) -> F {
        let mut depth = body.along.splat(0.0);
        for wheel in 0..4 {
            depth = self.above(body, wheel).max(depth);
        }
        depth
    }

    /// The axes along and across the body. The plane `under` the centre stands in for a missing wheel's ground.
    #[inline(always)]
    fn axes(&self, under: BodySlopes<F>) -> (Axis<F>, Axis<F>) {
        let mut rises = self.rises;
        for (wheel, rise) in rises.iter_mut().enumerate() {
            *rise = rise.is_number().select(*rise, self.plane(under, wheel));
        }
        let ([a, b, c, d], [across, along]) = (rises, self.places[3]);
        (Axis::between(along, a + b, c + d), Axis::between(across, a + c, b + d))
    }
}
