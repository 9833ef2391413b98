//! What the outputs of every query share.

use std::ops::Range;

use crate::simd::ColumnMut;

/// For each column of plain values, the method that takes a slice and its twin that takes a [`ColumnMut`].
macro_rules! plain_columns {
    ($($(#[$doc:meta])* $name:ident, $twin:ident: $value:ty;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self, $name: &'a mut [$value]) -> Self {
            self.$twin(ColumnMut::new($name))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") with any stride.")]
        #[inline]
        pub fn $twin(self, $name: ColumnMut<'a, $value>) -> Self {
            Self { $name: Some($name), ..self }
        }
    )*};
}
pub(crate) use plain_columns;

/// The same for a [`Coded`] output, whose twin takes plain numbers, as a field of a `Pod` struct must be.
macro_rules! coded_columns {
    ($($(#[$doc:meta])* $name:ident, $twin:ident: $value:ty, $number:ty;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self, $name: &'a mut [$value]) -> Self {
            Self { $name: Some(Coded::Values($name)), ..self }
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") with any stride, as numbers.")]
        #[inline]
        pub fn $twin(self, numbers: ColumnMut<'a, $number>) -> Self {
            Self { $name: Some(Coded::Numbers(numbers)), ..self }
        }
    )*};
}
pub(crate) use coded_columns;

/// An output that is written either as its own type or as the plain number `N` that stands for it.
#[derive(Debug)]
pub(crate) enum Coded<'a, T, N> {
    Values(&'a mut [T]),
    Numbers(ColumnMut<'a, N>),
}

impl<T: Copy, N: Copy> Coded<'_, T, N> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Values(column) => column.len(),
            Self::Numbers(column) => column.len(),
        }
    }

    #[inline]
    pub(crate) fn split_off(&mut self, index: usize) -> Self {
        match self {
            Self::Values(column) => Self::Values(cut(column, index)),
            Self::Numbers(column) => Self::Numbers(column.split_off(index)),
        }
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, lanes: Range<usize>, value: T, number: N) {
        match self {
            Self::Values(column) => column[lanes].fill(value),
            Self::Numbers(column) => column.fill(lanes, std::iter::repeat(number)),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: T, number: N) {
        match self {
            Self::Values(column) => column[lane] = value,
            Self::Numbers(column) => *column.get_mut(lane) = number,
        }
    }
}

/// Takes the values before `index` off the front of a slice.
#[inline]
fn cut<'a, T>(values: &mut &'a mut [T], index: usize) -> &'a mut [T] {
    values.split_off_mut(..index.min(values.len())).unwrap_or_default()
}
