//! From normals and headings to rotations, angles and axes.

use crate::batch::{Alignment, Forward, Heading, Orientations, Tilt};
use crate::math::vector::{NOSE_UP, nearer, scaled, unit};
use crate::math::{BodySlopes, Slopes, Turn, vector};
use crate::simd::{Floats, Mask, Simd};

#[inline(always)]
pub(crate) fn orient<S: Simd>(
    s: S,
    input: &Alignment<'_>,
    steepest: Option<f32>,
    output: &mut Orientations<'_>,
) {
    let (zero, one) = (s.splat(0.0), s.splat(1.0));
    for at in s.vectors(input.len()) {
        let (normal, good) = unit(vector::load(s, &input.normal, at));
        let (half_yaw, has_heading) = half_yaw(s, input, output, at);
        let (yaw, good) = (half_yaw.doubled(), good & has_heading & normal[1].ge(zero));
        let body = tilted(Slopes::of_normal(normal).in_body(yaw), input.tilt, steepest);
        let world = body.in_world(yaw);

        if let Some(lanes) = &mut output.pitch {
            vector::update(s, lanes, at, good, [body.pitch()]);
        }
        if let Some(lanes) = &mut output.roll {
            vector::update(s, lanes, at, good, [body.roll()]);
        }
        if let Some(lanes) = &mut output.rotation {
            let rotation = body.rotation(half_yaw);
            let rotation =
                if output.in_place { nearer(rotation, vector::load(s, lanes, at)) } else { rotation };
            vector::update(s, lanes, at, good, rotation);
        }
        if output.right.is_some() || output.up.is_some() || output.forward.is_some() {
            let (up, ahead) = (world.normal(), unit([yaw.sin, body.along, yaw.cos]).0);
            if let Some(lanes) = &mut output.right {
                vector::update(s, lanes, at, good, vector::cross(up, ahead));
            }
            if let Some(lanes) = &mut output.up {
                vector::update(s, lanes, at, good, up);
            }
            if let Some(lanes) = &mut output.forward {
                vector::update(
                    s,
                    lanes,
                    at,
                    good,
                    scaled(ahead, if output.faces_minus_z { -one } else { one }),
                );
            }
        }
        if let Some(lanes) = &mut output.axis_angle {
            let ([x, z], tilts) = unit([-world.z, world.x]);
            vector::update(s, lanes, at, good, [tilts.select(x, one), tilts.select(z, zero), world.angle()]);
        }
    }
}

/// Half of each lane's yaw, and where it has one.
#[inline(always)]
fn half_yaw<S: Simd>(
    s: S,
    input: &Alignment<'_>,
    output: &Orientations<'_>,
    at: usize,
) -> (Turn<S::F>, S::M) {
    let (x, z, forward, good) = match (input.heading, &output.rotation) {
        (Some(Heading::Yaw(yaw)), _) => {
            return (Turn::half_of_yaw(s.load(yaw, at)), s.load(yaw, at).is_finite());
        }
        (Some(Heading::Direction(x, z, forward)), _) => {
            let (x, z) = (s.load(x, at), s.load(z, at));
            (x, z, forward, x.is_finite() & z.is_finite())
        }
        (None, Some(rotation)) if output.in_place => {
            let ([x, y, z, w], good) = unit(vector::load(s, rotation, at));
            let ahead = [(x * z + w * y) * 2.0, (w * w + z * z) - (x * x + y * y)];
            // A body that stands on its nose shows its heading only by its X axis.
            let beside = [(w * y - x * z) * 2.0, (w * w + x * x) - (y * y + z * z)];
            let level = vector::dot(ahead, ahead).gt(s.splat(NOSE_UP));
            (level.select(ahead[0], beside[0]), level.select(ahead[1], beside[1]), Forward::PlusZ, good)
        }
        (None, _) => return (Turn::none(s), !s.mask(0)),
    };
    (Turn::half_of_direction(x, z, forward.is_backward()), good)
}

/// The part of the ground's slopes that the body follows.
#[inline(always)]
fn tilted<F: Floats>(ground: BodySlopes<F>, tilt: Tilt, steepest: Option<f32>) -> BodySlopes<F> {
    let zero = ground.along.splat(0.0);
    let [along, across] = match tilt {
        Tilt::Upright => [zero, zero],
        Tilt::Pitch => [ground.along, zero],
        Tilt::Full => [ground.along, ground.across],
    };
    let Some(steepest) = steepest else { return BodySlopes { along, across } };
    let (slope, steepest) = ((along * along + across * across).sqrt(), zero.splat(steepest));
    let share = slope.gt(steepest).select(steepest / slope, 1.0);
    BodySlopes { along: along * share, across: across * share }
}
