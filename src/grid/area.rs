//! The range of heights, the steepest slope and the holes of the cells under a site, a vector of a row's cells at a time.

use super::outline::Outline;
use super::samples::{first_word, read_corners};
use super::storage::{CUT, HeightGrid};
use super::surface::Surface;
use crate::batch::Area;
use crate::simd::{Floats, Ints, Mask, NAN, Scalar, Simd, prefetch, step};

impl HeightGrid {
    /// Hints that the cells under a site, or the first of a large one, will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch_area(&self, &Outline { bounds: [[west, east], [north, south]], .. }: &Outline) {
        let word = |column: i32, row: i32| {
            let cell = self.cell_index(Scalar.splat_int(column as u32), Scalar.splat_int(row as u32));
            first_word(self.packing(Scalar).0, cell).0 as usize
        };
        for row in north..=(south + 1).min(north + 32) {
            let (first, last) = (word(west, row), word((east + 1).min(west + 32), row));
            (first..last + 15).step_by(16).for_each(|word| prefetch(self.samples.floats(), word));
        }
    }

    /// The slopes are left at zero unless they are wanted.
    #[inline(always)]
    pub(crate) fn survey<S: Simd>(&self, s: S, outline: &Outline, wants_slopes: bool) -> Area {
        let ([north, south], last_column) = (outline.bounds[1], (self.columns() - 2) as f32);
        let (north, end) = (north.max(0) as usize, ((south + 1).max(0) as usize).min(self.rows() - 1));
        let (mut found, mut holes) =
            ([s.splat(f32::INFINITY), s.splat(f32::NEG_INFINITY), s.splat(0.0)], s.mask(0));
        for top in (north..end).step_by(S::WIDTH) {
            let [first, last] = outline.spans(self, s.lane_numbers(top).to_float());
            let (firsts, ends) = (
                s.spill_int(first.max(s.splat(0.0)).to_int()),
                s.spill_int((last + 1.0).clamp(0.0, last_column + 1.0).to_int()),
            );
            for (lane, row) in (top..end).enumerate().take(S::WIDTH) {
                for column in (firsts[lane]..ends[lane]).step_by(S::WIDTH) {
                    // The lanes past the end repeat the last cell, which changes no extreme.
                    let place =
                        [s.lane_numbers(column as usize).at_most(ends[lane] - 1), s.splat_int(row as u32)];
                    holes = holes | step!(s, self.add_cells(s, place, wants_slopes, &mut found));
                }
            }
        }
        let steepness = if wants_slopes { s.greatest(found[2]) } else { 0.0 };
        Area {
            lowest: -s.greatest(-found[0]),
            highest: s.greatest(found[1]),
            steepness,
            has_hole: holes.any(),
        }
    }

    /// Widens the lowest, the highest and the steepest, and gives the cells that have a hole.
    #[inline(always)]
    fn add_cells<S: Simd>(
        &self,
        s: S,
        [columns, rows]: [S::I; 2],
        wants_slopes: bool,
        found: &mut [S::F; 3],
    ) -> S::M {
        let (cells, table, mut holes) = (self.cell_index(columns, rows), self.samples.floats(), s.mask(0));
        let mut corners = read_corners(
            s,
            self.packing(s),
            cells,
            #[inline(always)]
            |index| s.gather_quads_near(table, index),
        );
        if self.has_holes() {
            let is_whole = !self.cut_flags(s, cells).has(CUT);
            for corner in &mut corners {
                *corner = is_whole.select(*corner, NAN);
                holes = holes | !corner.is_number();
            }
        }
        let [c00, c01, c10, c11] = corners;
        (found[0], found[1]) =
            (c00.min(c01.min(c10.min(c11.min(found[0])))), c00.max(c01.max(c10.max(c11.max(found[1])))));
        if wants_slopes {
            let (near, far) = ((c10 - c00) * self.x.per_unit, (c11 - c01) * self.x.per_unit);
            let (left, right) = ((c01 - c00) * self.z.per_unit, (c11 - c10) * self.z.per_unit);
            let (near, far, left, right) = (near * near, far * far, left * left, right * right);
            // A triangle has one side along each axis, and a patch is steepest at a corner, where two sides meet.
            let (main, anti) = ((near + right).max(far + left), (near + left).max(far + right));
            let steepest = if self.surface == Surface::Bilinear {
                main.max(anti)
            } else {
                self.anti(s, columns, rows).select(anti, main)
            };
            found[2] = (!holes).select(steepest, 0.0).max(found[2]);
        }
        holes
    }
}
