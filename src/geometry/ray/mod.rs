//! Where a ray crosses one triangle or one bilinear patch, in scalar f64.
//!
//! These tests define every answer. The pyramid, the BVH and their SIMD filters only choose which pieces to
//! test, with margins wider than the rounding here, so they may differ between back ends and the bits do not.

mod intersections;
mod line;
mod patch;
mod triangle;

pub(crate) use intersections::{Intersection, Intersections};
pub(crate) use line::{HitPoint, Line, PACKET, ROUNDING, widen};
pub(crate) use patch::Patch;
pub(crate) use triangle::Triangle;
