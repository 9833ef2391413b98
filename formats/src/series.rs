//! Taylor series in `f64` with the same bits on every platform, which the standard functions do not promise.

use std::f64::consts::TAU;

pub(crate) fn cosine(angle: f64) -> f64 {
    let angle = angle - TAU * (angle / TAU).round();
    (1..=16).rev().fold(1.0, |rest, k| 1.0 - rest * angle * angle / f64::from(2 * k * (2 * k - 1)))
}

/// The hyperbolic tangent, which is within 1e-8 of its limit beyond 10.
pub(crate) fn tanh(x: f64) -> f64 {
    let twice = 2.0 * x.abs().min(10.0);
    let exponential = (1..=80).rev().fold(1.0, |rest, k| 1.0 + rest * twice / f64::from(k));
    ((exponential - 1.0) / (exponential + 1.0)).copysign(x)
}

/// The inverse of [`tanh`], for an `x` as small as a planet's eccentricity.
pub(crate) fn atanh(x: f64) -> f64 {
    x * (0..16).rev().fold(0.0, |rest, k| 1.0 / f64::from(2 * k + 1) + rest * x * x)
}
