//! Where a ray crosses one triangle or one bilinear patch, in scalar f64.
//!
//! These tests define every answer. The pyramid, the BVH and their SIMD filters only choose which pieces to
//! test, with margins wider than the rounding here, so they may differ between back ends and the bits do not.

mod crossings;
mod line;
mod patch;
mod triangle;

pub(crate) use crossings::{Crossing, Crossings};
pub(crate) use line::Line;
pub(crate) use patch::Patch;
pub(crate) use triangle::Triangle;

/// Lines that go through a ground together, so that their waits for memory overlap.
pub(crate) const GROUP: usize = 16;

/// A crossing lies off its piece by less than this share of the distance from the origin to the piece's
/// furthest corner: 2^-40.
pub(crate) const ROUNDING: f64 = 1.0 / (1_u64 << 40) as f64;

// These differ from std's on NaN and signed zeros, where std's differ between targets. NaN in `a` gives `b`.

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn widen([x, y, z]: [f32; 3]) -> [f64; 3] {
    [x.into(), y.into(), z.into()]
}

/// The ground around a crossing.
pub(crate) struct Contact {
    /// On the line, then moved into the piece's box, so that level ground gives its very height.
    pub(crate) point: [f64; 3],
    /// Of any length, and to either side.
    pub(crate) normal: [f64; 3],
}
