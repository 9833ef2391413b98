//! Allocations that grow with the input. One that fails is an error, where the standard ones would abort.

use anyhow::{Result, anyhow};

/// Makes room for `more` values, growing as `push` does.
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| {
        let megabytes = (values.len() + more).saturating_mul(size_of::<T>()).div_ceil(1_000_000);
        anyhow!("there is too little free memory: a block of {megabytes} MB was refused")
    })
}

/// `vec![value; count]`.
pub fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, count)?;
    values.resize(count, value);
    Ok(values)
}
