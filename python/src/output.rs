//! The arrays that a query fills.

use std::array;
use std::ops::Range;

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::anchor::{Site, global};
use crate::axes::Up;

/// A C-contiguous array to fill, if it was asked for.
pub struct Field<'py, T: Element>(Option<PyReadwriteArrayDyn<'py, T>>);

impl<'py, T: Element> Field<'py, T> {
    pub fn new(array: &Bound<'py, PyAny>, name: &str) -> PyResult<Self> {
        let borrowed = array.cast::<PyArrayDyn<T>>()?.try_readwrite().map_err(|_| {
            PyValueError::new_err(format!(
                "the output for {name} overlaps another output, or an array that another thread's query is using"
            ))
        })?;
        Ok(Self(Some(borrowed)))
    }

    pub fn named(fields: &Bound<'py, PyDict>, name: &str) -> PyResult<Self> {
        fields.get_item(name)?.map_or(Ok(Self(None)), |array| Self::new(&array, name))
    }

    /// Empty if it was not asked for, so that `get_mut` finds no block in it.
    pub fn values(&mut self) -> PyResult<&mut [T]> {
        Ok(self.0.as_mut().map(|array| array.as_slice_mut()).transpose()?.unwrap_or_default())
    }

    pub fn vectors<const N: usize>(&mut self) -> PyResult<&mut [[T; N]]> {
        Ok(self.values()?.as_chunks_mut().0)
    }
}

impl Field<'_, i32> {
    /// Python sees indices as signed, so that `NO_INDEX` is -1.
    pub fn indices(&mut self) -> PyResult<&mut [u32]> {
        Ok(bytemuck::cast_slice_mut(self.values()?))
    }
}

/// An array of positions to fill, which is of either precision.
pub struct PositionField<'py>(Field<'py, f32>, Field<'py, f64>);

impl<'py> PositionField<'py> {
    pub fn named(fields: &Bound<'py, PyDict>, name: &str) -> PyResult<Self> {
        if fields.get_item(name)?.is_some_and(|array| array.is_instance_of::<PyArrayDyn<f64>>()) {
            return Ok(Self(Field(None), Field::named(fields, name)?));
        }
        Ok(Self(Field::named(fields, name)?, Field(None)))
    }

    pub fn staged(&mut self, site: Site) -> PyResult<StagedVectors<'_>> {
        let single = StagedVectors::new(self.0.vectors()?);
        Ok(StagedVectors { double: self.1.vectors()?, shift: site.shift(), ..single })
    }
}

/// Binds each name to a slice of the array that has that name in a dict, by the given method of [`Field`].
macro_rules! borrow {
    ($fields:ident: $($name:ident.$method:ident),*) => {$(
        let mut $name = $crate::output::Field::named($fields, stringify!($name))?;
        let $name = $name.$method()?;
    )*};
}
pub(crate) use borrow;

/// A field that the library writes as `T` and NumPy holds as `N`.
pub struct Staged<'a, T, N> {
    field: &'a mut [N],
    staging: Vec<T>,
}

impl<'a, T: Copy + Default, N> Staged<'a, T, N> {
    pub fn new(field: &'a mut [N]) -> Self {
        Self { field, staging: Vec::new() }
    }

    /// Room for a block, if the field was asked for.
    pub fn room(&mut self, lanes: Range<usize>) -> Option<&mut [T]> {
        self.staging.resize(self.field.get(lanes)?.len(), T::default());
        Some(&mut self.staging)
    }

    pub fn store(&mut self, lanes: Range<usize>, convert: impl Fn(T) -> N) {
        for (place, &value) in self.field.get_mut(lanes).unwrap_or_default().iter_mut().zip(&self.staging) {
            *place = convert(value);
        }
    }
}

/// Packed vectors in the caller's axes, which the library writes as three columns in its own.
pub struct StagedVectors<'a> {
    /// At most one of the two was asked for.
    single: &'a mut [[f32; 3]],
    double: &'a mut [[f64; 3]],
    /// What each of the caller's parts regains.
    shift: [f64; 3],
    staging: [Vec<f32>; 3],
}

impl<'a> StagedVectors<'a> {
    pub fn new(single: &'a mut [[f32; 3]]) -> Self {
        Self { single, double: &mut [], shift: [0.0; 3], staging: array::from_fn(|_| Vec::new()) }
    }

    /// Room for a block, whether or not the field was asked for.
    pub fn scratch(&mut self, len: usize) -> [&mut [f32]; 3] {
        self.staging.each_mut().map(|column| {
            column.resize(len, 0.0);
            &mut column[..]
        })
    }

    /// Room for a block, if the field was asked for.
    pub fn room(&mut self, lanes: Range<usize>) -> Option<[&mut [f32]; 3]> {
        (lanes.end <= self.single.len().max(self.double.len())).then(|| self.scratch(lanes.len()))
    }

    pub fn store(&mut self, lanes: Range<usize>, up: Up) {
        let [x, y, z] = up.to_caller(self.staging.each_ref());
        let staged = x.iter().zip(y).zip(z).map(|((&x, &y), &z)| [x, y, z]);
        let exact = |vector: [f32; 3]| array::from_fn(|part| global(vector[part], self.shift[part]));
        if let Some(block) = self.double.get_mut(lanes.clone()) {
            block.iter_mut().zip(staged.clone()).for_each(|(to, vector)| *to = exact(vector));
        }
        let block = self.single.get_mut(lanes).unwrap_or_default().iter_mut().zip(staged);
        if self.shift == [0.0; 3] {
            block.for_each(|(to, vector)| *to = vector);
        } else {
            block.for_each(|(to, vector)| *to = exact(vector).map(|part| part as f32));
        }
    }
}
