//! Headings and tilts of a table in map coordinates: along the map's axes, and true at each point.

use groundline::io::MapFrame;

/// The ground's yaw for one about the map's axes.
pub fn yaw_on_ground(map: &MapFrame, point: [f64; 2], yaw: f32) -> f32 {
    let heading = [yaw.sin(), yaw.cos()];
    let [x, z] = map.step_on_ground(point, heading);
    if [x, z] == heading { yaw } else { x.atan2(z) }
}

/// The true normal, pitch and roll of a body with the map's `yaw`, from those that the ground gave it.
pub fn true_tilt(
    map: &MapFrame,
    point: [f64; 2],
    yaw: f32,
    own: ([f32; 3], [f32; 2]),
) -> ([f32; 3], [f32; 2]) {
    let normal @ [x, y, z] = map.true_normal(point, own.0);
    if normal == own.0 {
        return own;
    }
    let (sin, cos) = yaw.sin_cos();
    let (ahead, aside) = (x * sin + z * cos, x * cos - z * sin);
    (normal, [ahead.atan2(y), (0.0 - aside).atan2(ahead.hypot(y))])
}
