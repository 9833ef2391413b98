//! A cosine in `f64` with the same bits on every platform, which the standard one does not promise.

use std::f64::consts::TAU;

pub(super) fn cosine(angle: f64) -> f64 {
    let angle = angle - TAU * (angle / TAU).round();
    (1..=16).rev().fold(1.0, |rest, k| 1.0 - rest * angle * angle / f64::from(2 * k * (2 * k - 1)))
}
