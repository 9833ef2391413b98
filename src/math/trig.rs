//! Trigonometry and an exponential from the four operations, as library versions differ between targets.
//!
//! The coefficients are the usual single-precision minimax fits, highest power first.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, PI};

use crate::simd::{Floats, Ints, Mask, ROUNDER, Scalar, Simd};

/// A quarter turn in three parts, the first so short that its multiples are exact.
pub(crate) const QUARTER_TURN: [f32; 3] = [1.570_312_5, 4.837_513e-4, 7.549_79e-8];
/// Bounds the reduced angle of an argument too large to reduce, so that the result is still a direction.
pub(crate) const REDUCED_LIMIT: f32 = 0.8;
pub(crate) const SIN: [f32; 3] = [-1.951_529_6e-4, 8.332_161e-3, -1.666_665_5e-1];
pub(crate) const COS: [f32; 4] = [2.443_315_7e-5, -1.388_731_6e-3, 4.166_664_6e-2, -0.5];
pub(crate) const ATAN: [f32; 4] = [8.053_744_6e-2, -1.387_768_5e-1, 1.997_771_1e-1, -3.333_295e-1];
pub(crate) const TAN_EIGHTH_PI: f32 = 0.414_213_57;
pub(crate) const TAN_THREE_EIGHTHS_PI: f32 = 2.414_213_7;
/// The series of `(2^x - 1) / x`, which is enough for x within a half of zero.
pub(crate) const EXP2: [f32; 7] =
    [1.525_273_4e-5, 1.540_353e-4, 1.333_355_8e-3, 9.618_129e-3, 5.550_411e-2, 2.402_265e-1, LN_2];
/// Below this, `2^x - 1` rounds to -1.
pub(crate) const EXP2_FLOOR: f32 = -32.0;

#[inline(always)]
pub(crate) fn polynomial<F: Floats, const N: usize>(x: F, coefficients: [f32; N]) -> F {
    let mut sum = x.splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// The arctangent of any number, within 2e-7.
#[inline(always)]
pub(crate) fn atan<F: Floats>(x: F) -> F {
    let size = x.abs();
    let (middle, steep) = (size.gt(x.splat(TAN_EIGHTH_PI)), size.gt(x.splat(TAN_THREE_EIGHTHS_PI)));
    let above = steep.select_unpredictable(x.splat(-1.0), middle.select_unpredictable(size - 1.0, size));
    let below = steep.select_unpredictable(size, middle.select_unpredictable(size + 1.0, x.splat(1.0)));
    let base = steep.select_unpredictable(
        x.splat(FRAC_PI_2),
        middle.select_unpredictable(x.splat(FRAC_PI_4), x.splat(0.0)),
    );
    let t = above / below;
    let square = t * t;
    let angle = base + (polynomial(square, ATAN) * square * t + t);
    (angle.to_bits() ^ (x.to_bits() & 0x8000_0000)).as_float_bits()
}

/// The sine and cosine of a finite angle: within 2e-7 up to 1,000 radians, then within its own rounding.
#[inline(always)]
pub(crate) fn sin_cos<F: Floats>(angle: F) -> (F, F) {
    sin_cos_reduced(reduce(angle))
}

/// Cody and Waite's reduction: what whole quarter turns leave of an angle, and a float whose low bits count them.
#[inline(always)]
pub(crate) fn reduce<F: Floats>(angle: F) -> [F; 2] {
    let shifted = angle * FRAC_2_PI + ROUNDER;
    [without_quarters(angle, shifted - ROUNDER).clamp(-REDUCED_LIMIT, REDUCED_LIMIT), shifted]
}

#[inline(always)]
pub(crate) fn sin_cos_reduced<F: Floats>([rest, quarters]: [F; 2]) -> (F, F) {
    let (square, quadrant) = (rest * rest, quarters.to_bits());
    let sin = polynomial(square, SIN) * square * rest + rest;
    let cos = polynomial(square, COS) * square + 1.0;
    let odd = quadrant.has(1);
    let sin_sign = (quadrant & 2) << 30;
    let cos_sign = ((quadrant + 1) & 2) << 30;
    (
        (odd.select_unpredictable(cos, sin).to_bits() ^ sin_sign).as_float_bits(),
        (odd.select_unpredictable(sin, cos).to_bits() ^ cos_sign).as_float_bits(),
    )
}

/// `2^x - 1` for `x <= 0`, within 2e-7 of its own size: it stays exact near zero, where `2^x` is nearly 1.
#[inline(always)]
pub(crate) fn exp2_minus_one<F: Floats>(x: F) -> F {
    let x = x.clamp(EXP2_FLOOR, 0.0);
    let shifted = x + ROUNDER;
    let rest = x - (shifted - ROUNDER);
    let power = ((shifted.to_bits() + 127) << 23).as_float_bits();
    polynomial(rest, EXP2) * rest * power + (power - 1.0)
}

/// The same angle within half a turn of zero. One too large to reduce still gives a number in that range.
#[inline(always)]
pub(crate) fn wrap<F: Floats>(angle: F) -> F {
    let quarters = (angle * (FRAC_2_PI / 4.0)).round() * 4.0;
    without_quarters(angle, quarters).clamp(-PI, PI)
}

#[inline(always)]
fn without_quarters<F: Floats>(angle: F, quarters: F) -> F {
    angle - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1] - quarters * QUARTER_TURN[2]
}

/// [`sin_cos`] of one angle.
#[inline]
pub(crate) fn sin_cos_one(angle: f32) -> (f32, f32) {
    let (sin, cos) = sin_cos(Scalar.splat(angle));
    (sin.0, cos.0)
}

/// [`wrap`] of one angle.
#[inline]
pub(crate) fn wrap_one(angle: f32) -> f32 {
    wrap(Scalar.splat(angle)).0
}
