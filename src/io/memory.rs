//! Allocations that grow with a file. One that fails is an error, where the standard ones would abort.

use bytemuck::Zeroable;

use super::context::Parsed;
use super::{FileError, FileErrorKind};

fn exhausted<T>(count: usize) -> Box<FileError> {
    let megabytes = count.saturating_mul(size_of::<T>()).div_ceil(1_000_000);
    let cause = format!("there is too little free memory: a block of {megabytes} MB was refused");
    FileError::new(FileErrorKind::Io(std::io::ErrorKind::OutOfMemory), cause)
}

pub(super) fn with_capacity<T>(count: usize) -> Parsed<Vec<T>> {
    let mut values = Vec::new();
    reserve_exact(&mut values, count)?;
    Ok(values)
}

pub(super) fn reserve_exact<T>(values: &mut Vec<T>, more: usize) -> Parsed<()> {
    values.try_reserve_exact(more).map_err(|_| exhausted::<T>(values.len().saturating_add(more)))
}

/// Grows by doubling, as `push` does.
pub(super) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Parsed<()> {
    values.try_reserve(more).map_err(|_| exhausted::<T>(values.len().saturating_add(more.max(values.len()))))
}

#[inline]
pub(super) fn push<T>(values: &mut Vec<T>, value: T) -> Parsed<()> {
    if values.len() == values.capacity() {
        reserve(values, 1)?;
    }
    values.push(value);
    Ok(())
}

pub(super) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Parsed<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    values.extend(items);
    Ok(values)
}

pub(super) fn zeroed<T: Zeroable>(count: usize) -> Parsed<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(count).map_err(|()| exhausted::<T>(count))
}

pub(super) fn filled<T: Clone>(value: T, count: usize) -> Parsed<Vec<T>> {
    collect(std::iter::repeat_n(value, count))
}

/// For memory that another crate is about to take, with no way to fail.
pub(super) fn check_free(bytes: usize) -> Parsed<()> {
    if crate::simd::has_room(bytes) { Ok(()) } else { Err(exhausted::<u8>(bytes)) }
}
