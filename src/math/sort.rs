//! Keys and a sort of pairs of numbers, for the builders of meshes.

/// An integer in the floats' order.
#[inline(always)]
pub(crate) fn ordered(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
}

/// Packed into words, pairs sort faster than by a key, and all callers share one copy of the sort.
pub(crate) fn sorted_pairs(pairs: impl Iterator<Item = (u32, u32)>) -> impl Iterator<Item = (u32, u32)> {
    let mut words: Vec<u64> =
        pairs.map(|(first, second)| u64::from(first) << 32 | u64::from(second)).collect();
    words.sort_unstable();
    words.into_iter().map(|word| ((word >> 32) as u32, word as u32))
}
