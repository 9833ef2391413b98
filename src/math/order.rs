//! Minimum, maximum and clamp by compare and select. Those of `std` treat NaN and signed zeros differently
//! on different targets.

/// The lesser of the two; `b` if either is NaN.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater of the two; `b` if either is NaN.
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    lesser(greater(value, low), high)
}
