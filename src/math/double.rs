//! Vectors in f64, for the exact tests of rays and spheres.

use glam::{DVec3, Vec3};

use super::order::greater;

#[inline(always)]
pub(crate) fn widen(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

/// Rounds to f32, with no negative zero.
#[inline(always)]
pub(crate) fn narrow(point: DVec3) -> [f32; 3] {
    [point.x as f32 + 0.0, point.y as f32 + 0.0, point.z as f32 + 0.0]
}

/// The largest magnitude of a coordinate.
#[inline(always)]
pub(crate) fn magnitude(vector: DVec3) -> f64 {
    greater(greater(vector.x.abs(), vector.y.abs()), vector.z.abs())
}
