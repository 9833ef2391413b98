//! Allocations whose size follows the input. They raise `MemoryError`, where Rust's own would abort.

use std::hint::black_box;
use std::sync::Arc;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

pub fn exhausted(name: &str, count: usize) -> PyErr {
    PyMemoryError::new_err(format!("there is too little free memory for {count} {name}"))
}

/// Tries a block of the size that is about to be taken with no way to fail.
pub fn check_free(name: &str, bytes: usize) -> PyResult<()> {
    black_box(room::<u8>(name, bytes)?);
    Ok(())
}

/// `Arc::make_mut`, which first tries a block of the size of the copy, if there is to be one.
pub fn make_mut<T: Clone>(shared: &mut Arc<T>, bytes: impl FnOnce(&T) -> usize) -> PyResult<&mut T> {
    if Arc::strong_count(shared) > 1 {
        check_free("bytes, to copy a shared ground", bytes(shared))?;
    }
    Ok(Arc::make_mut(shared))
}

pub fn room<T>(name: &str, count: usize) -> PyResult<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(count).map_err(|_| exhausted(name, count))?;
    Ok(all)
}

pub fn collect<T>(name: &str, values: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut all = room(name, values.len())?;
    all.extend(values);
    Ok(all)
}
