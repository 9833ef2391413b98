//! Headings, normals and rotations. A turn is an angle's sine and cosine.

use super::order::max;
use super::trig;
use crate::batch::{Forward, Heading};
use crate::math::MAX_SLOPE;

pub(crate) fn half_turn(heading: Heading<f32>) -> (f32, f32) {
    let (x, z) = match heading {
        Heading::Yaw(yaw) => return trig::sin_cos(yaw * 0.5),
        Heading::Direction(x, z, Forward::PlusZ) => (x, z),
        Heading::Direction(x, z, Forward::MinusZ) => (-x, -z),
    };
    let size = max(x.abs(), z.abs());
    if size == 0.0 {
        return (0.0, 1.0);
    }
    let (x, z) = (x / size, z / size);
    let far = (x * x + z * z).sqrt() + z.abs();
    if z >= 0.0 { turn_along(x, far) } else { turn_along(if x < 0.0 { -far } else { far }, x.abs()) }
}

pub(crate) fn turn_along(sin: f32, cos: f32) -> (f32, f32) {
    let scale = 1.0 / (sin * sin + cos * cos).sqrt();
    (sin * scale, cos * scale)
}

pub(crate) fn doubled((sin, cos): (f32, f32)) -> (f32, f32) {
    (sin * cos * 2.0, (cos - sin) * (cos + sin))
}

/// World slopes as slopes along the body and across it.
pub(crate) fn in_body([x, z]: [f32; 2], (sin, cos): (f32, f32)) -> [f32; 2] {
    [x * sin + z * cos, x * cos - z * sin]
}

pub(crate) fn in_world([along, across]: [f32; 2], (sin, cos): (f32, f32)) -> [f32; 2] {
    [along * sin + across * cos, along * cos - across * sin]
}

pub(crate) fn normal([x, z]: [f32; 2]) -> [f32; 3] {
    let y = 1.0 / (x * x + z * z + 1.0).sqrt();
    [-x * y, y, -z * y]
}

pub(crate) fn slopes_of_normal([x, y, z]: [f32; 3]) -> [f32; 2] {
    [-x, -z].map(|part| part / max(y, 1.0 / MAX_SLOPE))
}

/// The quaternion product yaw * pitch * roll.
pub(crate) fn rotation([a, b]: [f32; 2], (yaw_sin, yaw_cos): (f32, f32)) -> [f32; 4] {
    let run = (a * a + 1.0).sqrt();
    let (pitch_sin, pitch_cos) = turn_along(-a, run + 1.0);
    let (roll_sin, roll_cos) = turn_along(b, (a * a + 1.0 + b * b).sqrt() + run);
    let [x, y, z, w] = [yaw_cos * pitch_sin, yaw_sin * pitch_cos, -yaw_sin * pitch_sin, yaw_cos * pitch_cos];
    [
        x * roll_cos + y * roll_sin,
        y * roll_cos - x * roll_sin,
        w * roll_sin + z * roll_cos,
        w * roll_cos - z * roll_sin,
    ]
}
