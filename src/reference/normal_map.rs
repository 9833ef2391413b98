//! A normal map's slopes at one point.

use super::order::{clamp, max};
use crate::batch::NormalField;
use crate::math::MAX_SLOPE;

/// The slopes along x and z of the blend of the four samples around a point. Holes weigh nothing.
pub(crate) fn mapped_slopes(field: &NormalField, x: f32, z: f32) -> Option<[f32; 2]> {
    let locate = |axis: usize, at: f32| {
        if !(field.min[axis] <= at && at <= field.max[axis]) {
            return None;
        }
        let cells = field.size[axis] - 1;
        let place = clamp((at - field.min[axis]) * field.scale[axis], 0.0, cells as f32);
        let cell = (place as usize).min(cells - 1);
        Some((cell, place - cell as f32))
    };
    let ((column, across), (row, down)) = (locate(0, x)?, locate(1, z)?);
    let blend = |a: [f32; 3], b: [f32; 3], share: f32| [0, 1, 2].map(|i| a[i] * (1.0 - share) + b[i] * share);
    let near = blend(field.get(column, row), field.get(column + 1, row), across);
    let far = blend(field.get(column, row + 1), field.get(column + 1, row + 1), across);
    let [nx, ny, nz] = blend(near, far, down);
    (ny > 0.0).then(|| max(ny, 1.0 / MAX_SLOPE)).map(|ny| [-nx / ny, -nz / ny])
}
