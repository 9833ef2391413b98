//! One lane's step toward its target. The weight is above 0 and at most 1.

use std::array::from_fn;

use super::order::{clamp, max, min};
use super::trig::{atan, sin_cos, wrap};
use crate::math::vector::{ALIGNED, ARRIVED, OPPOSITE};

pub(crate) fn height(weight: f32, max_sink: f32, from: f32, to: f32) -> f32 {
    if !to.is_finite() {
        return from;
    }
    if !from.is_finite() || weight == 1.0 || (to - from).abs() <= ARRIVED {
        return to + 0.0;
    }
    let between = clamp(from + (to - from) * weight, min(from, to), max(from, to));
    max(between, to - max_sink) + 0.0
}

pub(crate) fn angle(weight: f32, from: f32, to: f32) -> f32 {
    if !to.is_finite() {
        return from;
    }
    let way = wrap(to - from);
    let arrives = !from.is_finite() || weight == 1.0 || way.abs() <= ARRIVED;
    wrap(if arrives { to } else { from + way * weight }) + 0.0
}

/// A normal, or with four parts a rotation.
pub(crate) fn direction<const N: usize>(weight: f32, before: [f32; N], target: [f32; N]) -> [f32; N] {
    let (from, started) = unit(before);
    let (to, true) = unit(target) else { return before };
    let to = if N == 4 { nearer(to, from) } else { to };
    let sum: [f32; N] = from_fn(|part| to[part] + from[part]);
    let way: [f32; N] = from_fn(|part| to[part] - from[part]);
    let (sum_length, way_length) = (dot(sum, sum).sqrt(), dot(way, way).sqrt());
    if !started || weight == 1.0 || way_length <= ALIGNED || sum_length <= OPPOSITE {
        return to.map(|part| part + 0.0);
    }
    let (sin, cos) = sin_cos(atan(way_length / sum_length) * (weight * 2.0 - 1.0));
    from_fn(|part| sum[part] * (cos / sum_length) + way[part] * (sin / way_length) + 0.0)
}

pub(super) fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (1..N).fold(a[0] * b[0], |sum, part| sum + a[part] * b[part])
}

/// The vector at length 1, and whether it has a direction.
pub(super) fn unit<const N: usize>(parts: [f32; N]) -> ([f32; N], bool) {
    let square = dot(parts, parts);
    (parts.map(|part| part * (1.0 / square.sqrt())), square.is_normal())
}

/// The quaternion or its negative, whichever is nearer to `other`.
pub(super) fn nearer<const N: usize>(parts: [f32; N], other: [f32; N]) -> [f32; N] {
    if dot(parts, other) < 0.0 { parts.map(|part| -part) } else { parts }
}
