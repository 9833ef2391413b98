//! Borrowed columns with a stride, so that packed vectors and struct fields are read and written where they lie.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::scratch::Scratch;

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
        // SAFETY: the offset is within the first value, if there is one.
        let first =
            if self.len > 0 { unsafe { self.first.byte_add(offset).cast() } } else { NonNull::dangling() };
        Strided { first, len: self.len, stride: self.stride }
    }

    #[inline(always)]
    fn address(self, lane: usize) -> *mut T {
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
    fn as_slice(self) -> Option<NonNull<[T]>> {
        (self.stride == size_of::<T>()).then(|| NonNull::slice_from_raw_parts(self.first, self.len))
    }

    /// Some lanes, which must exist.
    #[inline(always)]
    fn range(self, lanes: Range<usize>) -> Self {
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

impl<'a> Column<'a> {
    /// Some lanes as a slice: where they lie if nothing is between them, and else copied to `room`.
    #[inline(always)]
    pub(crate) fn dense<const LEN: usize>(
        self,
        lanes: Range<usize>,
        room: &'a mut Scratch<1, LEN>,
    ) -> &'a [f32] {
        match self.as_slice() {
            Some(values) => &values[lanes],
            None => self.copied(lanes, room),
        }
    }

    /// A copy of some lanes.
    #[inline(never)]
    pub(crate) fn copied<const LEN: usize>(self, lanes: Range<usize>, room: &mut Scratch<1, LEN>) -> &[f32] {
        let (column, [copy]) = (self.0.range(lanes.clone()), room.lanes(lanes.len()));
        for (lane, value) in copy[..column.len].iter_mut().enumerate() {
            // SAFETY: the lane is one of the column's values.
            *value = unsafe { *column.address(lane) };
        }
        &copy[..column.len]
    }
}

impl ColumnMut<'_> {
    /// Some lanes of `N` columns, to overwrite as slices: where they lie if nothing is between them, else in `room`.
    #[inline(always)]
    pub(crate) fn window<'a, const N: usize, const LEN: usize>(
        columns: &'a mut [Self; N],
        lanes: Range<usize>,
        room: &'a mut [Scratch<1, LEN>; N],
    ) -> Window<'a, N> {
        let (columns, len) = (columns.each_ref().map(|column| column.0.range(lanes.clone())), lanes.len());
        if columns.iter().all(|column| column.as_slice().is_some()) {
            // SAFETY: each column's values are contiguous, and it alone borrows them.
            let dense =
                columns.map(|column| unsafe { std::slice::from_raw_parts_mut(column.first.as_ptr(), len) });
            return Window { dense, targets: None };
        }
        let dense = room.each_mut().map(|room| {
            let [values] = room.lanes(len);
            &mut values[..len]
        });
        Window { dense, targets: Some(columns) }
    }
}

/// Lanes of `N` columns as slices. If those are stand-ins, they are copied to the columns when this is dropped.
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

impl<'a, T> From<ColumnMut<'a, T>> for Column<'a, T> {
    #[inline]
    fn from(column: ColumnMut<'a, T>) -> Self {
        Self(column.0, PhantomData)
    }
}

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
