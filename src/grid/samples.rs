//! A grid's heights in one table of words, and the one way that kernels read a cell's corners from it.
//!
//! As f32, each sample but those of the last row lies beside the sample one row on. That doubles the memory, and makes
//! a cell's four corners one 16-byte load. A *compact* table has a header, a 16-bit code for each sample, and then a
//! bit for each that is a hole, so that all 65,536 codes are heights. Its corners take a load from each of two rows.

use super::levels::{Levels, decode};
use crate::simd::{Floats, Ints, Mask, NAN, Simd, enter, large_vec};

/// The scale, the offset and where the bits start, so that a lane needs nothing of its grid but the table.
const HEADER: u32 = 4;
/// A hole has this code, so the bits are read only where it is met.
const HOLE: u32 = Levels::LAST;

#[derive(Clone)]
pub(super) struct Samples {
    words: Vec<u32>,
    size: [usize; 2],
    pub(super) levels: Option<Levels>,
}

impl Samples {
    /// Room for the rows, which must then be pushed. `None` if the memory is not to be had.
    pub(super) fn new(size @ [columns, rows]: [usize; 2], levels: Option<Levels>) -> Option<Self> {
        let Some(Levels { scale, offset }) = levels else {
            return Some(Self { words: large_vec(2 * columns * (rows - 1))?, size, levels });
        };
        let bits = HEADER as usize + (columns * rows).div_ceil(2);
        // Any word can be read as the first of four.
        let len = bits + (columns * rows).div_ceil(32) + 3;
        let mut words = large_vec(len)?;
        words.extend([scale.to_bits(), offset.to_bits(), bits as u32]);
        words.resize(len, 0);
        Some(Self { words, size, levels })
    }

    pub(super) fn push_row(&mut self, row: usize, previous: &[f32], heights: &[f32]) {
        if self.levels.is_some() {
            heights.iter().enumerate().for_each(|(column, &height)| self.set(column, row, height));
        } else if row > 0 {
            self.words
                .extend(previous.iter().zip(heights).flat_map(|(low, high)| [low.to_bits(), high.to_bits()]));
        }
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        bytemuck::must_cast_slice(&self.words)
    }

    /// NaN for a hole. The sample must exist.
    #[inline(always)]
    pub(super) fn get(&self, column: usize, row: usize) -> f32 {
        let Some(levels) = self.levels else {
            let pair_row = row.min(self.size[1] - 2);
            return self.floats()[2 * (pair_row * self.size[0] + column) + row - pair_row];
        };
        let at = row * self.size[0] + column;
        let code = self.words[HEADER as usize + at / 2] >> (at % 2 * 16) & Levels::LAST;
        let is_hole = code == HOLE && self.words[self.words[2] as usize + at / 32] >> (at % 32) & 1 == 1;
        if is_hole { NAN } else { levels.height(code) }
    }

    /// The corners of a cell that exists, by x and then by z.
    #[inline(always)]
    pub(super) fn cell(&self, column: usize, row: usize) -> [f32; 4] {
        if self.levels.is_some() {
            return self.compact_cell(column, row);
        }
        let quad = &self.floats()[2 * (row * self.size[0] + column)..][..4];
        [quad[0], quad[1], quad[2], quad[3]]
    }

    #[inline(never)]
    fn compact_cell(&self, column: usize, row: usize) -> [f32; 4] {
        [0, 1, 2, 3].map(|corner| self.get(column + corner / 2, row + corner % 2))
    }

    /// A compact grid's levels must hold the height.
    #[inline]
    pub(super) fn set(&mut self, column: usize, row: usize, height: f32) {
        let at = row * self.size[0] + column;
        let Some(levels) = self.levels else {
            let copies = [Some(2 * at), at.checked_sub(self.size[0]).map(|before| 2 * before + 1)];
            for at in copies.into_iter().flatten() {
                self.words.get_mut(at).into_iter().for_each(|word| *word = height.to_bits());
            }
            return;
        };
        let (code, bits) = (if height.is_nan() { HOLE } else { levels.code(height) }, self.words[2] as usize);
        let mut write = |word: usize, shift: usize, mask: u32, value: u32| {
            self.words[word] = self.words[word] & !(mask << shift) | value << shift;
        };
        write(HEADER as usize + at / 2, at % 2 * 16, Levels::LAST, code);
        write(bits + at / 32, at % 32, 1, height.is_nan().into());
    }
}

/// Where the first load of each cell starts. A cell is numbered as its first sample is.
#[inline(always)]
pub(crate) fn first_word<I: Ints>(compact: I::M, cells: I) -> I {
    compact.select((cells >> 1) + HEADER, cells << 1)
}

/// The corners of cells, by x and then by z. `quads` loads four words from each lane's table.
#[inline(always)]
pub(crate) fn read_corners<S: Simd>(
    s: S,
    (compact, row_length): (S::M, S::I),
    cells: S::I,
    quads: impl Fn(S::I) -> [S::F; 4],
) -> [S::F; 4] {
    if compact.any() { read_any_corners(s, (compact, row_length), cells, &quads) } else { quads(cells << 1) }
}

/// Out of line, so that it costs the many callers no registers.
#[inline(never)]
fn read_any_corners<S: Simd>(
    s: S,
    (compact, row_length): (S::M, S::I),
    cells: S::I,
    quads: &impl Fn(S::I) -> [S::F; 4],
) -> [S::F; 4] {
    enter!(s, {
        let ([scale, offset, bits, _], first) = (quads(s.splat_int(0)), first_word(compact, cells));
        let mut corners = quads(first);
        let codes = codes([corners, quads(first + (row_length >> 1))], cells, row_length);
        let mut heights = heights(codes, scale, offset);
        if (compact & may_have_holes(codes)).any() {
            for row in 0..2 {
                let at = cells + row_length * row as u32;
                let ([low, high, ..], shift) = (quads(bits.to_bits() + (at >> 5)), at & 31);
                let holes = low.to_bits() >> shift | high.to_bits() << 1 << (shift ^ 31);
                heights[row] = (!holes.has(1)).select(heights[row], NAN);
                heights[row + 2] = (!holes.has(2)).select(heights[row + 2], NAN);
            }
        }
        for corner in 0..4 {
            corners[corner] = compact.select(heights[corner], corners[corner]);
        }
        corners
    })
}

/// The codes of cells' corners, from the loads at their [`first_word`] and half a row's length of words on.
#[inline(always)]
pub(super) fn codes<F: Floats>([near, far]: [[F; 4]; 2], cells: F::I, row_length: F::I) -> [F::I; 4] {
    let ([a, b], [c, d]) = ([near[0].to_bits(), near[1].to_bits()], [far[0].to_bits(), far[1].to_bits()]);
    let (is_odd, has_odd_rows) = (cells.has(1), row_length.has(1));
    let near = is_odd.select(a >> 16 | b << 16, a);
    let far = (is_odd ^ has_odd_rows).select(c >> 16 | d << 16, is_odd.select(d, c));
    [near & Levels::LAST, far & Levels::LAST, near >> 16, far >> 16]
}

/// The heights of codes, with no regard to holes.
#[inline(always)]
pub(super) fn heights<F: Floats>([a, b, c, d]: [F::I; 4], scale: F, offset: F) -> [F; 4] {
    [decode(a, scale, offset), decode(b, scale, offset), decode(c, scale, offset), decode(d, scale, offset)]
}

#[inline(always)]
pub(super) fn may_have_holes<I: Ints>([a, b, c, d]: [I; 4]) -> I::M {
    a.equals(HOLE) | b.equals(HOLE) | c.equals(HOLE) | d.equals(HOLE)
}
