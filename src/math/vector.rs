//! Vectors and quaternions whose parts lie in separate lanes.
//!
//! These are plain loops because `array::map` is not always inlined, and would lose the CPU's features.

use crate::simd::{Floats, Mask, Simd};

/// A smoothed value this near its target arrives, instead of dwindling into slow subnormal numbers.
pub(crate) const ARRIVED: f32 = 1e-12;
/// The same for unit vectors, whose rounding is coarser.
pub(crate) const ALIGNED: f32 = 1e-6;
/// Unit vectors whose sum is shorter than this are opposite: no arc between them is the short one.
pub(crate) const OPPOSITE: f32 = 1e-3;
/// A unit vector whose squared length in plan is at most this has no heading of its own.
pub(crate) const NOSE_UP: f32 = 1e-8;

#[inline(always)]
pub(crate) fn load<S: Simd, const N: usize>(s: S, lanes: &[impl AsRef<[f32]>; N], at: usize) -> [S::F; N] {
    let mut parts = [s.splat(0.0); N];
    for part in 0..N {
        parts[part] = s.load(lanes[part].as_ref(), at);
    }
    parts
}

#[inline(always)]
pub(crate) fn store<S: Simd, const N: usize>(
    s: S,
    columns: &mut [impl AsMut<[f32]>; N],
    at: usize,
    parts: [S::F; N],
) {
    for part in 0..N {
        s.store(columns[part].as_mut(), at, parts[part]);
    }
}

/// Stores the good lanes, with no negative zero, and leaves the others as they are.
#[inline(always)]
pub(crate) fn update<S: Simd, const N: usize>(
    s: S,
    lanes: &mut [&mut [f32]; N],
    at: usize,
    good: S::M,
    parts: [S::F; N],
) {
    for part in 0..N {
        let before = s.load(lanes[part], at);
        s.store(lanes[part], at, good.select(parts[part] + 0.0, before));
    }
}

#[inline(always)]
pub(crate) fn dot<F: Floats, const N: usize>(a: [F; N], b: [F; N]) -> F {
    let mut sum = a[0] * b[0];
    for part in 1..N {
        sum = sum + a[part] * b[part];
    }
    sum
}

#[inline(always)]
pub(crate) fn difference<F: Floats>(a: [F; 3], b: [F; 3]) -> [F; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(crate) fn scaled<F: Floats, const N: usize>(mut parts: [F; N], factor: F) -> [F; N] {
    for part in &mut parts {
        *part = *part * factor;
    }
    parts
}

/// The vector at length 1, and where it has a direction: where the square of its length is a normal number.
#[inline(always)]
pub(crate) fn unit<F: Floats, const N: usize>(parts: [F; N]) -> ([F; N], F::M) {
    let square = dot(parts, parts);
    let good = square.ge(square.splat(f32::MIN_POSITIVE)) & square.is_finite();
    (scaled(parts, square.splat(1.0) / square.sqrt()), good)
}

/// The quaternion or its negative, which is the same rotation: whichever is nearer to `other`.
#[inline(always)]
pub(crate) fn nearer<F: Floats, const N: usize>(parts: [F; N], other: [F; N]) -> [F; N] {
    let cosine = dot(parts, other);
    scaled(parts, cosine.lt(cosine.splat(0.0)).select(cosine.splat(-1.0), 1.0))
}

#[inline(always)]
pub(crate) fn cross<F: Floats>(a: [F; 3], b: [F; 3]) -> [F; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
