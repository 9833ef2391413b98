//! Some lanes of a block, as bits.

use super::block::BLOCK;
use crate::simd::{Ints, Simd};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct LaneSet([u32; BLOCK / 32]);

impl LaneSet {
    pub(crate) const ALL: Self = Self([u32::MAX; BLOCK / 32]);

    /// The lanes before `len`.
    #[inline]
    pub(crate) fn first(len: usize) -> Self {
        Self(std::array::from_fn(|word| ((1_u64 << len.saturating_sub(32 * word).min(32)) - 1) as u32))
    }

    /// Adds the lanes of the vector at `at` that have a bit.
    #[inline(always)]
    pub(crate) fn add(&mut self, at: usize, bits: u32) {
        self.0[at / 32] |= bits << (at % 32);
    }

    /// The bits of the vector at `at`. Those of later vectors may stand above them.
    #[inline(always)]
    pub(crate) fn bits(&self, at: usize) -> u32 {
        self.0[at / 32] >> (at % 32)
    }

    #[inline(always)]
    pub(crate) fn has(&self, lane: usize) -> bool {
        self.bits(lane) & 1 == 1
    }

    /// [`has`](Self::has) for a vector of lanes in any order.
    #[inline(always)]
    pub(crate) fn have<S: Simd>(&self, s: S, lanes: S::I) -> S::M {
        (s.gather_int(&self.0, lanes >> 5) >> (lanes & 31)).has(1)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// One flat loop: `flat_map` over the words is left out of line, and costs a call for each.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                (word, bits) = (word + 1, *self.0.get(word + 1)?);
            }
            let lane = 32 * word + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }
}
