//! How the endless xz plane is cut into pages.
//!
//! Along each axis, wide steps and *strips* take turns. Over tiles on a lattice each is a page: a wide one is all of
//! a tile but its borders, and a strip is a hair wide. So a point has one tile to try, or on a seam two. Elsewhere
//! the two kinds are equally wide, and a page is eight steps across.

use std::ops::Range;

use crate::simd::{Floats, Ints, Mask, ROUNDER, Scalar, Simd};
use crate::terrain::rect::Rect;

/// Steps stop being counted here, where rounding does.
const FARTHEST: f32 = 4_000_000.0;
/// The number of the step at the centre.
const CENTRE: u32 = 2 * ROUNDER.to_bits();

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// The middle of a wide step.
    centre: [f32; 2],
    /// The reciprocal of the width of a wide step and a strip together.
    per_unit: [f32; 2],
    /// Half the width of a strip, as a share of that.
    strip: f32,
    /// The logarithm of the steps in a page.
    pub(crate) shift: u32,
}

impl Layout {
    /// Square pages of one width.
    pub(crate) fn even(centre: [f32; 2], width: f32) -> Self {
        Self { centre, per_unit: [(4.0 / width).clamp(1e-30, 1e30); 2], strip: 0.25, shift: 3 }
    }

    /// The lattice of a tile with these sides, whose strips hold rectangles that overlap by `overlap`.
    pub(crate) fn lattice(tile: &Rect, sides: [f32; 2], overlap: f32) -> Self {
        let per_unit = sides.map(|side| (1.0 / side).min(1e30));
        let strip = (overlap * per_unit[0].max(per_unit[1])).clamp(1.0 / 4096.0, 0.25);
        Self { centre: tile.centre(), per_unit, strip, shift: 0 }
    }

    /// The mean width of a page, along the axis where that is less.
    pub(crate) fn pitch(&self) -> f32 {
        (1 << self.shift) as f32 / 2.0 / self.per_unit[0].max(self.per_unit[1])
    }

    /// Whether all four sides of a rectangle lie in narrow strips.
    pub(crate) fn fits(&self, rect: &Rect) -> bool {
        self.strip < 0.25 && self.spans(rect).iter().all(|span| span.start % 2 == 1 && span.end % 2 == 0)
    }

    /// A step's number along an axis, odd for a strip. It never falls as the coordinate rises.
    #[inline(always)]
    pub(crate) fn step<F: Floats>(&self, axis: usize, at: F) -> F::I {
        let pitches = ((at - self.centre[axis]) * self.per_unit[axis]).clamp(-FARTHEST, FARTHEST);
        (pitches - self.strip + ROUNDER).to_bits() + (pitches + self.strip + ROUNDER).to_bits()
    }

    /// A page's number along an axis.
    #[inline(always)]
    pub(crate) fn page<F: Floats>(&self, axis: usize, at: F) -> F::I {
        self.step(axis, at) >> self.shift
    }

    /// An occupancy mask: which of 8 by 4 parts of a page lie between two steps along each axis. A page of one step
    /// is not divided.
    #[inline(always)]
    pub(crate) fn parts<I: Ints>(&self, page: [I; 2], mut steps: [[I; 2]; 2]) -> I {
        let all = page[0].splat(u32::MAX);
        if self.shift == 0 {
            return all;
        }
        for (page, [first, last]) in page.into_iter().zip(&mut steps) {
            *first = (*first >> self.shift).eq(page).select(*first & 7, 0);
            *last = (*last >> self.shift).eq(page).select((*last & 7) ^ 7, 0);
        }
        let [[west, east], [north, south]] = steps;
        let columns = (all << west & (all & 0xff) >> east) * 0x0101_0101;
        columns & all << ((north & 6) << 2) & all >> ((south & 6) << 2)
    }

    /// Where a point is near enough to the centre to have a page of its own.
    #[inline(always)]
    pub(crate) fn resolves<F: Floats>(&self, axis: usize, at: F) -> F::M {
        ((at - self.centre[axis]) * self.per_unit[axis]).abs().lt(at.splat(FARTHEST))
    }

    /// The z at which a row of pages starts, to within [`rounding`](Self::rounding) and that of z itself.
    #[inline(always)]
    pub(crate) fn row_start<I: Ints>(&self, row: I) -> I::F {
        let step = (row << self.shift) - CENTRE;
        let past_middle = step.has(1).select(step.to_float().splat(-self.strip), self.strip - 0.5);
        (step.to_float() * 0.5 + past_middle) / self.per_unit[1] + self.centre[1]
    }

    pub(crate) fn rounding(&self) -> f32 {
        8.0 * f32::EPSILON * (self.centre[1].abs() + 1.0 / self.per_unit[1])
    }

    /// The steps along x and z that a rectangle meets.
    #[inline]
    pub(crate) fn steps(&self, rect: &Rect) -> [Range<u32>; 2] {
        let step = |axis, at| self.step(axis, Scalar.splat(at)).0;
        [0, 1].map(|axis| step(axis, rect.min[axis])..step(axis, rect.max[axis]) + 1)
    }

    /// The columns and rows of the pages that a rectangle meets.
    #[inline]
    pub(crate) fn spans(&self, rect: &Rect) -> [Range<u32>; 2] {
        self.steps(rect).map(|steps| steps.start >> self.shift..((steps.end - 1) >> self.shift) + 1)
    }

    #[inline]
    pub(crate) fn count_under(&self, rect: &Rect) -> usize {
        let [columns, rows] = self.spans(rect);
        columns.len().saturating_mul(rows.len())
    }
}
