//! The last stage: from what was found to the lanes that were asked for.

use std::ops::Range;

use super::View;
use super::stance::{PerLane, Stance};
use crate::lanes::{CLAMPED, Found, LayerId, NAN, NO_INDEX, Output, Probes, Status};
use crate::pose::Slopes;
use crate::simd::{Floats, Ints, Mask, Simd};

#[inline(always)]
fn part<'a, T>(lane: &'a mut Option<&mut [T]>, block: &Range<usize>) -> Option<&'a mut [T]> {
    lane.as_deref_mut().map(|lane| &mut lane[block.clone()])
}

/// Writes layer, object, triangle and status, using up the found triangles.
#[inline(always)]
pub(super) fn identity<S: Simd>(
    s: S,
    view: View<'_>,
    stance: &Stance<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
    block: Range<usize>,
) {
    let owner = |lane: usize| (!found.height[lane].is_nan()).then(|| view.owner(found.layer[lane]));
    if let Some(layers) = part(&mut output.layer, &block) {
        for (lane, layer) in layers.iter_mut().enumerate() {
            *layer = owner(lane).map_or(LayerId::NONE, |(layer, _)| layer);
        }
    }
    if let Some(objects) = part(&mut output.object, &block) {
        for (lane, object) in objects.iter_mut().enumerate() {
            *object = owner(lane).map_or(NO_INDEX, |(_, ground)| ground.object(found.triangle[lane]));
        }
    }
    if let Some(triangles) = part(&mut output.triangle, &block) {
        for at in s.vectors(block.len()) {
            let triangle = s.load_int(found.triangle, at);
            let real = s.load(found.height, at).is_number() & !triangle.equals(CLAMPED);
            s.store_int(triangles, at, triangle.when_else(real, NO_INDEX));
        }
    }
    if let Some(statuses) = part(&mut output.status, &block) {
        let ceiling = PerLane { lanes: stance.ceiling, all: f32::INFINITY };
        for at in s.vectors(block.len()) {
            let height = s.load(found.height, at);
            let mut code = s.splat_int(Status::Hit as u32);
            for (status, mask) in [
                (Status::Clamped, s.load_int(found.triangle, at).equals(CLAMPED)),
                (Status::Buried, height.gt(ceiling.load(s, at))),
                (Status::Miss, !height.is_number()),
                (Status::Invalid, !(s.load(stance.x, at).is_finite() & s.load(stance.z, at).is_finite())),
            ] {
                code = s.splat_int(status as u32).when(mask, code);
            }
            s.store_int(found.triangle, at, code);
        }
        statuses
            .iter_mut()
            .zip(&*found.triangle)
            .for_each(|(status, &code)| *status = Status::from_code(code));
    }
}

/// Writes height, normal, angles and rotation, and counts the misses.
#[inline(always)]
pub(super) fn pose<S: Simd>(
    s: S,
    probes: &Probes<'_>,
    stance: &Stance<'_>,
    found: &Found<'_>,
    output: &mut Output<'_>,
    block: Range<usize>,
) -> usize {
    let len = block.len();
    let mut misses = 0;
    for at in s.vectors(len) {
        misses += (s.live(at, len) & !s.load(found.height, at).is_number()).count();
    }

    let keeps_own = output.in_place.is_some() && probes.settings.fallback.is_none();
    if let Some(heights) = part(&mut output.height, &block) {
        let fallback = match probes.settings.fallback {
            Some(all) => PerLane { lanes: None, all },
            None => PerLane { lanes: probes.y.map(|y| &y[block.clone()]), all: NAN },
        };
        let offset = probes.settings.offset;
        for at in s.vectors(len) {
            let height = s.load(found.height, at);
            let fallback = if keeps_own { s.load(heights, at) } else { fallback.load(s, at) };
            s.store(heights, at, (height + offset).when(height.is_number(), fallback).canonical());
        }
    }
    if let Some([x, y, z]) = &mut output.normal {
        let (x, y, z) = (&mut x[block.clone()], &mut y[block.clone()], &mut z[block.clone()]);
        for at in s.vectors(len) {
            let normal = slopes(s, found, at).normal();
            s.store(x, at, normal[0]);
            s.store(y, at, normal[1]);
            s.store(z, at, normal[2]);
        }
    }
    if let Some(angles) = part(&mut output.slope, &block) {
        for at in s.vectors(len) {
            s.store(angles, at, slopes(s, found, at).angle());
        }
    }
    if output.needs_heading() {
        tilt(s, stance, found, output, block);
    }
    misses
}

#[inline(always)]
fn tilt<S: Simd>(s: S, stance: &Stance<'_>, found: &Found<'_>, output: &mut Output<'_>, block: Range<usize>) {
    let (mut pitch, mut roll) = (part(&mut output.pitch, &block), part(&mut output.roll, &block));
    let (mut grade, mut camber) = (part(&mut output.grade, &block), part(&mut output.camber, &block));
    let mut rotation =
        output.rotation.as_mut().map(|lanes| lanes.each_mut().map(|lane| &mut lane[block.clone()]));
    for at in s.vectors(block.len()) {
        let half_yaw = stance.half_yaw(s, at);
        let body = slopes(s, found, at).in_body(half_yaw.doubled());
        if let Some(pitch) = &mut pitch {
            s.store(pitch, at, body.pitch());
        }
        if let Some(roll) = &mut roll {
            s.store(roll, at, body.roll());
        }
        if let Some(grade) = &mut grade {
            s.store(grade, at, body.grade());
        }
        if let Some(camber) = &mut camber {
            s.store(camber, at, body.camber());
        }
        if let Some(rotation) = &mut rotation {
            for (lane, part) in rotation.iter_mut().zip(body.rotation(half_yaw)) {
                s.store(lane, at, part);
            }
        }
    }
}

/// Level where there is no ground.
#[inline(always)]
fn slopes<S: Simd>(s: S, found: &Found<'_>, at: usize) -> Slopes<S::F> {
    let ground = s.load(found.height, at).is_number();
    Slopes {
        x: s.load(found.slope_x, at).when_else(ground, 0.0),
        z: s.load(found.slope_z, at).when_else(ground, 0.0),
    }
}
