//! How the endless plan is cut into pages.
//!
//! Along each axis, wide pages and *strips* take turns. Over tiles on a lattice, a wide page is all of a tile
//! but its borders, and a strip is a hair wide. So a point has one tile to try, or on a seam two. Elsewhere the
//! two kinds are equally wide.

use std::ops::Range;

use super::plan::Rect;
use crate::simd::{Floats, ROUNDER, Scalar, Simd};

/// Page numbers stop here, where rounding does.
pub(super) const FARTHEST: f32 = 4_000_000.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The middle of a wide page.
    centre: [f32; 2],
    /// The reciprocal of the *pitch*: the width of a page and a strip together.
    per_unit: [f32; 2],
    /// Half the width of a strip, as a share of the pitch.
    strip: f32,
}

impl Layout {
    /// Square pages of one width.
    pub(super) fn even(width: f32) -> Self {
        Self { centre: [0.0; 2], per_unit: [(0.5 / width).min(1e30); 2], strip: 0.25 }
    }

    /// The lattice of a tile with these sides, whose strips hold rectangles that overlap by `overlap`.
    pub(super) fn lattice(tile: &Rect, sides: [f32; 2], overlap: f32) -> Self {
        let per_unit = sides.map(|side| (1.0 / side).min(1e30));
        let strip = (overlap * per_unit[0].max(per_unit[1])).clamp(1.0 / 4096.0, 0.25);
        Self { centre: [0, 1].map(|axis| tile.min[axis].midpoint(tile.max[axis])), per_unit, strip }
    }

    /// The lesser of the two pitches.
    pub(super) fn pitch(&self) -> f32 {
        1.0 / self.per_unit[0].max(self.per_unit[1])
    }

    /// Whether all four sides of a rectangle lie in narrow strips.
    pub(super) fn fits(&self, rect: &Rect) -> bool {
        self.strip < 0.25 && self.spans(rect).iter().all(|span| span.start % 2 == 1 && span.end % 2 == 0)
    }

    /// A page's number along an axis, odd for a strip. It never falls as the coordinate rises.
    #[inline(always)]
    pub(super) fn number<F: Floats>(&self, axis: usize, at: F) -> F::I {
        let pitches = ((at - self.centre[axis]) * self.per_unit[axis]).clamp(-FARTHEST, FARTHEST);
        (pitches - self.strip + ROUNDER).to_bits() + (pitches + self.strip + ROUNDER).to_bits()
    }

    /// The columns and rows of the pages that a rectangle meets.
    #[inline]
    pub(super) fn spans(&self, rect: &Rect) -> [Range<u32>; 2] {
        let number = |axis, at| self.number(axis, Scalar.splat(at)).0;
        [0, 1].map(|axis| number(axis, rect.min[axis])..number(axis, rect.max[axis]) + 1)
    }

    #[inline]
    pub(super) fn count_under(&self, rect: &Rect) -> usize {
        let [columns, rows] = self.spans(rect);
        columns.len().saturating_mul(rows.len())
    }
}
