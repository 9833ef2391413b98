//! Headings and tilts of a table in map coordinates: along the map's axes, and true at each point.

use groundline::io::MapFrame;

/// The ground's yaw for one about the map's axes.
pub fn yaw_on_ground(map: &MapFrame, point: [f64; 2], yaw: f32) -> f32 {
    let [x, z] = map.step_on_ground(point, [yaw.sin(), yaw.cos()]);
    x.atan2(z)
}

/// The pitch and the roll of a body that has this `yaw` and whose up is `normal`.
pub fn tilt([x, y, z]: [f32; 3], yaw: f32) -> [f32; 2] {
    let (sin, cos) = yaw.sin_cos();
    let (ahead, aside) = (x * sin + z * cos, x * cos - z * sin);
    // Adding zero leaves no negative zero to print.
    [ahead.atan2(y) + 0.0, (-aside).atan2(ahead.hypot(y)) + 0.0]
}
