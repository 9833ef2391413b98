//! Reads of a table that are aimed in one step of a kernel and made in a later one.

use super::memory::{last_index, prefetch, reload};
use super::traits::{Ints, Simd};

/// `LEN` lanes, each aimed at a record of `4 * QUADS` floats.
///
/// A gather has to wait for its indices to pass through memory. These have been there for a while.
#[repr(C, align(64))]
pub(crate) struct Lookups<'a, const QUADS: usize, const LEN: usize> {
    /// Each is at most `last`.
    indices: [u32; LEN],
    data: &'a [f32],
    /// How far each lane's second record is from its first.
    second: usize,
    /// The last index at which both are whole.
    last: u32,
}

impl<'a, const QUADS: usize, const LEN: usize> Lookups<'a, QUADS, LEN> {
    /// `data` must have a whole record.
    #[inline(always)]
    pub(crate) fn new(data: &'a [f32]) -> Self {
        Self::with_second(data, 0)
    }

    /// For lanes that each read a `second` record, so many floats after the first.
    #[inline(always)]
    pub(crate) fn with_second(data: &'a [f32], second: usize) -> Self {
        Self { indices: [0; LEN], data, second, last: last_index(data[second..].len(), 4 * QUADS) }
    }

    /// Aims the vector at `at` as [`Simd::gather_records`] would.
    #[inline(always)]
    pub(crate) fn aim<S: Simd>(&mut self, s: S, at: usize, index: S::I) {
        s.store_int(&mut self.indices[at..at + S::WIDTH], 0, index.at_most(self.last));
    }

    /// Hints that the vector at `at` will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, _: S, at: usize) {
        for index in &self.indices[at..at + S::WIDTH] {
            let first = reload(index);
            prefetch(self.data, first);
            // Such records often straddle two cache lines.
            if QUADS == 3 {
                prefetch(self.data, first + 8);
            }
        }
    }

    /// [`prefetch`](Self::prefetch) of both records.
    #[inline(always)]
    pub(crate) fn prefetch_both<S: Simd>(&self, _: S, at: usize) {
        for first in self.indices[at..at + S::WIDTH].iter().map(reload) {
            prefetch(self.data, first);
            prefetch(&self.data[self.second..], first);
        }
    }

    /// Prefetches the vector before `at`, if any. Unlike the one just aimed, it has reached memory.
    #[inline(always)]
    pub(crate) fn prefetch_before<S: Simd>(&self, s: S, at: usize) {
        if let Some(before) = at.checked_sub(S::WIDTH) {
            self.prefetch(s, before);
        }
    }

    #[inline(always)]
    pub(crate) fn read<S: Simd>(&self, s: S, at: usize) -> [[S::F; 4]; QUADS] {
        // SAFETY: an index is zero or was clamped by `aim`, so a whole record lies at it.
        unsafe { s.read_records(self.data, &self.indices[at..at + S::WIDTH]) }
    }

    #[inline(always)]
    pub(crate) fn read_second<S: Simd>(&self, s: S, at: usize) -> [[S::F; 4]; QUADS] {
        // SAFETY: as for `read`, since the indices were clamped to this part of the data.
        unsafe { s.read_records(&self.data[self.second..], &self.indices[at..at + S::WIDTH]) }
    }
}
