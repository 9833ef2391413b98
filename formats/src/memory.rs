//! Allocations that grow with a file. One that fails is an error, where the standard ones would abort.

use std::sync::OnceLock;

use bytemuck::Zeroable;

use super::context::Parsed;
use super::{FileError, FileErrorKind};

static ADVICE: OnceLock<fn(*const u8, usize)> = OnceLock::new();

/// Names a function that is given the start and the bytes of each block that a reader is about to fill. One that asks for
/// huge pages spares a large file most of its page faults. Only the first call counts.
pub fn set_memory_advice(advise: fn(*const u8, usize)) {
    ADVICE.get_or_init(|| advise);
}

fn advise<T>(block: &[T]) {
    ADVICE.get().into_iter().for_each(|advise| advise(block.as_ptr().cast(), size_of_val(block)));
}

fn exhausted<T>(count: usize) -> Box<FileError> {
    let megabytes = count.saturating_mul(size_of::<T>()).div_ceil(1_000_000);
    let cause = format!("there is too little free memory: a block of {megabytes} MB was refused");
    FileError::new(FileErrorKind::Io(std::io::ErrorKind::OutOfMemory), cause)
}

pub(crate) fn with_capacity<T>(count: usize) -> Parsed<Vec<T>> {
    let mut values = Vec::new();
    reserve_exact(&mut values, count)?;
    Ok(values)
}

pub(crate) fn reserve_exact<T>(values: &mut Vec<T>, more: usize) -> Parsed<()> {
    values.try_reserve_exact(more).map_err(|_| exhausted::<T>(values.len().saturating_add(more)))?;
    advise(values.spare_capacity_mut());
    Ok(())
}

/// Grows by doubling, as `push` does.
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Parsed<()> {
    values.try_reserve(more).map_err(|_| exhausted::<T>(values.len().saturating_add(more.max(values.len()))))
}

#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Parsed<()> {
    if values.len() == values.capacity() {
        reserve(values, 1)?;
    }
    values.push(value);
    Ok(())
}

pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Parsed<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    values.extend(items);
    Ok(values)
}

pub(crate) fn try_collect<T>(items: impl Iterator<Item = Parsed<T>>) -> Parsed<Vec<T>> {
    let mut values = Vec::new();
    { items }.try_for_each(|item| push(&mut values, item?))?;
    Ok(values)
}

pub(crate) fn extend<T>(values: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) -> Parsed<()> {
    reserve(values, items.len())?;
    values.extend(items);
    Ok(())
}

pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Parsed<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(count)
        .inspect(|values| advise(values))
        .map_err(|()| exhausted::<T>(count))
}

pub(crate) fn filled<T: Clone>(value: T, count: usize) -> Parsed<Vec<T>> {
    collect(std::iter::repeat_n(value, count))
}

/// For memory that is about to be taken with no way to fail: by another crate, or in many small pieces.
pub(crate) fn check_free(bytes: usize) -> Parsed<()> {
    // The compiler may drop an unused allocation, and call it a success.
    std::hint::black_box(with_capacity::<u8>(bytes)?);
    Ok(())
}
