//! Cameras that respect the ground. They are plain values that the caller keeps.

mod boom;
mod clearance;
mod first_person;
mod obstacles;
mod planes;
mod sphere;

pub use boom::ChaseBoom;
pub use clearance::keep_clearance;
pub use first_person::FirstPerson;
pub use obstacles::Obstacles;
pub use sphere::{CameraMove, CameraSphere};

use crate::Error;

/// Leaves room for sums of places and lengths in f32.
const MAX_COORDINATE: f32 = 1e18;

fn is_place(place: [f32; 3]) -> bool {
    place.iter().all(|value| value.abs() <= MAX_COORDINATE)
}

fn check_place(name: &'static str, place: impl Into<[f32; 3]>) -> Result<[f32; 3], Error> {
    let place = place.into();
    match is_place(place) {
        true => Ok(place),
        false => Err(Error::setting(name, place, "finite and within 1e18 of 0")),
    }
}

fn check_size(name: &'static str, size: f32) -> Result<f32, Error> {
    match (0.0..=MAX_COORDINATE).contains(&size) {
        true => Ok(size),
        false => Err(Error::setting(name, size, "from 0 to 1e18")),
    }
}
