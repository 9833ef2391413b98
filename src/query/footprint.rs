//! Rests each body of a block on the four feelers around its centre.

use super::direct::Heights;
use super::load::{PerLane, Stance};
use super::view::View;
use crate::batch::{BLOCK, Detail, Footprint, Found, Points};
use crate::grid::HeightGrid;
use crate::math::{BodySlopes, MAX_SLOPE, Slopes, Turn};
use crate::simd::{Engine, Floats, MAX_WIDTH, Mask, NAN, Scratch, Simd, dispatch};

/// Scratch space for [`rest`]: three lanes with a place for each feeler of a block.
pub(super) type Room = Scratch<3, { 4 * BLOCK }>;

/// Clears enough of a room for blocks of up to `len` lanes.
pub(super) fn prepare(room: &mut Room, len: usize) -> [&mut [f32]; 3] {
    room.lanes(4 * len.next_multiple_of(MAX_WIDTH))
}

/// One feeler of every body.
#[derive(Clone, Copy)]
struct Feeler<'a> {
    stance: &'a Stance<'a>,
    /// The body's size along this feeler's axis.
    size: PerLane<'a>,
    across: bool,
    /// Its place along the axis, as a share of the size.
    share: f32,
}

/// Back, front, left and right.
#[inline(always)]
fn feelers<'a>(footprint: Footprint, stance: &'a Stance<'a>) -> [Feeler<'a>; 4] {
    let length = PerLane { lanes: stance.sizes.map(|sizes| sizes[0]), all: footprint.length };
    let width = PerLane { lanes: stance.sizes.map(|sizes| sizes[1]), all: footprint.width };
    [
        Feeler { stance, size: length, across: false, share: -0.5 },
        Feeler { stance, size: length, across: false, share: 0.5 },
        Feeler { stance, size: width, across: true, share: -0.5 },
        Feeler { stance, size: width, across: true, share: 0.5 },
    ]
}

/// Where a feeler looks next.
struct Aim<'a> {
    x: &'a mut [f32],
    z: &'a mut [f32],
    ceiling: &'a mut [f32],
}

/// How far from the centre's height a feeler's ground may be.
#[derive(Clone, Copy, PartialEq)]
enum Window {
    /// Within the step.
    Near,
    /// Within the step and the feeler's distance, for the lanes that the near window left.
    Wide,
    /// With one storey, the wide window alone gives the same.
    WideAlone,
}

/// Replaces the centres' slopes with the bodies', and lifts the heights if the footprint says so.
pub(super) fn rest(
    view: View<'_>,
    engine: Engine,
    footprint: Footprint,
    stance: &Stance<'_>,
    centre: &mut Found<'_>,
    room: &mut [&mut [f32]; 3],
) {
    match view {
        View::Shape(crate::terrain::Shape::Grid(grid)) if grid.can_stream() => {
            rest_at_once(grid, engine, footprint, stance, centre, room)
        }
        _ => rest_in_turn(view, engine, footprint, stance, centre, room),
    }
}

/// Streams all the feelers together, a body's four close to each other, as they often share cache lines.
fn rest_at_once(
    grid: &HeightGrid,
    engine: Engine,
    footprint: Footprint,
    stance: &Stance<'_>,
    centre: &mut Found<'_>,
    [x, z, heights]: &mut [&mut [f32]; 3],
) {
    let used = dispatch!(engine, |s| aim_all(s, feelers(footprint, stance), centre.height, x, z));
    Heights::unchanged(heights).fill(engine, grid, &x[..used], &z[..used]);
    dispatch!(engine, |s| tilt_on_heights(s, footprint, stance, heights, centre));
}

