//! Dense stand-ins for a block of a column that has a stride, so that kernels only ever see slices.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::column::{Column, ColumnMut, Strided};

/// Stack space for `LEN` lanes of one column. It is cleared on first use, which a dense column never comes
/// to.
#[repr(C, align(64))]
pub(crate) struct Staging<const LEN: usize> {
    values: [MaybeUninit<f32>; LEN],
    /// So many of the values are initialised.
    cleared: usize,
}

impl<const LEN: usize> Staging<LEN> {
    /// Writes only the counts. Given a constant of mostly undefined bytes, the compiler would zero them all.
    #[inline(always)]
    pub(crate) fn several<const N: usize>(room: &mut MaybeUninit<[Self; N]>) -> &mut [Self; N] {
        let first = room.as_mut_ptr().cast::<Self>();
        // SAFETY: each count lies within the array, and no other field needs a value.
        unsafe {
            for column in 0..N {
                (&raw mut (*first.add(column)).cleared).write(0);
            }
            room.assume_init_mut()
        }
    }

    /// Room for `len` lanes, which hold anything.
    #[inline(always)]
    pub(crate) fn first(&mut self, len: usize) -> &mut [f32] {
        let values = &mut self.values[..len];
        if self.cleared < len {
            values[self.cleared..].fill(MaybeUninit::new(0.0));
            self.cleared = len;
        }
        // SAFETY: the first `cleared` values are initialised, and `len` is no more.
        unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), len) }
    }
}

impl<'a> Column<'a> {
    /// Some lanes as a slice: where they lie if nothing is between them, and else copied to `room`.
    #[inline(always)]
    pub(crate) fn dense<const LEN: usize>(
        self,
        lanes: Range<usize>,
        room: &'a mut Staging<LEN>,
    ) -> &'a [f32] {
        match self.as_slice() {
            Some(values) => &values[lanes],
            None => self.copied(lanes, room),
        }
    }

    /// A copy of some lanes.
    #[inline(never)]
    pub(crate) fn copied<const LEN: usize>(self, lanes: Range<usize>, room: &mut Staging<LEN>) -> &[f32] {
        let copy = room.first(lanes.len());
        self.copy_to(lanes, copy);
        copy
    }
}

impl ColumnMut<'_> {
    /// Some lanes of `N` columns, to overwrite as slices: where they lie if nothing is between them, else in
    /// `room`.
    #[inline(always)]
    pub(crate) fn window<'a, const N: usize, const LEN: usize>(
        columns: &'a mut [Self; N],
        lanes: Range<usize>,
        room: &'a mut [Staging<LEN>; N],
    ) -> Window<'a, N> {
        let (columns, len) = (columns.each_ref().map(|column| column.0.range(lanes.clone())), lanes.len());
        if columns.iter().all(|column| column.as_slice().is_some()) {
            // SAFETY: each column's values are contiguous, and it alone borrows them.
            let dense =
                columns.map(|column| unsafe { std::slice::from_raw_parts_mut(column.first.as_ptr(), len) });
            return Window { dense, targets: None };
        }
        let dense = room.each_mut().map(|room| room.first(len));
        Window { dense, targets: Some(columns) }
    }
}

/// Lanes of `N` columns as slices. If those are stand-ins, they are copied to the columns when this is
/// dropped.
pub(crate) struct Window<'a, const N: usize> {
    dense: [&'a mut [f32]; N],
    /// As long as the slices, and borrowed as they are.
    targets: Option<[Strided<f32>; N]>,
}

impl<const N: usize> Window<'_, N> {
    #[inline(always)]
    pub(crate) fn parts(&mut self) -> [&mut [f32]; N] {
        self.dense.each_mut().map(|part| &mut **part)
    }

    #[inline(never)]
    fn scatter(&self, targets: [Strided<f32>; N]) {
        let dense = self.dense.each_ref().map(|part| &part[..targets[0].len]);
        for lane in 0..targets[0].len {
            for (target, values) in targets.iter().zip(dense) {
                // SAFETY: the lane is one of the column's values, which this window alone borrows.
                unsafe { *target.address(lane) = values[lane] };
            }
        }
    }
}

impl Window<'_, 1> {
    #[inline(always)]
    pub(crate) fn only(&mut self) -> &mut [f32] {
        self.dense[0]
    }
}

impl<const N: usize> Drop for Window<'_, N> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(targets) = self.targets {
            self.scatter(targets);
        }
    }
}
