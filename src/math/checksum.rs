//! A 64-bit checksum of 32-bit words, which knows nothing of byte order or pointer width.

use crate::simd::{Floats, Scalar, Simd};

/// Each step is a bijection of the state, so two lists that differ in one word never collide.
pub(crate) struct Checksum(u64);

impl Checksum {
    /// `kind` keeps unlike things with the same words apart.
    pub(crate) fn new(kind: &str) -> Self {
        let mut sum = Self(0);
        sum.words(kind.bytes().map(u32::from));
        sum
    }

    /// A multiply and xor-shift round for each word. The added constant keeps leading zeros from vanishing.
    pub(crate) fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0 = words.into_iter().fold(self.0, |state, word| {
            let product = (state ^ u64::from(word)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 29
        });
    }

    /// All NaNs count as one, and so do the two zeros.
    pub(crate) fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        self.words(floats.into_iter().map(|value| Scalar.splat(value).canonical().0.to_bits()));
    }

    pub(crate) fn finish(self) -> u64 {
        self.0
    }
}
