//! Bounding spheres and boxes that move, and the queries on a list of them.

mod block;
mod bounding;
mod ellipsoid;
mod list;

pub use bounding::Model;
pub use list::Models;
