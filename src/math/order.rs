//! Minimum, maximum and clamp by compare and select. Those of `std` treat NaN and signed zeros differently
//! on different targets. Also a sort of pairs.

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

/// Packed into words, pairs sort faster than by a key, and all callers share one copy of the sort.
pub(crate) fn sorted_pairs(pairs: impl Iterator<Item = (u32, u32)>) -> impl Iterator<Item = (u32, u32)> {
    let mut words: Vec<u64> =
        pairs.map(|(first, second)| u64::from(first) << 32 | u64::from(second)).collect();
    words.sort_unstable();
    words.into_iter().map(|word| ((word >> 32) as u32, word as u32))
}
