//! Columns as C describes them, and their checks.

use std::ops::Range;

use crate::pointers;
use crate::result::Result;
use crate::result::groundline_result::*;

/// A column of numbers to read. The stride is in bytes: a multiple of 4, or 0 to give every unit the same value.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_floats {
    data: *const f32,
    stride: usize,
}

/// A column of vectors to read. The parts may lie side by side in any order, or in separate arrays.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_vectors {
    x: *const f32,
    y: *const f32,
    z: *const f32,
    stride: usize,
}

/// A column of quaternions to read, with parts as for `groundline_vectors`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_quaternions {
    x: *const f32,
    y: *const f32,
    z: *const f32,
    w: *const f32,
    stride: usize,
}

/// A column of numbers to write.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_floats_mut {
    data: *mut f32,
    stride: usize,
}

/// A column of vectors to write.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_vectors_mut {
    x: *mut f32,
    y: *mut f32,
    z: *mut f32,
    stride: usize,
}

/// A column of quaternions to write.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_quaternions_mut {
    x: *mut f32,
    y: *mut f32,
    z: *mut f32,
    w: *mut f32,
    stride: usize,
}

/// A column of 32-bit integers to write.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_u32s_mut {
    data: *mut u32,
    stride: usize,
}

/// A column of bytes to write. The stride may be any but 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_bytes_mut {
    data: *mut u8,
    stride: usize,
}

/// A checked column: for each of `count` units, `width` aligned values of `T`, side by side. An input with a
/// stride of 0 broadcasts its one value.
///
/// It stays a raw pointer, since the caller's columns interleave and may overlap, which references must not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Column<T, const WRITABLE: bool> {
    first: *mut T,
    stride: usize,
    width: usize,
    count: usize,
}

pub(crate) type Input<T = f32> = Column<T, false>;
pub(crate) type Output<T = f32> = Column<T, true>;

impl<T: Copy, const WRITABLE: bool> Column<T, WRITABLE> {
    /// `None` if it is null.
    unsafe fn new(
        name: &str,
        first: *mut T,
        stride: usize,
        width: usize,
        count: usize,
    ) -> Result<Option<Self>> {
        if first.is_null() {
            return Ok(None);
        }
        pointers::check(name, first)?;
        let (size, whole) = (width.saturating_mul(size_of::<T>()), stride.saturating_mul(count.max(1)));
        let requirement = if stride < size && (WRITABLE || stride != 0) {
            format!("at least {size} bytes")
        } else if !stride.is_multiple_of(align_of::<T>()) {
            format!("a multiple of {} bytes", align_of::<T>())
        } else if isize::try_from(whole).is_err() || first.addr().checked_add(whole).is_none() {
            format!("small enough for {count} units to fit in memory")
        } else {
            return Ok(Some(Self { first, stride, width, count }));
        };
        Err(GROUNDLINE_ERROR_STRIDE
            .because(format!("the stride of `{name}` is {stride}, but must be {requirement}")))
    }

    /// The parts of vectors, which must be all there or all null.
    unsafe fn parts<const N: usize>(
        name: &str,
        firsts: [*mut T; N],
        stride: usize,
        count: usize,
    ) -> Result<Option<[Self; N]>> {
        if firsts.iter().all(|first| first.is_null()) {
            return Ok(None);
        }
        let mut parts = [Self::default(); N];
        for (index, (first, axis)) in firsts.into_iter().zip(["x", "y", "z", "w"]).enumerate() {
            // SAFETY: the C contract.
            parts[index] = unsafe { Self::new(name, first, stride, 1, count) }?.ok_or_else(|| {
                GROUNDLINE_ERROR_POINTER
                    .because(format!("`{name}.{axis}` is null, but its other parts are not"))
            })?;
            // This catches the stride of one float given for packed vectors. Inputs may share a whole part.
            let mut gaps = firsts[..index].iter().map(|other| other.addr().abs_diff(first.addr()));
            if gaps.any(|gap| (WRITABLE || gap != 0) && gap < stride * count && gap.is_multiple_of(stride)) {
                let message =
                    format!("the stride of `{name}` is {stride}, which lays {axis} over another part");
                return Err(GROUNDLINE_ERROR_STRIDE.because(message));
            }
        }
        Ok(Some(parts))
    }

    pub(crate) fn stride(self) -> usize {
        self.stride
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    /// Whether nothing lies between one unit's values and the next's.
    pub(crate) fn is_dense(self) -> bool {
        self.stride == self.width * size_of::<T>()
    }

    /// Where the first of some lanes lies. They must all exist.
    pub(crate) fn start_of(self, lanes: &Range<usize>) -> *mut T {
        assert!(lanes.start <= lanes.end && lanes.end <= self.count, "the lanes are past the column's end");
        self.first.wrapping_byte_add(lanes.start * self.stride)
    }

    /// The addresses from the first of some lanes to the end of the last.
    pub(crate) fn span(self, lanes: &Range<usize>) -> Range<usize> {
        let start = self.start_of(lanes).addr();
        start
            ..lanes
                .len()
                .checked_sub(1)
                .map_or(start, |last| start + last * self.stride + self.width * size_of::<T>())
    }
}

/// A column of no units.
impl<T, const WRITABLE: bool> Default for Column<T, WRITABLE> {
    fn default() -> Self {
        Self { first: std::ptr::dangling_mut(), stride: size_of::<T>(), width: 1, count: 0 }
    }
}

impl<T: Copy> Output<T> {
    pub(crate) fn as_input(self) -> Input<T> {
        Column { first: self.first, stride: self.stride, width: self.width, count: self.count }
    }
}

/// Refuses a column that was left out, unless there are no units: an empty `std::vector`'s data is null.
pub(crate) fn required<C: Default>(name: &str, column: Option<C>, count: usize) -> Result<C> {
    (column.or_else(|| (count == 0).then(C::default)))
        .ok_or_else(|| GROUNDLINE_ERROR_POINTER.because(format!("`{name}` is null")))
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Gives each of C's column types a `checked`, which is `None` for a column that was left out.
macro_rules! checks {
    ($($given:ty => $checked:ty, $constructor:ident($own:ident => $firsts:expr $(, $width:expr)?);)*) => {$(
        impl $given {
            pub(crate) unsafe fn checked(self, name: &str, count: usize) -> Result<Option<$checked>> {
                let $own = self;
                // SAFETY: the C contract.
                unsafe { Column::$constructor(name, $firsts, self.stride, $($width,)? count) }
            }
        }
    )*};
}

checks! {
    groundline_floats => Input, new(own => own.data.cast_mut(), 1);
    groundline_vectors => [Input; 3], parts(own => [own.x, own.y, own.z].map(<*const _>::cast_mut));
    groundline_quaternions => [Input; 4], parts(own => [own.x, own.y, own.z, own.w].map(<*const _>::cast_mut));
    groundline_floats_mut => Output, new(own => own.data, 1);
    groundline_vectors_mut => [Output; 3], parts(own => [own.x, own.y, own.z]);
    groundline_quaternions_mut => [Output; 4], parts(own => [own.x, own.y, own.z, own.w]);
    groundline_u32s_mut => Output<u32>, new(own => own.data, 1);
    groundline_bytes_mut => Output<u8>, new(own => own.data, 1);
}

impl groundline_floats_mut {
    /// A column with a row of `width` values for each unit.
    pub(crate) unsafe fn checked_rows(
        self,
        name: &str,
        width: usize,
        count: usize,
    ) -> Result<Option<Output>> {
        // SAFETY: the C contract.
        unsafe { Column::new(name, self.data, self.stride, width, count) }
    }
}
