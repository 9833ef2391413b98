//! Borrowed columns with a stride, so that packed vectors and struct fields are read and written where they
//! lie.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::memory::prefetch_address;

/// Where a column's values lie. Each of the `len` is aligned and valid, and no two overlap.
pub(super) struct Strided<T> {
    pub(super) first: NonNull<T>,
    pub(super) len: usize,
    /// In bytes.
    pub(super) stride: usize,
}

/// One value for each unit, borrowed from a slice, from packed vectors or from a field of structs.
///
/// ```
/// use groundline::{Column, ColumnMut, Ground, HeightGrid, Output, Probes};
///
/// let grid = HeightGrid::builder(2, 2).build(&[3.0; 4])?;
/// let positions = [[0.25, 9.0, 0.5], [0.75, 9.0, 0.5]];
/// let mut normals = [[0.0; 3]; 2];
///
/// let [x, _, z] = Column::new(&positions).parts();
/// grid.sample(Probes::from_columns(x, z), Output::new().normal_column(ColumnMut::new(&mut normals)))?;
/// assert_eq!(normals, [[0.0, 1.0, 0.0]; 2]);
/// # Ok::<(), groundline::Error>(())
/// ```
pub struct Column<'a, T = f32>(pub(super) Strided<T>, pub(super) PhantomData<&'a [T]>);

/// A [`Column`] to write. [`Fields`](crate::Fields) borrows several from one slice of structs.
pub struct ColumnMut<'a, T = f32>(pub(super) Strided<T>, pub(super) PhantomData<&'a mut [T]>);

// SAFETY: a column shares its values as `&[T]` does, and never touches the bytes between them.
unsafe impl<T: Sync> Send for Column<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Column<'_, T> {}
// SAFETY: a column to write owns its values as `&mut [T]` does, and never touches the bytes between them.
unsafe impl<T: Send> Send for ColumnMut<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for ColumnMut<'_, T> {}

impl<T> Strided<T> {
    #[inline(always)]
    fn of(values: NonNull<[T]>) -> Self {
        Self { first: values.cast(), len: values.len(), stride: size_of::<T>() }
    }

    /// The `U` that lies `offset` bytes into each value.
    ///
    /// # Safety
    /// An aligned, valid `U` must lie there.
    #[inline(always)]
    pub(super) unsafe fn project<U>(self, offset: usize) -> Strided<U> {
        let first = match self.len {
            0 => NonNull::dangling(),
            // SAFETY: the offset is within the first value.
            _ => unsafe { self.first.byte_add(offset).cast() },
        };
        Strided { first, len: self.len, stride: self.stride }
    }

    #[inline(always)]
    pub(super) fn address(self, lane: usize) -> *mut T {
        self.first.as_ptr().wrapping_byte_add(lane.wrapping_mul(self.stride))
    }

    /// The address of a lane that must exist.
    #[inline(always)]
    fn checked(self, lane: usize) -> *mut T {
        assert!(lane < self.len, "the lane is past the column's end");
        self.address(lane)
    }

    #[inline(always)]
    fn split_at(self, index: usize) -> [Self; 2] {
        let front = index.min(self.len);
        let rest = NonNull::new(self.address(front)).unwrap_or(NonNull::dangling());
        [Self { len: front, ..self }, Self { first: rest, len: self.len - front, ..self }]
    }

    #[inline(always)]
    pub(super) fn as_slice(self) -> Option<NonNull<[T]>> {
        (self.stride == size_of::<T>()).then(|| NonNull::slice_from_raw_parts(self.first, self.len))
    }

    /// Some lanes, which must exist.
    #[inline(always)]
    pub(super) fn range(self, lanes: Range<usize>) -> Self {
        assert!(lanes.start <= lanes.end && lanes.end <= self.len, "the lanes are past the column's end");
        Self { len: lanes.len(), ..self.split_at(lanes.start)[1] }
    }
}

impl<T, const N: usize> Strided<[T; N]> {
    #[inline(always)]
    fn parts(self) -> [Strided<T>; N] {
        // SAFETY: each element of an array is an aligned, valid `T`.
        std::array::from_fn(|part| unsafe { self.project(part * size_of::<T>()) })
    }
}

impl<'a, T> Column<'a, T> {
    /// A whole slice.
    #[inline]
    pub fn new(values: &'a [T]) -> Self {
        Self(Strided::of(values.into()), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    /// The lanes before `index`, and the rest.
    #[inline(always)]
    pub(crate) fn split_at(self, index: usize) -> [Self; 2] {
        self.0.split_at(index).map(|half| Self(half, PhantomData))
    }

    /// Takes the lanes before `index` off the front.
    #[inline(always)]
    pub(crate) fn split_off(&mut self, index: usize) -> Self {
        let front;
        [front, *self] = self.split_at(index);
        front
    }

    /// The values as a slice, if nothing lies between them.
    #[inline(always)]
    pub(crate) fn as_slice(self) -> Option<&'a [T]> {
        // SAFETY: the values are contiguous, and shared for `'a`.
        self.0.as_slice().map(|values| unsafe { values.as_ref() })
    }

    /// A lane that must exist.
    #[inline(always)]
    pub(crate) fn get(self, lane: usize) -> &'a T {
        // SAFETY: the lane is one of the column's values, which are shared for `'a`.
        unsafe { &*self.0.checked(lane) }
    }
}