/// Writes a vector for each feeler in turn, and gives the count of lanes.
#[inline(always)]
fn aim_all<S: Simd>(s: S, feelers: [Feeler<'_>; 4], centres: &[f32], x: &mut [f32], z: &mut [f32]) -> usize {
    let len = feelers[0].stance.x.len();
    for at in s.vectors(len) {
        let (x, z) = (&mut x[4 * at..][..4 * S::WIDTH], &mut z[4 * at..][..4 * S::WIDTH]);
        let body = Body::load(s, feelers[0].stance, centres, at);
        for (number, feeler) in feelers.iter().enumerate() {
            let point = feeler.point(s, at, body);
            s.store(x, number * S::WIDTH, point[0]);
            s.store(z, number * S::WIDTH, point[1]);
        }
    }
    4 * len.next_multiple_of(S::WIDTH)
}

/// `heights` are in the order of [`aim_all`].
#[inline(always)]
fn tilt_on_heights<S: Simd>(
    s: S,
    footprint: Footprint,
    stance: &Stance<'_>,
    heights: &[f32],
    centre: &mut Found<'_>,
) {
    let feelers = feelers(footprint, stance);
    for at in s.vectors(stance.x.len()) {
        let (heights, middle) = (&heights[4 * at..][..4 * S::WIDTH], s.load(centre.height, at));
        let mut rises = [middle; 4];
        for (number, feeler) in feelers.iter().enumerate() {
            let height = s.load(heights, number * S::WIDTH);
            let within = feeler.is_within(s, at, [height, middle], Window::WideAlone);
            rises[number] = within.select(height - middle, NAN);
        }
        tilt(s, at, footprint, &feelers, rises, centre);
    }
}

/// Gives the ground one feeler of every body at a time.
fn rest_in_turn(
    view: View<'_>,
    engine: Engine,
    footprint: Footprint,
    stance: &Stance<'_>,
    centre: &mut Found<'_>,
    room: &mut [&mut [f32]; 3],
) {
    let [[x, z, ceiling, a], [b, c, d, e], mut rises] = room.each_mut().map(|lane| quarters(lane));
    let (mut aim, mut found) = (Aim { x, z, ceiling }, Found::new([a, b, c, d, e]));
    let (len, storeys) = (stance.x.len(), stance.ceiling.is_some() && view.has_storeys());
    let feelers = feelers(footprint, stance);
    for (feeler, rises) in feelers.iter().zip(&mut rises) {
        dispatch!(engine, |s| feeler.place(s, centre.height, &mut aim));
        for window in [if storeys { Window::Near } else { Window::WideAlone }, Window::Wide] {
            let ceiling = storeys.then(|| &aim.ceiling[..len]);
            let points = Points { x: &aim.x[..len], z: &aim.z[..len], ceiling, detail: Detail::Height };
            view.sample_block(engine, &points, &mut found);
            if !dispatch!(engine, |s| feeler.accept(
                s,
                [found.height, centre.height],
                window,
                rises,
                &mut aim
            )) {
                break;
            }
        }
    }
    let [back, front, left, right] = rises;
    dispatch!(engine, |s| for at in s.vectors(len) {
        let rises = [s.load(back, at), s.load(front, at), s.load(left, at), s.load(right, at)];
        tilt(s, at, footprint, &feelers, rises, centre);
    });
}

fn quarters(lane: &mut [f32]) -> [&mut [f32]; 4] {
    let mut parts = lane.chunks_exact_mut(lane.len() / 4);
    std::array::from_fn(|_| parts.next().expect("a lane has four quarters"))
}

/// A vector of bodies.
#[derive(Clone, Copy)]
struct Body<F> {
    x: F,
    z: F,
    height: F,
    yaw: Turn<F>,
}

impl<F: Floats> Body<F> {
    #[inline(always)]
    fn load<S: Simd<F = F>>(s: S, stance: &Stance<'_>, centres: &[f32], at: usize) -> Self {
        let (x, z) = (s.load(stance.x, at), s.load(stance.z, at));
        Self { x, z, height: s.load(centres, at), yaw: stance.half_yaw(s, at).doubled() }
    }
}

impl Feeler<'_> {
    /// Its x and z. A feeler that is not needed is switched off.
    #[inline(always)]
    fn point<S: Simd>(self, s: S, at: usize, Body { x, z, height, yaw }: Body<S::F>) -> [S::F; 2] {
        let (toward_x, toward_z) = if self.across { (yaw.cos, -yaw.sin) } else { (yaw.sin, yaw.cos) };
        let run = self.size.load(s, at) * self.share;
        let needed = height.is_number() & !run.eq(s.splat(0.0));
        [needed.select(x + run * toward_x, NAN), z + run * toward_z]
    }

    #[inline(always)]
    fn reach<S: Simd>(self, s: S, at: usize, window: Window) -> S::F {
        let step = self.stance.step.load(s, at);
        if window == Window::Near { step } else { step + self.size.load(s, at) * 0.5 }
    }

    /// With no storeys asked for, every height is within.
    #[inline(always)]
    fn is_within<S: Simd>(self, s: S, at: usize, [height, centre]: [S::F; 2], window: Window) -> S::M {
        if self.stance.ceiling.is_none() {
            return !s.mask(0);
        }
        let reach = self.reach(s, at, window);
        height.ge(centre - reach) & height.le(centre + reach)
    }

    /// Aims at the near window.
    #[inline(always)]
    fn place<S: Simd>(self, s: S, centres: &[f32], aim: &mut Aim<'_>) {
        for at in s.vectors(self.stance.x.len()) {
            let body = Body::load(s, self.stance, centres, at);
            let [x, z] = self.point(s, at, body);
            s.store(aim.x, at, x);
            s.store(aim.z, at, z);
            if self.stance.ceiling.is_some() {
                s.store(aim.ceiling, at, body.height + self.reach(s, at, Window::Near));
            }
        }
    }

    /// Notes each height that is within the window as a rise from the centre; the others stay NaN. After the
    /// near window, aims the rest at the wide one and says whether there are any.
    #[inline(always)]
    fn accept<S: Simd>(
        self,
        s: S,
        [heights, centres]: [&[f32]; 2],
        window: Window,
        rises: &mut [f32],
        aim: &mut Aim<'_>,
    ) -> bool {
        let (len, mut pending) = (self.stance.x.len(), false);
        for at in s.vectors(len) {
            let (height, centre) = (s.load(heights, at), s.load(centres, at));
            let within = self.is_within(s, at, [height, centre], window);
            let earlier = if window == Window::Wide { s.load(rises, at) } else { s.splat(NAN) };
            s.store(rises, at, within.select(height - centre, earlier));
            if window == Window::Near {
                let open = height.is_number() & !within & s.live(at, len);
                s.store(aim.x, at, open.select(s.load(aim.x, at), NAN));
                s.store(aim.ceiling, at, centre + self.reach(s, at, Window::Wide));
                pending |= open.any();
            }
        }
        pending
    }
}

