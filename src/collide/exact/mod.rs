//! The geometry of a sphere against a triangle, a bilinear patch and a box.
//!
//! The exact tests are scalar f64, using only the four operations and the square root, so every platform gives
//! the same bits. A ground offers its triangles and patches, its *pieces*, to a [`Search`](search::Search), which
//! keeps the first that the sphere touches.

pub(super) mod patch;
pub(super) mod search;
pub(super) mod sphere;
mod triangle;
