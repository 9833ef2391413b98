//! The caller's axes. With z up, the library's (x, y, z) is the caller's (y, z, x). That is a rotation, so
//! windings and the signs of angles carry over, and it only reorders values, so no bit changes.

use pyo3::prelude::*;

use crate::errors::choose;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    Y,
    Z,
}

impl Up {
    /// A pair in plan, from the caller's order to the library's, or back.
    pub fn plan<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        match self {
            Self::Y => [first, second],
            Self::Z => [second, first],
        }
    }

    pub fn to_library<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Y => [x, y, z],
            Self::Z => [y, z, x],
        }
    }

    pub fn to_caller<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Y => [x, y, z],
            Self::Z => [z, x, y],
        }
    }

    /// Turns packed vectors, or the vector parts of quaternions, to the caller's axes in place.
    pub fn all_to_caller<const N: usize>(self, vectors: &mut [[f32; N]]) {
        if self == Self::Z {
            for vector in vectors {
                [vector[0], vector[1], vector[2]] = Self::Z.to_caller([vector[0], vector[1], vector[2]]);
            }
        }
    }
}

impl FromPyObject<'_, '_> for Up {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        choose("up", &name, &[("y", Self::Y), ("z", Self::Z)])
    }
}
