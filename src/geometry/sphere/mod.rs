//! The geometry of a sphere against a triangle, a bilinear patch and a box.
//!
//! It is scalar f64, of the four operations and the square root alone, so every platform gives the same bits.
//! A ground offers its pieces to a [`Search`], which keeps the first that the sphere touches.

mod patch;
mod search;
mod shape;
mod triangle;

pub(crate) use patch::take_least;
pub(crate) use search::Search;
pub(crate) use shape::{Contact, Sphere};
