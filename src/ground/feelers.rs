//! Rests each body of a block on the four feelers around its centre.

use super::View;
use super::stance::{PerLane, Stance};
use crate::lanes::{Detail, Footprint, Found, MAX_SLOPE, NAN, Points};
use crate::pose::{BodySlopes, Slopes};
use crate::simd::{Engine, Floats, Mask, Simd, dispatch};

/// The lanes of scratch space that [`rest`] needs.
pub(super) const LANES: usize = 7 + Found::LANES;

/// One feeler of every body.
#[derive(Clone, Copy)]
struct Feeler<'a> {
    stance: &'a Stance<'a>,
    centre: &'a [f32],
    /// The body's size along this feeler's axis.
    size: PerLane<'a>,
    across: bool,
    /// Its place along the axis, as a share of the size.
    share: f32,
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
    room: &mut [&mut [f32]; LANES],
) {
    let len = stance.x.len();
    let [x, z, ceiling, back, front, left, right, found @ ..] = room.each_mut().map(|lane| &mut **lane);
    let (mut aim, mut rises, mut found) =
        (Aim { x, z, ceiling }, [back, front, left, right], Found::new(found));
    let sizes = [(0, footprint.length), (1, footprint.width)]
        .map(|(axis, all)| PerLane { lanes: stance.sizes.map(|sizes| sizes[axis]), all });
    let storeys = stance.ceiling.is_some() && view.has_storeys();

    for (number, rise) in rises.iter_mut().enumerate() {
        let share = if number % 2 == 0 { -0.5 } else { 0.5 };
        let feeler =
            Feeler { stance, centre: centre.height, size: sizes[number / 2], across: number >= 2, share };
        dispatch!(engine, |s| feeler.place(s, &mut aim));
        for window in [if storeys { Window::Near } else { Window::WideAlone }, Window::Wide] {
            let ceiling = storeys.then(|| &aim.ceiling[..len]);
            view.find(
                engine,
                &Points { x: &aim.x[..len], z: &aim.z[..len], ceiling, detail: Detail::Height },
                &mut found,
            );
            if !dispatch!(engine, |s| feeler.accept(s, found.height, window, rise, &mut aim)) {
                break;
            }
        }
    }
    dispatch!(engine, |s| tilt(s, footprint, stance, sizes, &rises, centre));
}

impl Feeler<'_> {
    /// Aims at the near window. A feeler that is not needed is switched off.
    #[inline(always)]
    fn place<S: Simd>(self, s: S, aim: &mut Aim<'_>) {
        let stance = self.stance;
        for at in s.vectors(stance.x.len()) {
            let (yaw, centre) = (stance.half_yaw(s, at).doubled(), s.load(self.centre, at));
            let (toward_x, toward_z) = if self.across { (yaw.cos, -yaw.sin) } else { (yaw.sin, yaw.cos) };
            let run = self.size.load(s, at) * self.share;
            let needed = centre.is_number() & !run.eq(s.splat(0.0));
            s.store(aim.x, at, (s.load(stance.x, at) + run * toward_x).when_else(needed, NAN));
            s.store(aim.z, at, s.load(stance.z, at) + run * toward_z);
            if stance.ceiling.is_some() {
                s.store(aim.ceiling, at, centre + stance.step.load(s, at));
            }
        }
    }

    /// Notes each height that is within the window as a rise from the centre; the others stay NaN. After the
    /// near window, aims the rest at the wide one and says whether there are any.
    #[inline(always)]
    fn accept<S: Simd>(
        self,
        s: S,
        heights: &[f32],
        window: Window,
        rises: &mut [f32],
        aim: &mut Aim<'_>,
    ) -> bool {
        let (len, mut pending) = (self.stance.x.len(), false);
        for at in s.vectors(len) {
            let (height, centre) = (s.load(heights, at), s.load(self.centre, at));
            if self.stance.ceiling.is_none() {
                s.store(rises, at, height - centre);
                continue;
            }
            let step = self.stance.step.load(s, at);
            let wide_reach = step + self.size.load(s, at) * 0.5;
            let reach = if window == Window::Near { step } else { wide_reach };
            let within = height.ge(centre - reach) & height.le(centre + reach);
            let earlier = if window == Window::Wide { s.load(rises, at) } else { s.splat(NAN) };
            s.store(rises, at, (height - centre).when(within, earlier));
            if window == Window::Near {
                let open = height.is_number() & !within & s.live(at, len);
                s.store(aim.x, at, s.load(aim.x, at).when_else(open, NAN));
                s.store(aim.ceiling, at, centre + wide_reach);
                pending |= open.any();
            }
        }
        pending
    }
}

#[inline(always)]
fn tilt<S: Simd>(
    s: S,
    footprint: Footprint,
    stance: &Stance<'_>,
    [length, width]: [PerLane<'_>; 2],
    [back, front, left, right]: &[&mut [f32]; 4],
    centre: &mut Found<'_>,
) {
    for at in s.vectors(stance.x.len()) {
        let yaw = stance.half_yaw(s, at).doubled();
        let own = Slopes { x: s.load(centre.slope_x, at), z: s.load(centre.slope_z, at) }.in_body(yaw);
        let along = Axis { half: length.load(s, at) * 0.5, back: s.load(back, at), front: s.load(front, at) };
        let across = Axis { half: width.load(s, at) * 0.5, back: s.load(left, at), front: s.load(right, at) };
        let limit = footprint.slope_limit;
        let body =
            BodySlopes { along: along.slope(own.along, limit), across: across.slope(own.across, limit) };
        let world = body.in_world(yaw);
        s.store(centre.slope_x, at, world.x);
        s.store(centre.slope_z, at, world.z);
        if footprint.lift {
            let lift = across.lift(body.across, along.lift(body.along, s.splat(0.0)));
            s.store(centre.height, at, s.load(centre.height, at) + lift);
        }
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
        let back = (-self.back / self.half).when(self.back.is_number(), own).clamp(-MAX_SLOPE, MAX_SLOPE);
        let front = (self.front / self.half).when(self.front.is_number(), own).clamp(-MAX_SLOPE, MAX_SLOPE);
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
