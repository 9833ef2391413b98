//! An occupancy bitmap over the plan, which turns away most points that are over no prop.
//!
//! A page table cannot: its pages are large for the sake of rays, and up to half of its entries are in use. The
//! bitmap wraps round at its edges, and keeps the bits of layers that have gone until it is made again.

use super::layout::FARTHEST;
use super::plan::Rect;
use crate::simd::{Floats, Ints, ROUNDER, Scalar, Simd};

const BITS_A_LAYER: usize = 256;
/// Along the longest side of a usual layer.
const CELLS_A_SIDE: f32 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Occupancy {
    per_unit: f32,
    /// Both are powers of two.
    columns: u32,
    rows: u32,
    /// With three of padding, so that any word can be read as the first of four.
    words: Vec<u32>,
}

impl Occupancy {
    /// An empty one for so many layers, whose longest sides are about `side`.
    pub(super) fn new(layers: usize, side: f32) -> Self {
        let power = layers.saturating_mul(BITS_A_LAYER).min(1 << 30).next_power_of_two().ilog2();
        let (columns, rows) = (1 << power.div_ceil(2), 1 << (power / 2));
        Self {
            per_unit: (CELLS_A_SIDE / side).min(1e30),
            columns,
            rows,
            words: vec![0; (1 << power) / 32 + 3],
        }
    }

    pub(super) fn mark(&mut self, rect: &Rect) {
        let number = |at| self.number(Scalar.splat(at)).0;
        let [columns, rows] = [(0, self.columns), (1, self.rows)]
            .map(|(axis, most)| (number(rect.min[axis])..number(rect.max[axis]) + 1).take(most as usize));
        for row in rows {
            for column in columns.clone() {
                let bit = self.bit(Scalar.splat_int(column), Scalar.splat_int(row)).0;
                self.words[bit as usize / 32] |= 1 << (bit % 32);
            }
        }
    }

    /// At least the points that are in a marked rectangle.
    #[inline(always)]
    pub(super) fn may_hold<S: Simd>(&self, s: S, [x, z]: [S::F; 2]) -> S::M {
        let bit = self.bit(self.number(x), self.number(z));
        let [word, ..] = s.gather_quads(bytemuck::must_cast_slice(&self.words), bit >> 5);
        (word.to_bits() >> (bit & 31)).has(1)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// A cell's number along either axis. It never falls as the coordinate rises.
    #[inline(always)]
    fn number<F: Floats>(&self, at: F) -> F::I {
        ((at * self.per_unit).clamp(-FARTHEST, FARTHEST) + ROUNDER).to_bits()
    }

    #[inline(always)]
    fn bit<I: Ints>(&self, column: I, row: I) -> I {
        (row & (self.rows - 1)) << self.columns.ilog2() | column & (self.columns - 1)
    }
}
