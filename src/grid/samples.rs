//! A grid's heights in one table of words, and the one way that kernels read a cell's corners from it.
//!
//! As f32, each sample but those of the last row lies beside the sample one row on. That doubles the memory, and makes
//! a cell's four corners one 16-byte load. A *compact* table has a header, and then 16-bit codes in bands of five rows of
//! cells, column by column. A band repeats the next one's first row, so that here too a cell is one load, and one cache
//! miss. With its first hole it gains a bit for each sample, so that all 65,536 codes can be heights.

use super::levels::{Levels, decode};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, SMALL, Simd, enter, large_vec};

/// The words for the scale, the offset and where any bits start, so that a lane needs nothing of its grid but the table.
const HEADER: u32 = 4;
/// The rows of cells in a band. With one more, a cell would span more than 16 bytes.
const BAND: u32 = 5;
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
        // Any word can be read as the first of four.
        let len = HEADER as usize + columns * (rows - 1).div_ceil(BAND as usize) * 3 + 3;
        let mut words = large_vec(len)?;
        words.extend([scale.to_bits(), offset.to_bits()]);
        words.resize(len, 0);
        Some(Self { words, size, levels })
    }

    pub(super) fn push_row(&mut self, row: usize, previous: &[f32], heights: &[f32]) {
        if self.levels.is_some() {
            self.set_run(0, row, heights);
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
        let code = self.codes()[self.place(column, row, row.min(self.size[1] - 2) / BAND as usize)].into();
        let (at, bits) = (row * self.size[0] + column, self.words[2] as usize);
        let is_hole = code == HOLE && bits != 0 && self.words[bits + at / 32] >> (at % 32) & 1 == 1;
        if is_hole { NAN } else { levels.height(code) }
    }

    /// The table in halves of words. Kernels read two at once, which takes a little-endian target, as all of theirs are.
    #[inline(always)]
    pub(super) fn codes(&self) -> &[u16] {
        const { assert!(cfg!(target_endian = "little")) };
        bytemuck::must_cast_slice(&self.words)
    }

    /// Where a band that holds a sample has its code.
    #[inline(always)]
    fn place(&self, column: usize, row: usize, band: usize) -> usize {
        2 * HEADER as usize + (band * self.size[0] + column) * (BAND as usize + 1) + row
            - band * BAND as usize
    }

    /// The lowest and the highest of a compact table's samples, from a first column and row to a last, which is a later row. None
    /// may be a hole. In each band they are one run of words, of which each has two rows.
    #[inline(always)]
    pub(super) fn extremes<S: Simd>(&self, s: S, [west, north, east, south]: [usize; 4]) -> [f32; 2] {
        const ROWS: [[f32; 3]; 6] = [[0.0, 2.0, 4.0]; 6];
        let (len, band_rows) = (3 * (east + 1 - west), BAND as usize);
        let [mut least, mut most] = [s.splat(f32::INFINITY), s.splat(0.0)];
        for band in north / band_rows..south.div_ceil(band_rows) {
            let words = &self.words[self.place(west, band * band_rows, band) / 2..];
            let [first, last] = [north, south].map(|row| (row as i32 - (band * band_rows) as i32) as f32);
            for at in s.vectors(len) {
                let (pairs, rows) = (s.load_int(words, at), s.load(ROWS.as_flattened(), at % 3));
                let rows = s.live(at, len).select(rows, NAN);
                for (codes, rows) in [(pairs & Levels::LAST, rows), (pairs >> 16, rows + 1.0)] {
                    let codes =
                        (rows.ge(s.splat(first)) & rows.le(s.splat(last))).select(codes.to_float(), NAN);
                    (least, most) = (codes.min(least), codes.max(most));
                }
            }
        }
        let levels = self.levels.unwrap_or_default();
        let [low, high] = [-s.greatest(-least), s.greatest(most)].map(|code| levels.height(code as u32));
        if levels.scale < 0.0 { [high, low] } else { [low, high] }
    }

    /// Whether a hole would first need the bits.
    pub(super) fn lacks_holes(&self) -> bool {
        self.levels.is_some() && self.words[2] == 0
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

    /// Overwrites part of a row, from a `first` column on. A compact grid's levels must hold the heights.
    pub(super) fn set_run(&mut self, first: usize, row: usize, heights: &[f32]) {
        if let Some(levels) = self.levels {
            return (first..)
                .zip(heights)
                .for_each(|(column, &height)| self.set_code(levels, [column, row], height));
        }
        // The row is the near side of its own cells, and the far side of those before.
        for (side, cells) in [Some(row), row.checked_sub(1)].into_iter().enumerate() {
            let pairs = cells
                .and_then(|cells| self.words.as_chunks_mut::<2>().0.get_mut(cells * self.size[0] + first..));
            for (pair, height) in pairs.unwrap_or_default().iter_mut().zip(heights) {
                pair[side] = (height + 0.0).to_bits();
            }
        }
    }

    #[inline]
    fn set_code(&mut self, levels: Levels, [column, row]: [usize; 2], height: f32) {
        let at = row * self.size[0] + column;
        let code = if height.is_nan() { HOLE } else { levels.code(height) };
        for band in [row.min(self.size[1] - 2), row.saturating_sub(1)].map(|row| row / BAND as usize) {
            let place = self.place(column, row, band);
            bytemuck::must_cast_slice_mut(&mut self.words)[place] = code as u16;
        }
        if height.is_nan() && self.lacks_holes() {
            let (len, more) = (self.words.len(), (self.size[0] * self.size[1]).div_ceil(32) + 3);
            self.words.reserve_exact(more);
            self.words.resize(len + more, 0);
            self.words[2] = len as u32;
        }
        if let bits @ 1.. = self.words[2] as usize {
            let word = &mut self.words[bits + at / 32];
            *word = *word & !(1 << (at % 32)) | u32::from(height.is_nan()) << (at % 32);
        }
    }
}

/// Where a compact table has the code of each cell's first corner. The others are 1, 6 and 7 further on.
#[inline(always)]
pub(super) fn first_code<I: Ints>([column, row]: [I; 2], row_length: I) -> I {
    // Exact for every row that a grid can have.
    let band = ((row.to_float() + 0.5) * (1.0 / BAND as f32)).to_int();
    band * (row_length * (BAND + 1) - BAND) + (column << 2) + (column << 1) + row + 2 * HEADER
}

/// [`first_code`] of cells that are numbered as their first samples are. The quotient in f32 may be one off.
#[inline(always)]
fn first_code_of<I: Ints>(cells: I, row_length: I) -> I {
    let row = (cells.to_float() / row_length.to_float()).clamp(0.0, 5e6).to_int();
    let (rest, length) = ((cells - row * row_length).to_float(), row_length.to_float());
    let row = rest.lt(rest.splat(0.0)).select(row - 1, rest.ge(length).select(row + 1, row));
    first_code([cells - row * row_length, row], row_length)
}

/// Where the corners of each cell start.
#[inline(always)]
pub(crate) fn first_word<I: Ints>((compact, row_length): (I::M, I), cells: I) -> I {
    if !SMALL && compact.any() {
        compact.select(first_code_of(cells, row_length) >> 1, cells << 1)
    } else {
        cells << 1
    }
}

/// The corners of cells, by x and then by z. `quads` loads four words from each lane's table.
#[inline(always)]
pub(crate) fn read_corners<S: Simd>(
    s: S,
    (compact, row_length): (S::M, S::I),
    cells: S::I,
    quads: impl Fn(S::I) -> [S::F; 4] + Copy,
) -> [S::F; 4] {
    if !SMALL && compact.any() {
        // As arrays, or the compiler passes the results of both branches through the same memory.
        let [c00, c01, c10, c11] = &read_any_corners(s, (compact, row_length), cells, quads);
        return [s.load(c00, 0), s.load(c01, 0), s.load(c10, 0), s.load(c11, 0)];
    }
    quads(cells << 1)
}

/// Out of line, so that it costs the many callers no registers.
#[inline(never)]
fn read_any_corners<S: Simd>(
    s: S,
    (compact, row_length): (S::M, S::I),
    cells: S::I,
    quads: impl Fn(S::I) -> [S::F; 4],
) -> [[f32; MAX_WIDTH]; 4] {
    enter!(s, {
        let ([scale, offset, bits, _], first) = (quads(s.splat_int(0)), first_code_of(cells, row_length));
        let corners = quads(compact.select(first >> 1, cells << 1));
        // Two codes from the middle of a word on.
        let ([a, b, _, c], [d, ..], is_odd) = (corners, quads((first >> 1) + 4), first.has(1));
        let near = is_odd.select(a.to_bits() >> 16 | b.to_bits() << 16, a.to_bits());
        let codes = codes(near, is_odd.select(c.to_bits() >> 16 | d.to_bits() << 16, c.to_bits()));
        let (mut heights, has_bits) = (heights(codes, scale, offset), compact & !bits.to_bits().equals(0));
        for row in 0..if (has_bits & may_have_holes(codes)).any() { 2 } else { 0 } {
            let at = cells + row_length * row as u32;
            let ([low, high, ..], shift) = (quads(bits.to_bits() + (at >> 5)), at & 31);
            let holes = has_bits.select(low.to_bits() >> shift | high.to_bits() << 1 << (shift ^ 31), 0);
            heights[row] = (!holes.has(1)).select(heights[row], NAN);
            heights[row + 2] = (!holes.has(2)).select(heights[row + 2], NAN);
        }
        let mut lanes = [[0.0; MAX_WIDTH]; 4];
        for (corner, lanes) in lanes.iter_mut().enumerate() {
            s.store(lanes, 0, compact.select(heights[corner], corners[corner]));
        }
        lanes
    })
}

/// The codes of cells' corners, from the words that hold their two columns.
#[inline(always)]
pub(super) fn codes<I: Ints>(left: I, right: I) -> [I; 4] {
    [left & Levels::LAST, left >> 16, right & Levels::LAST, right >> 16]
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
