//! Allocations whose size follows the input. They raise `MemoryError`, where Rust's own would abort.

use std::hint::black_box;
use std::sync::Arc;

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

pub fn exhausted(name: &str, count: usize) -> PyErr {
    PyMemoryError::new_err(format!("there is too little free memory for {count} {name}"))
}

/// `Arc::make_mut`, which first tries a block of the size of the copy, if there is to be one.
pub fn make_mut<T: Clone>(shared: &mut Arc<T>, bytes: impl FnOnce(&T) -> usize) -> PyResult<&mut T> {
    if Arc::strong_count(shared) > 1 {
        let (mut trial, bytes) = (Vec::<u8>::new(), bytes(shared));
        trial.try_reserve_exact(bytes).map_err(|_| exhausted("bytes, to copy a shared ground", bytes))?;
        black_box(trial);
    }
    Ok(Arc::make_mut(shared))
}

pub fn collect<T>(name: &str, values: impl ExactSizeIterator<Item = T>) -> PyResult<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(values.len()).map_err(|_| exhausted(name, values.len()))?;
    all.extend(values);
    Ok(all)
}
