//! A packed list of the lanes that still have work to do.

use std::marker::PhantomData;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use super::traits::{Ints, Mask, Simd};

/// `N` columns of values, each with a vector's room beyond the most that it will hold.
pub(crate) struct Queue<'a, const N: usize> {
    /// Each starts `room` values that are borrowed for `'a`. With one length for all, a row needs one bounds check.
    firsts: [*mut u32; N],
    room: usize,
    pub(crate) len: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

impl<'a, const N: usize> Queue<'a, N> {
    #[inline(always)]
    pub(crate) fn new(columns: [&'a mut [f32]; N]) -> Self {
        let (mut firsts, mut room) = ([std::ptr::null_mut(); N], usize::MAX);
        for (first, column) in firsts.iter_mut().zip(columns) {
            (room, *first) = (room.min(column.len()), column.as_mut_ptr().cast());
        }
        Self { firsts, room, len: 0, borrow: PhantomData }
    }

    /// The rows that are still free, the spare vector included.
    #[inline(always)]
    pub(crate) fn free(&self) -> usize {
        self.room - self.len
    }

    /// The first `len` rows, which may have been emptied since.
    #[inline(always)]
    pub(crate) fn rows(&self, len: usize) -> [&[u32]; N] {
        let mut columns = [&[][..]; N];
        for (column, first) in columns.iter_mut().zip(self.firsts) {
            // SAFETY: the column has `room` values, and any float is a valid word.
            *column = &unsafe { from_raw_parts(first, self.room) }[..len];
        }
        columns
    }

    /// All the room.
    #[inline(always)]
    pub(crate) fn columns(&mut self) -> [&mut [u32]; N] {
        Queue { borrow: PhantomData, ..*self }.into_columns()
    }

    #[inline(always)]
    pub(crate) fn into_columns(self) -> [&'a mut [u32]; N] {
        let mut columns: [&mut [u32]; N] = std::array::from_fn(|_| Default::default());
        for (column, first) in columns.iter_mut().zip(self.firsts) {
            // SAFETY: as in `rows`. The columns were borrowed mutably, so none overlap.
            *column = unsafe { from_raw_parts_mut(first, self.room) };
        }
        columns
    }

    /// Empties the queue and gives its old length. Its rows can still be read in order while some are pushed
    /// back, as pushing never overtakes reading.
    #[inline(always)]
    pub(crate) fn restart(&mut self) -> usize {
        std::mem::take(&mut self.len)
    }

    #[inline(always)]
    pub(crate) fn read<S: Simd>(&self, s: S, at: usize) -> [S::I; N] {
        let mut values = [s.splat_int(0); N];
        for (value, column) in values.iter_mut().zip(self.rows(self.room)) {
            *value = s.load_int(&column[at..][..S::WIDTH], 0);
        }
        values
    }

    /// Appends the masked lanes to the first `PART` columns.
    #[inline(always)]
    pub(crate) fn push<S: Simd, const PART: usize>(&mut self, s: S, mask: S::M, mut values: [S::I; PART]) {
        // With room for one lane, a branch and a constant index let the compiler keep the queue in registers.
        if S::WIDTH == 1 && self.room == 1 {
            if mask.any() {
                self.len = 0;
                self.push_first(s, 1, values);
            }
            return;
        }
        for value in &mut values {
            *value = value.compress(mask);
        }
        self.push_first(s, mask.count(), values);
    }

    /// Appends the first `count` lanes.
    #[inline(always)]
    pub(crate) fn push_first<S: Simd, const PART: usize>(
        &mut self,
        s: S,
        count: usize,
        values: [S::I; PART],
    ) {
        let at = self.len;
        self.len += count;
        for (value, column) in values.into_iter().zip(self.columns()) {
            s.store_int(&mut column[at..][..S::WIDTH], 0, value);
        }
    }
}
