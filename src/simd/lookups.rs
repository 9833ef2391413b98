//! Reads of a table that are aimed in one step of a kernel and made in a later one.

use super::memory::{last_index, prefetch, reload, touch_each};
use super::traits::{Ints, Simd};

/// `LEN` lanes, each aimed at a record of `4 * QUADS` floats.
///
/// A gather has to wait for its indices to pass through memory. These have been there for a while.
#[repr(C, align(64))]
pub(crate) struct Lookups<'a, const QUADS: usize, const LEN: usize> {
    /// Each is at most `last`.
    indices: [u32; LEN],
    data: &'a [f32],
    /// Where the last whole record starts.
    last: u32,
}

impl<'a, const QUADS: usize, const LEN: usize> Lookups<'a, QUADS, LEN> {
    /// `data` must have a whole record.
    #[inline(always)]
    pub(crate) fn new(data: &'a [f32]) -> Self {
        Self { indices: [0; LEN], data, last: last_index(data.len(), 4 * QUADS) }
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

    /// [`touch_each`] for the first `len` records.
    #[inline(always)]
    pub(crate) fn touch(&self, len: usize) {
        for part in [0, 4 * QUADS - 1] {
            touch_each(self.indices.iter().take(len).map(|&first| self.data.get(first as usize + part)));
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
}
