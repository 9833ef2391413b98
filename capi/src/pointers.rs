//! Checked reads and writes through the pointers that C passes.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use bytemuck::Pod;

use crate::result::Result;
use crate::result::groundline_result::*;

/// A number whose default is not 0. `{1, value}` gives any value. `{value}` and `{.value = value}` do too, but
/// C cannot tell `{0}` from a field that was left out, or `{1}` from `{1, 0}`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct groundline_optional {
    /// A `float`, so that the number in `{value}` arrives whole.
    is_set: f32,
    value: f32,
}

impl groundline_optional {
    /// Calls a builder's method, if the value is set.
    pub(crate) fn apply<B>(self, builder: B, method: impl FnOnce(B, f32) -> B) -> B {
        match self {
            Self { is_set: 0.0, value: 0.0 } => builder,
            Self { is_set: alone, value: 0.0 } if alone != 1.0 => method(builder, alone),
            Self { value, .. } => method(builder, value),
        }
    }
}

/// Refuses a null or misaligned pointer.
pub(crate) fn check<T>(name: &str, pointer: *const T) -> Result {
    if pointer.is_null() {
        Err(GROUNDLINE_ERROR_POINTER.because(format!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(GROUNDLINE_ERROR_POINTER.because(format!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else {
        Ok(())
    }
}

/// Copies a descriptor, whose first field must be its size as a `usize`, and whose fields must be valid with any
/// bits.
pub(crate) unsafe fn descriptor<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: the C contract.
    unsafe { grown_descriptor(name, pointer, size_of::<T>()) }
}

/// A [`descriptor`] that has grown past an earlier `sizeof`. A caller with that size gets zeros for the rest.
pub(crate) unsafe fn grown_descriptor<T: Copy>(name: &str, pointer: *const T, earlier: usize) -> Result<T> {
    check(name, pointer)?;
    // SAFETY: by the C contract, a descriptor of any version holds its size.
    let (given, known) = (unsafe { pointer.cast::<usize>().read() }, size_of::<T>());
    if given != known && given != earlier.min(known) {
        let hint =
            if given < known { "set it to the `sizeof`" } else { "is the header newer than the library?" };
        let message = format!("the `struct_size` of `{name}` is {given}, but must be {known}: {hint}");
        return Err(GROUNDLINE_ERROR_STRUCT_SIZE.because(message));
    }
    let mut whole = MaybeUninit::<T>::zeroed();
    // SAFETY: it has said that it has so many bytes, which are no more than a `T` has, and any bits are valid.
    unsafe {
        whole.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(pointer.cast(), given);
        Ok(whole.assume_init())
    }
}

/// Refuses an array that is null or misaligned, or too long for any memory.
fn check_array<T>(name: &str, first: *const T, len: usize) -> Result {
    check(name, first)?;
    if std::alloc::Layout::array::<T>(len).is_err() {
        let message = format!("`{name}` would have {len} values or more, which no memory holds");
        return Err(GROUNDLINE_ERROR_SETTING.because(message));
    }
    Ok(())
}

/// Borrows an array, which may be null if it is empty.
pub(crate) unsafe fn array<'a, T>(name: &str, first: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check_array(name, first, len)?;
    // SAFETY: it is aligned and not too long, and valid by the C contract.
    Ok(unsafe { std::slice::from_raw_parts(first, len) })
}

/// [`array`], to write to.
pub(crate) unsafe fn array_mut<'a, T: Pod>(name: &str, first: *mut T, len: usize) -> Result<&'a mut [T]> {
    if len == 0 {
        return Ok(&mut []);
    }
    check_array(name, first, len)?;
    // SAFETY: as in `array`. By the C contract nothing else uses it meanwhile, and any bits are valid.
    Ok(unsafe { std::slice::from_raw_parts_mut(first, len) })
}

/// Borrows an array that is left out if it is null.
pub(crate) unsafe fn optional_array<'a, T>(
    name: &str,
    first: *const T,
    len: usize,
) -> Result<Option<&'a [T]>> {
    // SAFETY: the C contract.
    (!first.is_null()).then(|| unsafe { array(name, first, len) }).transpose()
}

/// `Vec::with_capacity` that reports a lack of memory, where that would abort.
pub(crate) fn room<T>(name: &str, len: usize) -> Result<Vec<T>> {
    let mut all = Vec::new();
    make_room(name, &mut all, len).map(|()| all)
}

/// Empties a vector, and gives it such [`room`] unless it has it.
pub(crate) fn make_room<T>(name: &str, all: &mut Vec<T>, len: usize) -> Result {
    all.clear();
    all.try_reserve_exact(len).map_err(|_| {
        let bytes = len.saturating_mul(size_of::<T>());
        GROUNDLINE_ERROR_SETTING
            .because(format!("there is too little free memory for the {bytes} bytes of {name}"))
    })
}

/// `collect` into such [`room`].
pub(crate) fn collect<T>(name: &str, values: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = room(name, values.len())?;
    for value in values {
        all.push(value?);
    }
    Ok(all)
}

/// Converts bytes rather than casting them, as a `bool` other than 0 or 1 is undefined behaviour.
pub(crate) fn flags(name: &str, bytes: &[u8]) -> Result<Vec<bool>> {
    collect(name, bytes.iter().map(|&byte| Ok(byte != 0)))
}

pub(crate) unsafe fn bytes_of_text<'a>(name: &str, text: *const c_char) -> Result<&'a [u8]> {
    check(name, text)?;
    // SAFETY: by the C contract, a string ends with a NUL.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    // SAFETY: the C contract.
    str::from_utf8(unsafe { bytes_of_text(name, text) }?)
        .map_err(|error| GROUNDLINE_ERROR_SETTING.because(format!("`{name}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn texts<'a>(name: &str, first: *const *const c_char, len: usize) -> Result<Vec<&'a str>> {
    // SAFETY: the C contract covers the array and each string in it.
    unsafe { collect(name, array(name, first, len)?.iter().map(|&each| text(name, each))) }
}

/// Drops a handle that came from `Box::into_raw`, unless it is null.
pub(crate) unsafe fn free<T>(name: &str, handle: *mut T) -> Result {
    if !handle.is_null() {
        check(name, handle)?;
        // SAFETY: by the C contract it is a live handle, and is not used again.
        drop(unsafe { Box::from_raw(handle) });
    }
    Ok(())
}

/// A copy of a vector that a call changes in place, and where its new value goes.
pub(crate) unsafe fn in_out<const N: usize>(
    name: &str,
    first: *mut f32,
) -> Result<([f32; N], Out<[f32; N]>)> {
    let vector = first.cast::<[f32; N]>();
    // SAFETY: the C contract.
    unsafe { Ok((array(name, vector, 1)?[0], Out::new(name, vector)?)) }
}

/// Where a result goes. It is checked before the call does any work, so that a bad one changes nothing.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        check(name, pointer).map(|()| Self(pointer))
    }

    /// One that is not wanted if it is null.
    pub(crate) unsafe fn optional(name: &str, pointer: *mut T) -> Result<Self> {
        // SAFETY: the C contract.
        if pointer.is_null() { Ok(Self(pointer)) } else { unsafe { Self::new(name, pointer) } }
    }

    pub(crate) fn set(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: it is aligned, and valid by the contract of its constructor.
            unsafe { self.0.write(value) }
        }
    }
}

/// Where a list of results goes. It keeps as many as it has room for.
pub(crate) struct List<T> {
    next: *mut T,
    room: usize,
}

impl<T> List<T> {
    /// It may be null if it has no room.
    pub(crate) unsafe fn new(name: &str, first: *mut T, capacity: usize) -> Result<Self> {
        if capacity > 0 {
            check_array(name, first, capacity)?;
        }
        Ok(Self { next: first, room: capacity })
    }

    pub(crate) fn push(&mut self, value: T) {
        if self.room > 0 {
            // SAFETY: it is aligned, and has this room by the contract of its constructor.
            unsafe { self.next.write(value) };
            (self.next, self.room) = (self.next.wrapping_add(1), self.room - 1);
        }
    }
}
