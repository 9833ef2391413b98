//! The geometry of a sphere against a triangle, a bilinear patch and a box.
//!
//! It is scalar f64, of the four operations and the square root alone, so every platform gives the same bits.
//! A ground offers its pieces to a [`Search`], which keeps the first that the sphere touches.

mod ball;
mod patch;
mod search;
mod triangle;

use glam::{DVec3, Vec3};

pub(crate) use ball::{Ball, Touch};
pub(crate) use patch::take_least;
pub(crate) use search::Search;

pub(crate) use crate::ray::{greater, lesser};

#[inline]
pub(crate) fn widen(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

/// Rounds to f32, with no negative zero.
#[inline]
pub(crate) fn narrow(point: DVec3) -> [f32; 3] {
    point.to_array().map(|value| value as f32 + 0.0)
}

/// The largest magnitude of a coordinate.
#[inline]
pub(crate) fn magnitude(vector: DVec3) -> f64 {
    greater(greater(vector.x.abs(), vector.y.abs()), vector.z.abs())
}
