//! A floor for cameras that fly.

use super::checks::{check_place, check_size};
use crate::math::greater;
use crate::{Error, Ground, Probe, Ray, Status};

/// Moves a free camera from one place to another, raised where needed to be `clearance` above the ground.
///
/// The ground is the highest that is below either place, so a camera may fly under a bridge but cannot dive
/// through it. One that is under all ground comes up. Over a hole, or outside, it goes where it was sent. The
/// clearance is vertical: a [`CameraSphere`](crate::CameraSphere) keeps a distance in every direction.
///
/// # Errors
/// A negative clearance, or a value that is not finite and within 1e18 of 0.
pub fn keep_clearance(
    ground: &(impl Ground + ?Sized),
    from: impl Into<[f32; 3]>,
    to: impl Into<[f32; 3]>,
    clearance: f32,
) -> Result<[f32; 3], Error> {
    let (from, to) = (check_place("from", from)?, check_place("to", to)?);
    let ([x, y, z], clearance) = (to, check_size("clearance", clearance)?);
    // A slope that the move runs into is its ground too, as far as that slope would rise.
    let hit = ground.cast_one(Ray::between(from, to));
    let ([nx, ny, nz], [hit_x, hit_y, hit_z]) = (hit.normal, hit.point);
    let rise =
        if hit.status == Status::Hit && ny > 0.1 { (nx * (hit_x - x) + nz * (hit_z - z)) / ny } else { 0.0 };
    let (top, step) = if rise > 0.0 { (hit_y + rise, clearance + rise / 4.0) } else { (y, 0.0) };
    let least = ground.sample_at(Probe::new(x, z).below(greater(top, from[1]), step).offset(clearance));
    Ok([x, if least.status.is_ground() { greater(least.height, y) } else { y }, z])
}
