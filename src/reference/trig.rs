//! Arctangent, sine and cosine.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4};

use super::clamp;
use crate::simd::trig::{
    ATAN, COS, QUARTER_TURN, REDUCED_LIMIT, ROUNDER, SIN, TAN_EIGHTH_PI, TAN_THREE_EIGHTHS_PI,
};

pub(crate) fn polynomial(x: f32, coefficients: &[f32]) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |sum, coefficient| sum * x + coefficient)
}

pub(crate) fn atan(x: f32) -> f32 {
    let size = x.abs();
    let (base, t) = if size > TAN_THREE_EIGHTHS_PI {
        (FRAC_PI_2, -1.0 / size)
    } else if size > TAN_EIGHTH_PI {
        (FRAC_PI_4, (size - 1.0) / (size + 1.0))
    } else {
        (0.0, size)
    };
    (base + (polynomial(t * t, &ATAN) * (t * t) * t + t)).copysign(x)
}

pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let quarters = shifted - ROUNDER;
    let rest = QUARTER_TURN.iter().fold(angle, |rest, part| rest - quarters * part);
    let rest = clamp(rest, -REDUCED_LIMIT, REDUCED_LIMIT);
    let square = rest * rest;
    let (sin, cos) =
        (polynomial(square, &SIN) * square * rest + rest, polynomial(square, &COS) * square + 1.0);
    match shifted.to_bits() % 4 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}
