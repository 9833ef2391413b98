//! The exact tests: where a ray intersects one triangle or one bilinear patch, in f64.
//!
//! They define every answer. The pyramid, the BVH and their SIMD filters only choose which pieces of ground
//! to test, with margins wider than the rounding here. So filters may differ between back ends, and the bits
//! do not.

mod hit;
mod intersections;
mod line;
mod packet;
mod parabola;
mod patch;
mod trials;
mod triangle;

pub(crate) use hit::HitPoint;
pub(crate) use intersections::{Intersection, Intersections};
pub(crate) use line::{FAR, Line, ROUNDING};
pub(crate) use packet::{PACKET, Packet, RayVector, Sorted};
pub(crate) use patch::Patch;
pub(crate) use trials::Trials;
pub(crate) use triangle::Triangle;
