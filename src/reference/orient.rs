//! One body at a time, turned to its normal.

use super::pose::{doubled, half_turn, in_body, in_world, normal, rotation, slopes_of_normal};
use super::smoothing::{dot, nearer, unit};
use super::trig::atan;
use crate::batch::{Alignment, Forward, Heading, Orientations, Tilt};
use crate::math::vector::NOSE_UP;

/// `steepest` is the tangent of the tilt limit.
pub(crate) fn orient(input: &Alignment<'_>, steepest: Option<f32>, output: &mut Orientations<'_>) {
    for lane in 0..input.len() {
        let before = output.rotation.as_ref().filter(|_| output.in_place);
        let before = before.map(|parts| parts.each_ref().map(|part| part[lane]));
        let heading = match input.heading {
            Some(Heading::Yaw(yaw)) => yaw[lane].is_finite().then_some(Heading::Yaw(yaw[lane])),
            Some(Heading::Direction(x, z, forward)) => (x[lane].is_finite() && z[lane].is_finite())
                .then_some(Heading::Direction(x[lane], z[lane], forward)),
            None => before.map_or(Some(Heading::Yaw(0.0)), heading_of),
        };
        let (Some(heading), (ground, true)) = (heading, unit(input.normal.map(|part| part[lane]))) else {
            continue;
        };
        if ground[1] < 0.0 {
            continue;
        }

        let half_yaw = half_turn(heading);
        let yaw = doubled(half_yaw);
        let [a, b] = tilted(in_body(slopes_of_normal(ground), yaw), input.tilt, steepest);
        let world = in_world([a, b], yaw);
        let turned = rotation([a, b], half_yaw);
        let ([ux, uy, uz], [fx, fy, fz]) = (normal(world), unit([yaw.0, a, yaw.1]).0);
        let [axis_x, axis_z] = if let (axis, true) = unit([-world[1], world[0]]) { axis } else { [1.0, 0.0] };

        write(&mut output.pitch, lane, [-atan(a)]);
        write(&mut output.roll, lane, [atan(b / (a * a + 1.0).sqrt())]);
        write(&mut output.rotation, lane, before.map_or(turned, |before| nearer(turned, before)));
        write(&mut output.right, lane, [uy * fz - uz * fy, uz * fx - ux * fz, ux * fy - uy * fx]);
        write(&mut output.up, lane, [ux, uy, uz]);
        write(&mut output.forward, lane, if output.faces_minus_z { [-fx, -fy, -fz] } else { [fx, fy, fz] });
        write(&mut output.axis_angle, lane, [axis_x, axis_z, atan(dot(world, world).sqrt())]);
    }
}

/// Where a rotation's Z axis points in plan; if nowhere, at right angles to its X axis.
fn heading_of(rotation: [f32; 4]) -> Option<Heading<f32>> {
    let ([x, y, z, w], true) = unit(rotation) else { return None };
    let mut ahead = [(x * z + w * y) * 2.0, (w * w + z * z) - (x * x + y * y)];
    if dot(ahead, ahead) <= NOSE_UP {
        ahead = [(w * y - x * z) * 2.0, (w * w + x * x) - (y * y + z * z)];
    }
    Some(Heading::Direction(ahead[0], ahead[1], Forward::PlusZ))
}

fn tilted([a, b]: [f32; 2], tilt: Tilt, steepest: Option<f32>) -> [f32; 2] {
    let slopes = match tilt {
        Tilt::Upright => [0.0, 0.0],
        Tilt::Pitch => [a, 0.0],
        Tilt::Full => [a, b],
    };
    let slope = dot(slopes, slopes).sqrt();
    match steepest {
        Some(steepest) if slope > steepest => slopes.map(|part| part * (steepest / slope)),
        _ => slopes,
    }
}

fn write<const N: usize>(lanes: &mut Option<[&mut [f32]; N]>, lane: usize, values: [f32; N]) {
    lanes.iter_mut().flatten().zip(values).for_each(|(part, value)| part[lane] = value + 0.0);
}
