//! The last stage: from what was found to the lanes that were asked for.

use std::ops::Range;

use super::load::{PerLane, Stance};
use super::view::View;
use crate::batch::{CLAMPED, Found, Output, Probes, Settings, Status};
use crate::ids::{LayerId, NO_INDEX};
use crate::math::Slopes;
use crate::simd::{Floats, Ints, Mask, NAN, Simd};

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
            s.store_int(triangles, at, real.select(triangle, NO_INDEX));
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
                code = mask.select(s.splat_int(status as u32), code);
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
    let (heights, slopes_x, slopes_z) = (&found.height[..len], &found.slope_x[..len], &found.slope_z[..len]);
    let found = Planes { heights, slopes_x, slopes_z };
    let Settings { offset, fallback, .. } = probes.settings;
    // A sum is a negative zero only if both its terms are.
    let offset = offset + 0.0;
    let (constant, y) = (s.splat(fallback.unwrap_or(NAN)).canonical(), probes.y.map(|y| &y[block.clone()]));
    let own_y = fallback.is_none() && (y.is_some() || output.in_place.is_some());
    let mut written = part(&mut output.height, &block);
    let mut normals = match &mut output.normal {
        Some([x, y, z]) => Some([&mut x[block.clone()], &mut y[block.clone()], &mut z[block.clone()]]),
        None => None,
    };

    let mut misses = 0;
    s.each_vector(
        len,
        #[inline(always)]
        |at| {
            // Lanes past the end load as zero, which is no miss.
            let height = s.load(heights, at);
            misses += S::WIDTH - height.is_number().count();
            if let Some([x, y, z]) = &mut normals {
                let normal = found.slopes(s, at).normal();
                s.store(x, at, normal[0]);
                s.store(y, at, normal[1]);
                s.store(z, at, normal[2]);
            }
            if let Some(written) = &mut written {
                let fallback = if own_y { s.load(y.unwrap_or(written), at).canonical() } else { constant };
                s.store(written, at, height.is_number().select(height + offset, fallback));
            }
        },
    );
    if let Some(angles) = part(&mut output.slope, &block) {
        for at in s.vectors(len) {
            s.store(angles, at, found.slopes(s, at).angle());
        }
    }
    if output.needs_heading() {
        tilt(s, stance, found, output, block);
    }
    misses
}

#[inline(always)]
fn tilt<S: Simd>(s: S, stance: &Stance<'_>, found: Planes<'_>, output: &mut Output<'_>, block: Range<usize>) {
    let (mut pitch, mut roll) = (part(&mut output.pitch, &block), part(&mut output.roll, &block));
    let (mut grade, mut camber) = (part(&mut output.grade, &block), part(&mut output.camber, &block));
    let mut rotation =
        output.rotation.as_mut().map(|lanes| lanes.each_mut().map(|lane| &mut lane[block.clone()]));
    for at in s.vectors(block.len()) {
        let half_yaw = stance.half_yaw(s, at);
        let body = found.slopes(s, at).in_body(half_yaw.doubled());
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

/// What was found, cut to the block's length so that one test of the end serves every lane of a loop.
#[derive(Clone, Copy)]
struct Planes<'a> {
    heights: &'a [f32],
    slopes_x: &'a [f32],
    slopes_z: &'a [f32],
}

impl Planes<'_> {
    /// Level where there is no ground.
    #[inline(always)]
    fn slopes<S: Simd>(self, s: S, at: usize) -> Slopes<S::F> {
        let ground = s.load(self.heights, at).is_number();
        let (x, z) = (s.load(self.slopes_x, at), s.load(self.slopes_z, at));
        Slopes { x: ground.select(x, 0.0), z: ground.select(z, 0.0) }
    }
}
