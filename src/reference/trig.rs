//! Arctangent, sine, cosine and an exponential.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI};

use super::order::clamp;
use crate::math::trig::{
    ATAN, COS, EXP2, EXP2_FLOOR, QUARTER_TURN, REDUCED_LIMIT, SIN, TAN_EIGHTH_PI, TAN_THREE_EIGHTHS_PI,
};
use crate::simd::ROUNDER;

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
    let rest = clamp(without_quarters(angle, quarters), -REDUCED_LIMIT, REDUCED_LIMIT);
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

pub(crate) fn exp2_minus_one(x: f32) -> f32 {
    let x = clamp(x, EXP2_FLOOR, 0.0);
    let whole = (x + ROUNDER) - ROUNDER;
    let power = 1.0 / (1_u64 << (-whole as u32)) as f32;
    polynomial(x - whole, &EXP2) * (x - whole) * power + (power - 1.0)
}

pub(crate) fn wrap(angle: f32) -> f32 {
    let quarters = ((angle * (FRAC_2_PI / 4.0) + ROUNDER) - ROUNDER) * 4.0;
    clamp(without_quarters(angle, quarters), -PI, PI)
}

fn without_quarters(angle: f32, quarters: f32) -> f32 {
    QUARTER_TURN.iter().fold(angle, |rest, part| rest - quarters * part)
}
