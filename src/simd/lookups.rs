//! Reads of a table that are aimed in one step of a kernel and made in a later one.

use super::memory::{prefetch, reload, touch_each};
use super::traits::{Ints, Simd};

/// `LEN` lanes, each aimed at a record of `4 * QUADS` words in a table of floats or of 16-bit codes.
///
/// A gather has to wait for its indices to pass through memory. These have been there for a while.
#[repr(C, align(64))]
pub(crate) struct Lookups<'a, const QUADS: usize, const LEN: usize, T = f32> {
    /// Each is at most `last`.
    indices: [u32; LEN],
    data: &'a [T],
    /// Where the last whole record starts.
    last: u32,
}

impl<'a, const QUADS: usize, const LEN: usize, T: bytemuck::Pod> Lookups<'a, QUADS, LEN, T> {
    /// `data` must have a whole record.
    #[inline(always)]
    pub(crate) fn new(data: &'a [T]) -> Self {
        const { assert!(matches!((size_of::<T>(), align_of::<T>()), (2, 2) | (4, 4))) };
        let last = data.len().checked_sub(16 / size_of::<T>() * QUADS).expect("a gather needs data");
        Self { indices: [0; LEN], data, last: u32::try_from(last).unwrap_or(u32::MAX) }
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

    /// [`prefetch`](Self::prefetch) of each record's last value, which may lie in the next cache line.
    #[inline(always)]
    pub(crate) fn prefetch_ends<S: Simd>(&self, _: S, at: usize) {
        for index in &self.indices[at..at + S::WIDTH] {
            prefetch(self.data, reload(index) + 16 / size_of::<T>() * QUADS - 1);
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
        // SAFETY: an index is zero or was clamped by `aim`, so a whole record lies at it. `new` checked the alignment.
        unsafe { s.read_records(self.data, &self.indices[at..at + S::WIDTH]) }
    }
}
