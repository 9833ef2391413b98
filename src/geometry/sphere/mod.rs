//! The geometry of a sphere against a triangle, a bilinear patch and a box.
//!
//! The exact tests are scalar f64, using only the four operations and the square root, so every platform gives
//! the same bits. A ground offers its triangles and patches, its *pieces*, to a [`Search`], which keeps the first
//! that the sphere touches. A [`Filter`] drops most pieces before that, and never one that could win.

mod candidates;
mod convex;
mod facets;
mod filter;
mod patch;
mod search;
mod shape;
mod triangle;

pub(crate) use candidates::Candidates;
pub(crate) use convex::{Quads, Triangles};
pub(crate) use filter::Filter;
pub(crate) use search::{Search, take_least};
pub(crate) use shape::{Contact, Sphere};
