//! The geometry of a sphere against a triangle, a bilinear patch and a box.
//!
//! It is scalar f64, using only the four operations and the square root, so every platform gives the same
//! bits. A ground offers its triangles and patches, its *pieces*, to a [`Search`], which keeps the first that
//! the sphere touches.

mod patch;
mod search;
mod shape;
mod triangle;

pub(crate) use search::{Search, take_least};
pub(crate) use shape::{Contact, Sphere};
