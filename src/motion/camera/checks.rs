//! The places and sizes that a camera accepts.

use crate::Error;

/// Leaves room for sums of places and lengths in f32.
const MAX_COORDINATE: f32 = 1e18;

pub(super) fn is_place(place: [f32; 3]) -> bool {
    place.iter().all(|value| value.abs() <= MAX_COORDINATE)
}

pub(super) fn check_place(name: &'static str, place: impl Into<[f32; 3]>) -> Result<[f32; 3], Error> {
    let place = place.into();
    match is_place(place) {
        true => Ok(place),
        false => Err(Error::setting(name, place, "finite and within 1e18 of 0")),
    }
}

pub(super) fn check_size(name: &'static str, size: f32) -> Result<f32, Error> {
    match (0.0..=MAX_COORDINATE).contains(&size) {
        true => Ok(size),
        false => Err(Error::setting(name, size, "from 0 to 1e18")),
    }
}