/// Rests the vector of bodies at `at` on its feelers' rises.
#[inline(always)]
fn tilt<S: Simd>(
    s: S,
    at: usize,
    footprint: Footprint,
    [ahead, _, beside, _]: &[Feeler<'_>; 4],
    [back, front, left, right]: [S::F; 4],
    centre: &mut Found<'_>,
) {
    let yaw = ahead.stance.half_yaw(s, at).doubled();
    let own = Slopes { x: s.load(centre.slope_x, at), z: s.load(centre.slope_z, at) }.in_body(yaw);
    let along = Axis { half: ahead.size.load(s, at) * 0.5, back, front };
    let across = Axis { half: beside.size.load(s, at) * 0.5, back: left, front: right };
    let limit = footprint.slope_limit;
    let body = BodySlopes { along: along.slope(own.along, limit), across: across.slope(own.across, limit) };
    let world = body.in_world(yaw);
    s.store(centre.slope_x, at, world.x);
    s.store(centre.slope_z, at, world.z);
    if footprint.lift {
        let lift = across.lift(body.across, along.lift(body.along, s.splat(0.0)));
        s.store(centre.height, at, s.load(centre.height, at) + lift);
    }
}

/// One axis of a body: half its size, and how far the ground at each end is above the centre's, or NaN.
#[derive(Clone, Copy)]
struct Axis<F> {
    half: F,
    back: F,
    front: F,
}

impl<F: Floats> Axis<F> {
    #[inline(always)]
    fn slope(self, own: F, limit: f32) -> F {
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