impl<T: Copy> Column<'_, T> {
    /// Copies some lanes, which must exist, to the front of `values`. It also prefetches as many after them, as columns are read
    /// in bursts too short for the hardware prefetcher.
    #[inline(always)]
    pub(crate) fn copy_to(self, lanes: Range<usize>, values: &mut [T]) {
        let (column, len) = (self.0.range(lanes.clone()), lanes.len());
        let ahead = |lane: usize| prefetch_address(column.address(len + lane));
        if let Some(all) = self.as_slice() {
            (0..len).step_by(16).for_each(ahead);
            return values[..len].copy_from_slice(&all[lanes]);
        }
        let (eights, rest) = values[..len].as_chunks_mut::<8>();
        // SAFETY: it is called only for lanes below `len`, which is the column's length.
        let read = |lane: usize| unsafe { *column.address(lane) };
        for (first, values) in (0..).step_by(8).zip(eights) {
            ahead(first);
            ahead(first + 4);
            *values = std::array::from_fn(|lane| read(first + lane));
        }
        (len - rest.len()..).zip(rest).for_each(|(lane, value)| *value = read(lane));
    }
}

impl<T: Copy> ColumnMut<'_, T> {
    /// The inverse of [`Column::copy_to`].
    #[inline(always)]
    pub(crate) fn copy_from(&mut self, lanes: Range<usize>, values: &[T]) {
        match self.as_mut_slice() {
            Some(all) => all[lanes.clone()].copy_from_slice(&values[..lanes.len()]),
            None => self.fill(lanes, values.iter().copied()),
        }
    }
}

impl<'a, T> ColumnMut<'a, T> {
    /// A whole slice.
    #[inline]
    pub fn new(values: &'a mut [T]) -> Self {
        Self(Strided::of(values.into()), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len
    }

    #[inline(always)]
    pub(crate) fn as_column(&self) -> Column<'_, T> {
        Column(self.0, PhantomData)
    }

    /// The values as a slice, if nothing lies between them.
    #[inline(always)]
    pub(crate) fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        // SAFETY: the values are contiguous, and this column alone borrows them.
        self.0.as_slice().map(|mut values| unsafe { values.as_mut() })
    }

    /// Takes the lanes before `index` off the front.
    #[inline(always)]
    pub(crate) fn split_off(&mut self, index: usize) -> Self {
        let front;
        [front, self.0] = self.0.split_at(index);
        Self(front, PhantomData)
    }

    /// Writes values to some lanes, which must exist.
    #[inline(always)]
    pub(crate) fn fill(&mut self, lanes: Range<usize>, values: impl IntoIterator<Item = T>)
    where
        T: Copy,
    {
        let column = self.0.range(lanes);
        for (lane, value) in (0..column.len).zip(values) {
            // SAFETY: the lane is one of the column's values, which it alone borrows.
            unsafe { *column.address(lane) = value };
        }
    }

    /// A lane that must exist.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, lane: usize) -> &mut T {
        // SAFETY: the lane is one of the column's values, which it alone borrows.
        unsafe { &mut *self.0.checked(lane) }
    }
}

impl<'a, T, const N: usize> Column<'a, [T; N]> {
    /// A column for each part of packed vectors: x, y and z of positions.
    #[inline]
    pub fn parts(self) -> [Column<'a, T>; N] {
        self.0.parts().map(|part| Column(part, PhantomData))
    }
}

impl<'a, T, const N: usize> ColumnMut<'a, [T; N]> {
    /// A column for each part of packed vectors, so that a query can read x and z and write y.
    #[inline]
    pub fn parts(self) -> [ColumnMut<'a, T>; N] {
        self.0.parts().map(|part| ColumnMut(part, PhantomData))
    }
}

impl<'a, T> From<ColumnMut<'a, T>> for Column<'a, T> {
    #[inline]
    fn from(column: ColumnMut<'a, T>) -> Self {
        Self(column.0, PhantomData)
    }
}

macro_rules! from_slices {
    ($($values:ty $(, $len:ident)?;)*) => {$(
        impl<'a, T $(, const $len: usize)?> From<&'a $values> for Column<'a, T> {
            fn from(values: &'a $values) -> Self {
                Self::new(values)
            }
        }
    )*};
}
from_slices!([T]; Vec<T>; [T; N], N;);

impl<T> Copy for Strided<T> {}
impl<T> Clone for Strided<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Column<'_, T> {}
impl<T> Clone for Column<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: fmt::Debug> fmt::Debug for Column<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries((0..self.len()).map(|lane| self.get(lane))).finish()
    }
}

impl<T: fmt::Debug> fmt::Debug for ColumnMut<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_column().fmt(formatter)
    }
}
